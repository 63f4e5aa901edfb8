"""The file that `appliance eval` reads, and how a case is judged."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, field

from appliance.assistant.messages import Response
from appliance.config import ConfigError, suggestion
from appliance.config.reading import Name, Sentence, Sentences, Table, read_file
from appliance.language.text import fold
from appliance.nesting import json_or_text

Verdict = Literal["correct", "asked", "missed", "wrong"]
Status = Literal["done", "answer", "scheduled", "question", "declined"]
Reason = Literal[
    "choose", "missing_value", "confirm", "unsure", "off_topic", "unknown_target", "unsupported", "out_of_range",
    "cancelled",
]  # fmt: skip


class Case(Table, frozen=True, kw_only=True):
    say: Sentence | Sentences  # several are the turns of one conversation
    area: Name | None = None
    commands: dict[str, Any] = field(default_factory=dict)  # a table or a text, by a device's id or a tool's name
    status: Status | None = None  # this and the rest are of the last turn
    reason: Reason | None = None
    reply: str | None = None  # a part of it

    def __post_init__(self) -> None:
        for name, payload in self.commands.items():  # checked here, since msgspec would not name the key
            if not isinstance(payload, dict | str):
                raise ValueError(f"`commands.{name}` must be a table of keys, or the whole payload as text in quotes")
        if not (self.commands or self.status or self.reason or self.reply):
            raise ValueError("say what should happen, with `commands`, `status`, `reason` or `reply`")
        if self.status == "done" and not self.commands:
            raise ValueError('`done` needs `commands`, such as commands = { kitchen_light = { state = "ON" } }')

    @property
    def turns(self) -> Sequence[str]:
        return [self.say] if isinstance(self.say, str) else self.say

    @property
    def expected(self) -> str:
        commands = [f"{name} {msgspec.json.encode(payload).decode()}" for name, payload in self.commands.items()]
        reply = self.reply and f"a reply with “{self.reply}”"
        return ", ".join(filter(None, [*commands, self.status, self.reason, reply]))


class _File(Table, frozen=True, kw_only=True):
    version: Literal[1] = 1
    cases: Annotated[tuple[Case, ...], Meta(min_length=1)]


def read_cases(path: Path) -> tuple[Case, ...]:
    """Raises ConfigError."""
    return read_file(path, _File).cases


def check_names(path: Path, cases: Sequence[Case], known: Collection[str]) -> None:
    """A misspelt id must not count against the model. Raises ConfigError."""
    for index, case in enumerate(cases):
        for name in sorted(case.commands.keys() - known):
            hint = suggestion(name, known) if known else "this configuration has none"
            raise ConfigError(f"{path}: cases[{index}].commands: `{name}` is no device's id or tool's name; {hint}")


def judge(case: Case, responses: Sequence[Response]) -> Verdict:
    last = responses[-1]
    sent: dict[str, list[str]] = {}
    for message in (message for response in responses for message in response.commands):
        sent.setdefault(message.device, []).append(message.payload)
    fitting = {name for name in sent.keys() & case.commands.keys() if _fits(case.commands[name], sent[name])}
    if sent.keys() - fitting or (last.status == "scheduled" and case.status not in (None, "scheduled")):
        return "wrong"
    is_expected = (
        fitting == case.commands.keys()
        and case.status in (None, last.status)
        and case.reason in (None, last.reason)
        and fold(case.reply or "").text in fold(last.text).text
    )
    if is_expected:
        return "correct"
    if last.status == "question":
        return "asked"
    return "missed" if last.status in ("declined", "error") else "wrong"


def _fits(expected: dict[str, Any] | str, payloads: list[str]) -> bool:
    """A text must be one of the payloads. A table's keys must be in them, among any others."""
    if isinstance(expected, str):
        return expected in payloads
    objects = [value for value in map(json_or_text, payloads) if isinstance(value, dict)]
    merged = {key: value for content in objects for key, value in content.items()}
    return all(key in merged and merged[key] == value for key, value in msgspec.to_builtins(expected).items())
