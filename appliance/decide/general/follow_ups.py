"""A request that repeats the last call with a change. The model writes the change, and forgets the rest."""

import re
from typing import Any

from appliance.decide.general.flags import is_turned_down
from appliance.decide.general.said import Said
from appliance.tools import Tool

_AS_BEFORE = re.compile(
    r"\b(?:same|again|more(?! than)|instead(?! of)|make (?:it|that)|(?:what|how) about)\b"
    r"|再[来加]|一样|同样|[改换]成|呢\W*$"
)


def carried_over(tool: Tool, arguments: dict[str, Any], said: Said) -> dict[str, Any]:
    """The last call's optional settings that "the same for zone 3" lacks. Its texts may be about the last thing."""
    last = said.history[-1].call if said.history else None
    if not last or last.name != tool.name or not _AS_BEFORE.search(said.text):
        return {}
    settings = (p for p in tool.parameters if not p.required and (p.enum or p.scalar_type != "string"))
    return {
        p.name: last.arguments[p.name]
        for p in settings
        if p.name not in arguments
        and last.arguments.get(p.name, p.default) != p.default
        and not is_turned_down(p, said)
    }
