"""What the turn after a tool's question does with it: gives a value, agrees, gives up, or goes on to something else."""

from collections.abc import Sequence
from dataclasses import dataclass

from appliance.assistant.doubts import CONFIDENCE_FLOOR
from appliance.assistant.tool_doubts import speaks_of
from appliance.assistant.tool_talks import ToolQuestion
from appliance.assistant.trace import Trace
from appliance.decide.general.decision import ToolDecision
from appliance.home.home import Layout
from appliance.home.intent import Asked, Intent, Target
from appliance.language.consent import is_yes, opens_with_yes
from appliance.language.hedges import is_stall, only_rules_out
from appliance.language.text import fold, is_chinese, split_words
from appliance.language.tool_replies import spoken
from appliance.tools import Parameter, Tool

_SWITCHING = ("turn_on", "turn_off")
_TERSE_WORDS = 3  # or Chinese characters


@dataclass(frozen=True)
class Answer:
    decision: ToolDecision | None  # as it now stands, or None if the user has given up
    is_doubtful: bool = False
    is_confirmed: bool = False
    is_unread: bool = False


def read_answer(
    text: str, question: ToolQuestion, trace: Trace, layout: Layout, tools: Sequence[Tool], *, is_clients: bool
) -> Answer | None:
    """None if the text is a new request. While a client's tool is asked about, nothing is a command to the home."""
    pending, parameter = question.decision, question.decision.parameter
    # Values alone are for the open call, though the home would take "for five minutes" as its own.
    if not is_stall(text) and (revised := trace.revise(pending, text)):
        if revised.call != pending.call:
            return Answer(revised)
        if opens_with_yes(text):
            return Answer(pending, is_confirmed=True)
    if question.reason == "out_of_range":
        return None

    # The home's model knows a yes, a "never mind" and a new command, in any words.
    heard = trace.decide(text, layout, _asked(parameter))
    verbs, is_sure = {intent.verb for intent in heard.intents}, heard.confidence >= CONFIDENCE_FLOOR
    is_cancel = verbs == {"cancel"}
    is_command = is_sure and any(map(_is_command, heard.intents)) and not is_clients
    if (is_stall(text) or (only_rules_out(text) and not is_command)) and not (is_cancel and is_sure):
        return Answer(pending)
    if parameter and not is_command:
        may_give_up = is_cancel and parameter.type != "boolean"
        if not (may_give_up and is_sure) and (completed := trace.complete(pending, text)):
            return Answer(completed, is_doubtful=may_give_up or (is_sure and not verbs.isdisjoint(_SWITCHING)))
    # Where the model hears no yes, the call's own words may be the same request again: "please run pump 2".
    may_restate = (is_sure and verbs == {"confirm"}) or opens_with_yes(text)
    agrees = is_yes(text, _proposal(pending) if may_restate else "")
    if agrees and not (parameter or is_command or "cancel" in verbs):
        return Answer(pending, is_confirmed=True)
    if verbs - {"confirm", "cancel"}:
        # "A few" tries to answer, and some other tool would take it. Once, so that no request is shut out.
        is_attempt = is_terse(text) and not is_command and not any(speaks_of(text, tool) for tool in tools)
        return Answer(pending, is_unread=True) if parameter and is_attempt and not question.is_repeated else None
    return Answer(None if "cancel" in verbs else pending)


def is_terse(text: str) -> bool:
    """Whether it is as short as a value, and asks nothing."""
    return len(split_words(fold(text).text)) <= _TERSE_WORDS and not text.rstrip().endswith(("?", "？"))


def _asked(parameter: Parameter | None) -> Asked:
    if not parameter:
        return "confirm"
    return "item" if parameter.scalar_type == "string" else "value"


def _is_command(intent: Intent) -> bool:
    """While a tool's question is open, "it" is no device, so "make it 4821" and "switch it on" are no commands."""
    is_about_it = intent.verb in ("set", *_SWITCHING) and intent.target == Target(it=True)
    return intent.verb not in ("confirm", "cancel", "answer", "decline", "repeat") and not is_about_it


def _proposal(pending: ToolDecision) -> str:
    """What a yes may repeat. One item of a list, or the word for another choice, would say more than yes."""
    tool, call = pending.tool, pending.call
    if not tool or not call:
        return ""
    values = [str(value) for value in call.arguments.values() if not isinstance(value, bool | list)]
    has_choices = any(parameter.enum or parameter.type == "boolean" for parameter in tool.parameters)
    # A Chinese yes is often the verb, which only the description has.
    described = tool.description if is_chinese(tool.description) and not has_choices else ""
    return " ".join([spoken(tool.name), described, *values])
