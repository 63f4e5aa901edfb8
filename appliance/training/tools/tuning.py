"""Tunes the tools adapter: whether to call, and each token of the call."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from appliance.model.adapter import Adapter
from appliance.model.tokenizer import Tokenizer
from appliance.training.frozen import freeze
from appliance.training.network import Network
from appliance.training.tools.lessons import Lesson, plan_lessons
from appliance.training.tools.passages import Passage, encode
from appliance.training.tools.toolsets import read_families
from appliance.training.trainer import fit, prepare_torch

EPOCHS = 3
RATE = 1e-3  # at its peak
BATCH = 12  # lessons
_REQUESTS_A_LESSON = 9  # roughly
_SORTED_BATCHES = 16  # Lessons of like length share a batch, so that little of it is padding.
_ALIGNMENT = 16  # of the attention's keys, for a GPU's fast kernels

_tokenizer = cache(Tokenizer)  # one for each worker


def tune(checkpoint: Path, work: Path, seed: int) -> Adapter:
    families = read_families()
    lessons = [lesson for epoch in range(EPOCHS) for lesson in plan_lessons(families, seed + epoch)]
    with ProcessPoolExecutor() as pool:
        passages = list(pool.map(partial(_encode, checkpoint), lessons, chunksize=64))
    prepare_torch(seed)
    network = Network(checkpoint, {}, "cuda" if torch.cuda.is_available() else "cpu")
    batches = [[batch] for batch in _batches(passages, Random(seed))]
    notes = {"seed": str(seed), "examples": str(sum(len(lesson.requests) for lesson in lessons))}
    return fit(network, [(batches, RATE)], partial(_loss, network, freeze(network.embedding)), work, notes)


def _encode(checkpoint: Path, lesson: Lesson) -> Passage:
    return encode(_tokenizer(checkpoint), lesson)


def _batches(passages: list[Passage], random: Random) -> list[list[Passage]]:
    batches = []
    for start in range(0, len(passages), BATCH * _SORTED_BATCHES):
        alike = sorted(passages[start : start + BATCH * _SORTED_BATCHES], key=lambda p: len(p.forest.tokens))
        group = [alike[first : first + BATCH] for first in range(0, len(alike), BATCH)]
        batches += random.sample(group, len(group))
    return batches


def _logits(network: Network, output_table: Callable[[Tensor], Tensor], passages: list[Passage]) -> Tensor:
    keys = 1 + max(len(passage.forest.tokens) for passage in passages)  # the first token's too
    size = keys + -keys % _ALIGNMENT - 1
    nodes = np.concatenate([row * size + passage.nodes for row, passage in enumerate(passages)])
    hidden = network([passage.forest.padded(size) for passage in passages]).flatten(0, 1)[torch.from_numpy(nodes)]
    return output_table(hidden / network.config["logits_scaling"]).float()


def _loss(network: Network, output_table: Callable[[Tensor], Tensor], passages: list[Passage]) -> Tensor:
    wanted = torch.from_numpy(np.concatenate([passage.wanted for passage in passages])).to(network.device)
    surprise = functional.cross_entropy(_logits(network, output_table, passages), wanted, reduction="sum")
    return surprise / (BATCH * _REQUESTS_A_LESSON)
