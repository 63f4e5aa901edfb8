"""A tool and a call, and how a tool is read from JSON Schema."""

from appliance.tools.definition import (
    MAX_DESCRIPTION,
    MAX_ENUM,
    MAX_ITEMS,
    MAX_NAME,
    MAX_PARAMETERS,
    MAX_REQUIRED,
    MAX_STRING,
    Call,
    Fault,
    InvalidCallError,
    Parameter,
    Scalar,
    ScalarType,
    Tool,
    ToolError,
    validate,
)
from appliance.tools.parsing import parse_tool

__all__ = [
    "MAX_DESCRIPTION", "MAX_ENUM", "MAX_ITEMS", "MAX_NAME", "MAX_PARAMETERS", "MAX_REQUIRED", "MAX_STRING", "Call",
    "Fault", "InvalidCallError", "Parameter", "Scalar", "ScalarType", "Tool", "ToolError", "parse_tool", "validate",
]  # fmt: skip
