"""Which of a parameter's values stands for each weekday: an enum's name, or a number that its description gives."""

import re

from appliance.language.weekdays import NAMES, weekday_named
from appliance.tools import Parameter, Scalar

_WORKING_WEEK = 5  # an enum with fewer weekdays than this may be of something else
_DAY = rf"(?P<day>{'|'.join(NAMES)}|\b(?:mon|tue|wed|thu|fri|sat|sun)\b|(?:周|星期)[一二三四五六日天])"
_NUMBER = r"(?<!\d)(?P<number>[0-7])(?!\d)"
_MEANS = r"(?: (?:for|is|as|means|being))?[ =:(]*(?:[为是]|表示|代表)?"
_NUMBERINGS = (re.compile(f"{_NUMBER}{_MEANS}{_DAY}"), re.compile(f"{_DAY}{_MEANS}{_NUMBER}"))


def weekday_values(parameter: Parameter) -> dict[int, Scalar]:
    """Empty unless the parameter takes weekdays and nothing else. Monday's key is 0."""
    if parameter.scalar_type == "integer":
        return {day: number for day, number in _numbered(parameter).items() if _allows(parameter, number)}
    week = {day: value for value in parameter.enum if (day := weekday_named(str(value))) is not None}
    return week if len(week) == len(parameter.enum) >= _WORKING_WEEK else {}


def _numbered(parameter: Parameter) -> dict[int, int]:
    """The only usual numbering that fits all of the description's examples."""
    found = max((list(pattern.finditer(parameter.description.lower())) for pattern in _NUMBERINGS), key=len)
    shown = {weekday_named(match["day"]): int(match["number"]) for match in found}
    weeks = [{day: (day + shift) % 7 + first for day in range(7)} for shift in (0, 1) for first in (1, 0)]
    fitting = [week for week in weeks if shown and shown.items() <= week.items()]
    # "1 for Monday" leaves only Sunday open, which may be 7 or 0.
    return {
        day: number for week in fitting[:1] for day, number in week.items() if all(w[day] == number for w in fitting)
    }


def _allows(parameter: Parameter, number: int) -> bool:
    return number in (parameter.enum or (number,))
