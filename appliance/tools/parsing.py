"""Reads a definition as a flat tool."""

import math
from typing import Any

import msgspec
from msgspec.structs import replace

from appliance.tools.definition import (
    MAX_ITEMS,
    MAX_PARAMETERS,
    MAX_STRING,
    PYTHON_TYPES,
    Parameter,
    Scalar,
    Tool,
    ToolError,
    check_limit,
)
from appliance.tools.schema import Schema, members
from appliance.tools.unions import tuple_items, widest


def parse_tool(definition: dict[str, Any], *, is_owners: bool = False) -> Tool:
    """Read a definition in OpenAI's, Anthropic's or MCP's shape. Raises ToolError.

    An owner's values go into templates as they are, so there a union is its first type and `required` is as written.
    """
    function = definition.get("function", definition)
    if not isinstance(function, dict) or not isinstance(name := function.get("name"), str):
        raise ToolError("", "has no name")
    given = function.get("parameters") or function.get("input_schema") or function.get("inputSchema") or {}
    try:
        # Going through JSON also refuses what no prompt or grammar could hold, such as half a surrogate pair.
        texts = msgspec.json.encode([name, function.get("description") or "", given])
        _, description, schema = msgspec.json.decode(texts, type=tuple[str, str, Schema])
    except (ValueError, TypeError) as error:
        cause = str(error).replace("$[1]", "description").replace("$[2]", "parameters")
        raise ToolError(name, f"is malformed: {cause}") from error
    if schema.type not in (None, "object") or schema.ref:
        raise ToolError(name, "must take an object that lists its properties")
    for required in schema.required:
        if required not in schema.properties:
            raise ToolError(name, "is required but not among the properties", required)
    check_limit(name, None, len(schema.properties), MAX_PARAMETERS, "parameters")
    parameters = tuple(_parse_parameter(name, key, schema, is_owners=is_owners) for key in schema.properties)
    if optional := {parameter.name for parameter in parameters if parameter.null_if_unsaid}:
        given = given | {"required": [key for key in schema.required if key not in optional]}  # a prompt may show it
    return Tool(name, description, parameters, msgspec.json.encode(given).decode())


def _parse_parameter(tool: str, name: str, root: Schema, *, is_owners: bool) -> Parameter:
    try:
        schemas, takes_null = members(root.properties[name], root)
        outer = schemas[0]
        if outer.kind == "array":
            schemas = members(outer.items, root).schemas
    except ValueError as error:
        raise ToolError(tool, f"is malformed: {error}", name) from error
    is_array = outer.kind == "array"
    if is_array and not (outer.items or is_owners) and (shared := tuple_items(outer, root)):
        schemas, length = shared, min(len(outer.prefix_items), outer.max_items)
        outer = replace(outer, min_items=min(outer.min_items or length, length), max_items=length)
    item, narrower = (schemas[0], []) if is_owners else widest(schemas)
    scalar = _scalar(tool, name, item)
    null_if_unsaid = name in root.required and takes_null and not is_owners
    return replace(
        scalar,
        type="array" if is_array else scalar.type,
        items=scalar.scalar_type if is_array else "string",
        required=name in root.required and not null_if_unsaid,
        description=outer.description or "",
        enum=scalar.enum or (outer.values if is_array else ()),
        min_items=outer.min_items,
        max_items=min(outer.max_items, MAX_ITEMS),
        default=outer.default if isinstance(outer.default, Scalar) else None,
        null_if_unsaid=null_if_unsaid,
        stands_for=tuple(_scalar(tool, name, member) for member in narrower),
    )


def _scalar(tool: str, name: str, schema: Schema) -> Parameter:
    if schema.kind in ("object", "array"):
        raise ToolError(tool, "is nested; the limit is a string, number or boolean, or an array of those", name)
    kind = next((known for known in PYTHON_TYPES if known == schema.kind), None)
    if kind is None:
        raise ToolError(tool, f"has type {schema.kind!r}; the types are {', '.join(PYTHON_TYPES)} and array", name)
    if schema.is_mixed and not schema.type:
        raise ToolError(tool, "has values of several types in its enum; they must share one", name)
    minimum = _bound(schema.minimum, schema.exclusive_minimum, 1, whole=kind == "integer")
    maximum = _bound(schema.maximum, schema.exclusive_maximum, -1, whole=kind == "integer")
    return Parameter(
        name,
        kind,
        enum=schema.values,
        minimum=minimum,
        maximum=maximum,
        above=schema.exclusive_minimum if kind == "number" and minimum != schema.minimum else None,
        below=schema.exclusive_maximum if kind == "number" and maximum != schema.maximum else None,
        format=schema.format,
        min_length=schema.min_length,
        max_length=min(schema.max_length, MAX_STRING),  # a shorter value still fits the schema
    )


def _bound(inclusive: float | None, exclusive: float | None, inward: int, *, whole: bool) -> float | None:
    """The tighter of two bounds, as an inclusive one. `inward` is 1 for a minimum and -1 for a maximum."""
    if exclusive is None or (inclusive is not None and (inclusive - exclusive) * inward > 0):
        return inclusive
    return (math.floor(exclusive * inward) + 1) * inward if whole else math.nextafter(exclusive, inward * math.inf)
