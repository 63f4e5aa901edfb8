"""Tunes the home's adapter."""

import re
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from appliance.decide.packing import BEGIN, CHOICES, END, NEXT, PHRASES, TOKENS
from appliance.model.adapter import Adapter
from appliance.model.tokenizer import Tokenizer
from appliance.training.home.examples import Example, generate
from appliance.training.network import Network, plant
from appliance.training.trainer import THREADS, fit, prepare_torch

ROUNDS = ((12800, 1e-3), (17600, 8e-4), (5120, 3e-4))  # examples, and the peak learning rate
BATCH = 32
_SMOOTHING = 0.01  # keeps confidence meaningful where the data is easy


def tune(checkpoint: Path, work: Path, seed: int) -> Adapter:
    prepare_torch(seed)
    network, tokenizer = Network(checkpoint, {token: _gloss(token) for token in TOKENS}), Tokenizer(checkpoint)
    rounds = []
    for number, (count, rate) in enumerate(ROUNDS):
        examples = generate(tokenizer, count, seed + number)
        rounds.append(([_shards(examples[end - BATCH : end]) for end in range(BATCH, len(examples) + 1, BATCH)], rate))
    notes = {"seed": str(seed), "examples": " + ".join(str(count) for count, _ in ROUNDS)}
    return fit(network, rounds, partial(_loss, network), work, notes)


def _gloss(token: str) -> str:
    """Text whose mean embedding a new token starts from."""
    marks = {BEGIN: " ->", NEXT: " and", END: ".\n"} | dict(zip(CHOICES, "XYZ", strict=True))
    if token in marks or token in PHRASES:
        return marks.get(token) or token[1].upper()
    words = [word for word in re.findall("[a-z]+", token) if word not in ("name", "arguments", "target", "reason")]
    return "".join(f" {word}" for word in words if word != "turn") or token.lstrip("#")


def _shards(batch: list[Example]) -> list[list[Example]]:
    """Shards of equal length, in which prompts that begin alike stay together."""
    total, done = sum(len(example.fed) for example in batch), 0
    shards: list[list[Example]] = [[] for _ in range(THREADS)]
    for example in sorted(batch, key=lambda example: example.prompt):
        shards[(done + len(example.fed) // 2) * THREADS // total].append(example)
        done += len(example.fed)
    return shards


def _loss(network: Network, examples: list[Example]) -> Tensor:
    """The loss is over the tokens that the mask allows, as those are all that decoding compares."""
    forest, paths = plant([example.fed for example in examples])
    choices = [
        (node, token, allowed)
        for example, path in zip(examples, paths, strict=True)
        for node, token, allowed in zip(path[len(example.prompt) - 1 :], example.output, example.allowed, strict=True)
    ]
    ids = torch.tensor(sorted({token for _, _, allowed in choices for token in allowed}))
    legal = torch.stack([torch.isin(ids, torch.tensor(allowed)) for _, _, allowed in choices])
    wanted = ids == torch.tensor([token for _, token, _ in choices])[:, None]
    logits = network.logits(network(forest)[[node for node, _, _ in choices]], ids)
    surprise = -logits.masked_fill(~legal, -1e9).log_softmax(1) * legal
    return ((surprise * wanted).sum() + _SMOOTHING * (surprise.sum(1) / legal.sum(1)).sum()) / BATCH
