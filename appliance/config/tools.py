"""`[[tools]]`: an owner's tool, and the message that a call of it becomes."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any

import msgspec
from msgspec import Meta, field

from appliance.config import templates
from appliance.config.reading import Name, Sentence, Table, suggestion
from appliance.config.topics import is_topic, require_topic
from appliance.tools import Call, InvalidCallError, Parameter, Tool, parse_tool, validate

# A client's schema may hold any key. In an owner's, a misspelt `maximum` must not pass for a limit.
_NOTES = {"description", "title", "$comment"}
_SCHEMA_KEYS = _NOTES | {"type", "properties", "required", "additionalProperties", "$defs", "$schema"}
_PROPERTY_KEYS = _NOTES | {
    "type", "enum", "const", "default", "examples", "format", "minimum", "maximum", "exclusiveMinimum",
    "exclusiveMaximum", "minLength", "maxLength", "items", "minItems", "maxItems", "anyOf", "oneOf", "allOf", "$ref",
}  # fmt: skip
_NOT_ENFORCED = ("pattern", "multipleOf", "uniqueItems")


class ExampleConfig(Table, frozen=True, kw_only=True):
    text: Sentence
    arguments: dict[str, Any] = field(default_factory=dict)

    @property
    def values(self) -> dict[str, Any]:
        """The arguments as JSON has them, where TOML has a type for dates."""
        return dict(msgspec.to_builtins(self.arguments))


class ToolConfig(Table, frozen=True, kw_only=True, dict=True):
    name: Name
    description: str = ""
    topic: str
    payload: str | None = None
    result_topic: str | None = None
    timeout: Annotated[float, Meta(gt=0, le=60)] = 5  # seconds
    reply: Sentence | None = None
    read_only: bool = False
    confirm: bool = False
    examples: tuple[ExampleConfig, ...] = ()
    parameters: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _check_keys("parameters", self.parameters, _SCHEMA_KEYS)
        for parameter in self.tool.parameters:
            _check_keys(f"parameters.properties.{parameter.name}", self.parameters["properties"][parameter.name])
        self._check_topic("topic", self.topic)
        if self.result_topic is not None:
            self._check_topic("result_topic", self.result_topic)
            if self.result_topic == self.topic:
                raise ValueError("`result_topic` must differ from `topic`, or a call would be its own result")
        if self.payload is not None:
            self._check_payload(self.payload)
        if self.reply and not self.result_topic:
            self._parameters_in("reply", self.reply)
        for index, example in enumerate(self.examples):
            try:
                validate(self.tool, Call(self.name, example.values))
            except InvalidCallError as error:
                raise ValueError(f"examples[{index}] does not fit the tool: {error}") from None

    @cached_property
    def tool(self) -> Tool:
        definition = {"name": self.name, "description": self.description, "parameters": self.parameters}
        return parse_tool(definition, is_owners=True)

    def with_defaults(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        return {p.name: p.default for p in self.tool.parameters if p.default is not None} | dict(arguments)

    def fill_topic(self, template: str, arguments: Mapping[str, Any]) -> str:
        """For valid arguments. They are then integers or checked enum values, which add no level or wildcard."""
        values = self.with_defaults(arguments)
        return templates.fill(template, lambda name: templates.plain(values[name]))

    def fill_payload(self, arguments: Mapping[str, Any]) -> str:
        if self.payload is None:
            return templates.to_json(arguments)
        return templates.fill_payload(self.payload, self.with_defaults(arguments))

    def may_use_topic(self, topic: str) -> bool:
        """Whether some call, or its result, would go there."""
        return any(self.may_become(template, topic) for template in (self.topic, self.result_topic) if template)

    def may_become(self, template: str, topic: str) -> bool:
        enums = {parameter.name: parameter.enum for parameter in self.tool.parameters}

        def values(name: str) -> str:
            return "|".join(re.escape(templates.plain(value)) for value in enums[name]) or r"-?\d+"

        return bool(re.fullmatch(templates.pattern(template, values), topic))

    def _check_topic(self, key: str, template: str) -> None:
        require_topic(key, template)
        if re.search("[{}]", templates.fill(template, lambda _: "")):
            raise ValueError(f"`{key}` may hold braces only around a parameter's name, as in {{zone}}: {template!r}")
        for parameter in self._parameters_in(key, template):
            if parameter.type == "array" or not (parameter.enum or parameter.type == "integer"):
                raise ValueError(
                    f"`{key}` may hold only an integer or enum parameter, and `{parameter.name}` is neither"
                )
            for value in parameter.enum:
                if "/" in str(value) or not is_topic(str(value)):
                    raise ValueError(f"`{parameter.name}` is part of `{key}`, so it cannot have the value {value!r}")

    def _check_payload(self, template: str) -> None:
        if "{{" in template:
            raise ValueError('`payload` takes single braces, as in "FEED {grams}" or \'{"grams": {grams}}\'')
        if re.match(r'\s*\[?\s*\{\s*"', template) and not templates.is_json(template):
            raise ValueError(f"`payload` begins as JSON and is not valid JSON: {template!r}")
        self._parameters_in("payload", template)

    def _parameters_in(self, key: str, template: str) -> list[Parameter]:
        """Each must have a value in every call."""
        parameters = {parameter.name: parameter for parameter in self.tool.parameters}
        for name in templates.fields(template):
            if name not in parameters:
                hint = suggestion(name, parameters) if parameters else "the tool has none"
                raise ValueError(f"`{key}` holds {{{name}}}, which is no parameter; {hint}")
            parameter = parameters[name]
            if not parameter.required:
                if parameter.default is None:
                    raise ValueError(
                        f"`{key}` holds {{{name}}}, so that parameter must be required or have a `default`"
                    )
                try:
                    validate(Tool("default", parameters=(parameter,)), Call("default", {name: parameter.default}))
                except InvalidCallError as error:
                    raise ValueError(f"wrong {error}") from None
        return [parameters[name] for name in templates.fields(template)]


def _check_keys(where: str, schema: dict[str, Any], valid: set[str] = _PROPERTY_KEYS) -> None:
    for key in sorted(schema.keys() - valid):
        if key in _NOT_ENFORCED:
            raise ValueError(f"{where}: `{key}` would not be enforced; use an enum, a range or a length")
        if key in ToolConfig.__struct_fields__:
            raise ValueError(f"{where}: unknown key `{key}`; it belongs above [tools.parameters]")
        raise ValueError(f"{where}: unknown key `{key}`; {suggestion(key, valid)}")
    if "items" in schema:
        _check_keys(f"{where}.items", schema["items"])
