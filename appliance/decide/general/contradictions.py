"""Notices a call that goes against the words: the model reads past "is it" and "close". The user is asked."""

import re
from collections.abc import Sequence
from typing import Any

from appliance.decide.general.decision import Example
from appliance.decide.general.said import Said
from appliance.decide.general.talk import is_only_talk
from appliance.decide.general.verbs import OPPOSITES, acting_verb
from appliance.decide.general.words import has_word, name_words, parameter_stems, terms
from appliance.language.text import blanked
from appliance.tools import Tool


def is_not_asked_for(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether an action would answer "is the gate open?", "I opened the gate" or "close the gate" by opening it."""
    if not (verb := acting_verb(tool)):
        return False
    spans = (said.locate(value) for value in arguments.values() if isinstance(value, str))
    text = blanked(said.text, filter(None, spans))  # such words may be a message's own
    return is_only_talk(text, verb) or _says_opposite(tool, verb, text)


def names_another_thing(tool: Tool, arguments: dict[str, Any], said: Said, examples: Sequence[Example]) -> bool:
    """Whether "feed the cat" would feed the fish: the verb's object is strange, and nothing else points to the tool."""
    verb = acting_verb(tool)
    if not verb or not (phrase := re.search(rf"\b({verb}(?: on| off)?) (?:the|my|our) ([a-z]+)", said.text)):
        return False
    taught = (sentence for sentence, _ in examples)
    own = terms(" ".join([tool.name, tool.description, *taught])) - terms(phrase[1])
    is_known = terms(phrase[2]) <= terms(str(arguments)).union(*map(parameter_stems, tool.parameters))
    return bool(own) and not is_known and own.isdisjoint(terms(said.text))


def _says_opposite(tool: Tool, verb: str, text: str) -> bool:
    words = name_words(tool.name)
    if verb in ("turn", "switch"):
        verb = next((word for word in words if word in ("on", "off")), "")
    # A tool that speaks of both may do both.
    about = " ".join([*words, tool.description, *(f"{p.description} {p.enum}" for p in tool.parameters)]).lower()
    sides = [(own, other) for pair in OPPOSITES for own, other in (pair, pair[::-1]) if re.fullmatch(own, verb)]
    return any(has_word(other, text) and not has_word(own, text) and not has_word(other, about) for own, other in sides)
