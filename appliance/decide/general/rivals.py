"""Notices two said values for one parameter, of which the call has only one. The user is asked."""

import re
from itertools import pairwise, product
from typing import Any

from appliance.decide.general.choices import is_denied
from appliance.decide.general.corrections import correction_start
from appliance.decide.general.leftovers import unused_words
from appliance.decide.general.mentions import Mention, Mentions, find_mentions
from appliance.decide.general.said import Said
from appliance.decide.general.verbs import acting_verb, is_look_up
from appliance.decide.general.words import stems
from appliance.tools import Tool

_OR = re.compile(r"(?: ?[a-z]+)? or (?:an? |the )?|[一-鿿]?(?:或者?|还是)")
_AND = re.compile(
    r"(?: ?[a-z]+)?,? (?:and(?: then| also)?|&|plus|as well as) (?:an? |the )?(?:[a-z]+ )?|[一-鿿]?[、和跟与及]"
)
_PLAIN_AND = re.compile(r" (?:and|&) |[一-鿿]?[、和]")
_RANGE_OR_SUM = re.compile(r" ?[-–~x×*+/, ] ?| (?:to|through|times|[a-z]+s of) |[到至]")
_AND_A_NAME = re.compile(r"(?: and| &) ([A-Z][a-z]+)|(?<=[一-鿿])[、和]([一-鿿]{2})")


def picks_against_words(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether a value was denied ("not wool"), or is only one of two that were offered ("20 or 30")."""
    for mentions in find_mentions(tool, arguments, said):
        is_choice = mentions.own[0].value is not None
        if is_choice and not mentions.rivals and is_denied(said, mentions.own[0].start):
            return True
        if any(own.is_joined(_OR, rival) for own, rival in product(mentions.own, mentions.rivals)):
            return True
    return False


def acts_on_one_of_two(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether an action serves only a part of "zones 1 and 3", "Amy and Bob" or "30 to Amy and 45 to Bob"."""
    if is_look_up(tool):
        return False
    found = find_mentions(tool, arguments, said)
    return any(_leaves_a_value(tool, mentions, said) for mentions in found) or _leaves_a_name(tool, arguments, said)


def _leaves_a_value(tool: Tool, mentions: Mentions, said: Said) -> bool:
    corrected, is_text = correction_start(said), mentions.parameter.type == "string"
    rivals = (rival for rival in mentions.rivals if rival.start >= corrected and not is_denied(said, rival.start))
    pairs = list(product(mentions.own, (rival for rival in rivals if not any(map(rival.leads_to, mentions.own)))))
    # A calculator's sentence is full of numbers, so without a known verb only the plainest list of them counts.
    if not acting_verb(tool):
        return any(own.is_joined(_AND if is_text else _PLAIN_AND, rival) for own, rival in pairs)
    joins = [_AND] if is_text else [_AND, _RANGE_OR_SUM]
    return (
        any(own.is_joined(words, rival) for own, rival in pairs for words in joins)
        or any(own.label == rival.label and stems(own.label) for own, rival in pairs)
        or any(_is_second_request(*pair) for pair in [*pairs, *pairwise(mentions.own)])
    )


def _is_second_request(first: Mention, second: Mention) -> bool:
    """As in "30 to Amy and 45 to Bob"."""
    if second.label != "and":
        return False
    next_words = [mention.text[mention.end :].split(maxsplit=1)[:1] for mention in (first, second)]
    return next_words[0] == next_words[1] != []


def _leaves_a_name(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    texts = (arguments.get(p.name, "") for p in tool.parameters if p.type == "string")
    ends = (said.request.index(text) + len(text) for text in texts if text and text in said.request)
    matches = (_AND_A_NAME.match(said.request, end) for end in ends)
    names = [set(stems(match[1] or match[2])) for match in matches if match]
    return any(name and not name.isdisjoint(unused_words(tool, arguments, said)) for name in names)
