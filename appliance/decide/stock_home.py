"""Decide, for the home, on a base with no adapter: the built-in tools go to the model as ordinary definitions.

Such a model often misreads, so only a plain, likely call that uses all that was mentioned gets a high confidence.
"""

import re
from collections.abc import Iterable
from datetime import date

from appliance.decide.general.answers import is_no_answer, read_yes_or_no
from appliance.decide.general.decider import ToolDecider
from appliance.decide.general.said import Said
from appliance.decide.general.words import stems
from appliance.decide.ground import Grounded, ground
from appliance.decide.home import Decision
from appliance.decide.packing import STATES, WORDS
from appliance.home.glossary import glossary_of
from appliance.home.home import Layout
from appliance.home.intent import Asked, Choice, Intent, Phrase, Target, Value
from appliance.home.verbs import ADJUSTING, LISTING, PLAYING, QUERIES, SWITCHING, TIMERS
from appliance.language.quantities import Quantity
from appliance.model.runtime import Model
from appliance.tools import MAX_NAME, Call, Parameter, Tool

MAX_MENTIONS = 12
_CAUTION = 4  # the power that the model's probability is raised to: 0.88 becomes 0.6
_HELD_BACK = 0.25  # the most confidence that a call gets when anything speaks against it
_IT, _UNKNOWN = "the previous device", "an unknown device"
_YES_OR_NO = Parameter("agreed", "boolean")
_FILLERS = {"one", "just", "那", "这", "就"}  # around a bare answer
# Words of a negation, a question or a sweeping command. They can only hold an action back, and never choose one.
_NOT_PLAIN = re.compile(
    r"\b(?:not|no|never|dont|all|every\w*)\b|n['’]t\b|^(?:is|are|was|were|did|does|has|have|why|who|wh?at|how)\b|\?"
    r"|[不别没勿吗都]|所有|全"
)


class StockHomeDecider:
    def __init__(self, model: Model, tools: ToolDecider | None = None, *, masked: bool = True) -> None:
        self._tokenizer, self._masked = model.tokenizer, masked
        self._tools = tools or ToolDecider(model)

    def decide(self, text: str, layout: Layout, asked: Asked | None = None) -> Decision:
        grounded = ground(text, glossary_of(layout), self._tokenizer, asked=asked)
        if len(grounded.mentions) > MAX_MENTIONS:
            return Decision([Intent(verb="decline", reason="unsupported")], 1.0)
        if asked and (answer := _short_answer(grounded, asked)):
            return answer
        offer = _Offer(grounded)
        decided = self._tools.decide(text, offer.tools(), today=date.today(), masked=self._masked)
        intent = offer.intent(decided.call) if decided.call else None
        if not intent:
            if asked == "item":  # The words are the item, if the user agrees.
                return Decision([Intent(verb="answer", item=text.strip(" .!。"))], _HELD_BACK, decided.output)
            declined = [Intent(verb="decline", reason="unsupported" if decided.call else "off_topic")]
            return Decision(declined, decided.confidence, decided.output, malformed=decided.outcome == "malformed")
        unused = offer.unused(intent)
        if intent.verb == "start_timer" and any(isinstance(mention, Phrase) for mention in unused):
            # A timer is started with no question, and this one would stand in for a command to a device.
            intent = Intent(verb="decline", reason="unsupported")
        confidence = decided.confidence**_CAUTION
        if decided.outcome != "call" or decided.repaired or unused or not _is_plain(intent, grounded):
            confidence = min(confidence, _HELD_BACK)
        return Decision([intent], confidence, decided.output, unused)


class _Offer:
    """The tools for one sentence. Their targets and values are what it mentions, in its own words."""

    def __init__(self, grounded: Grounded) -> None:
        self._mentions = [(grounded.as_said(m.start, m.end)[:MAX_NAME], m.meaning) for m in grounded.mentions]
        self._phrases = {said: meaning for said, meaning in self._mentions if isinstance(meaning, Phrase)}
        values = {said: meaning for said, meaning in self._mentions if not isinstance(meaning, Phrase)}
        self._values: dict[str, Value] = {word: Choice("word", word) for word in WORDS} | values
        self._durations = [said for said, v in values.items() if isinstance(v, Quantity) and v.unit == "seconds"]

    def tools(self) -> list[Tool]:
        """Verbs are grouped, so that all of them fit the prompt."""
        target = _choice("target", [*self._phrases, _IT, _UNKNOWN], required=bool(self._phrases))
        value = _choice("value", [said for said in self._values if said not in self._durations])
        every, item = Parameter("all", "boolean"), Parameter("item", "string", required=True)
        after, lasting = ([_choice(name, self._durations)] if self._durations else [] for name in ("after", "for"))
        lists = [_choice("target", self._phrases)] if self._phrases else []
        return [
            Tool("edit_list", "Change a shopping or to-do list.", (_action(LISTING), item, *lists)),
            Tool("timer", "Use a timer.", (_action(TIMERS), *after)),
            Tool("get_state", "Answer a question about a home device or sensor.", (target, _choice("is", STATES))),
            Tool(
                "adjust_device",
                "Change brightness, color, temperature, volume, speed or position.",
                (_action(ADJUSTING), target, value, *after),
            ),
            Tool(
                "control_device",
                "Operate a home device.",
                (_action((*SWITCHING, *PLAYING)), target, every, *after, *lasting),
            ),
        ]

    def intent(self, call: Call) -> Intent | None:
        """None if the call has no action. Any other value that it lacks is for the assistant to ask about."""
        given = call.arguments
        verb = given.get("action") if call.name != "get_state" else "is_state" if "is" in given else "get_state"
        if not verb:
            return None
        if given.get("target") == _UNKNOWN:
            return Intent(verb="decline", reason="unknown_target")
        phrase = self._phrases.get(given.get("target", ""))
        return Intent(
            verb=verb,
            target=Target(
                phrases=(phrase,) if phrase else (), all=given.get("all", False), it=given.get("target") == _IT
            ),
            value=self._values.get(given.get("value", "")),
            item=given.get("item"),
            state=given.get("is"),
            after=self._values.get(given.get("after", "")),
            lasting=self._values.get(given.get("for", "")),
        )

    def unused(self, intent: Intent) -> list[Phrase | Value]:
        used = (*intent.target.phrases, intent.value, intent.after, intent.lasting)
        return [meaning for said, meaning in self._mentions if meaning not in used and said not in (intent.item or "")]


def _choice(name: str, values: Iterable[str], *, required: bool = False) -> Parameter:
    return Parameter(name, "string", required, enum=tuple(dict.fromkeys(values)))


def _action(verbs: Iterable[str]) -> Parameter:
    return _choice("action", verbs, required=True)


def _is_plain(intent: Intent, grounded: Grounded) -> bool:
    if intent.verb in (*QUERIES, "decline"):
        return True
    text = grounded.folded.text.strip()
    is_named = bool(intent.target.phrases) or intent.verb in (*LISTING, *TIMERS)
    is_implied = isinstance(intent.value, Choice) and intent.value.sort == "word"
    is_timed = intent.verb not in TIMERS and bool(intent.after or intent.lasting)  # "in" and "for" are easily swapped
    return is_named and not (intent.target.all or is_implied or is_timed or _NOT_PLAIN.search(text))


def _short_answer(grounded: Grounded, asked: Asked) -> Decision | None:
    """A bare yes, no, name or value. Anything longer is read as a new request, which drops the question."""
    said = Said(grounded.original, date.today())
    agreed = read_yes_or_no(said)
    if agreed is not None or is_no_answer(_YES_OR_NO, said):
        return Decision([Intent(verb="confirm" if agreed else "cancel")], 1.0)
    # In "the one in the den", "one" is no number.
    mentions = [m for m in grounded.mentions if grounded.folded.text[m.start : m.end] not in _FILLERS]
    mentions = mentions or grounded.mentions
    if asked not in ("choose", "value") or len(mentions) != 1:
        return None
    start, end, meaning, _ = mentions[0]
    if set(stems(f"{grounded.folded.text[:start]} {grounded.folded.text[end:]}")) - set(stems(" ".join(_FILLERS))):
        return None
    if isinstance(meaning, Phrase):
        return Decision([Intent(verb="answer", target=Target(phrases=(meaning,)))], 1.0)
    return Decision([Intent(verb="answer", value=meaning)], 1.0)
