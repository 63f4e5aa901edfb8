"""A time as its parameter wants it. The model copies "7pm" or 18:15, on whichever clock the user said it."""

import re

from appliance.decide.general.clock import minutes_of, times_held
from appliance.decide.general.days import takes_time, write_date
from appliance.decide.general.said import Said
from appliance.language.text import fold
from appliance.language.times import find_times
from appliance.tools import Parameter

_TWELVE_HOURS = re.compile(r"(?i)(?:(?<![\d:])(?P<hour>\d\d?|hh?):(?:\d\d|mm)(?P<gap> ?)(?P<half>[ap]m))\b")
_EITHER_CLOCK = re.compile(r"24|(?<![\d:])(?:1[3-9]|2\d):\d\d")
_ALL_HOURS = re.compile(r"24[- ]?(?:h|小时)|hh:mm")
_HALF_DAYS = re.compile(r"(?<![a-z])[ap]\.?m\b|12[- ]?h|h:mm a\b")
_CRON = re.compile(r"(?i)\bcron(?:tab)? (?:expression|format|syntax)")
_DATED = re.compile(r"(?i)(?:yyyy|dd)(?P<gap>[t ])hh")


def on_own_clock(parameter: Parameter, value: str, said: Said) -> str:
    """Only a bare time whose half of the day is certain is rewritten. It gets the said day, if one is wanted."""
    if parameter.enum or (minutes := _said_minutes(value, said)) is None:
        return value
    (hour, minute), about = divmod(minutes, 60), parameter.description.lower()
    if gap := _gap_after_date(parameter):
        days = {day for options in said.days for day in options}
        return write_date(parameter, min(days), f"2000-01-01{gap}{hour:02}:{minute:02}") if len(days) == 1 else value
    if (shown := _TWELVE_HOURS.search(parameter.description)) and not _EITHER_CLOCK.search(about):
        half = ("AM", "PM") if shown["half"].isupper() else ("am", "pm")
        width = 2 if shown["hour"].lower().startswith(("0", "hh")) else 1
        return f"{hour % 12 or 12:0{width}}:{minute:02}{shown['gap']}{half[hour // 12]}"
    if _ALL_HOURS.search(about) and not _HALF_DAYS.search(about) and not re.fullmatch(r"\d\d[\d:]*", value):
        return f"{hour:02}:{minute:02}" + (":00" if "hh:mm:ss" in about else "")
    return value


def wants_more_than_a_time(parameter: Parameter, value: str) -> bool:
    """Whether a bare time stands where a date belongs with it, or a cron expression."""
    return bool(_gap_after_date(parameter) or _CRON.search(parameter.description)) and _bare_readings(value) is not None


def _gap_after_date(parameter: Parameter) -> str | None:
    """What stands between the date and the time, in a parameter that takes both and nothing else."""
    layout = _DATED.search(parameter.description)
    if not takes_time(parameter) or re.search(r"\bor\b|或", parameter.description):
        return None
    return layout["gap"].upper() if layout else None


def _bare_readings(value: str) -> tuple[int, ...] | None:
    """None unless the value is a time and no more."""
    text = fold(value).text
    return next((time.readings for time in find_times(text) if (time.start, time.end) == (0, len(text))), None)


def _said_minutes(value: str, said: Said) -> int | None:
    if (readings := _bare_readings(value)) is None:
        return None
    held = {minutes for time in times_held(value, said) for minutes in time.readings if minutes in readings}
    is_plain = len(readings) == 1 and (held or minutes_of(value) is not None)
    return readings[0] if is_plain else held.pop() if len(held) == 1 else None
