"""Grounding: the numbers, dates and words that a request holds."""

import math
import re
from collections.abc import Sequence
from datetime import date
from functools import cached_property

from anyascii import anyascii

from appliance.decide.general.decision import Turn
from appliance.decide.general.definitions import to_json
from appliance.decide.general.numbers import DIGITS, Number, plain
from appliance.decide.general.numerals import read_numbers
from appliance.decide.general.units import PHYSICAL_UNIT
from appliance.decide.general.words import searchable_name, stems
from appliance.language import numbers_zh as zh
from appliance.language.dates import SaidDate, find_dates
from appliance.language.periods import SaidPeriod, find_periods
from appliance.language.text import blanked, fold, is_chinese, split_words
from appliance.language.times import SaidTime, find_times
from appliance.language.towns import SaidTown, find_chinese_towns, name_key
from appliance.language.weekdays import find_weekdays
from appliance.language.zones import SaidZone, find_zones
from appliance.tools import Parameter

MAX_EARLIER = 4000  # characters of the earlier turns, from the latest back, in which a value is looked for
MAX_TOWNS = 8

_SCALE_WORD = re.compile(r"thousand|grand|[mb]illion|trillion|\d[mb]n?$|[百千万萬亿]")
_POWER = re.compile("(?<=10)(?=⁻?[⁰¹²³⁴-⁹])")  # folding would make 106 of 10⁶
_MEGAOHM = re.compile("M[\u03a9\u2126]")  # and milliohms of MΩ
_UNIT = re.compile(rf"(?<![a-z])(?:{PHYSICAL_UNIT})(?![a-z])")
_ALSO_A_WORD = re.compile(".|foot|feet|stone|pounds?|meters?")
# In the singular: `days` and `hours` are counts.
_OF_DATE = re.compile(r"\b(?:year|month|day|date|season|yyyy\w*)\b|年份|月份|日期|几[月号]")
_OF_TIME = re.compile(r"\b(?:hour|minute|time|clock|hh\w*|ratio|scale)\b|时间|[几整]点|比例")  # 1:16 reads as a time


class Said:
    """A request, with the earlier turns that it may refer to. Positions are those of `text`, which is folded."""

    def __init__(self, request: str, today: date, history: Sequence[Turn] = ()) -> None:
        self.request, self.today = request, today
        self.text = fold(_MEGAOHM.sub("megaohm", _POWER.sub("^", request))).text
        self.history = history
        self.split = split_words(self.text)
        self.dates = find_dates(self.text, today)
        self.periods = find_periods(self.text, today)
        self.times = find_times(self.text)
        self.weekdays = find_weekdays(self.text)
        self.numbers, self.days = read_numbers(self.text, self.dates)
        turns = (to_json([turn.result, turn.call and turn.call.arguments, turn.text]) for turn in reversed(history))
        earlier = " ".join(turns)[:MAX_EARLIER]
        self.source = f"{request} {earlier}"
        self._earlier = fold(earlier).text
        self._earlier_numbers, self._earlier_days = read_numbers(self._earlier, find_dates(self._earlier, today))
        self._all = " ".join([self.text, self._earlier, *(day.day.isoformat() for day in self.dates)])
        digits = {form for number in self.numbers for form in (plain(number.value), self.spelled(number))}
        self._stems = set(stems(f"{self._all} {self.source}")) | digits

    @cached_property
    def towns(self) -> list[SaidTown]:
        """Those named in Chinese."""
        return find_chinese_towns(self.text)[:MAX_TOWNS]

    @cached_property
    def zones(self) -> list[SaidZone]:
        return find_zones(self.text)[:MAX_TOWNS]

    @cached_property
    def _towns_in_english(self) -> dict[str, tuple[int, int]]:
        """Where each is first named."""
        return {name_key(found.town.english): (found.start, found.end) for found in reversed(self.towns)}

    @cached_property
    def units(self) -> list[tuple[int, int]]:
        """Where a length, a weight or a volume has its unit. One that is also a plain word needs a number before it."""
        counted = {number.end for number in self.numbers}
        spans = {
            match[0]: match.span()
            for match in _UNIT.finditer(self.text)
            if not _ALSO_A_WORD.fullmatch(match[0]) or not counted.isdisjoint(range(match.start() - 1, match.end() + 1))
        }
        return list(spans.values())

    def words(self, part: Number | SaidDate | SaidPeriod | SaidTown | SaidZone) -> str:
        return self.text[part.start : part.end]

    def spelled(self, number: Number) -> str:
        """In digits, with the leading zeros of a code: 0835 for 零八三五."""
        words = self.words(number)
        if words.startswith("零") and all(char in zh.DIGITS for char in words):
            return _chinese_digits(words)
        return words if words.isascii() and words.isdecimal() else plain(number.value)

    def has_scale_word(self, number: Number) -> bool:
        return number.unit is None and bool(_SCALE_WORD.search(self.words(number)))

    def has_number(self, parameter: Parameter, value: float) -> bool:
        """Also counts the digits of a formula or an earlier turn, and for a part of a date or a time, of those."""
        if any(number.gives(parameter, value) for number in self.numbers + self._earlier_numbers):
            return True
        text = self._all if _is_part(_OF_DATE, parameter) else self._without_moments(parameter)
        if not _SCALE_WORD.search(parameter.description):  # "3 million" is no 3, unless millions are asked for
            for number in filter(self.has_scale_word, self.numbers):
                text = text.replace(self.words(number), " ", 1)
        return any(math.isclose(abs(value), float(digits)) for digits in DIGITS.findall(text))

    def _without_moments(self, parameter: Parameter) -> str:
        moments: list[SaidDate | SaidTime] = [*self.dates, *([] if _is_part(_OF_TIME, parameter) else self.times)]
        text = blanked(self.text, ((part.start, part.end) for part in moments))
        return f"{text} {self._earlier}"

    def has_one(self, name: str) -> bool:
        """Whether the request has one of what a parameter counts: "a week" or "the next week" for `weeks`."""
        nouns = "|".join(re.escape(word.stem) for word in split_words(fold(name).text) if word.plural)
        return bool(nouns and re.search(rf"\b(?:an?|next|last|past|coming|single) (?:{nouns})\b", self.text))

    def has_code(self, value: str) -> bool:
        """Whether a short code stands for said words: "fr" for French, NZD for New Zealand dollars."""
        if not re.fullmatch("[A-Z]{2,4}|[a-z]{2}", value):
            return False
        if len(value) > 2 and re.search(rf"\b{value.lower()}", self.text):
            return True
        # Otherwise the words must begin as a name does, or any two letters would be found.
        pattern = value[0].upper() + "(?i:" + "".join(f"(?:[a-z]* )?{letter}" for letter in value[1:]) + ")"
        return bool(re.search(rf"(?<=\W){pattern}", self.request))

    def has_day(self, day: date) -> bool:
        return any(day in options for options in self.days + self._earlier_days)

    def has_digits(self, digits: str) -> bool:
        """Whether they were said in this order, however they were grouped. A country's code may stand before them."""
        spelled = _chinese_digits(self.text.replace("幺", "一"))
        runs = [re.sub(r"\D", "", self._all), spelled, "".join(plain(number.value) for number in self.numbers)]
        return any(digits[-max(7, len(digits) - 3) :] in run for run in runs)

    def has_text(self, text: str) -> bool:
        return bool(self.locate(text)) or self.has_earlier(text)

    def has_earlier(self, text: str) -> bool:
        return bool(_find(fold(text).text.strip(), self._earlier))

    def recalls(self, text: str) -> bool:
        """Whether only an earlier turn has this text. A very short one may be there by chance."""
        return len(text) > 2 and self.has_text(text) and not self.locate(text)

    def share_said(self, text: str) -> float:
        """The share of a text's words that were said."""
        words = stems(text)
        return sum(word in self._stems for word in words) / len(words) if words else 0.0

    def locate(self, value: str) -> tuple[int, int] | None:
        """Where the request has this value, as it is, as a town's Chinese name or in characters that sound so."""
        wanted = fold(value).text.strip()
        if span := _find(wanted, self.text):
            return span
        name = wanted.partition(",")[0]
        if self._towns_in_english and (span := self._towns_in_english.get(name_key(name))):
            return span
        sounds = re.sub(r"[ '-]", "", name)
        for start in range(len(self.text) if is_chinese(self.text) else 0):
            end, heard = start, ""
            while end < len(self.text) and is_chinese(self.text[end]) and sounds.startswith(heard) and heard != sounds:
                end, heard = end + 1, heard + anyascii(self.text[end]).lower()
            if heard == sounds and end - start > 1:
                return start, end
        return None


def _chinese_digits(text: str) -> str:
    return "".join(str(zh.DIGITS.index(char)) for char in text if char in zh.DIGITS)


def _is_part(words: re.Pattern[str], parameter: Parameter) -> bool:
    about = f"{searchable_name(parameter.name)} {parameter.description.lower()}"
    return bool(words.search(about))


def _find(wanted: str, text: str) -> tuple[int, int] | None:
    """Never inside a Latin word."""
    match = re.search(rf"(?<![a-z]){re.escape(wanted)}(?![a-z])", text) if wanted else None
    return match.span() if match else None
