"""Replies about tools, from the templates of tool_replies.toml and a tool's own words."""

import re
import tomllib
from importlib.resources import files
from typing import Any

from appliance.language.replies import Replies
from appliance.language.text import Language, is_chinese
from appliance.tools import Call, Parameter

MAX_TEXT = 1000  # characters of a result that go in a reply
MAX_NOTE = 80  # characters of a parameter's description that go in a question

_TEMPLATES = tomllib.loads(files(__package__).joinpath("tool_replies.toml").read_text("utf-8"))


def spoken(name: str) -> str:
    return re.sub(r"_+|(?<=[a-z])(?=[A-Z])", " ", name).strip() or name


def clipped(text: str, most: int = MAX_TEXT) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


class ToolReplies:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.common = Replies(language)

    def say(self, template: str, /, **values: object) -> str:
        return str(_TEMPLATES[template][self.language == "zh"]).format(**values)

    def value(self, value: Any) -> str:
        """Any JSON value, in a form that can be read aloud."""
        if isinstance(value, bool):
            return self.say("yes" if value else "no")
        if value in (None, [], {}):
            return self.say("nothing")
        if isinstance(value, dict):
            pairs = [self.say("pair", name=spoken(key), value=self._inner(item)) for key, item in value.items()]
            return self.common.clauses(pairs)
        if isinstance(value, list):
            return self.common.clauses([self._inner(item) for item in value])
        return str(value).removesuffix(".0") if isinstance(value, float) else str(value)

    def _inner(self, value: Any) -> str:
        return f"({self.value(value)})" if isinstance(value, dict) and value else self.value(value)

    def result(self, result: Any) -> str:
        return clipped(self.value(result).strip()) or self.say("empty_result")

    def call(self, call: Call) -> str:
        tool = spoken(call.name)
        return self.say("with_values", tool=tool, values=self.value(call.arguments)) if call.arguments else tool

    def ask_for(self, tool: str, parameter: Parameter) -> str:
        description = parameter.description.strip().rstrip(".。")
        fits = len(description) <= MAX_NOTE and is_chinese(description) == (self.language == "zh")
        note = self.common.clauses([part for part in (description * fits, self._range(parameter)) if part])
        name = self.say("noted", name=spoken(parameter.name), note=note) if note else spoken(parameter.name)
        if options := parameter.enum or ((True, False) if parameter.type == "boolean" else ()):
            listed = self.common.listed([self.value(option) for option in options], "or")
            return self.say("which", tool=spoken(tool), parameter=name, options=listed)
        is_number = parameter.type in ("integer", "number")
        template = "what_number" if is_number else "what_date" if parameter.format == "date" else "what"
        return self.say(template, tool=spoken(tool), parameter=name)

    def out_of_range(self, tool: str, parameter: Parameter) -> str:
        if not (allowed := self._range(parameter)):  # a number that its enum lacks
            allowed = self.common.listed([self.value(option) for option in parameter.enum], "or")
        if not allowed:
            return self.common.say("unsupported")
        return self.say("out_of_range", tool=spoken(tool), parameter=spoken(parameter.name), range=allowed)

    def _range(self, parameter: Parameter) -> str:
        low, high = parameter.minimum, parameter.maximum
        if low is not None and high is not None and parameter.above is None and parameter.below is None:
            return self.say("between", low=self.value(low), high=self.value(high))
        ends = (
            ("at_least", low) if parameter.above is None else ("above", parameter.above),
            ("at_most", high) if parameter.below is None else ("below", parameter.below),
        )
        return self.common.clauses([self.say(name, end=self.value(end)) for name, end in ends if end is not None])
