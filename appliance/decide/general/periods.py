"""A week, a month or a year that a call gives as a month, or as its first and last day."""

import re
from typing import Any

from appliance.decide.general.choices import is_denied
from appliance.decide.general.days import takes_date, takes_time, write_date
from appliance.decide.general.said import Said
from appliance.decide.general.verbs import is_look_up
from appliance.decide.general.words import searchable_name
from appliance.language.dates import MONTH
from appliance.language.periods import SaidPeriod
from appliance.tools import Parameter, Tool

_FIRST_NAME = re.compile(r"\b(?:start|begin|from|since)\b|开始|起始")
_LAST_NAME = re.compile(r"\b(?:end|to|until)\b|结束|截止")
_MONTH_LAYOUT = re.compile(r"(?<![a-z/.-])(?:yyyy[-/.]?mm|mm[-/.]yyyy)(?![-/.]?[a-z])")
# These take a part of the period, or one of its edges.
_PART_BEFORE = re.compile(
    r"(?:\b(?:since|before|after|until|till|by|to|than|early|late|mid)"
    r"|\b(?:end|start|beginning|middle|rest|half|days?|weeks?|weekends?) (?:of|in))[ -](?:the )?$|[从到至比]$"
    r"|\b\d\d?(?:\.|st|nd|rd|th)? (?:of )?$"  # a day of the month that was not read as a date
)
_PART_AFTER = re.compile(r" (?:onwards?|to|until|through|so far)\b|[以之]?[前后]|以来|开始|起|[到至]")
# Beside one of these, "last year" is not the whole year.
_NARROWING = re.compile(
    rf"\b(?:spring|summer|autumn|fall|winter|q[1-4]|quarter|half|weekends?|(?!may (?:i|we))(?:{MONTH}))(?![a-z])"
    r"|[春夏秋冬][天季]|[暑寒]假|[\d一二三四五六七八九十]月|季度|半年|半月|[上中下]旬"
)


def period_arguments(tool: Tool, said: Said) -> dict[str, str]:
    """Those that the request's only period gives."""
    if not (period := _only_period(said)):
        return {}
    months = {p.name: layout for p in tool.parameters if (layout := _month_layout(p))}
    if len(months) == 1 and period.is_month:
        return {name: f"{period.first:{layout}}" for name, layout in months.items()}
    first, last = ([p for p in tool.parameters if _is_edge(p, name)] for name in (_FIRST_NAME, _LAST_NAME))
    # "Some days off next month" are not all of its days, so a tool that acts gets none.
    if not (len(first) == len(last) == 1 and first != last and is_look_up(tool)):
        return {}
    return {first[0].name: write_date(first[0], period.first), last[0].name: write_date(last[0], period.last)}


def settle_period(tool: Tool, written: dict[str, Any], said: Said) -> dict[str, Any]:
    """Only where the model wrote one of them or must, since a period may be mere talk."""
    given = period_arguments(tool, said)
    is_wanted = any(p.required or p.name in written for p in tool.parameters if p.name in given)
    return written | given if is_wanted and not _is_quoted(written, given, said) else written


def ignores_period(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    given = period_arguments(tool, said)
    return not given.keys() <= arguments.keys() and not _is_quoted(arguments, given, said)


def _only_period(said: Said) -> SaidPeriod | None:
    """None beside a date, or where only a part of it is meant."""
    if said.days or len(said.periods) != 1:
        return None
    (period,) = said.periods
    is_part = _PART_BEFORE.search(said.text, 0, period.start) or _PART_AFTER.match(said.text, period.end)
    is_narrowed = _NARROWING.search(f"{said.text[: period.start]} {said.text[period.end :]}")
    return None if is_part or is_narrowed or is_denied(said, period.start) else period


def _is_quoted(arguments: dict[str, Any], given: dict[str, str], said: Said) -> bool:
    """Whether the period's words are in another value, such as a title."""
    texts = (said.locate(value) for name, value in arguments.items() if name not in given and isinstance(value, str))
    return any(text and text[0] < period.end <= text[1] for text in texts for period in said.periods)


def _is_plain_text(parameter: Parameter) -> bool:
    return parameter.type == "string" and not parameter.enum and not takes_time(parameter)


def _month_layout(parameter: Parameter) -> str | None:
    """For `strftime`."""
    layout = _MONTH_LAYOUT.search(parameter.description.lower())
    if not layout or not _is_plain_text(parameter) or parameter.format == "date":
        return None
    return layout[0].replace("yyyy", "%Y").replace("mm", "%m")


def _is_edge(parameter: Parameter, name: re.Pattern[str]) -> bool:
    is_named = name.search(searchable_name(parameter.name))
    return bool(is_named) and _is_plain_text(parameter) and takes_date(parameter)
