"""Which of a parameter's values stands for each weekday: an enum's name, or a number that its description gives."""

import re

from appliance.language.weekdays import NAMES, weekday_named
from appliance.tools import Parameter, Scalar

_WORKING_WEEK = 5  # an enum with fewer weekdays than this may be of something else
_NO_FILTER = re.compile(r"any|dont_?care|none|null|", re.IGNORECASE)
_DAY = rf"(?P<day>{'|'.join(NAMES)}|\b(?:mon|tue|wed|thu|fri|sat|sun)\b|(?:周|星期)[一二三四五六日天])"
_NUMBER = r"(?<!\d)(?P<number>[0-7])(?!\d)"
_MEANS = r"(?: (?:for|is|as|means|being))?[ =:(]*(?:[为是]|表示|代表)?"
_NUMBERINGS = (re.compile(f"{_NUMBER}{_MEANS}{_DAY}"), re.compile(f"{_DAY}{_MEANS}{_NUMBER}"))
# From Monday or from Sunday, and from 1 or from 0.
_USUAL_WEEKS = [{day: (day + shift) % 7 + first for day in range(7)} for shift in (0, 1) for first in (1, 0)]


def weekday_values(parameter: Parameter) -> dict[int, Scalar]:
    """Empty unless the parameter takes weekdays and nothing else but "any". Monday's key is 0."""
    if parameter.scalar_type == "integer":
        return {day: n for day, n in _numbered(parameter).items() if not parameter.enum or n in parameter.enum}
    week = {day: value for value in parameter.enum if (day := weekday_named(str(value))) is not None}
    listed = [value for value in parameter.enum if not _NO_FILTER.fullmatch(str(value))]
    return week if len(week) == len(listed) >= _WORKING_WEEK else {}


def _numbered(parameter: Parameter) -> dict[int, int]:
    """What all usual numberings that fit the description's examples agree on."""
    found = max((list(pattern.finditer(parameter.description.lower())) for pattern in _NUMBERINGS), key=len)
    shown = {weekday_named(match["day"]): int(match["number"]) for match in found}
    fitting = [set(week.items()) for week in _USUAL_WEEKS if shown and shown.items() <= week.items()]
    # "1 for Monday" leaves only Sunday open, which may be 7 or 0.
    return dict(sorted(set.intersection(*fitting))) if fitting else {}
