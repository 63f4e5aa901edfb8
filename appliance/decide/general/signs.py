"""A number whose sign is a direction: "down two" is -2, where the description gives negative numbers a meaning."""

import re
from typing import Any

from appliance.decide.general.numbers import filled_amounts, negative_meaning
from appliance.decide.general.said import Said
from appliance.tools import Tool

_RISING = re.compile(
    r"\b(?:up|raise|higher|add|increase|forwards?|ahead|later|warmer|louder|brighter)\b|[升增加涨]|调[高大]|上调|快进"
)
_FALLING = re.compile(
    r"\b(?:down|lower|subtract|remove|reduce|decrease|back|backwards?|rewind|earlier|cooler|quieter|dimmer)\b"
    r"|[降减退]|调[低小]|下调"
)


def goes_the_other_way(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether the call's only signed number is against the request's only direction."""
    signed = [p for p in filled_amounts(tool, arguments) if negative_meaning(p) and arguments[p.name]]
    if len(signed) != 1 or any(number.value < 0 for number in said.numbers):
        return False
    wanted, negative = _direction(said.text), _direction(negative_meaning(signed[0]))
    return bool(wanted and negative) and (wanted == negative) != (arguments[signed[0].name] < 0)


def _direction(text: str) -> int:
    """1 or -1, and 0 for neither or both."""
    return bool(_RISING.search(text)) - bool(_FALLING.search(text))
