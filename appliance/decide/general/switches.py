"""A required flag that switches its tool's thing, such as `enabled`. Requests say "on" or 关, and not its name."""

import re
from typing import Any

from appliance.decide.general.choices import is_denied
from appliance.decide.general.said import Said
from appliance.decide.general.words import name_words
from appliance.tools import Parameter, Tool

_SWITCH_NAME = re.compile(r"(?:(?:is|turn|switch|power) )?(?:on|enabled?|active|running|state|status|power|switch)")
_WORDINGS = {
    True: re.compile(
        r"\b(?:enable|activate|start|(?:turn|switch|power) on)\b|(?<= )on(?= ?$|[,.;!?]| (?:please|now|again)\b)"
        r"|打开|开启|启[动用]|(?<![离分公展隔断])开(?=一下|[开上到]|[了吧,。!]|$)|^开(?![关着])"
    ),
    False: re.compile(
        r"\b(?:disable|deactivate|stop|(?:shut|power) down|off)\b"
        r"|(?<![开相玄网有无])关(?![于系键注着])|停(?![车着])|禁用"
    ),
}
_REPORTING = re.compile(r"(?:\b(?:is|are|was|were|been|went|came)|'s)(?: still| already| back| turned| switched)? $")


def said_switching(parameter: Parameter, said: Said) -> bool | None:
    """None unless just one way is asked for. An optional flag may be about something else than the words are."""
    is_switch = parameter.name == "开关" or _SWITCH_NAME.fullmatch(" ".join(name_words(parameter.name)))
    if parameter.type != "boolean" or not parameter.required or not is_switch:
        return None
    ways = [
        way for way, words in _WORDINGS.items() if any(_is_wish(m.start(), said) for m in words.finditer(said.text))
    ]
    return ways[0] if len(ways) == 1 else None


def switches_the_other_way(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    return any(said_switching(p, said) is (not arguments[p.name]) for p in tool.parameters if p.name in arguments)


def _is_wish(start: int, said: Said) -> bool:
    return not is_denied(said, start) and not _REPORTING.search(said.text, 0, start)
