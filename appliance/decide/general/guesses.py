"""Drops an optional value that looks said, but that the model doubted and the request does not bear out."""

from collections.abc import Callable
from typing import Any

from appliance.decide.general.choices import said_choices
from appliance.decide.general.clock import is_said_time
from appliance.decide.general.days import takes_date
from appliance.decide.general.said import Said
from appliance.decide.general.words import stems
from appliance.decide.general.zones import zone_words
from appliance.tools import Parameter, Tool

DOUBTED = 0.6  # the probability of an argument, with its name
GUESSED = 0.2


def without_guesses(tool: Tool, written: dict[str, Any], said: Said, chance: Callable[[str], float]) -> dict[str, Any]:
    kept = [parameter for parameter in tool.parameters if parameter.name in written]
    for parameter in sorted((p for p in kept if not p.required), key=lambda p: chance(p.name)):
        value, likelihood = written[parameter.name], chance(parameter.name)
        source = _only_source(parameter, value, said)
        taken = source and any(source == _only_source(p, written[p.name], said) for p in kept if p != parameter)
        if (taken and likelihood < DOUBTED) or (likelihood < GUESSED and _is_pieced_together(parameter, value, said)):
            kept.remove(parameter)
    names = {parameter.name for parameter in kept}
    return {name: value for name, value in written.items() if name in names}


def _only_source(parameter: Parameter, value: Any, said: Said) -> list[str]:
    """The words that give a value, if the request has them once. One mention fills one parameter."""
    if isinstance(value, bool | list):
        return []
    words = said_choices(parameter, said).get(value, value)
    if not isinstance(words, str):
        numbers = [number for number in said.numbers if number.gives(parameter, value)]
        return stems(said.words(numbers[0])) if len(numbers) == 1 else []
    found = stems(words)
    return found if found and stems(said.text).count(found[0]) == 1 else []


def _is_pieced_together(parameter: Parameter, value: Any, said: Said) -> bool:
    is_text = isinstance(value, str) and not parameter.enum and not takes_date(parameter)
    is_text = is_text and value not in said_choices(parameter, said) and not zone_words(parameter, value, said)
    return is_text and not (said.has_text(value.partition(",")[0]) or said.has_code(value) or is_said_time(value, said))
