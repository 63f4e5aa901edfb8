"""Notices a call of an owner's tool that is not wanted now, or not again. It can only cause a question."""

import re
from collections.abc import Sequence

from appliance.assistant.messages import Exchange
from appliance.assistant.sayings import saying
from appliance.config import ToolConfig
from appliance.decide.general.words import terms
from appliance.language.consent import is_yes
from appliance.language.hedges import CONDITION, LATER, NEGATION
from appliance.language.text import fold, is_chinese
from appliance.language.tool_replies import spoken
from appliance.tools import Call, Tool

_TAKES_A_TIME = re.compile(r"\b(?:when|delay|after|date|day|time|start|due)\b|时间|日期|延[时迟]")
_COUNTED = re.compile(r"\d ?(?:[A-Za-z]+|[一-鿿])")  # a number's last digit, and its unit
_AGAIN = re.compile(r"\b(?:again|another|more|same|repeat)\b|[再又]|重新|还要")


def repeats_unasked(text: str, call: Call, history: Sequence[Exchange]) -> bool:
    """Whether a remark such as "20 grams is a lot" would make the last call once more."""
    if not history or history[-1].call != call or saying(text) == saying(history[-1].text):
        return False
    said, verb = fold(text).text, spoken(call.name).split()[0].lower()
    return not _AGAIN.search(said) and verb not in said.split()


def only_acknowledges(text: str, tool: Tool, last: Call | None) -> bool:
    """Whether an "ok" would call the tool that has just answered."""
    return bool(last and last.name == tool.name and is_yes(text) and not speaks_of(text, tool))


def is_unprompted(text: str, call: Call, owned: ToolConfig) -> bool:
    """Whether stray words fill a tool that they do not speak of: a bare "60", or any remark as a free text."""
    tool, filled = owned.tool, [p for p in owned.tool.parameters if p.name in call.arguments]
    taught = terms(" ".join(example.text for example in owned.examples))
    if not filled or any(p.enum for p in filled) or speaks_of(text, tool) or not taught.isdisjoint(terms(text)):
        return False
    if terms(_COUNTED.sub(" ", text)) <= terms(str(list(call.arguments.values()))):
        return True
    # In another language, no word could be shared.
    return all(p.type == "string" for p in filled) and is_chinese(text) == is_chinese(tool.description)


def speaks_of(text: str, tool: Tool) -> bool:
    return not terms(text).isdisjoint(terms(f"{tool.name} {tool.description}"))


def drops_something(text: str, call: Call, owned: ToolConfig) -> bool:
    """Whether the sentence has a "later", an "if" or a "don't" that the call does not hold."""
    said = fold(text).text
    for value in call.arguments.values():
        if isinstance(value, str) and len(value) > 1:  # such words may be a message's own
            said = said.replace(fold(value).text, " ")
    filled = [parameter for parameter in owned.tool.parameters if parameter.name in call.arguments]
    words = " ".join(f"{spoken(parameter.name)} {parameter.description} {parameter.format}" for parameter in filled)
    signs = [CONDITION, NEGATION] + ([] if _TAKES_A_TIME.search(words.lower()) else [LATER])
    # Wording that the owner's own examples have is wording that the tool can take.
    shown = fold(" | ".join(example.text for example in owned.examples)).text
    return any(sign.search(said) and not sign.search(shown) for sign in signs)
