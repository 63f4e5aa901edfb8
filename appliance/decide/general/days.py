"""Dates in a call: code decides which day was meant, and writes it as the parameter asks."""

import re
from contextlib import suppress
from datetime import date

from appliance.tools import Parameter

_NAME = re.compile(r"(?<![a-z])(?:date|day)|Date|日期")
_SHOWN = re.compile(r"yyyy|(?<![\w-])\d{4}-\d\d-\d\d(?![\d-])")  # a layout or an example
_FIELD = "(yyyy|year|mm|month|m|dd|day|d)"
_FIELDS = {"y": "{0.year:04}", "m": "{0.month:02}", "d": "{0.day:02}"}
_UNPADDED = {"m": "{0.month}", "d": "{0.day}"}
_SHORT_LAYOUT = re.compile(r"(?<![a-z/.-])(?:(?:dd[-/.]mm|mm[-/.]dd)(?:[-/.]yy)?|ddmmyy|mmddyy|yymmdd)(?![-/.]?[a-z])")
_LAYOUT = re.compile(rf"(?<![a-z]){_FIELD}([-/.]?){_FIELD}(?:\2{_FIELD})?(?![a-su-z])")
NUMERIC_DATE = r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}"
_WRITTEN = re.compile(rf"(?P<day>{NUMERIC_DATE}|20\d{{6}})(?P<time>[T ]\d\d?:\d\d.*)?", re.ASCII)
_MIDNIGHT = re.compile(r"[T ]00:00(?::00(?:\.0+)?)?Z?")
_TAKES_TIME = re.compile(r"date[-_ ]?(?:and )?time|hh:|\d\d:\d\d")
_WANTS_TIME = re.compile(r"time|iso|rfc|hh|\d:\d\d|时间")


def takes_date(parameter: Parameter) -> bool:
    if parameter.scalar_type != "string" or parameter.enum:
        return False
    spelled_out = bool(_SHOWN.search(parameter.description.lower())) or bool(short_layout(parameter))
    return parameter.format in ("date", "date-time") or spelled_out or bool(_NAME.search(parameter.name))


def takes_time(parameter: Parameter) -> bool:
    return bool(_TAKES_TIME.search(f"{parameter.name} {parameter.description} {parameter.format}".lower()))


def read_date(value: str) -> list[date]:
    """The days that a value in digits may be: 03/04/2027 is in March or in April, and other text is none."""
    match = _WRITTEN.fullmatch(value)
    if not match:
        return []
    a, b, c = re.findall(
        r"\d+", match["day"] if not match["day"].isdigit() else f"{value[:4]} {value[4:6]} {value[6:8]}"
    )
    readings = []
    for year, month, day in [(a, b, c)] if len(a) == 4 else [(c, a, b), (c, b, a)]:
        with suppress(ValueError):
            readings.append(date(int(year), int(month), int(day)))
    return readings


def read_short_date(value: str) -> list[date]:
    """The days that 7/11/25 may be. Its year may come first or last."""
    a, b, c = value.split("/")
    return read_date(f"{a}/{b}/20{c}") + read_date(f"20{a}/{b}/{c}")


def read_date_for(parameter: Parameter, value: str) -> list[date]:
    """Only one of two readings, if that one is in the layout that the description names."""
    readings = read_date(value)
    return [day for day in readings if value.startswith(write_date(parameter, day))] or readings


def short_layout(parameter: Parameter) -> str | None:
    """For `strftime`, where a date has no year or only half of one: DD/MM, or DD.MM.YY."""
    about = parameter.description.lower()
    if "dd" not in about or "yyyy" in about or parameter.format or takes_time(parameter):
        return None
    layout = _SHORT_LAYOUT.search(about)
    return layout[0].replace("dd", "%d").replace("mm", "%m").replace("yy", "%y") if layout else None


def has_time(value: str) -> bool:
    return bool((match := _WRITTEN.fullmatch(value)) and match["time"])


def write_date(parameter: Parameter, day: date, written: str = "") -> str:
    """The day in the layout that the description names, or else as YYYY-MM-DD. The model's time of day is kept."""
    if parameter.format == "date":
        return day.isoformat()
    if short := short_layout(parameter):
        return day.strftime(short)
    about = f"{parameter.name} {parameter.description} {parameter.format}".lower()
    time = (match["time"] or "") if (match := _WRITTEN.fullmatch(written)) else ""
    layout = next((match for match in _LAYOUT.finditer(about) if "y" in match[0].replace("day", "")), None)
    if (layout or _MIDNIGHT.fullmatch(time)) and not _WANTS_TIME.search(about):
        time = ""
    if "hh:mm:ss" in about and re.fullmatch(r".\d\d:\d\d", time):
        time += ":00"
    if not layout:
        return day.isoformat() + time
    fields = (_UNPADDED.get(field, _FIELDS[field[0]]) for field in layout.group(1, 3, 4) if field)
    return layout[2].join(fields).format(day) + time
