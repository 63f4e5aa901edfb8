"""Times of day in a call: code holds them against the said ones, and keeps the layout that the model wrote."""

import re
from typing import Any

from appliance.decide.general.days import NUMERIC_DATE
from appliance.decide.general.durations import is_typed_duration
from appliance.decide.general.said import Said
from appliance.language.text import fold
from appliance.language.times import DAY, HALF_DAY, SaidTime, find_times
from appliance.tools import Tool

_WRITTEN = re.compile(
    rf"(?:(?P<day>{NUMERIC_DATE})[T ])?(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)"
    r"(?::\d\d(?:\.\d+)?)?(?: ?(?P<half>[AaPp])[Mm])?(?:Z|[+-]\d\d:?\d\d)?",
    re.ASCII,
)
_SPAN_START = re.compile(r"(?<![\w:])\d\d? (?:and|to|till|until) $")
_DOTTED = re.compile(r"\b(?:at|to|till|until|by|from) ([01]?\d|2[0-3])\.([0-5]\d)(?!\.?\d| ?[ap]\.?m)")
_DAY_EDGES = (0, DAY - 1)


def is_said_time(value: str, said: Said) -> bool | None:
    """None if the value is no time, or the request has none to hold it against."""
    match = _WRITTEN.fullmatch(value)
    if not match:
        return None
    if _minutes(match) in _possible(said) or said.recalls(value):
        return True
    is_whole_day = match["day"] and _minutes(match) in _DAY_EDGES
    return False if said.times and not is_whole_day else None


def minutes_of(value: str) -> int | None:
    """After midnight, or None if the value is no time in digits."""
    return _minutes(match) if (match := _WRITTEN.fullmatch(value)) else None


def times_held(value: str, said: Said) -> list[SaidTime]:
    """The said times that a value holds, in digits or in words."""
    minutes = minutes_of(value)
    held = {minutes} if minutes is not None else {m for time in find_times(fold(value).text) for m in time.readings}
    return [time for time in said.times if not held.isdisjoint(time.readings)]


def with_time(value: str, time: SaidTime) -> str:
    """A written time moved to a said one: to the nearest of its readings, since "7pm, sorry, 7:30" stays late."""
    match = _WRITTEN.fullmatch(value)
    return _rewritten(match, min(time.readings, key=lambda t: abs(t - _minutes(match)))) if match else value


def settle_times(tool: Tool, written: dict[str, Any], said: Said) -> dict[str, Any]:
    """A time that was not said gives way to the same in the day's other half, or to the only one left over."""
    texts = {p: written.get(p.name, "") for p in tool.parameters if p.type == "string" and not p.enum}
    times = {p.name: text for p, text in texts.items() if not is_typed_duration(p, text, said)}
    matches = {name: match for name, text in times.items() if (match := _WRITTEN.fullmatch(text))}
    used = set(map(_minutes, matches.values()))
    spare = [time.readings for time in said.times if used.isdisjoint(time.readings)]
    wrong = {name: match for name, match in matches.items() if is_said_time(match[0], said) is False}
    arguments = dict(written)
    for name, match in wrong.items():
        other_half = (_minutes(match) + HALF_DAY) % DAY
        if (other_half,) in spare:
            arguments[name] = _rewritten(match, other_half)
        elif len(wrong) == len(spare) == len(spare[0]) == 1 and not _implies_more(said):
            arguments[name] = _rewritten(match, spare[0][0])
    return arguments


def _possible(said: Said) -> set[int]:
    """Also a bare number ("from 4 to 6pm", "to 11.30"), a duration, and a time moved by one ("3pm for an hour")."""
    apart = (n for n in said.numbers if not any(time.start <= n.start < time.end for time in said.times))
    bare = [(int(n.value), 0) for n in apart if n.unit is None and n.value in range(1, 25)]
    bare += ((int(hour), int(minute)) for hour, minute in _DOTTED.findall(said.text))
    times = {minutes for time in said.times for minutes in time.readings}
    times |= {(h * 60 + minute + half) % DAY for h, minute in bare for half in (0, HALF_DAY) if h <= 12 or not half}
    moved = {(time + way * length) % DAY for time in times for length in _durations(said) for way in (1, -1)}
    return times | moved | set(_durations(said))


def _implies_more(said: Said) -> bool:
    """Whether a duration or a span ("between 9 and 10am") gives a time that was not said in full."""
    return bool(_durations(said)) or any(_SPAN_START.search(said.text, 0, time.start) for time in said.times)


def _durations(said: Said) -> list[int]:
    return [int(number.value // 60) for number in said.numbers if number.unit == "seconds"]


def _minutes(match: re.Match[str]) -> int:
    hour = int(match["hour"])
    if match["half"] and hour <= 12:
        hour = hour % 12 + 12 * (match["half"] in "Pp")
    return hour * 60 + int(match["minute"])


def _rewritten(match: re.Match[str], minutes: int) -> str:
    (hour, minute), text = divmod(minutes, 60), match[0]
    if half := match["half"]:
        letter = "ap"[hour // 12]
        text = text[: match.start("half")] + (letter.upper() if half.isupper() else letter) + text[match.end("half") :]
        hour = hour % 12 or 12
    width = 1 if half and not match["hour"].startswith("0") else 2
    return f"{text[: match.start('hour')]}{hour:0{width}}:{minute:02}{text[match.end('minute') :]}"
