"""Adds up the ways in which the model would come to one call.

A call's own tokens understate it. The model may as well put the arguments in another order, spell out a default, or
leave out a name that the repair then adds, and each such way takes a share of the probability.
"""

from operator import attrgetter
from typing import Any

from appliance.decide.general.attempt import Attempt, Draft
from appliance.decide.general.defaults import is_default
from appliance.tools import Tool

MAX_FORKS = 4  # that are followed; each takes about as long as the call did


def agreement(attempt: Attempt, draft: Draft, tools: list[Tool], enough: float) -> float:
    """The probability of a call with the draft's effect. It is counted only until it is `enough`, or cannot be."""
    total, forks = draft.written.probability(), list(draft.written.forks)
    for _ in range(MAX_FORKS):
        if not total < enough <= total + sum(fork.probability for fork in forks):
            break
        forks.sort(key=attrgetter("probability"))
        if other := attempt.draft(tools, start=forks.pop()):
            forks += other.written.forks
            if _effect(attempt.repair(other, tools)) == _effect(draft):
                total += other.written.probability()
    return max(total, draft.probability)


def _effect(draft: Draft) -> tuple[str, dict[str, Any]]:
    """Neither a default that is spelled out nor the letter case of a text makes another call."""
    given = {p: draft.arguments[p.name] for p in draft.tool.parameters if p.name in draft.arguments}
    return draft.tool.name, {p.name: _caseless(v) for p, v in given.items() if p.required or not is_default(p, v)}


def _caseless(value: Any) -> Any:
    if isinstance(value, list):
        return [_caseless(item) for item in value]
    return value.casefold() if isinstance(value, str) else value
