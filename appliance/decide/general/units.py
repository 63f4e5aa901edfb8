"""Converts an amount to the unit that a parameter's name gives, as in `height_mm`."""

import re

from appliance.decide.general.words import name_words
from appliance.tools import Parameter

_METRE = "met(?:re|er)s?"
_LITRE = "lit(?:re|er)s?"
# Each measure's units, by size. A bare "m" may be minutes or millions, so it is none.
_MEASURES: tuple[dict[float, str], ...] = (
    {1: f"mm|milli{_METRE}|毫米", 10: f"cm|centi{_METRE}|厘米", 1e3: f"{_METRE}|米", 1e6: f"km|kilo{_METRE}|公里|千米"},
    {1e-3: "mg|milligrams?|毫克", 1: "g|grams?|克", 500: "斤", 1e3: "kg|kilos?|kilograms?|公斤|千克"},
    {1: f"ml|milli{_LITRE}|毫升", 1e3: f"l|{_LITRE}|升"},
    {1: "months?|个月", 12: "years?|年"},
    {1: "cents?", 100: "dollars?|euros?|元|块"},
    {1: "kb|kilobytes?", 1e3: "mb|megabytes?", 1e6: "gb|gigabytes?", 1e9: "tb|terabytes?"},
    {1: "kb|kilobytes?", 2**10: "mb|megabytes?", 2**20: "gb|gigabytes?", 2**30: "tb|terabytes?"},
)


def converted(value: float, unit: str, parameter: Parameter) -> list[float]:
    """Empty unless both units are known. Bytes have two answers."""
    words, amounts = name_words(parameter.name), []
    if "per" in words or len(parameter.name) <= 2:  # a speed is no length, and `g` may be any formula's letter
        return []
    for sizes in _MEASURES:
        said = [size for size, names in sizes.items() if re.fullmatch(names, unit)]
        wanted = [size for size, names in sizes.items() if any(re.fullmatch(names, word) for word in words)]
        if said and len(wanted) == 1:
            amounts.append(value * said[0] / wanted[0])
    return amounts
