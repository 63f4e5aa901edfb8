"""A listed value or a flag that means the opposite of the words: `at_most` for "9 or more"."""

import re
from typing import Any

from appliance.decide.general.bounds import Side, said_side
from appliance.decide.general.flags import denies_anything
from appliance.decide.general.said import Said
from appliance.decide.general.words import stems
from appliance.tools import Scalar, Tool

_ABOVE = re.compile(r">=?|gte?|ge|at.?least|above|over|greater.*|more.?than")
_BELOW = re.compile(r"<=?|lte?|le|at.?most|below|under|less|less.?than.*")
_LACKING = re.compile(r"(?:is_)?(?:(?:un(?!der|i)|no_|without_)([a-z]{4,})|([a-z]{4,})less)")


def compares_the_other_way(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Where an enum lists both ways to compare, and the request has only one."""
    chosen = {
        _side_of(arguments[parameter.name])
        for parameter in tool.parameters
        if parameter.name in arguments and {"lower", "upper"} <= set(map(_side_of, parameter.enum))
    } - {None}
    if not chosen:
        return False
    wanted = {said_side(number, said) for number in said.numbers} - {None}
    return bool(wanted) and wanted.isdisjoint(chosen)


def leaves_out_what_was_asked(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """The model hears the "wrapped" in `unwrapped`, and turns that on."""
    names = (_LACKING.fullmatch(p.name.lower()) for p in tool.parameters if arguments.get(p.name) is True)
    lacking = {stem for name in names if name for stem in stems(name[1] or name[2])}
    return not lacking.isdisjoint(stems(said.text)) and not denies_anything(said)


def _side_of(value: Scalar) -> Side | None:
    text = str(value).lower()
    return "lower" if _ABOVE.fullmatch(text) else "upper" if _BELOW.fullmatch(text) else None
