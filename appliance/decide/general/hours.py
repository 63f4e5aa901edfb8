"""An hour of the day as an integer. The model copies the 6 of "6 pm", which is the morning on a 24-hour clock."""

import re
from typing import Any

from appliance.decide.general.numbers import takes_amount
from appliance.decide.general.said import Said
from appliance.decide.general.words import name_words, searchable_name
from appliance.tools import Parameter, Tool

_COUNTS_HOURS = re.compile(r"\b(?:per|an|each|every|number of|how many|duration) hour|\bhourly|\bduration")
_HALF_OF_DAY = re.compile(r"\b(?:am|pm|ampm|meridiem)\b|上午|下午")
_TWELVE_HOURS = re.compile(r"12[- ]?h|\b1(?: to |-| and )12\b|(?:12|十二)小时")


def takes_hour(parameter: Parameter) -> bool:
    """In the singular: `hours` is a length of time."""
    about = f"{searchable_name(parameter.name)} {parameter.description.lower()}"
    is_named = "hour" in name_words(parameter.name) and not _COUNTS_HOURS.search(about)
    has_whole_day = 12 < (parameter.maximum or 24) <= 24
    return is_named and takes_amount(parameter) and has_whole_day and not _TWELVE_HOURS.search(about)


def said_hours(parameter: Parameter, said: Said) -> dict[float, str]:
    """Of the times whose half of the day is clear, with their words."""
    times = (time for time in said.times if len(time.readings) == 1) if takes_hour(parameter) else ()
    return {time.readings[0] // 60: said.text[time.start : time.end] for time in times}


def settle_hours(tool: Tool, written: dict[str, Any], said: Said) -> dict[str, Any]:
    """Moves an hour to the said half of the day, unless another parameter may take that half."""
    others = (f"{searchable_name(p.name)} {p.enum}".lower() for p in tool.parameters)
    if any(map(_HALF_OF_DAY.search, others)):
        return written
    arguments, open_hours = dict(written), {minutes // 60 for time in said.times for minutes in time.readings}
    for parameter in (p for p in tool.parameters if p.name in written and takes_hour(p)):
        hour = written[parameter.name]
        is_bare = any(number.value == hour for number in said.numbers)  # as in "from 6 to 6 pm"
        if hour not in open_hours and not is_bare and (hour + 12) % 24 in said_hours(parameter, said):
            arguments[parameter.name] = (hour + 12) % 24
    return arguments
