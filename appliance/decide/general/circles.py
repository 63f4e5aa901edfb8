"""Numbers of circles, which the model copies as they stand: a diameter as the radius, and the 2 of "2 pi"."""

import math
import re
from typing import Any

from appliance.decide.general.numbers import Number, filled_amounts
from appliance.decide.general.said import Said
from appliance.decide.general.swaps import only_source
from appliance.decide.general.words import has_word, searchable_name
from appliance.tools import Parameter, Tool

_WIDTHS = {"radius|半径": 1, "diameter|直径": 2}  # in radii
_BEFORE_NUMBER = r"(?:%s)(?: (?:of|is))? ?[=:是为有]? ?$"
_AFTER_NUMBER = r"[ -]?(?:[a-z]+[ -])?(?:in )?(?:%s)\b(?! (?:of|is) | ?[=:\d])"
# "Order 2 Pi boards" has a noun after it.
_TIMES_PI = re.compile(r" ?\*? ?(?:π|pi\b(?! (?!(?:rad\w*|and|to|with|at|in|for|over)\b)[a-z\d]))(?: ?/ ?([1-9]\d?))?")
_DECIMALS = 6


def circle_amounts(tool: Tool, arguments: dict[str, Any], said: Said) -> dict[str, Any]:
    """What the copied numbers stand for."""
    amounts = {}
    for parameter in filled_amounts(tool, arguments):
        value = arguments[parameter.name]
        source = only_source(parameter, value, said)
        if value and source and (factor := _factor(parameter, source, said)) != 1:
            amount = round(value * factor, 2 * _DECIMALS)
            amounts[parameter.name] = int(amount) if amount % 1 == 0 else amount
    return amounts


def _factor(parameter: Parameter, number: Number, said: Said) -> float:
    about = f"{searchable_name(parameter.name)} {parameter.description.lower()}"
    if (pi := _TIMES_PI.match(said.text, number.end)) and not has_word("pi|π", about):
        return round(math.pi / int(pi[1] or 1), _DECIMALS)
    wanted = [size for words, size in _WIDTHS.items() if has_word(words, about)]
    given = [size for words, size in _WIDTHS.items() if _is_labelled(number, words, said)]
    is_named = has_word("|".join(_WIDTHS), searchable_name(parameter.name))
    return wanted[0] / given[0] if is_named and len(wanted) == len(given) == 1 else 1


def _is_labelled(number: Number, words: str, said: Said) -> bool:
    before, after = said.text[: number.start], said.text[number.end :]
    return bool(re.search(_BEFORE_NUMBER % words, before) or re.match(_AFTER_NUMBER % words, after))
