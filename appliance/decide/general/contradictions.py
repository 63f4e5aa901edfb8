"""Notices a call that goes against the words: the model reads past "is it", "close" and "or". The user is asked."""

import re
from typing import Any

from appliance.decide.general.choices import is_denied, named_choices
from appliance.decide.general.said import Said
from appliance.decide.general.talk import is_only_talk
from appliance.decide.general.verbs import OPPOSITES, acting_verb
from appliance.decide.general.words import name_words
from appliance.tools import Parameter, Tool

_OR = re.compile(r"(?: ?[a-z]+)? or (?:an? |the )?|[一-鿿]?(?:或者?|还是)")


def is_not_asked_for(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether an action would answer "is the gate open?", "I opened the gate" or "close the gate" by opening it."""
    if not (verb := acting_verb(tool)):
        return False
    text = said.text
    for value in arguments.values():
        if isinstance(value, str) and (span := said.locate(value)):  # such words may be a message's own
            text = text[: span[0]] + " " * (span[1] - span[0]) + text[span[1] :]
    return is_only_talk(text, verb) or _says_opposite(tool, verb, text)


def picks_against_words(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether a value was denied ("not wool"), or is only one of two that were offered ("20 or 30")."""
    for parameter in (p for p in tool.parameters if p.name in arguments and p.type != "array"):
        value = arguments[parameter.name]
        own, others = _mentions(parameter, value, arguments, said)
        if parameter.type == "string" and not others and any(is_denied(said, start) for start, _ in own):
            return True
        if any(_OR.fullmatch(said.text, min(a[1], b[1]), max(a[0], b[0])) for a in own for b in others):
            return True
    return False


def _says_opposite(tool: Tool, verb: str, text: str) -> bool:
    words = name_words(tool.name)
    if verb in ("turn", "switch"):
        verb = next((word for word in words if word in ("on", "off")), "")
    # A tool that speaks of both may do both.
    about = " ".join([*words, tool.description, *(f"{p.description} {p.enum}" for p in tool.parameters)]).lower()
    sides = [(own, other) for pair in OPPOSITES for own, other in (pair, pair[::-1]) if re.fullmatch(own, verb)]
    return any(_has(other, text) and not _has(own, text) and not _has(other, about) for own, other in sides)


def _has(verbs: str, text: str) -> bool:
    return bool(re.search(f"(?<![a-z])(?:{verbs})(?![a-z])", text))


def _mentions(
    parameter: Parameter, value: Any, arguments: dict[str, Any], said: Said
) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """Where the request has this value, and where it has others for the parameter that the call lacks."""
    if parameter.type == "string":
        named = named_choices(parameter, said)
        unused = [span for choice, span in named.items() if choice not in arguments.values()]
        return [named[value]] if value in named else [], unused
    if parameter.type == "boolean":
        return [], []
    own = [(number.start, number.end) for number in said.numbers if number.gives(parameter, value)]
    others = [(number.start, number.end) for number in said.numbers if number.value not in arguments.values()]
    return own, [span for span in others if span not in own]
