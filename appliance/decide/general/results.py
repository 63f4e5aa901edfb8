"""Notices a value that came from an earlier result, and is not the one that was meant. The user is asked.

The model fills a gap with whatever the last result has: the 420 of {"left": 420}, for "feed them again".
"""

import re
from collections.abc import Iterator
from typing import Any

from appliance.decide.general.hints import hinted_amounts
from appliance.decide.general.numbers import DIGITS, filled_amounts
from appliance.decide.general.said import Said
from appliance.decide.general.verbs import is_look_up
from appliance.decide.general.words import parameter_stems, stems
from appliance.tools import Parameter, Tool

_POINTING = re.compile(r"\b(?:it|that|this|those|these)\b|[那这它]")


def amounts_as_before(tool: Tool, arguments: dict[str, Any], said: Said) -> dict[str, Any]:
    """The amounts of this action's last call, where the model has taken them from a result instead."""
    calls = [turn.call for turn in said.history if turn.call and turn.call.name == tool.name]
    before = calls[-1].arguments if calls and not is_look_up(tool) else {}
    changed = (p for p in filled_amounts(tool, arguments) if before.get(p.name, arguments[p.name]) != arguments[p.name])
    return {p.name: before[p.name] for p in changed if _is_unrelated(p, arguments[p.name], said)}


def borrows_an_amount(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether an action has a result's number, to which neither its parameter nor the request points."""
    if is_look_up(tool) or _POINTING.search(said.text):
        return False
    return any(_is_unrelated(p, arguments[p.name], said) for p in filled_amounts(tool, arguments))


def takes_another_field(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether "print her phone number" prints her name, though the last result has a `phone`."""
    texts = [value for value in arguments.values() if isinstance(value, str)]
    if not said.history or not any(map(said.recalls, texts)):
        return False
    asked = set(stems(said.text)).difference(stems(tool.name), *map(parameter_stems, tool.parameters))
    named = [value for key, value in _fields(said.history[-1].result) if key and asked.issuperset(key)]
    return bool(named) and not any(_letters(value) in _letters(arguments) for value in named)


def _is_unrelated(parameter: Parameter, value: float, said: Said) -> bool:
    """Whether a result has the number and the request has not, and its key is no word of it or of the parameter."""
    if any(number.gives(parameter, value) for number in said.numbers) or value in hinted_amounts(parameter, said):
        return False
    fields = (field for turn in said.history for field in _fields(turn.result))
    keys = [key for key, held in fields if abs(value) in map(float, DIGITS.findall(str(held)))]
    words = set(stems(f"{parameter.name} {said.text}"))
    return bool(keys) and all(map(words.isdisjoint, keys))


def _fields(result: Any, key: str = "") -> Iterator[tuple[list[str], Any]]:
    """Each plain value, with the stems of its key."""
    if isinstance(result, dict):
        for name, value in result.items():
            yield from _fields(value, str(name))
    elif isinstance(result, list):
        for item in result:
            yield from _fields(item, key)
    elif result is not None:
        yield stems(key), result


def _letters(value: Any) -> str:
    return re.sub(r"\W", "", str(value).casefold())
