"""One request to the home, from its text to a checked plan or to the reason why there is none."""

from dataclasses import dataclass, field, replace
from typing import Protocol

from msgspec import structs

from appliance.assistant.answers import names
from appliance.assistant.dialogue import agrees, answered, only_restates, repeated
from appliance.assistant.doubts import CONFIDENCE_FLOOR, is_doubtful
from appliance.assistant.halts import Ask, Decline, Halt
from appliance.assistant.plan import Planner
from appliance.assistant.sessions import Question, Session
from appliance.assistant.timer_calls import plan_timer_call
from appliance.assistant.timers import Timers
from appliance.decide.home import Decision
from appliance.home.device import Device
from appliance.home.home import Layout
from appliance.home.intent import Asked, Intent
from appliance.home.verbs import TIMERS
from appliance.language.hedges import is_hedged, is_stall, only_rules_out


class Decider(Protocol):
    def decide(self, text: str, layout: Layout, asked: Asked | None = None) -> Decision: ...


@dataclass
class Turn:
    decider: Decider
    planner: Planner
    timers: Timers
    session: Session
    decisions: list[Decision] = field(default_factory=list)

    def read(self, sentences: list[str]) -> Question | None:
        """Fills the planner's plan, and gives the question that must be answered first. Raises Halt."""
        layout, open_question = self.planner.setting.glossary.layout, self.session.question
        asked = open_question.asked if open_question else None
        self.decisions = [self.decider.decide(sentence, layout, asked) for sentence in sentences]
        intents = [intent for decision in self.decisions for intent in decision.intents]
        is_cancel = any(intent.verb == "cancel" for intent in intents)
        if open_question and not is_cancel and is_stall(sentences[0]):
            return open_question
        for intent in intents:
            if intent.verb == "decline":
                raise Decline(intent.reason or "off_topic", intent.reason or "off_topic")
        doubts = [is_doubtful(*pair) for pair in zip(sentences, self.decisions, strict=True)]
        # In "no, turn on the fan", the command is all that matters.
        if commands := [intent for intent in intents if intent.verb not in ("confirm", "cancel", "answer")]:
            if asked == "confirm" and any(doubts) and all(intent.target.it for intent in commands):
                return open_question  # perhaps a "yes, open it", so the question stays open
            if open_question and not any(doubts) and only_restates(sentences[0], commands, open_question):
                return self._plan(open_question.intents, is_doubtful=False, is_confirmed=True)
            return self._plan(commands, is_doubtful=any(doubts), is_confirmed=False)
        if is_cancel:
            raise Decline("cancelled", "cancelled")
        if not open_question:
            raise Decline("off_topic", "nothing_asked")
        if intents[0].verb == "confirm":
            is_sure = self.decisions[0].confidence >= CONFIDENCE_FLOOR and agrees(sentences[0], open_question)
            return self._plan(open_question.intents, is_doubtful=False, is_confirmed=True) if is_sure else open_question
        completed = answered(open_question, intents[0], self.planner.setting)
        if completed and not only_rules_out(sentences[0]):
            doubts.append(asked != "item" and is_hedged(sentences[0]))  # an item may have any words
            return self._plan(completed, is_doubtful=open_question.is_doubtful or any(doubts), is_confirmed=False)
        return open_question

    def _plan(self, intents: list[Intent], *, is_doubtful: bool, is_confirmed: bool) -> Question | None:
        planner, plan = self.planner, self.planner.plan
        for index, said in enumerate(intents):
            intent = repeated(said, self._so_far(), planner.setting) if said.verb == "repeat" else said
            try:
                if intent.verb in TIMERS:
                    plan_timer_call(intent, planner, self.timers)
                else:
                    planner.add(intent)
            except Ask as ask:
                if ask.asked != "choose" and ask.devices:
                    intent = structs.replace(intent, target=structs.replace(intent.target, ids=planner.setting.last))
                whole = [*plan.intents, intent, *intents[index + 1 :]]
                options = tuple(device.id for device in ask.devices)
                return Question(
                    ask.asked, whole, index, options, is_doubtful or plan.is_guess, self.tell(ask), ask.reason
                )
        if plan.proposals and not is_confirmed and (plan.needs_confirming or is_doubtful or plan.is_guess):
            reason, replies = "unsure" if is_doubtful or plan.is_guess else "confirm", planner.reader.replies
            text = replies.say(reason, deeds=replies.clauses(plan.proposals))
            return Question("confirm", plan.intents, text=text, reason=reason)
        return None

    def _so_far(self) -> Session:
        planned = [intent for intent in self.planner.plan.intents if intent.verb not in TIMERS]
        return Session(None, self.planner.setting.last, planned[-1] if planned else self.session.intent)

    def remembered(self, question: Question | None) -> Session:
        return replace(self._so_far(), question=question)

    def tell(self, halt: Halt) -> str:
        replies, values = self.planner.reader.replies, dict(halt.values)
        if isinstance(listed := values.get("devices"), list):
            devices: list[Device] = listed
            values["devices"] = replies.listed(names(devices, replies), "or" if halt.reason == "choose" else "and")
        return replies.say(halt.reply, **values)
