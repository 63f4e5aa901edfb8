"""Notices a value that came from an earlier result, and is not the one that was meant. The user is asked.

The model fills a gap with whatever the last result has: the 420 of {"left": 420}, for "feed them again".
"""

import re
from typing import Any

from appliance.decide.general.choices import said_choices
from appliance.decide.general.days import takes_date
from appliance.decide.general.hints import hinted_amounts
from appliance.decide.general.numbers import DIGITS, filled_amounts
from appliance.decide.general.records import fields, keys_of, named_record, records_of
from appliance.decide.general.said import Said
from appliance.decide.general.verbs import may_act
from appliance.decide.general.words import parameter_stems, stems
from appliance.language.text import fold
from appliance.tools import Parameter, Tool

_NAMING_KEYS = stems("name title id 名称")
_POINTING = re.compile(r"\b(?:it|that|this|those|these)\b|[那这它]")


def amounts_as_before(tool: Tool, arguments: dict[str, Any], said: Said) -> dict[str, Any]:
    """The amounts of this action's last call, where the model has taken them from a result instead."""
    calls = [turn.call for turn in said.history if turn.call and turn.call.name == tool.name]
    before = calls[-1].arguments if calls and may_act(tool) else {}
    changed = (p for p in filled_amounts(tool, arguments) if before.get(p.name, arguments[p.name]) != arguments[p.name])
    return {p.name: before[p.name] for p in changed if _is_unrelated(p, arguments[p.name], said)}


def borrows_an_amount(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether an action has a result's number, to which neither its parameter nor the request points."""
    if not may_act(tool) or _POINTING.search(said.text):
        return False
    return any(_is_unrelated(p, arguments[p.name], said) for p in filled_amounts(tool, arguments))


def borrows_a_name(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether "pay her" goes to the `spouse` in her record. A number or an address shows its kind by itself."""
    for parameter in filter(lambda p: p.type == "string", recalled(tool, arguments, said)):
        value, words = arguments[parameter.name], parameter_stems(parameter).union(stems(said.text), _NAMING_KEYS)
        keys = [key for turn in said.history for key in keys_of(value, turn.result) if key]
        is_users = any(fold(value).text in fold(turn.text).text for turn in said.history)
        if keys and not is_users and not re.search(r"[\d@/]", value) and all(map(words.isdisjoint, keys)):
            return True
    return False


def picks_a_record(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether an action is on one of several records that the request does not single out, or on its place."""
    if not said.history or not may_act(tool) or not (records := records_of(said.history[-1].result)):
        return False
    taken = [arguments[parameter.name] for parameter in recalled(tool, arguments, said)]
    chosen = named_record(records, said)
    if any(keys_of(value, records) and not keys_of(value, chosen) for value in taken):
        return True
    places = (
        number.value for number in said.numbers if number.unit == "ordinal" and not said.words(number).endswith("号")
    )
    return any(place in arguments.values() and not keys_of(int(place), chosen) for place in places)


def recalled(tool: Tool, arguments: dict[str, Any], said: Said) -> list[Parameter]:
    """The parameters of an action whose value is an earlier turn's, and not the request's."""
    given = (p for p in tool.parameters if p.name in arguments and p.type in ("string", "integer", "number"))
    earlier = [[turn.result, turn.call and turn.call.arguments] for turn in said.history] if may_act(tool) else []
    return [p for p in given if keys_of(arguments[p.name], earlier) and not _is_in_request(p, arguments[p.name], said)]


def _is_in_request(parameter: Parameter, value: Any, said: Said) -> bool:
    if value in said_choices(parameter, said):
        return True
    if isinstance(value, str):
        return bool(said.locate(value) or (said.dates and takes_date(parameter)))
    return any(number.gives(parameter, value) for number in said.numbers) or value in hinted_amounts(parameter, said)


def _is_unrelated(parameter: Parameter, value: float, said: Said) -> bool:
    """Whether a result has the number and the request has not, and its key is no word of it or of the parameter."""
    if _is_in_request(parameter, value, said):
        return False
    earlier = fields([turn.result for turn in said.history])
    keys = [key for key, held in earlier if abs(value) in map(float, DIGITS.findall(str(held)))]
    words = set(stems(f"{parameter.name} {said.text}"))
    return bool(keys) and all(map(words.isdisjoint, keys))
