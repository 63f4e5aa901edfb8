"""The part of JSON Schema that is read, and what generators wrap a flat type in."""

from contextlib import suppress
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct, field
from msgspec.structs import replace

from appliance.tools.definition import MAX_ITEMS, MAX_STRING, PYTHON_TYPES, Scalar

_MAX_MEMBERS = 8  # of a union, that are looked at
_Size = Annotated[int, Meta(ge=0)]


class Schema(Struct, rename="camel"):
    """Other keys are ignored."""

    type: str | list[str] | None = None
    description: str | None = None
    properties: dict[str, Any] = {}
    required: list[str] = []
    enum: Annotated[list[Scalar | None], Meta(min_length=1)] | None = None
    const: Scalar | None = None
    default: Any = None
    format: str | None = None
    pattern: Any = None
    minimum: int | float | None = None
    maximum: int | float | None = None
    exclusive_minimum: int | float | None = None
    exclusive_maximum: int | float | None = None
    min_length: _Size = 0
    max_length: _Size = MAX_STRING
    min_items: _Size = 0
    max_items: _Size = MAX_ITEMS
    items: dict[str, Any] = {}
    prefix_items: Any = None
    any_of: list[dict[str, Any]] = []
    one_of: list[dict[str, Any]] = []
    all_of: Annotated[list[dict[str, Any]], Meta(max_length=1)] = []
    ref: str | None = field(default=None, name="$ref")
    defs: dict[str, dict[str, Any]] = field(default_factory=dict, name="$defs")

    @property
    def values(self) -> tuple[Scalar, ...]:
        return tuple(value for value in self.enum or [self.const] if value is not None)

    @property
    def types(self) -> list[str]:
        """Those that it names."""
        if not isinstance(self.type, str):
            return self.type or []
        # Ollama's client writes "number, integer", in an order that changes from run to run.
        return sorted((name.strip() for name in self.type.split(",") if name), reverse=True)

    @property
    def kind(self) -> str:
        """Its first type, or else the one that its other keys imply."""
        if self.types:
            return next((name for name in self.types if name != "null"), "null")
        if self.properties or self.items:
            return "object" if self.properties else "array"
        found = {type(value) for value in self.values}
        return next((name for name, kind in PYTHON_TYPES.items() if found <= {kind}), "number")

    @property
    def is_mixed(self) -> bool:
        """Whether no one type holds the values of its enum, as in [1, 2, "auto"]."""
        found = {type(value) for value in self.values}
        return len(found) > 1 and found != {int, float}


class Members(NamedTuple):
    schemas: list[Schema]  # each of one type; there is always a first
    takes_null: bool


def members(given: Any, root: Schema) -> Members:
    """What a value may be, with references followed. Raises ValueError if the first member cannot be read."""
    first, others, takes_null = _follow(given, root)
    schemas = [first]
    for other in others[:_MAX_MEMBERS]:
        with suppress(ValueError):  # the first will do
            schemas.append(_follow(other, root)[0])
    return Members([single for schema in schemas for single in _by_type(schema)], takes_null)


def _follow(given: Any, root: Schema) -> tuple[Schema, list[Any], bool]:
    """The first member, the others as they were given, and whether null is one."""
    others: list[Any] = []
    takes_null = False
    for _ in range(4):
        schema = msgspec.convert(given, Schema)
        listed = schema.any_of + schema.one_of + schema.all_of
        options = [option for option in listed if option.get("type") != "null"]
        takes_null |= len(options) < len(listed) or "null" in schema.types
        shared = {key: value for key, value in given.items() if key not in ("$ref", "anyOf", "oneOf", "allOf")}
        if schema.ref:
            inner = root.defs.get(schema.ref.removeprefix("#/$defs/"))
            if inner is None:
                raise ValueError(f"refers to {schema.ref!r}, which is not in $defs")
        elif options and all("const" in option for option in options):
            inner = {"enum": [option["const"] for option in options]}
        elif options:
            inner = options[0]
            others += [option | shared for option in options[1:_MAX_MEMBERS]]
        else:
            return schema, others, takes_null or (not schema.types and None in (schema.enum or ()))
        given = inner | shared
    raise ValueError("is nested in too many references; the limit is 3")


def _by_type(schema: Schema) -> list[Schema]:
    names = [name for name in schema.types if name != "null"][:_MAX_MEMBERS]
    # Each stays a list, which tells it from a member of `anyOf`.
    return [replace(schema, type=[name]) for name in names] if names[1:] else [schema]
