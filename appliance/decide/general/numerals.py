"""Reads a request's numbers with their units, beyond what the home needs: discounts, money, fractions of units."""

import re
from datetime import date

from msgspec.structs import replace

from appliance.decide.general.counts import find_counts
from appliance.decide.general.days import NUMERIC_DATE, read_date, read_short_date
from appliance.decide.general.numbers import Number, plain
from appliance.decide.general.units import KITCHEN_UNIT, PHYSICAL_UNIT
from appliance.language import numbers_zh as zh
from appliance.language.dates import SaidDate
from appliance.language.quantities import Quantity, find_quantities

_SCIENTIFIC = re.compile(r"(?<![\w.])(-?\d{1,18}(?:\.\d+)?)(?:e| ?[x×*] ?10\^)([-+−]?\d\d?)(?!\d)", re.ASCII)
_SHORT_DATE = re.compile(r"(?<![\w/])\d\d?/\d\d?/\d\d(?![\w/])", re.ASCII)
_BELOW_ZERO = re.compile(r"(?: degrees?)? below zero\b")
# 七折 is seven tenths of the price, and 八五折 is 85%.
_DISCOUNT = re.compile(
    r"(?<![\d.])([一二两三四五六七八九1-9])[点.十]?([一二三四五六七八九\d])? ?折(?![叠扇])|半价|对折", re.ASCII
)
_OFF_AFTER = re.compile(r" (?:off|discount)\b")
_OFF_BEFORE = re.compile(r"(?:discount of|reduced by|优惠|便宜|降价|减)了? ?$")
_NEXT_WORD = re.compile(
    rf"[ -]?(k?ω|μ?[a-z]+|{PHYSICAL_UNIT}|个月|[毫千]?[安伏瓦]|[百千兆]?帕|赫兹|欧姆|[千兆]欧(?!元)|微法|[吨年元块勺])"
)
_UNIT = rf"(?P<unit>{PHYSICAL_UNIT}|{KITCHEN_UNIT}|years?|年|amps?|volts?|(?:kilo)?watts?|moles?)(?![a-z])"
_OF_A_UNIT = re.compile(rf"(?: of)?(?: an?)? {_UNIT}")  # after "half" or "three quarters"
_OF_A_SCALE = re.compile(r"(?: of)? a ([mb])illion\b")
_WITH_A_HALF = re.compile(rf" ?{_UNIT}(?:半| and a half)|[星亩岁码圈倍]半")  # after a number
_HALVES = re.compile(rf"(?:(?P<one>\ban? )|(?<![上下])半){_UNIT}(?(one) and a half)")  # with no number at all
_ONE = re.compile(r"\ban? (lit(?:re|er)|kilo(?:gram)?|metre|mile|inch|ounce)\b")  # "a foot" and "a meter" are things
_BEFORE_A_RATE = re.compile(r" (?:[a-z]+ )?")  # between a number and the "a kilo" of "2 euros a kilo"
# 六块八 is 6.8 yuan, and 一米七五 is 1.75 metres.
_FRACTION = re.compile(
    r"([块米])([一二两三四五六七八九1-9])毛?([一二三四五六七八九1-9])?(?=$|[^\w]|[的给就卖买吧了钱分宽长高深厚整]|人民币)"
)
# 3 5/8 and 7/16 inch, as a ruler has them. Without its unit, 7/16 may be a day.
_RULER_FRACTION = re.compile(
    r"(?<![\w./-])(?:(\d{1,4})(?:-| and | )|(?=\d\d?/\d\d(?: ?inch|\"|英寸)))(\d?[13579])/(2|4|8|16|32|64)(?![\d/])",
    re.ASCII,
)
_MONEY_SCALE = re.compile(r" (grand)\b(?! (?:piano|prix|slam|total))|([mb])n?\b")
_MONEY_SCALES = {"grand": 1e3, "m": 1e6, "b": 1e9}
_SPACED_SCALE = re.compile(r"(?<=\d) ([万亿])(?![一能圣])")  # many type a space on both sides of digits: 30 万
_BEFORE_CENTS = re.compile("(?: (?:dollar|euro)s?)?(?: and)? ")


def read_numbers(text: str, dates: list[SaidDate]) -> tuple[list[Number], list[list[date]]]:
    """The numbers outside dates, and for each date the days that it may be."""
    spans = {(said.start, said.end): [said.day] for said in dates}
    for match in re.finditer(NUMERIC_DATE, text, re.ASCII):
        if not _overlaps(match.span(), list(spans)) and (readings := read_date(match[0])):
            spans[match.span()] = readings
    spans |= {m.span(): readings for m in _SHORT_DATE.finditer(text) if (readings := read_short_date(m[0]))}
    numbers = [_discount(match) for match in _DISCOUNT.finditer(text)]
    numbers += [Number(*m.span(), float(f"{m[1]}e{m[2]}".replace("−", "-")), None) for m in _SCIENTIFIC.finditer(text)]
    numbers += [Number(*m.span(), 1.5 if m["one"] else 0.5, None, m["unit"]) for m in _HALVES.finditer(text)]
    numbers += _ruler_fractions(text, list(spans))
    taken = [*spans, *((number.start, number.end) for number in numbers)]
    for found in find_quantities(text):
        # "In 3 days" is a date to one tool and a number to another.
        is_span = found.unit == "seconds" or text.startswith((" month", " year"), found.end)
        if found.unit != "clock" and (is_span or not _overlaps((found.start, found.end), taken)):
            numbers.append(_number(found, text))
            taken.append((found.end, numbers[-1].end))
        taken.append((found.start, found.end))
    numbers += [_number(count, text) for count in find_counts(text) if not _overlaps((count.start, count.end), taken)]
    for one in _ONE.finditer(text):
        is_rate = any(_BEFORE_A_RATE.fullmatch(text, number.end, one.start()) for number in numbers)
        if not is_rate and not _overlaps(one.span(), taken):
            numbers.append(Number(*one.span(), 1, None, one[1]))
    return _joined(sorted(numbers, key=lambda number: number.start), text), [spans[span] for span in sorted(spans)]


def _ruler_fractions(text: str, dates: list[tuple[int, int]]) -> list[Number]:
    matches = (m for m in _RULER_FRACTION.finditer(text) if int(m[2]) < int(m[3]) and not _overlaps(m.span(), dates))
    return [_number(Quantity(*m.span(), int(m[1] or 0) + int(m[2]) / int(m[3]), None), text) for m in matches]


def _joined(numbers: list[Number], text: str) -> list[Number]:
    joined: list[Number] = []
    for number in numbers:
        if joined and (rest := _as_rest(joined[-1], number, text)):
            joined[-1] = replace(joined[-1], end=number.end, value=joined[-1].value + rest)
        else:
            joined.append(number)
    return joined


def _as_rest(first: Number, second: Number, text: str) -> float:
    """What the 15 of "1 hour 15" or the 50 of "5 dollars 50" adds to the first number, in the first one's unit."""
    is_bare = second.is_bare and text[second.start - 4 : second.start] != "and "
    if second.unit or second.value % 1:
        return 0
    if first.unit == "seconds" and is_bare and text[first.end : second.start] == " " and 0 < second.value < 60:
        unit = re.search(r"(?:(hour|hr)|minute|min)s?$", text[first.start : first.end])
        return second.value * (60 if unit[1] else 1) if unit else 0
    is_money = first.next_word.startswith(("dollar", "euro")) and _BEFORE_CENTS.fullmatch(text, first.end, second.start)
    is_cents = second.next_word in ("cent", "cents") or (is_bare and second.value > 9)
    return second.value / 100 if is_money and is_cents and 0 < second.value < 100 else 0


def _number(found: Quantity, text: str) -> Number:
    """With its unit, and a fraction that follows the unit."""
    if fraction := _FRACTION.match(text, found.end):
        digits = "".join(plain(zh.value_of_digit(digit)) for digit in fraction.group(2, 3) if digit)
        return Number(found.start, fraction.end(), found.value + float(f".{digits}"), None, fraction[1])
    if not found.unit and (scale := _SPACED_SCALE.match(text, found.end)):
        return _number(Quantity(found.start, scale.end(), round(found.value * zh.SCALES[scale[1]], 9), None), text)
    if not found.unit and (half := _WITH_A_HALF.match(text, found.end)):
        return Number(found.start, half.end(), found.value + 0.5, None, half["unit"] or "")
    if below := _BELOW_ZERO.match(text, found.end):
        return Number(found.start, below.end(), -abs(found.value), found.unit)
    is_fraction = found.unit == "percent" and not re.search("%|per ?cent", text[found.start : found.end])
    if is_fraction and (whole := _OF_A_UNIT.match(text, found.end)):
        return Number(found.start, whole.end(), found.value / 100, None, whole["unit"])
    if is_fraction and (whole := _OF_A_SCALE.match(text, found.end)):
        return Number(found.start, whole.end(), found.value / 100 * _MONEY_SCALES[whole[1]], None)
    word, is_money = _NEXT_WORD.match(text, found.end), text.endswith(("$", "€"), 0, found.start)
    unit = "dollars" if is_money else word[1] if word else ""
    if (scale := _MONEY_SCALE.match(text, found.end)) and (scale[1] or is_money):  # a bare 2m may be metres
        return Number(found.start, scale.end(), found.value * _MONEY_SCALES[scale[1] or scale[2]], None, "dollars")
    is_off = _OFF_AFTER.match(text, found.end) or _OFF_BEFORE.search(text, 0, found.start)
    paid = 100 - found.value if found.unit == "percent" and is_off else None
    is_terse = bool(re.fullmatch(r"[\d.]+ ?[a-z]", text[found.start : found.end]))
    return Number(found.start, found.end, found.value, found.unit, unit, paid, is_terse)


def _overlaps(span: tuple[int, int], others: list[tuple[int, int]]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)


def _discount(match: re.Match[str]) -> Number:
    paid = 10 * zh.value_of_digit(match[1]) + zh.value_of_digit(match[2] or "0") if match[1] else 50
    return Number(*match.span(), paid, "percent", paid=paid)
