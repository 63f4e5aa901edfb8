"""Joins a turn to those before it: an answer completes the open request, and "that too" repeats the last."""

import re

from msgspec.structs import replace

from appliance.assistant.halts import Decline
from appliance.assistant.sessions import Question, Session
from appliance.assistant.targets import Setting, among
from appliance.home.intent import Intent, Target
from appliance.home.verbs import TIMERS
from appliance.language.consent import is_yes, opens_with_yes
from appliance.language.quantities import Quantity
from appliance.language.replies import number

_OPENING = {"unlock", "open"}
_LOCKING = re.compile("(?<![开解门])锁")  # it has no character that "unlock" lacks


def agrees(reply: str, question: Question) -> bool:
    """A yes may repeat the question's words, unless that could pick one device of several."""
    is_single = sum(len(intent.target.ids or ()) for intent in question.intents) == 1
    opens = question.intents[0].verb in _OPENING
    proposed = f"{question.text} {'open up 打开门锁' * opens}" if is_single else ""
    return question.asked == "confirm" and is_yes(reply, proposed) and not (opens and _LOCKING.search(reply))


def only_restates(reply: str, commands: list[Intent], question: Question) -> bool:
    """Whether "yes, unlock it" asks for just what it agrees to."""
    verbs = {intent.verb for intent in [*commands, *question.intents]}
    return opens_with_yes(reply) and (len(verbs) == 1 or verbs == _OPENING) and agrees(reply, question)


def answered(question: Question, answer: Intent, setting: Setting) -> list[Intent] | None:
    """The open request with the answer filled in, or None if it does not answer what was asked."""
    intent = question.intents[question.index]
    if question.asked == "choose":
        target = _chosen(question, answer, setting)
        filled = replace(intent, target=target) if target else None
    elif question.asked == "item":
        filled = replace(intent, item=answer.item) if answer.item else None
    elif question.asked == "confirm":
        filled = None
    elif intent.verb in TIMERS:
        filled = replace(intent, after=answer.value, target=answer.target)
    else:
        filled = replace(intent, verb="set", value=answer.value) if answer.value else None
    return [*question.intents[: question.index], filled, *question.intents[question.index + 1 :]] if filled else None


def _chosen(question: Question, answer: Intent, setting: Setting) -> Target | None:
    before, said = question.intents[question.index].target, answer.target
    options = [setting.devices[device_id] for device_id in question.options if device_id in setting.devices]
    if not question.options:
        return said if said.phrases else None
    if isinstance(answer.value, Quantity):
        # "Number 2" is the device with a 2 in its name, or else the second that was offered.
        digits, profiles = number(answer.value.value), setting.glossary.profiles
        numbered = [
            d for d in options if digits in profiles[d.id].keys | setting.glossary.area_words.get(d.area or "", set())
        ]
        options = numbered or [device for place, device in enumerate(options, 1) if place == answer.value.value]
        said = replace(said, all=False)
    elif not (said.phrases or said.all or said.here):
        return None
    options = among(said, options, setting)
    if len(options) == 1 or (options and said.all):
        return replace(before, ids=tuple(device.id for device in options))
    # Several still fit, so the usual rules decide whether they are meant together.
    return replace(before, phrases=before.phrases + said.phrases, here=said.here) if options else None


def repeated(again: Intent, session: Session, setting: Setting) -> Intent:
    earlier = [setting.devices[device_id] for device_id in session.devices if device_id in setting.devices]
    if not session.intent or not earlier:
        raise Decline("off_topic", "nothing_asked")
    target, before = again.target, session.intent.target
    if all(phrase.is_place for phrase in target.phrases):
        # The same sort of thing, in another place.
        sorts = (
            replace(p, terms=tuple(t for t in p.terms if t.role == "thing"), named=frozenset()) for p in before.phrases
        )
        phrases = (*(phrase for phrase in sorts if phrase.terms), *target.phrases)
        target = replace(target, phrases=phrases, kind=before.kind or earlier[0].kind, all=target.all or before.all)
    riders = {name: getattr(again, name) or getattr(session.intent, name) for name in ("after", "lasting", "condition")}
    return replace(session.intent, target=target, spared=again.spared, **riders)
