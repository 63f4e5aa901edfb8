"""The deciders as one request sees them, with a note of all that the model wrote for it."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Protocol

from appliance.assistant.journal import Reading
from appliance.assistant.messages import Exchange
from appliance.assistant.turn import Decider
from appliance.decide.general.decision import Example, ToolDecision, Turn
from appliance.decide.home import Decision
from appliance.home.home import Layout
from appliance.home.intent import Asked
from appliance.tools import Tool

Examples = Mapping[str, Sequence[Example]]


class ToolDecider(Protocol):
    def decide(
        self,
        text: str,
        tools: Sequence[Tool],
        *,
        today: date,
        history: Sequence[Turn],
        examples: Examples,
        must_call: bool,
        masked: bool,
    ) -> ToolDecision: ...

    def revise(self, pending: ToolDecision, answer: str, *, today: date) -> ToolDecision | None: ...

    def complete(self, pending: ToolDecision, answer: str, *, today: date) -> ToolDecision | None: ...


@dataclass
class Trace:
    home_decider: Decider
    tool_decider: Callable[[], ToolDecider] | None
    masked: bool
    readings: list[Reading] = field(default_factory=list)

    def decide(self, text: str, layout: Layout, asked: Asked | None = None) -> Decision:
        began = time.monotonic()
        decision = self.home_decider.decide(text, layout, asked)
        self._note("home", decision, began, malformed=decision.malformed)
        return decision

    def choose_tool(
        self, text: str, tools: Sequence[Tool], history: Sequence[Exchange], examples: Examples, *, must_call: bool
    ) -> ToolDecision:
        if not tools or not self.tool_decider:
            return ToolDecision("off_topic")
        began, turns = time.monotonic(), [Turn(past.text, past.call, past.result) for past in history]
        decision = self.tool_decider().decide(
            text, tools, today=date.today(), history=turns, examples=examples, must_call=must_call, masked=self.masked
        )
        self._note("tools", decision, began, malformed=decision.outcome == "malformed", repaired=decision.repaired)
        return decision

    def revise(self, pending: ToolDecision, answer: str) -> ToolDecision | None:
        """No model writes here, so nothing is noted."""
        return self.tool_decider().revise(pending, answer, today=date.today()) if self.tool_decider else None

    def complete(self, pending: ToolDecision, answer: str) -> ToolDecision | None:
        began = time.monotonic()
        decision = self.tool_decider().complete(pending, answer, today=date.today()) if self.tool_decider else None
        if decision:
            self._note("tools", decision, began, repaired=decision.repaired)
        return decision

    def _note(self, by: str, decision: Decision | ToolDecision, began: float, **flags: Any) -> None:
        ms = round((time.monotonic() - began) * 1000, 1)
        self.readings.append(Reading(by, decision.output, round(decision.confidence, 3), ms, **flags))
