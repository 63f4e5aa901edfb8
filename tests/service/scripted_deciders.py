"""Deciders that need no model, for testing all that follows a decision."""

import re

from appliance.decide.general.decision import ToolDecision
from appliance.decide.home import Decision
from appliance.home.intent import Intent, Target
from appliance.tools import Call, InvalidCallError, validate


def on(device, verb="turn_on"):
    return Intent(verb=verb, target=Target(ids=(device,)))


class HomeScript:
    """Knows the sentences of `script`, as intents or as (intents, confidence). Any other is off topic."""

    def __init__(self, script=()):
        self.script = {"yes": [Intent(verb="confirm")], "no": [Intent(verb="cancel")], **dict(script)}
        self.heard = []

    def decide(self, text, layout, asked=None):
        self.heard.append(text)
        line = self.script.get(text, [Intent(verb="decline", reason="off_topic")])
        if isinstance(line, Decision):
            return line
        intents, confidence = line if isinstance(line, tuple) else (line, 1.0)
        return Decision(intents, confidence, f"<{intents[0].verb}>")


class ToolScript:
    """Calls the tool that a sentence begins with, with its `key=value` words: "feed_cat grams=20"."""

    def __init__(self):
        self.asked, self.script, self.confidence = [], {}, 0.9

    def decide(self, text, tools, *, today, history, examples, must_call, masked):
        self.asked.append({"text": text, "tools": tools, "history": history, "must_call": must_call, "masked": masked})
        name, *words = self.script.get(text, text).split()
        tool = next((tool for tool in tools if tool.name == name), tools[0] if must_call else None)
        if not tool:
            return ToolDecision("off_topic")
        arguments = {key: _value(value) for key, value in (word.split("=", 1) for word in words if "=" in word)}
        return self._checked(tool, arguments, "unsure" if "perhaps" in words else "call")

    def revise(self, pending, answer, *, today):
        return None

    def complete(self, pending, answer, *, today):
        value = {"yes": True, "no": False}.get(answer) if pending.parameter.type == "boolean" else _value(answer)
        try:
            return self._checked(pending.tool, pending.call.arguments | {pending.parameter.name: value}, "call")
        except InvalidCallError:
            return None

    def _checked(self, tool, arguments, outcome):
        call, parameter = Call(tool.name, arguments), None
        try:
            validate(tool, call)
        except InvalidCallError as error:
            if error.fault not in ("missing", "out_of_range"):
                raise
            outcome = "missing_value" if error.fault == "missing" else error.fault
            parameter = next(known for known in tool.parameters if known.name == error.parameter)
        return ToolDecision(outcome, call, parameter, self.confidence, f"<{tool.name}>", tool=tool)


def _value(word):
    return int(word) if re.fullmatch(r"-?\d+", word) else word
