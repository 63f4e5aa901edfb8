"""Tunes the tools adapter: whether to call, and each token of the call that the mask leaves open."""

from copy import deepcopy
from functools import partial
from pathlib import Path
from threading import Lock

import numpy as np
import torch
from msgspec import Struct
from torch import Tensor
from torch.nn import functional

from appliance.decide.general.notes import with_notes
from appliance.decide.general.prompt import earlier_turn
from appliance.decide.general.said import Said
from appliance.decide.general.spelling import Spelling, all_optional
from appliance.decide.general.template import TunedTemplate, call_text
from appliance.grammar import TokenMask, chat_grammar
from appliance.model.adapter import Adapter
from appliance.model.tokenizer import Tokenizer
from appliance.tools import Call
from appliance.training.blend import blend
from appliance.training.frozen import Frozen
from appliance.training.network import Network, plant
from appliance.training.tools.lessons import Lesson
from appliance.training.tools.rounds import plan_rounds
from appliance.training.trainer import fit, prepare_torch

RATES = (6e-4, 5e-4, 4e-4, 5e-4, 3e-4)  # the peak of each round
LAST_SHARE = 1 / 3  # of the fifth round in the result; more makes it call tools that only nearly fit
BATCH = 4  # lessons
_REQUESTS_A_BATCH = 40  # roughly


class Passage(Struct, frozen=True):
    """One request as tokens. A choice is the position that it is made at, the right token, and the legal ones."""

    tokens: list[int]
    choices: list[tuple[int, int, np.ndarray]]


class Encoder:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer, self._template, self._spelling = tokenizer, TunedTemplate(tokenizer), Spelling(tokenizer)
        self.lock = Lock()  # a grammar adds states as it is walked

    def passages(self, lesson: Lesson) -> list[Passage]:
        template, tools = self._template, {tool.name: tool for tool in lesson.tools}
        system = template.system(map(template.definition, lesson.tools))
        mask = TokenMask(chat_grammar(map(all_optional, lesson.tools)), self._spelling.vocabulary)
        openings = np.array([template.call_opening[0], template.refusal])
        passages = []
        for request in lesson.requests:
            earlier = [token for turn in request.history for token in earlier_turn(template, turn)]
            said = Said(request.text, request.today, request.history)
            prompt = system + earlier + template.ask(with_notes(said, lesson.tools))
            passage = Passage(prompt, [(len(prompt) - 1, int(openings[0 if request.call else 1]), openings)])
            if call := request.call:
                names = [p.name for p in tools[call.name].parameters if p.name in call.arguments]
                self._add_call(passage, Call(call.name, {name: call.arguments[name] for name in names}), mask)
            passages.append(passage)
        return passages

    def _add_call(self, passage: Passage, call: Call, mask: TokenMask) -> None:
        passage.tokens.extend(self._template.call_opening)
        state: int | None = mask.grammar.start
        for token in self._tokenizer.encode(call_text(call) + "\n"):
            if state is None or mask.grammar.is_complete(state):
                break
            data = self._spelling.of(token)
            if len(data) >= len(mask.grammar.forced(state)):  # decoding chooses the last forced token too
                passage.choices.append((len(passage.tokens) - 1, token, self._spelling.allowed(mask, state)))
            passage.tokens.append(token)
            state = mask.grammar.step(state, data)
        if state is None:
            raise ValueError(f"the mask does not allow {call}")
        passage.tokens.pop()  # nothing is chosen after the last


def tune(checkpoint: Path, work: Path, seed: int) -> Adapter:
    """The fifth round starts from the mean of the second's and the fourth's adapters, and is blended with it."""
    prepare_torch(seed)
    network, lessons = Network(checkpoint, {}), plan_rounds(seed)
    rounds = [
        ([taught[end - BATCH : end] for end in range(BATCH, len(taught) + 1, BATCH)], rate)
        for taught, rate in zip(lessons, RATES, strict=True)
    ]
    loss = partial(_loss, network, Frozen(network.embedding), Encoder(Tokenizer(checkpoint)))
    notes = {"seed": str(seed), "examples": str(sum(len(lesson.requests) for taught in lessons for lesson in taught))}
    earlier = deepcopy(fit(network, rounds[:2], loss, work, notes))  # its arrays are the network's own
    for folder in ("later", "last"):
        (work / folder).mkdir(exist_ok=True)
    general = blend(earlier, fit(network, rounds[2:4], loss, work / "later", notes))
    network.load(general)
    return blend(general, fit(network, rounds[4:], loss, work / "last", notes), LAST_SHARE)


def _loss(network: Network, output_table: Frozen, encoder: Encoder, lesson: Lesson) -> Tensor:
    with encoder.lock:
        passages = encoder.passages(lesson)
    forest, paths = plant([passage.tokens for passage in passages])
    choices = [
        (path[place], token, allowed)
        for passage, path in zip(passages, paths, strict=True)
        for place, token, allowed in passage.choices
    ]
    barred = np.ones((len(choices), len(network.embedding)), bool)
    for row, (_, _, allowed) in zip(barred, choices, strict=True):
        row[allowed] = False
    hidden = network(forest)[[node for node, _, _ in choices]]
    logits = output_table(hidden / network.config["logits_scaling"], exact=False)
    wanted = torch.tensor([token for _, token, _ in choices])
    surprise = functional.cross_entropy(logits.masked_fill(torch.from_numpy(barred), -1e9), wanted, reduction="sum")
    return surprise / _REQUESTS_A_BATCH
