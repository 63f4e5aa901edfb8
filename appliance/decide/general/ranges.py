"""A list of whole numbers that is said by its ends: "zones 2 to 5". The model writes the ends, or stops early."""

import re
from itertools import pairwise
from typing import Any

from appliance.decide.general.said import Said
from appliance.decide.general.words import searchable_name
from appliance.tools import Parameter, Tool

_TO = re.compile(r" ?[-–~] ?| (?:to|through|thru) |号?[到至]第?")
# Such a list holds the ends themselves.
_TAKES_ENDS = re.compile(
    r"\b(?:range|span|bounds?|interval|two|pair|(?:first|start|from|min\w*|low\w*)\b.{0,30}\b(?:last|end|to|max|high))"
    r"|范围|起止"
)


def said_range(parameter: Parameter, said: Said) -> list[int]:
    """Empty unless the request has one range, and the list can hold it."""
    if parameter.type != "array" or parameter.items != "integer":
        return []
    if _TAKES_ENDS.search(f"{searchable_name(parameter.name)} {parameter.description.lower()}"):
        return []
    wholes = (n for n in said.numbers if n.unit in (None, "ordinal") and n.value % 1 == 0 and n.value >= 0)
    ends = [(a.value, b.value) for a, b in pairwise(wholes) if _TO.fullmatch(said.text, a.end, b.start)]
    if len(ends) != 1 or not 1 < ends[0][1] - ends[0][0] < parameter.max_items:
        return []
    return list(range(int(ends[0][0]), int(ends[0][1]) + 1))


def filled_ranges(tool: Tool, arguments: dict[str, Any], said: Said) -> dict[str, list[int]]:
    """Each list that begins a said range and lacks some of it, with the whole range."""
    ranges = {p.name: said_range(p, said) for p in tool.parameters if arguments.get(p.name)}
    return {name: items for name, items in ranges.items() if items and {items[0]} <= set(arguments[name]) < set(items)}
