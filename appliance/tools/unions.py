"""The one type that the model writes for a client's union or tuple."""

from typing import Any

from msgspec.structs import replace

from appliance.tools.definition import MAX_ENUM, MAX_ITEMS, PYTHON_TYPES, Scalar
from appliance.tools.schema import Schema, members


def widest(schemas: list[Schema]) -> tuple[Schema, list[Schema]]:
    """The member that holds the others' values, or else the first. With a string come those that it stands for."""
    first = schemas[0]
    if all(schema.values and schema.kind in PYTHON_TYPES for schema in schemas):
        return _one_enum(schemas), []
    if first.kind not in ("integer", "number"):
        return first, []
    numbers = [schema for schema in schemas if schema.kind in ("integer", "number")]
    texts = [s for s in schemas if s.kind == "string" and not (s.values or s.format or s.pattern)]
    # Pydantic writes a Decimal as `anyOf` just these two. As text it would get "$12.50", and lose its range.
    is_decimal = [schema.type for schema in schemas] == ["number", "string"]
    if texts and not is_decimal:
        return texts[0], numbers
    for schema in numbers:
        if schema.kind == "number" and not schema.values and _range(schema) in (_range(first), _range(Schema())):
            return schema, []
    return first, []


def tuple_items(array: Schema, root: Schema) -> list[Schema]:
    """The members that every item of a tuple may be. There are none unless the items share a plain type."""
    if not isinstance(array.prefix_items, list) or len(array.prefix_items) > MAX_ITEMS:
        return []
    try:
        places = [members(given, root).schemas for given in array.prefix_items]
    except ValueError:
        return []
    kinds = list(dict.fromkeys(widest(place)[0].kind for place in places))
    if len(kinds) != 1 or kinds[0] not in PYTHON_TYPES:
        return []
    # An array has one range or enum for all of its items.
    return places[0] if all(place == places[0] for place in places) else [Schema(type=kinds[0])]


def _one_enum(schemas: list[Schema]) -> Schema:
    values: list[Scalar | None] = [value for schema in schemas for value in schema.values]
    whole = replace(schemas[0], type=None, enum=list(dict.fromkeys(values)))
    return schemas[0] if len(schemas) == 1 or whole.is_mixed or len(whole.values) > MAX_ENUM else whole


def _range(schema: Schema) -> tuple[Any, ...]:
    return schema.minimum, schema.maximum, schema.exclusive_minimum, schema.exclusive_maximum
