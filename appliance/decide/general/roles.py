"""Tests whether two values of one kind have their parameters by the words, or only by their order.

Where the model does not see which is which, it gives the first said value to the first listed parameter. If the tool
is listed backwards, that habit pulls the other way, so in the mean of both listings only the words count.
"""

from collections.abc import Callable
from itertools import combinations
from typing import Any

from msgspec.structs import replace

from appliance.decide.general.attempt import Attempt, Draft
from appliance.decide.general.said import Said
from appliance.decide.general.swaps import only_source
from appliance.tools import Call, InvalidCallError, Parameter, Tool, validate

CLEAR_LEAD = 7  # in log-odds; from here on a second listing is not worth its time
SURE_LEAD = 1  # of the mean; below it the user is asked
MAX_PAIRS = 6  # all those of four values

_Pair = tuple[Parameter, Parameter]


def with_roles_tested(
    draft: Draft, said: Said, attempt: Attempt, attempt_with: Callable[[Tool], Attempt | None]
) -> Draft:
    """If the words favour the exchange, the question has it."""
    tool, arguments = draft.tool, draft.arguments
    leads = {pair: _lead(attempt, draft, pair) for pair in _pairs_in_order(tool, arguments, said)[:MAX_PAIRS]}
    unclear = [pair for pair, lead in leads.items() if lead < CLEAR_LEAD]
    if not unclear or not (backwards := attempt_with(replace(tool, parameters=tool.parameters[::-1]))):
        return draft
    means = {pair: (leads[pair] + _lead(backwards, draft, pair)) / 2 for pair in unclear}
    weakest = min(means, key=means.__getitem__)
    if means[weakest] >= SURE_LEAD:
        return draft
    return replace(draft, arguments=_exchanged(arguments, weakest) if means[weakest] < 0 else arguments, doubtful=True)


def _lead(attempt: Attempt, draft: Draft, pair: _Pair) -> float:
    """Of each parameter's own value over the other's, when the model must begin the call with that parameter."""
    values, exchanged = draft.arguments, _exchanged(draft.arguments, pair)
    calls = ([Call(draft.tool.name, {p.name: chosen[p.name]}) for chosen in (values, exchanged)] for p in pair)
    return sum(attempt.lead(own, other) for own, other in calls) / len(pair)


def _pairs_in_order(tool: Tool, arguments: dict[str, Any], said: Said) -> list[_Pair]:
    """Those whose values were said in the listed order, and could as well stand in each other's place."""
    places = {p: _place(p, arguments[p.name], said) for p in tool.parameters if p.name in arguments}
    starts = {parameter: start for parameter, start in places.items() if start is not None}
    return [
        (one, other)
        for one, other in combinations(starts, 2)
        if starts[one] < starts[other]
        and _fit(tool, _exchanged(arguments, (one, other)), (one, other))
        and _place(other, arguments[one.name], said) == starts[one]
        and _place(one, arguments[other.name], said) == starts[other]
    ]


def _place(parameter: Parameter, value: Any, said: Said) -> int | None:
    """Where the request has it. A number in a unit that the parameter cannot take is nowhere."""
    if isinstance(value, list):
        return _place(parameter, value[0], said) if value else None
    if isinstance(value, str):
        return span[0] if (span := said.locate(value)) else None
    number = None if isinstance(value, bool) else only_source(parameter, value, said)
    return number.start if number else None


def _fit(tool: Tool, arguments: dict[str, Any], pair: _Pair) -> bool:
    """By type, range and enum."""
    try:
        validate(replace(tool, parameters=pair), Call(tool.name, {p.name: arguments[p.name] for p in pair}))
    except InvalidCallError:
        return False
    return True


def _exchanged(arguments: dict[str, Any], pair: _Pair) -> dict[str, Any]:
    one, other = pair
    return arguments | {one.name: arguments[other.name], other.name: arguments[one.name]}
