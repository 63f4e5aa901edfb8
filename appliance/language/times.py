"""Reads the times of day in a sentence, in English and Chinese."""

import re

from msgspec import Struct

from appliance.language import numbers_en as en
from appliance.language import numbers_zh as zh
from appliance.language.quantities import find_quantities

HALF_DAY = 12 * 60
DAY = 24 * 60

_NAMED = re.compile(
    r"\b(?:(?P<part>half|quarter|five|ten|twenty(?:[ -]five)?|[1-5]?[05])(?: minutes)? past |(?P<short>quarter) to )?"
    r"(?:noon|midday|(?P<midnight>midnight))\b"
)
# In a timestamp, which has a 24-hour clock, and whose seconds and offset are no further times.
_STAMPED = re.compile(
    r"(?<=\d{4}-\d\d-\d\dt)(?P<hour>[01]\d|2[0-3]):(?P<minute>[0-5]\d)(?::\d\d(?:\.\d+)?)?(?:z|[+-]\d\d:?\d\d)?",
    re.ASCII,
)
_PARTS = {"half": 30, "quarter": 15, "半": 30, "一刻": 15, "三刻": 45}
_RELATIVE = re.compile(r"(?:a )?(?P<part>.+) (?P<way>past|to) (?P<hour>\d+|[a-z]+)")
_HOUR_FIRST = re.compile(
    r"\D*?(?P<hour>\d+|[a-z]+|[零一二两三四五六七八九十]+)(?:[:. -]| ?[点點])?(?:oh )?(?P<rest>.*)"
)
_RANGE = re.compile(r"(\d\d?)-(\d\d)(?= ?[ap])")  # 9-11am
_SHORT_BEFORE = re.compile(r"(?:\b(five|ten|twenty(?:[ -]five)?|5|10|20|25) (?:to|before) |差(\w{1,3}?)[分刻])$")
_SHORT_AFTER = re.compile(r"差(\w{1,3}?)[分刻]")
_DAY_PART = r"(?:morning|afternoon|evening|(?:to)?night)s?"
_DAY_PART_AFTER = re.compile(
    rf"(?: (?:in the|this|at|on|each|every|tomorrow|yesterday|last))?(?: [a-z]{{3,7}}day)? {_DAY_PART}\b"
)
# "Move the morning run to 5:30" is no such case, so only "at" may stand between.
_DAY_PART_BEFORE = re.compile(rf"\b{_DAY_PART},? (?:at|by|around) $|(?:[早晚]上|[上下]午|[每今明]晚)都?在$")
_EARLY = re.compile(r"(?<![a-z])a\.?m\b|morning|凌晨|[清明]?早|清晨|上午")
_LATE = re.compile(r"(?<![a-z])p\.?m\b|afternoon|evening|下午|傍晚")
_NIGHT = re.compile("night|晚|夜")


class SaidTime(Struct, frozen=True):
    """`readings` are minutes after midnight. There are several where the words leave it open, as "7:30" does."""

    start: int
    end: int
    readings: tuple[int, ...]


def find_times(text: str) -> list[SaidTime]:
    """The times of NFKC, lower-cased text, in order. A bare number, as in "at 7", is none. Never raises."""
    times = [_named_time(match) for match in _NAMED.finditer(text)]
    times += (SaidTime(*m.span(), (int(m["hour"]) * 60 + int(m["minute"]),)) for m in _STAMPED.finditer(text))
    for found in find_quantities(text):
        if found.unit != "clock" or any(time.start < found.end and found.start < time.end for time in times):
            continue
        end = part.end() if (part := _DAY_PART_AFTER.match(text, found.end)) else found.end
        words = text[found.start : end]
        if hours := _RANGE.match(words):
            times.append(SaidTime(found.start, found.start + hours.end(1), _readings(int(hours[1]), 0, "")))
            times.append(SaidTime(found.start + hours.start(2), end, _readings(int(hours[2]), 0, words)))
        elif clock := _read_clock(words):
            readings = _readings(*clock, words)
            if len(readings) > 1 and (part := _DAY_PART_BEFORE.search(text, 0, found.start)):
                readings = _readings(*clock, part[0])
            # "Ten to three" may also be a span that ends at three.
            if short := _SHORT_BEFORE.search(text, 0, found.start) or _SHORT_AFTER.match(text, end):
                lacking = (_number(short[short.lastindex or 0]) or 0) * (15 if short[0].endswith("刻") else 1)
                readings += tuple((minutes - lacking) % DAY for minutes in readings)
            times.append(SaidTime(found.start, end, readings))
    return sorted(times, key=lambda time: time.start)


def _named_time(match: re.Match[str]) -> SaidTime:
    minutes = _minutes(match["part"] or "") - _minutes(match["short"] or "")
    return SaidTime(*match.span(), (((0 if match["midnight"] else HALF_DAY) + minutes) % DAY,))


def _read_clock(words: str) -> tuple[int, int] | None:
    """The hour, and the minutes after it, which "quarter to" makes negative."""
    if match := _RELATIVE.match(words):
        hour, minutes = _number(match["hour"]), _minutes(match["part"]) * (1 if match["way"] == "past" else -1)
    elif match := _HOUR_FIRST.match(words):
        hour, minutes = _number(match["hour"]), _minutes(match["rest"])
    else:
        return None
    return None if hour is None else (hour, minutes)


def _minutes(words: str) -> int:
    return next((size for part, size in _PARTS.items() if words.startswith(part)), _number(words) or 0)


def _number(words: str) -> int | None:
    """The one that the words begin with."""
    if digits := re.match(r"\d+", words):
        return int(digits[0])
    reading = en.read_number(words, 0) or zh.read_number(words.removeprefix("零") or words, 0)
    return int(reading[0]) if reading else None


def _readings(hour: int, minutes: int, words: str) -> tuple[int, ...]:
    if hour > 12 or hour == 0:
        return ((hour * 60 + minutes) % DAY,)
    early, late = ((hour % 12 * 60 + half + minutes) % DAY for half in (0, HALF_DAY))
    if _LATE.search(words):
        return (late,)
    if _EARLY.search(words):
        return (late if words.startswith("上午") and hour == 12 else early,)
    if _NIGHT.search(words):  # which runs on past midnight
        return (late if 5 < hour < 12 else early,)
    if words.startswith("中午"):
        return (early if 10 <= hour < 12 else late,)
    return (early,) if words.startswith("0") else (early, late)
