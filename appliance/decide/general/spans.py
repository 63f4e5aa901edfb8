"""A span's length from its ends (2 `hours` for "from 1pm to 3pm"), and its end from its length."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from appliance.decide.general.numbers import time_units
from appliance.decide.general.said import Said
from appliance.decide.general.words import searchable_name
from appliance.language.dates import SaidDate
from appliance.language.times import HALF_DAY, SaidTime
from appliance.tools import Parameter

_HOUR = 3600
_LONGEST_STAY = 365
_STAY = re.compile(r"[ -]nights?\b|个?晚")
_UNTIL = re.compile(r" ?(?:to|until|till|[-–~到至]) ?")
_NIGHTS = re.compile(r"\bnights\b|晚数")
_LENGTH = re.compile(r"\b(?:duration|length)\b|^(?:hours|minutes) |时长")


def span_lengths(parameter: Parameter, said: Said) -> dict[float, str]:
    """The length as the parameter would take it, with its words. Days are left out, as the last may count or not."""
    name, units = searchable_name(parameter.name), time_units(parameter)
    if _NIGHTS.search(name) and (words := _only_span(said.dates, said)):
        nights = (said.dates[1].day - said.dates[0].day).days
        return {nights: words} if nights > 0 else {}
    if _LENGTH.search(name) and len(units) == 1 and units[0] <= _HOUR and (words := _only_span(said.times, said)):
        first, last = said.times
        minutes = min((end - start) % (2 * HALF_DAY) for start in first.readings for end in last.readings)
        return {minutes * 60 / units[0]: words} if minutes else {}
    return {}


def last_days(said: Said) -> set[date]:
    """Where a stay of some nights from a said day ends."""
    stays = [n.value for n in said.numbers if 0 < n.value <= _LONGEST_STAY and _STAY.match(said.text, n.end)]
    firsts = (found.day for found in said.dates if found.day.year < date.max.year)
    return {first + timedelta(nights) for first in firsts for nights in stays}


def _only_span(ends: Sequence[SaidDate | SaidTime], said: Said) -> str | None:
    is_span = len(ends) == 2 and _UNTIL.fullmatch(said.text, ends[0].end, ends[1].start)
    return said.text[ends[0].start : ends[1].end] if is_span else None
