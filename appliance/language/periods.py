"""Finds the weeks, months, quarters and years that a sentence names, in English and Chinese."""

import calendar
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta

from msgspec import Struct

from appliance.language.dates import MONTH, YEARS, ZH_SHIFT, month_number, shift_of

_NEAR_MONTHS = 2  # a month with no year that is further off may be last year's as well as next year's
_SHIFT = r"(?<!the )(?P<shift>this|last|next)"  # "the last month" counts back from today
_YEAR = r"(?:,? (?:of )?(?:(?P<year>[12]\d{3})|(?P<which_year>last|this|next) year))"
_ZH_YEAR = r"(?:(?P<year>[12]\d{3}) ?|(?<![大以之提目当然最])(?P<which_year>[前去今明后]))年的?"
_ZH_MONTH = r"(?<![十\d])(?P<month>1[0-2]|0?[1-9]|十[一二]?|[一二三四五六七八九]) ?月份?"
_QUARTERS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "一": 1, "二": 2, "三": 3, "四": 4}


class SaidPeriod(Struct, frozen=True):
    """`text[start:end]` names the days from `first` to `last`."""

    start: int
    end: int
    first: date
    last: date

    @property
    def is_month(self) -> bool:
        return (self.first, self.last) == _months(self.first.year, self.first.month)


def find_periods(text: str, today: date) -> list[SaidPeriod]:
    """The periods in NFKC, lower-cased text, in order and never overlapping. Weeks start on Monday. Never raises."""
    candidates = [(match, resolve) for pattern, resolve in _RULES for match in pattern.finditer(text)]
    found: list[SaidPeriod] = []
    position = 0
    for match, resolve in sorted(candidates, key=lambda pair: (pair[0].start(), -pair[0].end())):
        if match.start() >= position:
            position = match.end()
            with suppress(ValueError, OverflowError):
                found.append(SaidPeriod(*match.span(), *resolve(match.groupdict(), today)))
    return found


_Parts = dict[str, str]
_Days = tuple[date, date]


def _months(year: int, month: int, count: int = 1) -> _Days:
    """`month` may run over into another year."""
    (year, first), (last_year, last) = (divmod(year * 12 + month - 1 + later, 12) for later in (0, count - 1))
    return date(year, first + 1, 1), date(last_year, last + 1, calendar.monthrange(last_year, last + 1)[1])


def _said_year(parts: _Parts, today: date) -> int | None:
    if parts["which_year"]:
        return today.year + YEARS[parts["which_year"]]
    return int(parts["year"]) if parts["year"] else None


def _named_month(parts: _Parts, today: date) -> _Days:
    month = month_number(parts["month"])
    if year := _said_year(parts, today):
        return _months(year, month)
    ahead = (month - today.month + 6) % 12 - 6
    if abs(ahead) > _NEAR_MONTHS:
        raise ValueError("the year is unknown")
    return _months(today.year, today.month + ahead)


def _named_quarter(parts: _Parts, today: date) -> _Days:
    quarter = _QUARTERS.get(parts["quarter"]) or int(parts["quarter"])
    if not (year := _said_year(parts, today)):
        raise ValueError("the year is unknown")
    return _months(year, 3 * quarter - 2, 3)


def _whole_year(parts: _Parts, today: date) -> _Days:
    return _months(_said_year(parts, today) or today.year, 1, 12)


def _shifted(parts: _Parts, today: date) -> _Days:
    shift = shift_of(parts["shift"])
    if count := {"month": 1, "月": 1, "quarter": 3, "季度": 3}.get(parts["unit"]):
        return _months(today.year, today.month - (today.month - 1) % count + shift * count, count)
    monday = today + timedelta(7 * shift - today.weekday())
    return monday, monday + timedelta(6)


_PATTERNS: list[tuple[str, Callable[[_Parts, date], _Days]]] = [
    (rf"{_SHIFT} (?P<unit>week|month|quarter)", _shifted),
    (rf"{ZH_SHIFT}(?P<unit>[周週]|星期|[礼禮]拜|月|季度)(?![末底初中])", _shifted),
    (rf"{MONTH}{_YEAR}", _named_month),
    # With no year, "may" and "march" are months only after such a word.
    (rf"(?:(?<=\bin )|(?<=\bfor )|(?<=\bof )|(?<=\bduring )|(?<=\bthe )|(?=[a-z]+'s)){MONTH}{_YEAR}?", _named_month),
    (
        rf"(?:{_ZH_YEAR})?{_ZH_MONTH}(?!份?[底初中天])",
        _named_month,
    ),
    (rf"q(?P<quarter>[1-4]){_YEAR}?", _named_quarter),
    (rf"(?P<quarter>first|second|third|fourth) quarter{_YEAR}?", _named_quarter),
    (rf"(?:{_ZH_YEAR})?第?(?P<quarter>[一二三四1-4])季度", _named_quarter),
    (
        r"(?<!the )(?P<which_year>this|last|next) year|(?:(?<=\bin )|(?<=\bfor )|(?<=all of ))(?P<year>20\d\d)",
        _whole_year,
    ),
    (rf"{_ZH_YEAR}(?![底初中龄级轻])", _whole_year),
]
_RULES = [(re.compile(rf"(?<![a-z\d])(?:{pattern})(?![a-z\d])"), resolve) for pattern, resolve in _PATTERNS]
