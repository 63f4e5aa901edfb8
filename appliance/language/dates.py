"""Finds the days that a sentence names, in English and Chinese, and says which dates they are."""

import calendar
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta

from msgspec import Struct
from msgspec.structs import replace

from appliance.language.quantities import numerals_to_digits
from appliance.language.weekdays import NAMES, SHORT_NAME


class SaidDate(Struct, frozen=True):
    """`text[start:end]` names `day`. It is `relative` if the words would name another day at another time."""

    start: int
    end: int
    day: date
    relative: bool


_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_EN_WEEKDAYS = {name[:3]: place for place, name in enumerate(NAMES)}
_ZH_WEEKDAYS = {name: place for place, name in enumerate("一二三四五六日")} | {"天": 6}
_NEAR_DAYS = {
    -3: "大前天",
    -2: "(?:the )?day before yesterday|(?<![目之以提当])前天(?![气氣])",
    -1: "yesterday|last night|昨[天日晚]",
    0: "today|tonight|this (?:morning|afternoon|evening)|今[天日晚早夜]",
    1: "tomm?orr?ow|tmrw?|明儿|(?<![说昆证表])明(?:天(?![气氣])|日|晚|早)",
    2: "(?:the )?day after tomorrow|(?<![然之以最])[后後]天(?![气氣])",
    3: "大[后後]天",
}
YEARS = {"前": -2, "去": -1, "今": 0, "明": 1, "后": 2, "last": -1, "this": 0, "next": 1}
_NO_NOUN = "(?! (?!at |for |in |and |to |from |please)[a-z])"
# Feasts with a fixed day. A bare "Christmas" is as often a season, or a kind of light.
_FEASTS = {
    (1, 1): "new year'?s day|元旦",
    (2, 14): "valentine'?s day|情人节",
    (10, 31): f"(?<=on )halloween{_NO_NOUN}",
    (12, 24): "christmas eve|平安夜",
    (12, 25): f"christmas day|(?<=on )christmas{_NO_NOUN}|圣诞节",
    (12, 26): "boxing day",
    (12, 31): "new year'?s eve|跨年夜",
}
_RECENT = timedelta(90)  # a date with no year that passed so lately is meant, and not next year's

MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])\.?"
)
_ORDINAL = (
    r"(?:(?:twenty|thirty)[ -])?(?:first|second|third|(?:four|fif|six|seven|eigh|nin)th)"
    r"|(?:ten|eleven|twelf|twentie|thirtie|(?:thir|four|fif|six|seven|eigh|nine)teen)th"
)
_DAY = rf"(?P<day>\d\d?(?:st|nd|rd|th)?|{_ORDINAL})(?![a-z\d]|[:.]\d)"
_YEAR = r"(?:,? ?(?P<year>[12]\d{3})(?!\d)|,? (?:of )?(?P<which_year>last|this|next) year)?"
_NO_DAY = (
    r"(?!\.? \d\d?(?:(?:st|nd|rd|th)\b(?! [a-z])|(?:st|nd|rd|th)?,? [12]\d{3}))"  # the 2 of "for 2 dec 7th" is a count
)
_WEEKDAY = f"(?P<weekday>{'|'.join(NAMES)})"
# "Sat", "sun" and "wed" are other words too, so a short name counts only before an hour or after a word like "next".
_SHORT_WEEKDAY = f"(?P<weekday>{SHORT_NAME})"
_NO_DATE = rf"(?![-–/]|,? (?:the )?\d|,? (?:{'|'.join(_MONTHS)}))"  # as in "mon-fri" or "fri 3 may"
_EDGE = r"(?P<edge>start|beginning|first day|end|last day)"
_HOUR_OR_PART = r"(?:morning|afternoon|evening|night|(?:at )?\d\d?(?::\d\d| ?[ap]m))"
# The weekday in "this friday, 3 may" is no date of its own.
_BEFORE_DATE = f"(?:(?:this |next |last )?(?:{'|'.join(NAMES)}),? )?"
_COUNT = r"(?P<count>\d{1,4}|(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty[ -])?[a-z]{1,9})"
_SPAN = rf"{_COUNT} (?P<unit>day|week|fortnight|month|year)s?"
_ZH_NUMBER = r"(?:\d{1,4}|[零一二两三四五六七八九十百]{1,5})"
_ZH_WEEK = "(?:[周週]|星期|[礼禮]拜)"
ZH_SHIFT = "(?P<shift>下下|上上|(?<![一以])下|(?<![早晚马])上|[这這本])[个個]?"
_ZH_DAY = rf"(?P<day>{_ZH_NUMBER}) ?[日号號]"
_BEFORE_TODAY = re.compile(r"(?:today(?: is|'s date is|'s|,)?|今天是) $|今天是$")
_AROUND_TODAY = re.compile(r"\bit(?:'s| is) $"), re.compile(",? today")
_TO = r" ?(?:to|until|till|through|[-–~到至]) ?"
_RANGE_LINK = re.compile(f"{_TO}| and ")
# The last day of "May 10 to 21". What follows it shows that it is no hour and no count.
_RANGE_END = re.compile(
    rf"{_TO}(?P<words>(?:the )?(?P<day>{_ZH_NUMBER})(?:st|nd|rd|th|[日号號]|(?=$|[,.?!](?!\d)| for | in | at )))"
)
_SINCE = re.compile(r"\bsince $")
_OWN_YEAR = re.compile(r"year$|^[前去今明后]年")
_OF_MONTH = re.compile(r"月.*[日号號]|of \w+ month")
_MOVING = re.compile(r"\b(?:move|reschedule|rebook)\b")
_NOW = re.compile(r"(?<![a-z])(?:now|currently)(?![a-z])|[现現]在|目前|此刻")


def find_dates(text: str, today: date) -> list[SaidDate]:
    """The dates in NFKC, lower-cased text, in order and never overlapping. Never raises.

    A bare weekday is the next such day from today on. So is a date without a year, unless it passed within 90 days or
    is one end of a range. "Next Friday" and 下周五 are in the next week, which starts on Monday. A sentence that says
    what day it is today is believed.
    """
    found = _scan(text, today)
    for said in found:
        if not said.relative and (statement := _states_today(text, said)):
            others = [other for other in _scan(text, said.day) if other.start not in statement]
            return others or [said]
    if not found and (now := _NOW.search(text)):
        return [SaidDate(now.start(), now.end(), today, True)]
    return found


def _states_today(text: str, said: SaidDate) -> range | None:
    """Where the text says that this date is today's."""
    if before := _BEFORE_TODAY.search(text, 0, said.start):
        return range(before.start(), said.end)
    after = _AROUND_TODAY[0].search(text, 0, said.start) and _AROUND_TODAY[1].match(text, said.end)
    return range(said.start, after.end()) if after else None


def _scan(text: str, today: date) -> list[SaidDate]:
    candidates = [(match, resolve) for pattern, resolve in _RULES for match in pattern.finditer(text)]
    found: list[SaidDate] = []
    yearless, position = set(), 0
    for match, resolve in sorted(candidates, key=lambda pair: (pair[0].start(), -pair[0].end())):
        if match.start() < position:
            continue
        parts = match.groupdict()
        # In "from 3 May, back on the 9th" and "…, and two weeks later", the second date counts from the first.
        follows = parts.get("direction") == "later" or (resolve is _day_of_month and not parts.get("shift"))
        try:
            day = resolve(match, found[-1].day if found and follows else today)
        except (ValueError, OverflowError):  # 30 February, or "in many days"
            continue
        position = match.end()
        if parts.get("month") and not (parts.get("year") or parts.get("which_year")):
            yearless.add(match.start())
            if day > today and _SINCE.search(text, 0, match.start()):
                day = _add_months(day, -12)
        found.append(SaidDate(match.start(), match.end(), day, not parts.get("year")))
    return _with_ranges(text, found, yearless)


def _with_ranges(text: str, found: list[SaidDate], yearless: set[int]) -> list[SaidDate]:
    """One end of a range lends the other its year or its month. `yearless` has the starts of dates that need one."""
    ends = []
    for place, first in enumerate(found):  # which sees the year that the turn before has set
        last = found[place + 1] if place + 1 < len(found) else None
        with suppress(ValueError):  # that month or year has no such day
            if last and _RANGE_LINK.fullmatch(text, first.end, last.start):
                wraps = (last.day.month, last.day.day) < (first.day.month, first.day.day)
                if _MOVING.search(text, 0, first.start) and first.day.month - last.day.month < 6:
                    wraps = False  # "move it from 9 March to 2 March" is a week earlier, and not a year later
                if last.start in yearless:
                    found[place + 1] = replace(last, day=last.day.replace(year=first.day.year + wraps))
                elif first.start in yearless and (not last.relative or _OWN_YEAR.search(text[last.start : last.end])):
                    found[place] = replace(first, day=first.day.replace(year=last.day.year - wraps))
            elif (end := _RANGE_END.match(text, first.end)) and not (last and last.start < end.end()):
                day = first.day.replace(day=_number(end["day"]))
                is_of_month = _OF_MONTH.search(text, first.start, first.end)
                if day > first.day and (first.start in yearless or not first.relative or is_of_month):
                    ends.append(SaidDate(*end.span("words"), day, first.relative))
    return sorted(found + ends, key=lambda said: said.start)


def _number(word: str) -> int:
    return 1 if word in ("a", "an") else int(numerals_to_digits(word))


def month_number(word: str) -> int:
    return _MONTHS.index(word[:3]) + 1 if word[:3] in _MONTHS else _number(word)


def _add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def _calendar_day(match: re.Match[str], today: date) -> date:
    return _in_year(match, today, month_number(match["month"]), _number(match["day"]))


def _in_year(match: re.Match[str], today: date, month: int, day: int) -> date:
    parts = match.groupdict()
    if parts.get("year"):
        return date(_number(parts["year"]), month, day)
    if which_year := parts.get("which_year") or parts.get("zh_year"):
        return date(today.year + YEARS[which_year], month, day)
    earliest = today - _RECENT
    year = earliest.year + ((month, day) < (earliest.month, earliest.day))
    while (month, day) == (2, 29) and not calendar.isleap(year):
        year += 1
    return date(year, month, day)


def _slashed_day(match: re.Match[str], _: date) -> date:
    """Countries differ on whether the day or the month is first, so only a date that reads one way counts."""
    month, day = sorted((int(match["first"]), int(match["second"])))
    if month != day <= 12:
        raise ValueError("the order of day and month is unknown")
    return date(int(match["year"]), month, day)


def shift_of(word: str) -> int:
    return {"next": 1, "last": -1, "after next": 2}.get(word, word.count("下") - word.count("上"))


def _day_of_month(match: re.Match[str], today: date) -> date:
    day, shift = _number(match["day"]), match.groupdict().get("shift")
    return _add_months(today, shift_of(shift) if shift else day < today.day).replace(day=day)


def _month_edge(match: re.Match[str], today: date) -> date:
    if match["shift"]:
        first = _add_months(today.replace(day=1), shift_of(match["shift"]))
    else:
        first = _in_year(match, today, month_number(match["month"]), 28).replace(day=1)
    return _add_months(first, 1) - timedelta(1) if match["edge"] in ("end", "last day") else first


def _weekday(match: re.Match[str], today: date) -> date:
    name, shift = match["weekday"], match["shift"]
    ahead = (_ZH_WEEKDAYS | _EN_WEEKDAYS)[name[:3]] - today.weekday()
    names_week = "week" in match[0] or name in _ZH_WEEKDAYS
    if shift == "last" and not names_week:
        return today - timedelta(-ahead % 7 or 7)
    if shift in ("coming", "upcoming"):
        return today + timedelta(ahead % 7 or 7)
    if not shift or (shift == "this" and not names_week):
        return today + timedelta(ahead % 7)
    return today + timedelta(ahead + 7 * shift_of(shift))


def _counted(match: re.Match[str], today: date) -> date:
    direction = match.groupdict().get("direction") or ""
    count = _number(match["count"]) * (-1 if direction in ("ago", "前") else 1)
    start, unit = today + timedelta(direction.endswith("tomorrow")), match["unit"]
    if months := {"month": 1, "月": 1, "year": 12, "年": 12}.get(unit):
        return _add_months(start, count * months)
    return start + timedelta(count * {"day": 1, "天": 1, "fortnight": 14}.get(unit, 7))


def _near(days: int) -> "_Resolve":
    return lambda _, today: today + timedelta(days)


def _feast(month: int, day: int) -> "_Resolve":
    return lambda match, today: _in_year(match, today, month, day)


_Resolve = Callable[[re.Match[str], date], date]
_PATTERNS: list[tuple[str, _Resolve]] = [
    (r"(?P<year>[12]\d{3})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)(?:t(?=\d))?", _calendar_day),
    (r"(?P<year>20\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)", _calendar_day),
    (r"(?P<first>\d\d?)([-/.])(?P<second>\d\d?)\2(?P<year>[12]\d{3})", _slashed_day),
    (rf"{_BEFORE_DATE}{MONTH} ?(?:the )?{_DAY}{_YEAR}", _calendar_day),
    (rf"{_BEFORE_DATE}(?:the )?{_DAY} (?:of )?{MONTH}{_NO_DAY}{_YEAR}", _calendar_day),
    # The first day of "10 to 21 May".
    (rf"(?<=between )(?:the )?{_DAY}(?= and (?:the )?\d\d?(?:st|nd|rd|th)? (?:of )?{MONTH}{_YEAR})", _calendar_day),
    (rf"(?:the )?{_DAY}(?= ?(?:to|until|-|–) ?(?:the )?\d\d?(?:st|nd|rd|th)? (?:of )?{MONTH}{_YEAR})", _calendar_day),
    (rf"(?:the )?{_DAY} of (?P<shift>this|next|last) month", _day_of_month),
    (rf"(?<=on )the (?P<day>\d\d?(?:st|nd|rd|th)){_NO_NOUN}", _day_of_month),
    (rf"(?:(?:this )?(?P<shift>this|next|last|coming|upcoming) (?:week,? (?:on )?)?)?{_WEEKDAY}", _weekday),
    (rf"(?:(?P<shift>this|next|last|coming) |(?<=\bon )){_SHORT_WEEKDAY}{_NO_DATE}{_NO_NOUN}", _weekday),
    (rf"(?:(?P<shift>this|next|last|coming) |(?<!the )){_SHORT_WEEKDAY}(?= {_HOUR_OR_PART})", _weekday),
    (rf"(?:the )?{_EDGE} of (?:{MONTH}(?! \d\d?\b){_YEAR}|(?P<shift>the|this|next|last) month)", _month_edge),
    (rf"{_WEEKDAY},? (?:of )?(?P<shift>this|next|last) week", _weekday),
    (rf"{_WEEKDAY} (?P<shift>after next)", _weekday),
    (rf"in {_SPAN}", _counted),
    (rf"{_SPAN} (?P<direction>ago|later|from now)", _counted),
    (rf"(?<!for ){_SPAN} (?P<direction>from (?:today|tomorrow))", _counted),  # "for 3 days from today" begins today
    (
        rf"(?:(?P<year>[12]\d{{3}}|[零〇一二三四五六七八九]{{4}}) ?年 ?|(?P<which_year>[前去今明后])年的?)?"
        rf"(?P<month>1[0-2]|0?[1-9]|十[一二]?|[一二三四五六七八九]) ?月 ?{_ZH_DAY}",
        _calendar_day,
    ),
    (rf"{ZH_SHIFT}月的?{_ZH_DAY}", _day_of_month),
    (rf"(?<!每)(?:{ZH_SHIFT})?{_ZH_WEEK}的?(?P<weekday>[一二三四五六日]|天(?![气氣]))(?![次共])", _weekday),
    (
        rf"(?P<count>{_ZH_NUMBER}) ?[个個]?(?P<unit>天|{_ZH_WEEK}|(?<=[个個])月|年)[以之]?(?P<direction>[后後前])",
        _counted,
    ),
    *((words, _near(days)) for days, words in _NEAR_DAYS.items()),
    *((rf"(?:(?P<zh_year>[前去今明后])年的?)?(?:{words}){_YEAR}", _feast(*day)) for day, words in _FEASTS.items()),
]
# A match neither begins nor ends inside a Latin word or a number. Chinese may touch either.
_INSIDE = r"(?:(?<=[a-z])[a-z]|(?<=\d)\d)"
_RULES = [(re.compile(f"(?!{_INSIDE})(?:{pattern})(?!{_INSIDE})"), resolve) for pattern, resolve in _PATTERNS]
