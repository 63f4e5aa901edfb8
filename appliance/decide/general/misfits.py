"""Notices a said number that its parameter cannot take. The mask forces a near one, so the user is asked."""

from typing import Any

from msgspec.structs import replace

from appliance.decide.general.choices import said_choices
from appliance.decide.general.coded import lists_codes
from appliance.decide.general.defaults import is_default
from appliance.decide.general.leftovers import unused_numbers
from appliance.decide.general.numbers import ANY_AMOUNT, DIGITS, filled_amounts
from appliance.decide.general.said import Said
from appliance.tools import Parameter, Tool


def rounds_a_number(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether an integer stands for a number that is not whole: 12 for "12.9 grams"."""
    return any(
        abs(exact - arguments[parameter.name]) < 1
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
