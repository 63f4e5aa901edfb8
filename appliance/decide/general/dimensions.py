"""What a number measures, and what a parameter does. The model writes the 45 of "45 minutes" into `celsius`."""

import re
from functools import lru_cache

from appliance.decide.general.units import KITCHEN_UNIT, LENGTH_UNIT, VOLUME_UNIT, WEIGHT_UNIT
from appliance.decide.general.words import REMEMBERED, name_words
from appliance.tools import Parameter

_UNITS = {
    "time": "(?:milli)?seconds|secs|minutes|mins|hours|hrs|days|weeks",
    "share": "percent|percentage|pct",
    "temperature": "celsius|fahrenheit|temp|temperature",
    "length": LENGTH_UNIT,
    "weight": WEIGHT_UNIT,
    "volume": f"{VOLUME_UNIT}|{KITCHEN_UNIT}",
    "power": "watts?|kw|kilowatts?|瓦|千瓦",
    "energy": "kwh",
    "current": "amps?|amperes?",
    "voltage": "volts?",
    "rotation": "rpm",
}
# Each measures more than one thing, or is also a plain word.
_UNCLEAR = re.compile("pounds?|ounces?|oz|stone|[gl]|cups?|杯")
_DESCRIBED = re.compile(r"\bin ([a-z]+)(?:$|[.,;)])")


@lru_cache(REMEMBERED)
def dimension_of_unit(unit: str) -> str | None:
    found = (dimension for dimension, names in _UNITS.items() if re.fullmatch(names, unit))
    return None if _UNCLEAR.fullmatch(unit) else next(found, None)


@lru_cache(REMEMBERED)
def dimension_of(parameter: Parameter) -> str | None:
    """None unless its name, or an "in grams" in its description, leaves no doubt. A rate has two, so it has none."""
    words, description = name_words(parameter.name), parameter.description.lower()
    named = set(filter(None, map(dimension_of_unit, words + _DESCRIBED.findall(description))))
    return named.pop() if len(named) == 1 and "per" not in words + name_words(description) else None
