"""Greedy decoding of one call, under a grammar's mask or freely."""

import codecs
import json
import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct

from appliance.decide.general.rows import LEAST_RIVAL, Rows
from appliance.decide.general.spelling import Spelling, all_optional
from appliance.decide.general.template import CALL_OPENING, Template
from appliance.grammar import Grammar, TokenMask, chat_grammar
from appliance.model.adapter import Adapter
from appliance.model.runtime import Model
from appliance.tools import Tool

MAX_OUTPUT_TOKENS = 320
_ENGLISH_ROWS = 40_000  # ids are in order of frequency
_ARGUMENTS = '", "arguments": {'

Choice = tuple[int, int, float]  # a chosen token's first byte, its end, and its probability among the legal ones


class Prefix(Struct, frozen=True):
    """The start of a call."""

    tokens: list[int]  # after the prompt
    output: bytes
    choices: list[Choice]

    @property
    def probability(self) -> float:
        return math.prod(chance for _, _, chance in self.choices)

    def then(self, token: int, data: bytes, chance: float) -> "Prefix":
        choice = (len(self.output), len(self.output) + len(data), chance)
        return Prefix([*self.tokens, token], self.output + data, [*self.choices, choice])


class Written(Struct, frozen=True):
    text: str
    whole: bool  # False if the tokens ran out first
    choices: list[Choice]
    forks: tuple[Prefix, ...] = ()  # each ends in a token that the model nearly chose

    def probability(self, start: int = 0, end: int | None = None) -> float:
        """Of the tokens that wrote `text[start:end]`."""
        low, high = len(self.text[:start].encode()), len(self.text[:end].encode())
        return math.prod(chance for first, last, chance in self.choices if first < high and last > low)

    def span(self, name: str) -> tuple[int, int]:
        """Where an argument's value stands, or an empty span if it was not written."""
        decoder, position = json.JSONDecoder(), self.text.index(_ARGUMENTS) + len(_ARGUMENTS)
        while self.text[position] == '"':
            key, position = decoder.raw_decode(self.text, position)
            start = position + len(": ")
            end = decoder.raw_decode(self.text, start)[1]
            if key == name:
                return start, end
            position = end + (len(", ") if self.text[end] == "," else 0)
        return 0, 0

    def argument_probability(self, name: str) -> float:
        """That it was written at all, and with this value."""
        start, end = self.span(name)
        return self.value_probability(name) * self.probability(start - len(f', "{name}": '), start - 2) if end else 1.0

    def name_probability(self) -> float:
        return self.probability(0, self.text.index(_ARGUMENTS))

    def value_probability(self, name: str) -> float:
        """Without a string's or a list's last character, whose token also says whether the call goes on."""
        start, end = self.span(name)
        return self.probability(start, end - (self.text[end - 1] in '"]')) if end else 1.0


class Writer:
    """`read` a prompt, then write what follows it."""

    def __init__(self, model: Model, template: Template, adapter: Adapter | None = None) -> None:
        self._model, self._template, self._adapter = model, template, adapter
        self.context, self.is_tuned = model.context, adapter is not None
        self._spelling = Spelling(model.tokenizer)
        self._vocabulary = self._spelling.vocabulary
        self._rows = Rows(model, self._vocabulary, self._spelling.marks)
        self._hidden = np.empty(0)  # after the prompt
        self._prompt: list[int] = []

    def read(self, prompt: Sequence[int], source: str = "", *, stock: bool = False) -> None:
        """`source` is the text that strings are likely to be copied from. `stock` leaves the adapter off."""
        self._hidden = self._model.prefill(None if stock else self._adapter, prompt)
        self._prompt = list(prompt)
        self._rows.expect(prompt, source)

    def willingness(self) -> float:
        """The probability that the model begins a call, rather than a reply in words."""
        return self._rows.chance(self._hidden, self._template.call_opening[0], self._template.refusal)

    def grammar(self, tools: Sequence[Tool]) -> Grammar:
        """Only the adapter has learnt when to leave a required value out."""
        return chat_grammar(map(all_optional, tools) if self.is_tuned else tools)

    def write(self, grammar: Grammar, begun: str = "") -> Written:
        """A call that starts with `begun`, which ends in a key or ","."""
        return self._write(grammar, Prefix(self._template.call_opening, b"", []), begun.encode())

    def write_from(self, grammar: Grammar, fork: Prefix) -> Written:
        """The call that the model would have written from there, after the same prompt."""
        self._model.prefill(self._adapter, self._prompt + fork.tokens[:-1])
        return self._write(grammar, fork, b"")

    def _write(self, grammar: Grammar, start: Prefix, ahead: bytes) -> Written:
        model, mask = self._model, TokenMask(grammar, self._vocabulary)
        limit = min(model.context, len(self._prompt) + MAX_OUTPUT_TOKENS)
        unfed, hidden = start.tokens[model.length - len(self._prompt) :], self._hidden
        path, state = start, _step(grammar, grammar.start, start.output)
        forks: list[Prefix] = []
        while True:
            ahead += grammar.forced(_step(grammar, state, ahead))
            if grammar.is_complete(_step(grammar, state, ahead)):
                return Written((path.output + ahead).decode(), True, path.choices, tuple(forks))
            # The last forced token may be the start of a longer, more natural one, so the model chooses there. It
            # is fed with the others, though: if it is chosen after all, the next pass has been made already.
            forced = model.tokenizer.encode(_whole_characters(ahead))
            settled = b"".join(self._vocabulary[token] for token in forced[:-1])
            path = Prefix(path.tokens + forced[:-1], path.output + settled, path.choices)
            state, unfed, guess = _step(grammar, state, settled), unfed + forced[:-1], forced[-1:]
            if model.length + len(unfed) + 1 >= limit:
                return Written(path.output.decode(errors="ignore"), False, path.choices)
            states = [hidden, *model.feed(unfed + guess)]
            likely = self._rows.choose(states[len(unfed)], self._spelling.allowed(mask, state), path.output)
            path, *rivals = (path.then(token, self._spelling.of(token), chance) for token, chance in likely)
            forks += (rival for rival in rivals if rival.probability >= LEAST_RIVAL)
            token = path.tokens[-1]
            state, ahead = _step(grammar, state, self._spelling.of(token)), b""
            if [token] == guess:
                unfed, hidden = [], states[-1]
            else:
                model.rewind(model.length - len(guess))
                unfed = [token]

    def lead(self, prompt: list[int], own: str, other: str) -> float:
        """The log-odds of one call over another, at the token where they part. Infinite if that is out of reach."""
        first, second = (self._model.tokenizer.encode(text) for text in (own, other))
        shared = next((index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), None)
        tokens = prompt + self._template.call_opening + first[:shared]
        if shared is None or len(tokens) > self.context:
            return math.inf
        hidden = self._model.prefill(self._adapter, tokens)
        mine, theirs = self._model.logits(hidden, np.array([first[shared], second[shared]]))
        return float(mine - theirs)

    def write_freely(self, limit: int = MAX_OUTPUT_TOKENS, *, until: str, english: bool = False) -> str:
        """With no mask, up to `until` or the end of the turn. `english` keeps to common ASCII tokens."""
        model, hidden, output = self._model, self._hidden, b""
        ids = self._english if english else np.arange(len(self._vocabulary))
        tags = {self._template.call_opening[0]: CALL_OPENING.encode()}  # a special token has no bytes of its own
        for _ in range(min(limit, model.context - model.length)):
            token = int(ids[model.logits(hidden, ids).argmax()])
            data = self._vocabulary[token] or tags.get(token, b"")
            output += data
            if not data or until.encode() in output:
                break
            hidden = model.feed([token])[-1]
        return output.decode(errors="replace").partition(until)[0].strip()

    @cached_property
    def _english(self) -> np.ndarray:
        common = range(min(_ENGLISH_ROWS, len(self._vocabulary)))
        return np.array([token for token in common if self._vocabulary[token].isascii()], np.int32)


def _step(grammar: Grammar, state: int, data: bytes) -> int:
    after = grammar.step(state, data)
    if after is None:
        raise ValueError(f"no legal call goes on with {data!r}")
    return after


def _whole_characters(data: bytes) -> str:
    """Nothing if the bytes begin inside a character, and without their end if that is inside one."""
    try:
        return codecs.getincrementaldecoder("utf-8")().decode(data)
    except UnicodeDecodeError:
        return ""
