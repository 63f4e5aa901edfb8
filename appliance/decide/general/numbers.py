"""The numbers that a request holds, and what each may be to a parameter."""

import math
import re
from datetime import date

from msgspec import Struct

from appliance.decide.general.days import NUMERIC_DATE, read_date
from appliance.decide.general.units import PHYSICAL_UNIT, converted
from appliance.decide.general.words import stems
from appliance.language import numbers_zh as zh
from appliance.language.dates import SaidDate
from appliance.language.quantities import Quantity, Unit, find_quantities
from appliance.tools import Parameter, Scalar

DIGITS = re.compile(r"\d{1,30}(?:\.\d+)?", re.ASCII)
_SCIENTIFIC = re.compile(r"(?<![\w.])(-?\d{1,18}(?:\.\d+)?)(?:e| ?[x×*] ?10\^)([-+]?\d\d?)(?!\d)", re.ASCII)
# 七折 is seven tenths of the price, and 八五折 is 85%.
_DISCOUNT = re.compile(
    r"(?<![\d.])([一二两三四五六七八九1-9])[点.十]?([一二三四五六七八九\d])? ?折(?![叠扇])|半价|对折", re.ASCII
)
_OFF_AFTER = re.compile(r" (?:off|discount)\b")
_OFF_BEFORE = re.compile(r"(?:discount of|reduced by|优惠|便宜|降价|减)了? ?$")
_NEXT_WORD = re.compile(rf"[ -]?([a-z]+|{PHYSICAL_UNIT}|个月|[吨年元块])")
_UNIT = rf"(?P<unit>{PHYSICAL_UNIT}|years?|年)(?![a-z])"
_OF_A_UNIT = re.compile(rf"(?: of)?(?: an?)? {_UNIT}")  # after "half" or "three quarters"
_WITH_A_HALF = re.compile(rf" ?{_UNIT}(?:半| and a half)")  # after a number
_HALVES = re.compile(rf"(?:(?P<one>\ban? )|(?<![上下])半){_UNIT}(?(one) and a half)")  # with no number at all
_ONE = re.compile(r"\ban? (lit(?:re|er)|kilo(?:gram)?|metre|mile|inch|ounce)\b")  # "a foot" and "a meter" are things
_BEFORE_A_RATE = re.compile(r" (?:[a-z]+ )?")  # between a number and the "a kilo" of "2 euros a kilo"
# 六块八 is 6.8 yuan, and 一米七五 is 1.75 metres.
_FRACTION = re.compile(
    r"([块米])([一二两三四五六七八九1-9])毛?([一二三四五六七八九1-9])?(?=$|[^\w]|[的给就卖买吧了钱分])"
)
_SECONDS_IN = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86400, "weeks": 604800, "milliseconds": 0.001}
_UNIT_RATIOS = (12, 100, 10**3, 10**6, 10**9)  # months in a year, and metric prefixes
_MAX_WRITTEN = 1e18


class Number(Struct, frozen=True):
    start: int
    end: int
    value: float
    unit: Unit | None
    next_word: str = ""  # which may be a unit
    paid: float | None = None  # of a discount: the percentage of the price that is left to pay

    @property
    def measure(self) -> str:
        """What it may be counted in."""
        return self.unit if self.unit in ("celsius", "fahrenheit") else self.next_word

    def values(self, parameter: Parameter) -> list[float]:
        """What it is as this parameter's type. Only a percentage or a duration can be more than one thing."""
        readings = self._readings(parameter)[: None if self.unit in ("percent", "seconds") else 1]
        values = [round(reading, 12) if abs(reading) > 1e-6 else reading for reading in readings]
        return [
            int(value) if value % 1 == 0 else value
            for value in values
            if abs(value) < _MAX_WRITTEN and (value % 1 == 0 or parameter.scalar_type == "number")
        ]

    def gives(self, parameter: Parameter, value: Scalar) -> bool:
        if isinstance(value, str):
            return any(math.isclose(float(found), abs(self.value)) for found in DIGITS.findall(value))
        return any(math.isclose(value, reading) for reading in self._readings(parameter))

    def _readings(self, parameter: Parameter) -> list[float]:
        """The likeliest first. The others are the same amount in other units, or the bare number."""
        if self.unit == "percent":
            return [self.value, self.value / 100, 100 - self.value, 1 - self.value / 100]
        if self.unit == "seconds":
            return [self.value / size for size in time_units(parameter)]
        if self.unit == "kelvin":  # or thousands: 5k
            return [self.value, self.value * 1000, self.value / 1000]
        if amounts := converted(self.value, self.measure, parameter):
            return [*amounts, self.value]
        unit = stems(self.next_word)
        if unit and set(unit).isdisjoint(stems(f"{parameter.name} {parameter.description}")):
            return [self.value, *(self.value * ratio**power for ratio in _UNIT_RATIOS for power in (1, -1))]
        return [self.value]


def takes_amount(parameter: Parameter) -> bool:
    """One number, and not from a list."""
    return parameter.type in ("integer", "number") and not parameter.enum


def time_units(parameter: Parameter) -> list[float]:
    """The seconds in each unit that a parameter may count in: the one that it names, or else any."""
    for words in (parameter.name, parameter.description):
        named = [size for unit, size in _SECONDS_IN.items() if re.search(rf"(?<![a-z]){unit}", words.lower())]
        if len(named) == 1:
            return named
    return list(_SECONDS_IN.values())


def plain(value: float) -> str:
    return str(int(value) if value % 1 == 0 else value)


def read_numbers(text: str, dates: list[SaidDate]) -> tuple[list[Number], list[list[date]]]:
    """The numbers outside dates, and for each date the days that it may be."""
    spans = {(said.start, said.end): [said.day] for said in dates}
    for match in re.finditer(NUMERIC_DATE, text, re.ASCII):
        if not _overlaps(match.span(), list(spans)) and (readings := read_date(match[0])):
            spans[match.span()] = readings
    numbers = [_discount(match) for match in _DISCOUNT.finditer(text)]
    numbers += [Number(*match.span(), float(f"{match[1]}e{match[2]}"), None) for match in _SCIENTIFIC.finditer(text)]
    numbers += [Number(*m.span(), 1.5 if m["one"] else 0.5, None, m["unit"]) for m in _HALVES.finditer(text)]
    taken = [*spans, *((number.start, number.end) for number in numbers)]
    for found in find_quantities(text):
        # "In 3 days" is a date to one tool and a number to another.
        is_span = found.unit == "seconds" or text.startswith((" month", " year"), found.end)
        if found.unit != "clock" and (is_span or not _overlaps((found.start, found.end), taken)):
            numbers.append(_number(found, text))
            taken.append((found.end, numbers[-1].end))
    for one in _ONE.finditer(text):
        is_rate = any(_BEFORE_A_RATE.fullmatch(text, number.end, one.start()) for number in numbers)
        if not is_rate and not _overlaps(one.span(), taken):
            numbers.append(Number(*one.span(), 1, None, one[1]))
    return sorted(numbers, key=lambda number: number.start), [spans[span] for span in sorted(spans)]


def _number(found: Quantity, text: str) -> Number:
    """With its unit, and a fraction that follows the unit."""
    if fraction := _FRACTION.match(text, found.end):
        digits = "".join(plain(zh.value_of_digit(digit)) for digit in fraction.group(2, 3) if digit)
        return Number(found.start, fraction.end(), found.value + float(f".{digits}"), None, fraction[1])
    if not found.unit and (half := _WITH_A_HALF.match(text, found.end)):
        return Number(found.start, half.end(), found.value + 0.5, None, half["unit"])
    is_fraction = found.unit == "percent" and not re.search("%|per ?cent", text[found.start : found.end])
    if is_fraction and (whole := _OF_A_UNIT.match(text, found.end)):
        return Number(found.start, whole.end(), found.value / 100, None, whole["unit"])
    word = _NEXT_WORD.match(text, found.end)
    unit = "dollars" if text.endswith(("$", "€"), 0, found.start) else word[1] if word else ""
    is_off = _OFF_AFTER.match(text, found.end) or _OFF_BEFORE.search(text, 0, found.start)
    paid = 100 - found.value if found.unit == "percent" and is_off else None
    return Number(found.start, found.end, found.value, found.unit, unit, paid)


def _overlaps(span: tuple[int, int], others: list[tuple[int, int]]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)


def _discount(match: re.Match[str]) -> Number:
    paid = 10 * zh.value_of_digit(match[1]) + zh.value_of_digit(match[2] or "0") if match[1] else 50
    return Number(*match.span(), paid, "percent", paid=paid)
