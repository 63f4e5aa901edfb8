"""Notices a said value that its parameter cannot take. The mask forces a near one, so the user is asked."""

import re
from typing import Any

from msgspec.structs import replace

from appliance.decide.general.choices import named_choices, said_choices
from appliance.decide.general.coded import lists_codes
from appliance.decide.general.defaults import is_default
from appliance.decide.general.leftovers import unused_numbers, unused_words
from appliance.decide.general.numbers import ANY_AMOUNT, DIGITS, filled_amounts
from appliance.decide.general.said import Said
from appliance.decide.general.verbs import may_act
from appliance.decide.general.words import stems
from appliance.language.numbers_zh import NEIGHBOURS
from appliance.tools import Parameter, Tool

_STRONGER = re.compile(r"\b(?:extra|super|ultra|x+)[ -]$|[超特]$")
_ROUGH = re.compile(f"(?<![周期拜月第])(?:一[二两]|两三|{NEIGHBOURS})")


def rounds_a_number(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether an integer stands for a number that is not whole: 12 for "12.9 grams", 30 minutes for "30 seconds"."""
    return any(
        abs(exact - arguments[parameter.name]) < 1 or number.gives(ANY_AMOUNT, arguments[parameter.name])
        for parameter in filled_amounts(tool, arguments)
        for number in unused_numbers(tool, arguments, said)
        if not number.values(parameter)
        for exact in number.values(replace(parameter, type="number"))
    )


def picks_another_number(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether a listed number stands for one that the list lacks: 3 for "level 5", or 1080p for "1440p"."""
    listed = (p for p in tool.parameters if p.enum and p.name in arguments and not lists_codes(p))
    return any(
        not number.measures_another_thing(parameter)
        for parameter in listed
        if _is_unsaid_number(parameter, arguments[parameter.name], said)
        for number in unused_numbers(tool, arguments, said)
    )


def picks_a_weaker_value(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether `large` stands for "extra large"."""
    listed = (p for p in tool.parameters if p.type == "string" and p.enum and p.name in arguments)
    spans = (named_choices(parameter, said).get(arguments[parameter.name]) for parameter in listed)
    stronger = (_STRONGER.search(said.text, 0, span[0]) for span in spans if span)
    return any(word and set(stems(word[0])) <= unused_words(tool, arguments, said) for word in stronger)


def picks_from_a_rough_number(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether an action has the 40 of 三四十, which is thirty or forty."""
    rough = [number for number in said.numbers if number.start and _ROUGH.match(said.text, number.start - 1)]
    amounts = filled_amounts(tool, arguments) if may_act(tool) else []
    return any(number.gives(parameter, arguments[parameter.name]) for number in rough for parameter in amounts)


def _is_unsaid_number(parameter: Parameter, value: Any, said: Said) -> bool:
    """Its unit may be spelled in any way: "six hours" says 6h."""
    digits = DIGITS.match(str(value))
    if (
        not digits
        or value in said_choices(parameter, said)
        or (is_default(parameter, value) and not parameter.required)
    ):
        return False
    return not any(number.gives(ANY_AMOUNT, float(digits[0])) for number in said.numbers)
