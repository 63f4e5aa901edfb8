"""Sets right a long number that the model has copied badly: 128450.75 for 1,284,500.75, or 30000 for 30万."""

from difflib import SequenceMatcher
from typing import Any

from appliance.decide.general.leftovers import unused_numbers
from appliance.decide.general.numbers import Number, plain, takes_amount
from appliance.decide.general.said import Said
from appliance.tools import Parameter, Tool

_LEAST = 1000
_ALIKE = 0.7  # of the digits, in their order


def settle_long_numbers(tool: Tool, written: dict[str, Any], said: Said) -> dict[str, Any]:
    if not any(map(_is_long, said.numbers)):
        return written
    arguments, spare = dict(written), list(filter(_is_long, unused_numbers(tool, written, said)))
    for parameter in (p for p in tool.parameters if p.name in written and spare):
        if takes_amount(parameter):
            arguments[parameter.name] = _as_said(parameter, written[parameter.name], spare, said)
        elif parameter.items in ("integer", "number") and not parameter.enum:
            arguments[parameter.name] = [_as_said(parameter, item, spare, said) for item in written[parameter.name]]
    return arguments


def _as_said(parameter: Parameter, value: float, spare: list[Number], said: Said) -> float:
    """Only one that was not said gives way, and only to the one unused number that begins alike and looks alike."""
    if abs(value) < _LEAST or said.has_number(parameter, value):
        return value
    alike = {whole for number in spare for whole in number.values(parameter) if _is_alike(plain(value), plain(whole))}
    return alike.pop() if len(alike) == 1 else value


def _is_long(number: Number) -> bool:
    return abs(number.value) >= _LEAST and not number.unit


def _is_alike(written: str, said: str) -> bool:
    return written[:2] == said[:2] and SequenceMatcher(None, written, said).ratio() >= _ALIKE
