"""A tool's definition, its limits, and a call."""

import math
from datetime import date
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

MAX_NAME = 128  # characters, of a tool, a parameter or an enum's value
MAX_DESCRIPTION = 4096  # characters
MAX_PARAMETERS = 24
MAX_REQUIRED = 3
MAX_ENUM = 256  # values
MAX_STRING = 500  # characters: as long as a request's text, so whatever was said can be written
MAX_ITEMS = 32

Scalar = str | int | float | bool
ScalarType = Literal["string", "integer", "number", "boolean"]
Fault = Literal["wrong_tool", "unknown_parameter", "missing", "wrong_value", "out_of_range"]
PYTHON_TYPES: dict[ScalarType, type] = {"string": str, "boolean": bool, "integer": int, "number": float}


class Call(Struct, frozen=True):
    name: str
    arguments: dict[str, Any]


class Parameter(Struct, frozen=True):
    """One argument of a tool. In an array, the enum, range, format and lengths are those of each item."""

    name: str
    type: ScalarType | Literal["array"]
    required: bool = False
    description: str = ""
    enum: tuple[Scalar, ...] = ()
    minimum: float | None = None
    maximum: float | None = None
    items: ScalarType = "string"
    format: str | None = None  # only "date" is enforced
    min_length: int = 0
    max_length: int = MAX_STRING
    min_items: int = 0
    max_items: int = MAX_ITEMS
    default: Scalar | None = None
    terminal: str | None = None  # the Lark terminal that a string's content must match, in place of its lengths
    # An exclusive bound of a number, for messages. `minimum` or `maximum` is then the next float, such as 5e-324.
    above: float | None = None
    below: float | None = None
    # For a client's call, once it is decided:
    null_if_unsaid: bool = False  # the schema requires it, and takes null
    stands_for: tuple["Parameter", ...] = ()  # the numbers of a union that is decided as a string

    @property
    def scalar_type(self) -> ScalarType:
        return self.items if self.type == "array" else self.type


class Tool(Struct, frozen=True):
    """A flat tool. Making one that is outside the limits raises ToolError."""

    name: str
    description: str = ""
    parameters: tuple[Parameter, ...] = ()
    schema: str = ""  # the parameters' JSON Schema as it was given, for prompts; empty for a tool made in code

    def __post_init__(self) -> None:
        required = [parameter.name for parameter in self.parameters if parameter.required]
        if not self.name:
            raise ToolError(self.name, "has no name")
        check_limit(self.name, None, len(self.name), MAX_NAME, "characters in its name")
        check_limit(self.name, None, len(self.description), MAX_DESCRIPTION, "characters in its description")
        check_limit(self.name, None, len(self.parameters), MAX_PARAMETERS, "parameters")
        check_limit(self.name, None, len(required), MAX_REQUIRED, f"required parameters ({', '.join(required)})")
        if len({parameter.name for parameter in self.parameters}) < len(self.parameters):
            raise ToolError(self.name, "has two parameters of one name")
        for parameter in self.parameters:
            _check_parameter(self.name, parameter)


class ToolError(ValueError):
    """A definition is malformed or outside the limits."""

    def __init__(self, tool: str, problem: str, parameter: str | None = None) -> None:
        place = "" if parameter is None else f": parameter {parameter[:MAX_NAME]!r}"
        super().__init__(f"tool {tool[:MAX_NAME]!r}{place} {problem}")
        self.tool = tool
        self.parameter = parameter


class InvalidCallError(ValueError):
    """A call does not fit its tool; `fault` says how."""

    def __init__(self, tool: str, fault: Fault, problem: str, parameter: str | None = None) -> None:
        super().__init__(f"call of {tool!r}: {problem}" if parameter is None else f"{tool}: {parameter!r} {problem}")
        self.fault = fault
        self.parameter = parameter

    @property
    def out_of_range(self) -> bool:
        return self.fault == "out_of_range"


def validate(tool: Tool, call: Call) -> None:
    """Raise InvalidCallError unless the call fits. `out_of_range` means that nothing else is wrong with it."""
    if call.name != tool.name:
        raise InvalidCallError(call.name, "wrong_tool", f"expected {tool.name!r}")
    parameters = {parameter.name: parameter for parameter in tool.parameters}
    for name, value in call.arguments.items():
        if name not in parameters:
            raise InvalidCallError(tool.name, "unknown_parameter", "is not a parameter", name)
        if problem := _value_problem(parameters[name], value):
            raise InvalidCallError(tool.name, "wrong_value", problem, name)
    for name, parameter in parameters.items():
        if parameter.required and name not in call.arguments:
            raise InvalidCallError(tool.name, "missing", "is required", name)
    for name, value in call.arguments.items():
        if problem := _range_problem(parameters[name], value):
            raise InvalidCallError(tool.name, "out_of_range", problem, name)


def _value_problem(parameter: Parameter, value: Any) -> str | None:
    expected: Any = PYTHON_TYPES[parameter.scalar_type]
    if expected is str and not parameter.enum and not parameter.terminal:
        lengths = Meta(min_length=parameter.min_length, max_length=parameter.max_length)
        expected = date if parameter.format == "date" else Annotated[str, lengths]
    if parameter.type == "array":
        expected = Annotated[list[expected], Meta(min_length=parameter.min_items, max_length=parameter.max_items)]
    try:
        msgspec.convert(value, expected)
    except msgspec.ValidationError as error:
        return f"has a wrong value: {error}"
    for item in value if parameter.type == "array" else [value]:
        if isinstance(item, float) and not math.isfinite(item):
            return "must be finite"
        if parameter.enum and item not in parameter.enum:
            return f"must be one of {list(parameter.enum)}, not {item!r}"
    return None


def _range_problem(parameter: Parameter, value: Any) -> str | None:
    if parameter.scalar_type in ("integer", "number"):
        for number in value if parameter.type == "array" else [value]:
            if parameter.above is not None and number <= parameter.above:
                return f"must be more than {parameter.above}, not {number}"
            if parameter.below is not None and number >= parameter.below:
                return f"must be less than {parameter.below}, not {number}"
            if parameter.minimum is not None and number < parameter.minimum:
                return f"must be at least {parameter.minimum}, not {number}"
            if parameter.maximum is not None and number > parameter.maximum:
                return f"must be at most {parameter.maximum}, not {number}"
    return None


def check_limit(tool: str, parameter: str | None, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise ToolError(tool, f"has {size} {unit}; the limit is {limit}", parameter)


def _check_parameter(tool: str, parameter: Parameter) -> None:
    name = parameter.name
    check_limit(tool, name, len(name), MAX_NAME, "characters in its name")
    check_limit(tool, name, len(parameter.description), MAX_DESCRIPTION, "characters in its description")
    check_limit(tool, name, len(parameter.enum), MAX_ENUM, "values in its enum")
    check_limit(tool, name, max(parameter.min_length, parameter.max_length), MAX_STRING, "characters")
    check_limit(tool, name, max(parameter.min_items, parameter.max_items), MAX_ITEMS, "items")
    for what, low, high in (
        ("value", parameter.minimum, parameter.maximum),
        ("length", parameter.min_length, parameter.max_length),
        ("number of items", parameter.min_items, parameter.max_items),
    ):
        if low is not None and high is not None and low > high:
            raise ToolError(tool, f"has a least {what} ({low}) above its greatest ({high})", name)
    for value in parameter.enum:
        check_limit(tool, name, len(str(value)), MAX_NAME, "characters in a value of its enum")
        if _value_problem(Parameter(name, parameter.scalar_type), value):
            raise ToolError(tool, f"is of type {parameter.scalar_type}, but its enum holds {value!r}", name)
