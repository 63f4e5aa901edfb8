"""A said number that a call has copied, though it means another: it is in other units, a count, or a change."""

import re
from itertools import pairwise
from typing import Any

from appliance.decide.general.dimensions import dimension_of
from appliance.decide.general.leftovers import unused_numbers
from appliance.decide.general.numbers import ANY_AMOUNT, Number, filled_amounts, time_units
from appliance.decide.general.said import Said
from appliance.decide.general.units import PHYSICAL_UNIT, converted, is_other_unit, names_unit
from appliance.decide.general.verbs import acting_verb, is_look_up
from appliance.decide.general.words import name_words, parameter_stems, stems
from appliance.language.text import split_words
from appliance.tools import Parameter, Tool

_BEFORE_A_NAME = re.compile(r"\b(?:zone|room|tank|bay|line|channel|floor|number|mark|program|programme|mode) $")
_BEFORE_A_MOMENT = re.compile(r"\b(?:at|until|till) $")
_COUNTER = re.compile(r"[次遍条只粒颗号区人]| people\b")
_BETWEEN_PARTS = re.compile(rf" ?(?:{PHYSICAL_UNIT}) ?(?:and )?")
_CHANGING = "raise|lower|increase|decrease|reduce|boost|bump|drop|up|down"
_COMPARED = "more|less|higher|lower|warmer|hotter|cooler|colder|louder|quieter|brighter|dimmer|faster|slower"
_BEFORE_CHANGE = re.compile(
    rf"\b(?:(?:{_CHANGING}|{_COMPARED})\b[^,.;\d]{{0,40}} by|(?:raise|lower|increase|decrease|reduce)"
    r" (?:it|(?:the|my) [a-z]+)|(?:turn|bump|move) [a-z ]{0,30}(?:up|down)) (?:another |about )?$"
    r"|(?:[调升提抬加][高大亮]|[调降放减][低小暗]|上调|下调|增加|减少|升温|降温)个?$"
)
_AFTER_CHANGE = re.compile(rf"(?: ?[a-z]+)? (?:{_COMPARED})\b(?! than)")
_BEFORE_LEVEL = re.compile(r"\b(?:to|at|than) $")
_OPEN_ENDED = re.compile(r"(?: ?[a-z]+)?? (?:or|and|no) ")  # "4 or more" is a bound
# A tool with one of these words may well take a change.
_TAKES_CHANGES = re.compile(
    rf"\b(?:{_CHANGING}|{_COMPARED}|adjust|add|extend|extra|delta|offset|relative|step|nudge|shift|increment|differen)"
    r"|\b(?:by|change in|amount of change)\b|[调升提][高大]|[调降][低小]|增|减|调整|变化"
)


def in_own_unit(parameter: Parameter, value: float, arguments: dict[str, Any], said: Said) -> float:
    """The model copies the 2 of "2 hours" into `minutes`, and that of "2 kg" into `grams`."""
    if copied := _copied_in_other_unit(parameter, value, arguments, said):
        amounts = converted(value, copied.measure, parameter)
        return float(f"{amounts[0]:.12g}") if amounts else value
    units = time_units(parameter)
    if len(units) > 1 or any(number.gives(parameter, value) for number in said.numbers):
        return value
    sources = [n for n in said.numbers if n.unit == "seconds" and n.gives(ANY_AMOUNT, value)]
    return sources[0].value / units[0] if len(sources) == 1 else value


def keeps_other_unit(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether a copy is left that code could not convert: cups, or 1 lb in whole kilograms."""
    return any(_copied_in_other_unit(p, arguments[p.name], arguments, said) for p in filled_amounts(tool, arguments))


def drops_a_part(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether the call has only one of the numbers in "5 feet 10" or "2 lb 4 oz"."""
    unused = unused_numbers(tool, arguments, said)
    return any(
        (first in unused) != (second in unused)
        for first, second in pairwise(said.numbers)
        if _BETWEEN_PARTS.fullmatch(said.text, first.end, second.start)
        and not second.unit
        and (not second.measure or re.fullmatch(PHYSICAL_UNIT, second.measure))
    )


def is_another_measure(parameter: Parameter, value: float, said: Said) -> bool:
    """Whether the value was said only of something else: the 45 of "45 minutes", for `celsius`."""
    copied = [number for number in said.numbers if value in number.values(ANY_AMOUNT)]
    is_given = any(number.gives(parameter, value) for number in said.numbers)
    return not is_given and any(number.measures_another_thing(parameter) for number in copied)


def copies_a_count(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether an action's amount is a number that counts or names things: `grams` from "5 pellets" or "tank 2"."""
    for parameter in filter(dimension_of, filled_amounts(tool, arguments) if acting_verb(tool) else []):
        sources = _sources(parameter, arguments[parameter.name], said)
        if sources and all(_is_count(number, parameter, tool, said) for number in sources):
            return True
    return False


def changes_as_levels(tool: Tool, arguments: dict[str, Any], said: Said) -> list[Parameter]:
    """The parameters that hold the 5 of "raise it by 5", in a tool that would set it to 5."""
    return [
        parameter
        for parameter in filled_amounts(tool, arguments)
        if (sources := _sources(parameter, arguments[parameter.name], said))
        and all(_is_change(number, said) for number in sources)
        and not _takes_changes(tool, parameter)
    ]


def _sources(parameter: Parameter, value: float, said: Said) -> list[Number]:
    return [number for number in said.numbers if number.gives(parameter, value) or number.gives(parameter, -value)]


def _copied_in_other_unit(parameter: Parameter, value: float, arguments: dict[str, Any], said: Said) -> Number | None:
    sources = [number for number in said.numbers if number.gives(parameter, value)]
    if len(sources) != 1 or sources[0].value != value:
        return None
    unit = sources[0].measure
    amounts = converted(value, unit, parameter)
    if value in amounts or not (amounts or is_other_unit(unit, parameter)):
        return None
    passes_unit = any(isinstance(other, str) and names_unit(other, unit) for other in arguments.values())
    return None if passes_unit else sources[0]


def _is_count(number: Number, parameter: Parameter, tool: Tool, said: Said) -> bool:
    if number.unit or number.dimension or converted(1, number.next_word, parameter):
        return False
    is_moment = dimension_of(parameter) == "time" and _BEFORE_A_MOMENT.search(said.text, 0, number.start)
    if is_moment or _BEFORE_A_NAME.search(said.text, 0, number.start):
        return True
    # "Pump 2" is an amount by itself, but not in "pump 2 for 12 minutes".
    is_labelled = any(said.text.endswith(f"{word} ", 0, number.start) for word in name_words(tool.name)[1:])
    if is_labelled and any(other.dimension == dimension_of(parameter) for other in said.numbers):
        return True
    nouns = (word for word in split_words(number.next_word) if word.plural or word.stem in name_words(tool.name)[-1:])
    is_counted = any(parameter_stems(parameter).isdisjoint(stems(noun.stem)) for noun in nouns)
    return is_counted or bool(_COUNTER.match(said.text, number.end))


def _is_change(number: Number, said: Said) -> bool:
    text = said.text
    if _BEFORE_LEVEL.search(text, 0, number.start) or _OPEN_ENDED.match(text, number.end):
        return False
    return bool(_BEFORE_CHANGE.search(text, 0, number.start) or _AFTER_CHANGE.match(text, number.end))


def _takes_changes(tool: Tool, parameter: Parameter) -> bool:
    if is_look_up(tool):  # "50 more results"
        return True
    names = [tool.name, *(str(word) for p in tool.parameters for word in (p.name, *p.enum))]
    words = [word for name in names for word in (name, *name_words(name))]
    return bool(_TAKES_CHANGES.search(" ".join([*words, tool.description, parameter.description]).lower()))
