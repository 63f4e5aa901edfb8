"""Likely mistakes in a configuration that loads all the same."""

import re
from collections.abc import Iterator
from contextlib import suppress

from appliance.config.tables import Config
from appliance.config.tools import ToolConfig
from appliance.config.topics import OWN_TOPICS
from appliance.tools import ToolError, parse_tool

# A name in braces with spaces or a format, as in "{ n }" or "{n:03d}".
_NEAR_FIELD = re.compile(r'\{\s*([^\s{}":]+)\s*(?::[^{}"]*)?\}')


def find_warnings(config: Config) -> list[str]:
    return [
        f"tools[{index}] ({tool.name}): {warning}"
        for index, tool in enumerate(config.tools)
        for warning in (*_unfilled(tool), *_own_topics(tool, config.mqtt.prefix), *_loose_types(tool))
    ]


def _unfilled(tool: ToolConfig) -> Iterator[str]:
    names = {parameter.name for parameter in tool.tool.parameters}
    for key, template in (("payload", tool.payload), ("reply", tool.reply)):
        for field in _NEAR_FIELD.finditer(template or ""):
            if field[1] in names and field[0] != (plain := f"{{{field[1]}}}"):
                yield f"`{key}` holds {field[0]}, which is left as written; only {plain} is filled in."


def _own_topics(tool: ToolConfig, prefix: str) -> Iterator[str]:
    for topic in (f"{prefix}/{name}" for name in OWN_TOPICS):
        if tool.may_become(tool.topic, topic):
            yield f"`topic` is the service's own {topic}, so clients would take a call for the service's message."
        if tool.result_topic and tool.may_become(tool.result_topic, topic):
            yield f"`result_topic` is the service's own {topic}, so its messages would be taken for results."


def _loose_types(tool: ToolConfig) -> Iterator[str]:
    """What a request's tool gets and an owner's does not, since its payload would change."""
    widest = {}
    with suppress(ToolError):
        widest = {p.name: p.scalar_type for p in parse_tool({"name": "t", "parameters": tool.parameters}).parameters}
    for parameter in tool.tool.parameters:
        name, kind = parameter.name, parameter.scalar_type
        if widest.get(name, kind) != kind:
            yield f'`{name}` has several types, and only {kind} is used; write type = "{widest[name]}".'
        if parameter.format == "duration" and not parameter.enum:
            yield f"`{name}` is sent as it was said, not as an ISO 8601 duration; use a number of minutes or seconds."
