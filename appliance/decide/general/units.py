"""Converts an amount to the unit that a parameter names: `height_mm`, or "the height in millimetres"."""

import math
import re
from functools import lru_cache

from appliance.decide.general.words import REMEMBERED, name_words, searchable_name
from appliance.tools import Parameter

Sizes = dict[float, str]  # a measure's units: the names of each, by its size

_METRE = "met(?:re|er)s?"
_LITRE = "lit(?:re|er)s?"
_CURRENCY = "dollars?|euros?|元|块"
_IMPERIAL_LENGTHS: Sizes = {25.4: "inch|inches|英寸", 304.8: "ft|foot|feet|英尺", 1609344: "miles?|英里"}
_IMPERIAL_WEIGHTS: Sizes = {28.349523125: "oz|ounces?|盎司", 453.59237: "lbs?|pounds?|磅", 6350.29318: "stone"}
_IMPERIAL = _IMPERIAL_LENGTHS | _IMPERIAL_WEIGHTS
# A bare "m" may be minutes or millions, so it is none.
_LENGTHS: Sizes = {
    1: f"mm|milli{_METRE}|毫米",
    10: f"cm|centi{_METRE}|厘米|公分",
    1e3: f"{_METRE}|米",
    1e6: f"km|kilo{_METRE}|公里|千米",
}
_WEIGHTS: Sizes = {
    1e-3: "mg|milligrams?|毫克",
    1: "g|grams?|克",
    500: "斤",
    1e3: "kg|kilos?|kilograms?|公斤|千克",
    1e6: "tonnes?|吨",
}
_VOLUMES: Sizes = {1: f"ml|milli{_LITRE}|毫升", 1e3: f"l|{_LITRE}|升"}
_MEASURES: tuple[Sizes, ...] = (
    _LENGTHS | _IMPERIAL_LENGTHS,
    _WEIGHTS | _IMPERIAL_WEIGHTS,
    _VOLUMES,
    {1: "ma|milliamp(?:ere)?s?|毫安", 1e3: "a|amps?|amperes?|安培?"},
    {1: "mv|millivolts?|毫伏", 1e3: "v|volts?|伏特?", 1e6: "kv|kilovolts?|千伏"},
    {1: "ω|ohms?|欧姆", 1e3: "kω|k(?:ilo?)?ohms?|千欧", 1e6: "mega?ohms?|兆欧"},
    {1: "pf|picofarads?", 1e3: "nf|nanofarads?", 1e6: "[uμ]f|microfarads?|微法", 1e12: "farads?|法拉"},
    {1: "w|watts?|瓦", 1e3: "kw|kilowatts?|千瓦"},
    {1: "wh", 1e3: "kwh"},
    {1: "hz|hertz|赫兹", 1e3: "khz|kilohertz", 1e6: "mhz|megahertz", 1e9: "ghz|gigahertz"},
    {1: "pa|pascals?|帕", 100: "hpa|mbar|millibars?|百帕", 1e3: "kpa|kilopascals?|千帕", 1e5: "bars?", 1e6: "mpa|兆帕"},
    {1: "kbps|kbits?|kilobits?", 1e3: "mbps|mbits?|megabits?", 1e6: "gbps|gbits?|gigabits?"},
    {1: "months?|个月", 12: "years?|年"},
    {1: "cents?", 100: _CURRENCY},
    {1: "kb|kilobytes?", 1e3: "mb|megabytes?", 1e6: "gb|gigabytes?", 1e9: "tb|terabytes?"},
    {1: "kb|kilobytes?", 2**10: "mb|megabytes?", 2**20: "gb|gigabytes?", 2**30: "tb|terabytes?"},
)
KITCHEN_UNIT = "cups?|pints?|quarts?|gallons?|(?:tea|table)spoons?|tb?sp|[杯勺]"
_LOCAL_VOLUME = re.compile(f"{KITCHEN_UNIT}|oz|ounces?")  # their size differs between countries
_FORMULA_LETTERS = ("a", "g", "l", "v", "w", "km")  # as a whole name, such as gravity or an enzyme's constant
_DESCRIBED = re.compile(r"(?:\bin (?=[a-z]+(?:$|[.,;)]| \())|单位[为是：:]? ?|（(?=[一-鿿]+）))([a-z]+|[一-鿿]+)")
_MULTIPLES = {"thousands": 1e3, "millions": 1e6, "billions": 1e9, "万": 1e4, "亿": 1e8}
_IN_MULTIPLES = re.compile(
    r"\bin (thousands|[mb]illions)\b|(?:单位[为是：:]? ?|[（(，以])([万亿])元?(?=$|[)），。]|为单位)"
)
_SCALES = {
    "celsius": re.compile(r"celsius|centigrade|° ?c\b|℃|摄氏|\b(?:temp|temperature|degrees?|deg) c\b"),
    "fahrenheit": re.compile(r"fahrenheit|° ?f\b|℉|华氏|\b(?:temp|temperature|degrees?|deg) f\b"),
}
_DIFFERENCE = re.compile(r"\b(?:delta|difference|change|offset|rise|drop|increase|decrease|step|hysteresis|by)\b|温差")
_ROUNDING = 0.02  # how far a rounded amount may be from the exact one

LENGTH_UNIT, WEIGHT_UNIT, VOLUME_UNIT = ("|".join(sizes.values()) for sizes in _MEASURES[:3])
PHYSICAL_UNIT = f"{LENGTH_UNIT}|{WEIGHT_UNIT}|{VOLUME_UNIT}"


def converted(value: float, unit: str, parameter: Parameter) -> list[float]:
    """Empty unless both units are known. The first is the one to write, and the others are right too."""
    if unit in _SCALES:
        return _temperatures(value, unit, parameter)
    # A small number with no currency may be counted in them already.
    if (multiple := _wanted_multiple(parameter)) and (abs(value) >= multiple or re.fullmatch(_CURRENCY, unit)):
        return [value / multiple]
    amounts = []
    for said, wanted in zip(_said_sizes(unit), _wanted_sizes(parameter), strict=True):
        if said and wanted:
            amount = value if said == wanted else value * said / wanted
            is_exact = (said in _IMPERIAL) == (wanted in _IMPERIAL)
            amounts += [amount] if is_exact else _roundings(amount, parameter, leeway=0)
    return amounts


def is_other_unit(unit: str, parameter: Parameter) -> bool:
    """Whether the parameter is known to count in another unit, so that a number cannot simply be copied."""
    if _LOCAL_VOLUME.fullmatch(unit) and _wanted_size(parameter, _VOLUMES):
        return True
    return any(amount != 1 for amount in converted(1, unit, parameter))


def names_unit(text: str, unit: str) -> bool:
    """Whether a value, such as "lbs" or "F", is a name of the unit."""
    text = text.lower()
    if unit in _SCALES:
        return text in (unit, unit[0])
    same = (re.fullmatch(names, text) and re.fullmatch(names, unit) for sizes in _MEASURES for names in sizes.values())
    return text.removesuffix("s") == unit.removesuffix("s") or any(same)


@lru_cache(REMEMBERED)
def _said_sizes(unit: str) -> list[float | None]:
    return [_size([unit], sizes) for sizes in _MEASURES]


@lru_cache(REMEMBERED)
def _wanted_sizes(parameter: Parameter) -> list[float | None]:
    return [_wanted_size(parameter, sizes) for sizes in _MEASURES]


@lru_cache(REMEMBERED)
def _wanted_multiple(parameter: Parameter) -> float | None:
    """A million, for "the revenue in millions"."""
    match = _IN_MULTIPLES.search(f"{searchable_name(parameter.name)} {parameter.description.lower()}")
    return _MULTIPLES[match[1] or match[2]] if match else None


def _size(words: list[str], sizes: Sizes) -> float | None:
    """Of the only unit among the words."""
    found = [size for size, names in sizes.items() if any(re.fullmatch(names, word) for word in words)]
    return found[0] if len(found) == 1 else None


def _wanted_size(parameter: Parameter, sizes: Sizes) -> float | None:
    words = name_words(parameter.name)
    description = parameter.description.replace("mM", "millimolar").lower()
    if "per" in words:  # a speed is no length
        return None
    if parameter.name.lower() not in _FORMULA_LETTERS and (named := _size(words, sizes)):
        return named
    described = _DESCRIBED.findall(description)
    return _size(described, sizes) and _size(described + name_words(description), sizes)


@lru_cache(REMEMBERED)
def _wanted_scales(parameter: Parameter) -> tuple[list[str], bool]:
    """Those that it names, and whether it takes a difference."""
    texts = searchable_name(parameter.name), parameter.description.lower()
    wanted = next(filter(None, ([name for name, words in _SCALES.items() if words.search(t)] for t in texts)), [])
    return wanted, any(map(_DIFFERENCE.search, texts))


def _temperatures(value: float, scale: str, parameter: Parameter) -> list[float]:
    wanted, is_difference = _wanted_scales(parameter)
    if len(wanted) != 1:
        return []
    if wanted == [scale]:
        return [value]
    freezing = 0 if is_difference else 32
    exact = value * 1.8 + freezing if scale == "celsius" else (value - freezing) / 1.8
    return _roundings(exact, parameter, leeway=0.5)


def _roundings(exact: float, parameter: Parameter, leeway: float) -> list[float]:
    rounded = [round(exact, places) for places in ((0,) if parameter.scalar_type == "integer" else (2, 1, 0, 3, 4))]
    return [amount for amount in rounded if math.isclose(amount, exact, rel_tol=_ROUNDING, abs_tol=leeway)] + [exact]
