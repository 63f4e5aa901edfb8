"""The ends of a level's range, for "full speed" or 调到最小. The model is shown no range, and writes 100 or 0."""

import re
from collections.abc import Iterator

from appliance.decide.general.dimensions import dimension_of
from appliance.decide.general.words import searchable_name
from appliance.tools import Parameter

_LEVEL_NAME = re.compile(
    r"\b(?:level|speed|brightness|volume|power|intensity|strength|suction)\b|[档挡]位|亮度|音量|风速"
)
_SETTING = "(?:to|at|on) (?:the |its )?"
_NO_BOUND = r"(?! (?:of )?\d)"  # "at max 5" is one
_HIGHEST = (
    rf"{_SETTING}(?:max|maximum|full|highest){_NO_BOUND}|(?:full|max|maximum) (?:speed|power|blast|volume|brightness)"
    rf"{_NO_BOUND}|all the way up|max out|[到至成]最[大高亮强快]"
)
_LOWEST = rf"{_SETTING}(?:min|minimum|lowest){_NO_BOUND}|[到至成]最[小低暗弱慢]"


def extreme_wordings(parameter: Parameter) -> Iterator[tuple[str, float]]:
    """Patterns with their amounts. A range from 0 has no lowest level, since 0 may be off. Nor has an open end."""
    is_share = dimension_of(parameter) == "share" or "百分比" in parameter.description
    if not is_share and not _LEVEL_NAME.search(searchable_name(parameter.name)):
        return
    if parameter.below is None and (highest := parameter.maximum or (100 if is_share else None)):
        yield _HIGHEST, highest
    if parameter.above is None and parameter.minimum and parameter.minimum > 0:
        yield _LOWEST, parameter.minimum
