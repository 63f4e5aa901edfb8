"""A piece of a said number. The model copies the first digits that it sees: 3 for "3/4 cup", and 1 for "1h20"."""

import re
from typing import Any

from appliance.decide.general.numbers import DIGITS, Number, filled_amounts
from appliance.decide.general.said import Said
from appliance.decide.general.words import parameter_stems, stems
from appliance.tools import Parameter, Tool

_AFTER_A_TERM = re.compile(r"(?:\d[a-z]?|\b[b-z]|\)|plus or|\+/) ?$")  # the sign of "10 minus 3" is not the 3's own
_SCORE = re.compile("rating|score|stars|out of|评分")  # of which "8/10" is 8


def settle_pieces(tool: Tool, written: dict[str, Any], said: Said) -> dict[str, Any]:
    """Sets the whole number, where the parameter can take it in just one way."""
    readings = {p.name: number.values(p) for p, number in _cut_numbers(tool, written, said).items()}
    return written | {name: values[0] for name, values in readings.items() if len(values) == 1}


def keeps_a_piece(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    return bool(_cut_numbers(tool, arguments, said))


def _cut_numbers(tool: Tool, arguments: dict[str, Any], said: Said) -> dict[Parameter, Number]:
    cut = {}
    for parameter in filled_amounts(tool, arguments):
        value = arguments[parameter.name]
        wholes = [number for number in said.numbers if abs(value) in _pieces(number, said)]
        if len(wholes) != 1 or any(_is_whole(number, parameter, value, said) for number in said.numbers):
            continue
        if not _is_kept_in_parts(wholes[0], parameter, tool, arguments, said):
            cut[parameter] = wholes[0]
    return cut


def _is_whole(number: Number, parameter: Parameter, value: float, said: Said) -> bool:
    """2 is no "2 dozen eggs", though it would be 24 in a unit of twelve."""
    is_scaled = not number.unit and not DIGITS.fullmatch(said.words(number)) and value in _pieces(number, said)
    return value in number.values(parameter) if is_scaled else number.gives(parameter, value)


def _pieces(number: Number, said: Said) -> list[float]:
    return [float(digits) for digits in DIGITS.findall(said.words(number))]


def _is_kept_in_parts(number: Number, parameter: Parameter, tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether the call has the rest elsewhere: in `hours` and `minutes`, in a `unit`, or in "millions of euros"."""
    value, pieces = arguments[parameter.name], _pieces(number, said)
    others = " ".join(str(other) for name, other in arguments.items() if name != parameter.name)
    about = f"{parameter.name} {parameter.description}".lower()
    if any(_is_whole(number, p, arguments[p.name], said) for p in filled_amounts(tool, arguments)):
        return True
    if len(pieces) > 1:
        is_score = number.unit == "percent" and value == pieces[0] and bool(_SCORE.search(about))
        return is_score or set(pieces) <= {0, abs(value), *map(float, DIGITS.findall(others))}
    if number.gives(parameter, -value):  # a withdrawal may be negative, but -18 is not 18
        return value < 0 or bool(_AFTER_A_TERM.search(said.text, 0, number.start))
    words = set(stems(DIGITS.sub(" ", said.words(number))))
    return words <= parameter_stems(parameter).union(stems(others))
