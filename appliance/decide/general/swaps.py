"""Notices said values that stand in another's parameter."""

import re
from itertools import combinations
from typing import Any

from appliance.decide.general.dimensions import dimension_of
from appliance.decide.general.ends import are_crossed
from appliance.decide.general.numbers import Number, filled_amounts, takes_amount
from appliance.decide.general.said import Said
from appliance.decide.general.units import converted
from appliance.decide.general.words import parameter_stems, stems
from appliance.tools import Parameter, Tool

_CLAUSE = re.compile(r"[,;。]|\band\b")
_NEAR_WORDS = 2


def unswap(tool: Tool, arguments: dict[str, Any], said: Said) -> dict[str, Any]:
    """Exchanges two values only where the words beside each of them point to the other's parameter."""
    arguments = dict(arguments)
    given = [p for p in tool.parameters if p.name in arguments and p.type in ("string", "integer", "number")]
    for one, other in combinations(given, 2):
        a, b = arguments[one.name], arguments[other.name]
        if one.type == other.type == "string":
            if are_crossed(one, other, a, b, said):
                arguments[one.name], arguments[other.name] = b, a
        elif "string" not in (one.type, other.type):
            first, second = only_source(one, a, said), only_source(other, b, said)
            whole = one.type == other.type or a % 1 == b % 1 == 0
            if first and second and first != second and whole and _labels_crossed(one, other, first, second, said):
                arguments[one.name], arguments[other.name] = (int(n) if n % 1 == 0 else n for n in (b, a))
    return arguments


def holds_anothers_number(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether "40 steps" went to `count`, and `steps` is empty."""
    numeric = [p for p in tool.parameters if takes_amount(p)]
    empty = [stems(p.name) for p in numeric if p.name not in arguments]
    sources = ((p, only_source(p, arguments[p.name], said)) for p in numeric if p.name in arguments)
    labels = ((p, stems(number.next_word)) for p, number in sources if number and number.next_word)
    return any(label in empty and label[0] not in parameter_stems(p) for p, label in labels if label)


def misplaces_a_measure(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether "25 litres" went to `max_cost`, and `max_litres` is empty."""
    empty = {dimension_of(p) for p in tool.parameters if takes_amount(p) and p.name not in arguments} - {None}
    plain = (p for p in filled_amounts(tool, arguments) if not dimension_of(p))
    sources = ((p, number) for p in plain if (number := only_source(p, arguments[p.name], said)))
    return any(n.dimension in empty and not n.unit and not converted(1, n.measure, p) for p, n in sources)


def misplaces_a_duration(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether `seconds` has the 2 of "feeder 2 for 5 seconds", and `feeder` the 5."""
    sources = {
        p: number for p in filled_amounts(tool, arguments) if (number := only_source(p, arguments[p.name], said))
    }
    timed = [number for p, number in sources.items() if dimension_of(p) == "time"]
    is_astray = any(number.dimension == "time" and not dimension_of(p) for p, number in sources.items())
    return is_astray and bool(timed) and all(n.unit in (None, "ordinal") and not n.dimension for n in timed)


def only_source(parameter: Parameter, value: float, said: Said) -> Number | None:
    """The said number that gives the value, if just one does."""
    sources = [number for number in said.numbers if number.gives(parameter, value)]
    return sources[0] if len(sources) == 1 else None


def _labels_crossed(one: Parameter, other: Parameter, first: Number, second: Number, said: Said) -> bool:
    """A label may stand before its number or after it, so one side must show the swap and neither the opposite."""
    if (first.unit == "percent") != (second.unit == "percent") and is_share(one) != is_share(other):
        return is_share(one) != (first.unit == "percent")
    if _only_fits(first, one, other) or _only_fits(second, other, one):
        return False
    mine, theirs = set(stems(one.name)), set(stems(other.name))
    mine, theirs = mine - theirs, theirs - mine
    sides = list(zip(neighbours(first, said), neighbours(second, said), strict=True))
    crossed = any(near_first & theirs and near_second & mine for near_first, near_second in sides)
    straight = any(near_first & mine and near_second & theirs for near_first, near_second in sides)
    return crossed and not straight


def _only_fits(number: Number, parameter: Parameter, other: Parameter) -> bool:
    """By its unit, as "20 years" fits `term_months` and not `loan`."""
    return bool(converted(number.value, number.measure, parameter)) and not converted(1, number.measure, other)


def is_share(parameter: Parameter) -> bool:
    return bool(re.search("percent|百分|折扣", f"{parameter.name} {parameter.description}".lower()))


def neighbours(number: Number, said: Said) -> tuple[set[str], set[str]]:
    """The nearest words before and after a number, within its clause and short of any other number."""
    start = max((other.end for other in said.numbers if other.end <= number.start), default=0)
    end = min((other.start for other in said.numbers if other.start >= number.end), default=len(said.text))
    before = stems(_CLAUSE.split(said.text[start : number.start])[-1])
    after = stems(_CLAUSE.split(said.text[number.end : end])[0])
    return set(before[-_NEAR_WORDS:]), set(after[:_NEAR_WORDS])
