"""A said number, and what it may be to a parameter."""

import math
import re
from functools import lru_cache
from typing import Any

from msgspec import Struct

from appliance.decide.general.coded import lists_codes
from appliance.decide.general.dimensions import dimension_of, dimension_of_unit
from appliance.decide.general.units import converted
from appliance.decide.general.words import REMEMBERED, parameter_stems, stems
from appliance.language.quantities import Unit
from appliance.tools import Parameter, Scalar, Tool

ANY_AMOUNT = Parameter("", "number")
DIGITS = re.compile(r"\d{1,30}(?:\.\d+)?", re.ASCII)
_OF_MONEY = stems("dollar euro usd price budget cost salary")
_IN_THOUSANDS = stems("thousands")
_DIMENSIONS: dict[Unit, str] = {
    "seconds": "time",
    "percent": "share",
    "degrees": "temperature",
    "celsius": "temperature",
    "fahrenheit": "temperature",
}
_NO_NOUNS = ("", "to", "for", "from", "on", "at", "in", "and", "please")
_SECONDS_IN = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86400, "weeks": 604800, "milliseconds": 0.001}
_DAYS_IN = {"month": 30, "months": 30, "个月": 30, "year": 365, "years": 365}
_UNIT_RATIOS = (12, 100, 10**3, 10**6, 10**9)  # months in a year, and metric prefixes
_NEGATIVE_MEANING = re.compile(
    r"(?:(?<!non-)(?<!not )(?<!be )\bnegative (?:for|is|means|to|values?|numbers?|[a-z]+s)\b|负[数值])"
    r"(?:(?!positive)[^,;.，；。正])*"
)
_MAX_WRITTEN = 1e18

_unit_stems = lru_cache(REMEMBERED)(stems)


class Number(Struct, frozen=True):
    start: int
    end: int
    value: float
    unit: Unit | None
    next_word: str = ""  # which may be a unit
    paid: float | None = None  # of a discount: the percentage of the price that is left to pay
    is_terse: bool = False  # its unit is one letter, and may be misread: "within 800m", or "r=3 h=10"

    @property
    def measure(self) -> str:
        """What it may be counted in."""
        return self.unit if self.unit in ("celsius", "fahrenheit") else self.next_word

    @property
    def is_bare(self) -> bool:
        return not self.unit and self.next_word in _NO_NOUNS

    @property
    def dimension(self) -> str | None:
        if self.is_terse:
            return None
        return _DIMENSIONS.get(self.unit) if self.unit else dimension_of_unit(self.next_word)

    def measures_another_thing(self, parameter: Parameter) -> bool:
        wanted = dimension_of(parameter)
        is_kwh = self.unit == "degrees" and wanted == "energy"  # both are 度
        return bool(wanted) and self.dimension not in (None, wanted) and not is_kwh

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
        if value < 0 < self.value and negative_meaning(parameter):
            value = -value  # the sign is a direction, as in "down two"
        return any(math.isclose(value, reading) for reading in self._readings(parameter))

    def _readings(self, parameter: Parameter) -> list[float]:
        """The likeliest first. The others are the same amount in other units, or the bare number."""
        if self.measures_another_thing(parameter):
            return []
        if self.unit == "percent":
            return [self.value, self.value / 100, 100 - self.value, 1 - self.value / 100]
        if self.unit == "seconds":
            return [self.value / size for size in time_units(parameter)]
        if self.unit == "kelvin":  # or thousands: 5k
            words = parameter_stems(parameter)
            is_money = not words.isdisjoint(_OF_MONEY) and words.isdisjoint(_IN_THOUSANDS)
            return [self.value, self.value * 1000, *([] if is_money else [self.value / 1000])]
        if amounts := converted(self.value, self.measure, parameter):
            return [*amounts, self.value]
        if self.next_word in _DAYS_IN and time_units(parameter) == [_SECONDS_IN["days"]]:
            return [self.value * _DAYS_IN[self.next_word]]
        unit = _unit_stems(self.next_word)
        if unit and parameter_stems(parameter).isdisjoint(unit):
            return [self.value, *(self.value * ratio**power for ratio in _UNIT_RATIOS for power in (1, -1))]
        return [self.value]


def takes_amount(parameter: Parameter) -> bool:
    """One number, and not from a list."""
    return parameter.type in ("integer", "number") and not parameter.enum and not lists_codes(parameter)


@lru_cache(REMEMBERED)
def negative_meaning(parameter: Parameter) -> str:
    """The clause of the description that explains negative numbers, if one does: "negative is lower"."""
    return match[0] if (match := _NEGATIVE_MEANING.search(parameter.description.lower())) else ""


def filled_amounts(tool: Tool, arguments: dict[str, Any]) -> list[Parameter]:
    return [p for p in tool.parameters if p.name in arguments and takes_amount(p)]


@lru_cache(REMEMBERED)
def time_units(parameter: Parameter) -> list[float]:
    """The seconds in each unit that a parameter may count in: the one that it names, or else any."""
    for words in (parameter.name, parameter.description):
        named = [size for unit, size in _SECONDS_IN.items() if re.search(rf"(?<![a-z]){unit}", words.lower())]
        if len(named) == 1:
            return named
    return list(_SECONDS_IN.values())


def plain(value: float) -> str:
    return str(int(value) if value % 1 == 0 else value)
