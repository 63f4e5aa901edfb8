"""The sign of a latitude or a longitude. The model drops it from "33.9 S", and adds one to "4.9 E"."""

import re
from typing import Any

from appliance.decide.general.numbers import DIGITS, takes_amount
from appliance.decide.general.said import Said
from appliance.decide.general.words import has_word, searchable_name
from appliance.tools import Parameter, Tool

_DEGREES = r"(?P<degrees>\d{1,3}(?:\.\d{1,12})?)"
_BEARINGS = (
    re.compile(rf"(?<![\w.'′-]){_DEGREES} ?(?:°|degrees?|deg)? ?(?P<side>[nsew]|north|south|east|west)(?![a-z\d'])"),
    re.compile(rf"(?P<side>[南北](?=纬)|[东西](?=经)). ?{_DEGREES}(?![\d.]|[度°] ?\d)"),
)
_NEGATIVE = "sw南西"
_LATITUDE, _LONGITUDE = "latitude|lat|纬度", "longitude|lon|lng|long|经度"
_POINT = "latlng|latlon|latitude|longitude|lat|coordinates?|coords?|经纬度|坐标"
_SIGNED = re.compile(rf"-?({DIGITS.pattern})", re.ASCII)


def settle_hemispheres(tool: Tool, written: dict[str, Any], said: Said) -> dict[str, Any]:
    """A tool that is told the side apart gets the bare number."""
    bearings = (found for pattern in _BEARINGS for found in pattern.finditer(said.text))
    sides = {(float(found["degrees"]), found["side"][0]) for found in bearings}
    if not sides or any(str(value).lower() in ("s", "w", "south", "west") for p in tool.parameters for value in p.enum):
        return written
    given = (p for p in tool.parameters if p.name in written and not p.enum)
    return written | {p.name: _signed(p, written[p.name], sides) for p in given}


def _signed(parameter: Parameter, value: Any, sides: set[tuple[float, str]]) -> Any:
    name = searchable_name(parameter.name)
    if takes_amount(parameter):
        axis = "ns南北" if has_word(_LATITUDE, name) else "ew东西" if has_word(_LONGITUDE, name) else ""
        return _with_sign(value, {(degrees, side) for degrees, side in sides if side in axis})
    if not has_word(_POINT, f"{name} {parameter.description.lower()}"):
        return value
    if parameter.items == "number":
        return [_with_sign(item, sides) for item in value]
    if parameter.type == "string" and re.fullmatch(rf"{_SIGNED.pattern}, ?{_SIGNED.pattern}", value):
        return _SIGNED.sub(lambda number: "-" * (_with_sign(float(number[0]), sides) < 0) + number[1], value)
    return value


def _with_sign(value: float, sides: set[tuple[float, str]]) -> float:
    signs = {-1 if side in _NEGATIVE else 1 for degrees, side in sides if degrees == abs(value)}
    return signs.pop() * abs(value) if len(signs) == 1 else value
