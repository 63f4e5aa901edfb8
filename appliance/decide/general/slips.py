"""Notices a call that has lost a said time of day, or has an item more often than it was said. The user is asked."""

import re
from collections import Counter
from typing import Any

from appliance.decide.general.clock import minutes_of, times_held
from appliance.decide.general.days import read_date, takes_time
from appliance.decide.general.leftovers import unused_numbers
from appliance.decide.general.said import Said
from appliance.decide.general.words import stems
from appliance.tools import Parameter, Tool

_MULTIPLYING = re.compile(
    r"\b(?:twice|twins|double|triple|both|each|all|another|again|pair|couple|same)\b|[再各都双倍]"
)


def drops_a_time(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether "Friday at 3pm" became Friday, or its midnight, where the parameter takes the time too."""
    texts = [item for value in arguments.values() for item in _items(value) if isinstance(item, str)]
    if not said.times or any(times_held(text, said) for text in texts):
        return False
    values = (str(arguments.get(parameter.name, "")) for parameter in tool.parameters if takes_time(parameter))
    return any(read_date(value) and not minutes_of(value) for value in values)


def repeats_an_item(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """A spare number may be a count: "two lattes" names the item once."""
    repeated = [
        (parameter, item, count)
        for parameter in tool.parameters
        for item, count in Counter(_items(arguments.get(parameter.name))).items()
        if count > 1 and not isinstance(item, bool)
    ]
    if not repeated or _MULTIPLYING.search(said.text) or unused_numbers(tool, arguments, said):
        return False
    return any(0 < _times_said(parameter, item, said) < count for parameter, item, count in repeated)


def _times_said(parameter: Parameter, item: str | float, said: Said) -> int:
    if isinstance(item, str):
        return min(map(stems(said.text).count, stems(item)), default=0)
    return sum(number.gives(parameter, item) for number in said.numbers)


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
