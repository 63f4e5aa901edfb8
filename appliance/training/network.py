"""The base model in PyTorch with a trainable adapter, shaped for many short sentences on a few CPU cores."""

import json
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from appliance.model.adapter import RANK, Adapter
from appliance.model.tokenizer import Tokenizer
from appliance.training.frozen import Frozen

FIRST_TOKEN = "<|start_of_role|>"
_PROJECTIONS = {
    "qkv": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "o": ("self_attn.o_proj",),
    "gate_up": ("shared_mlp.input_linear",),
    "down": ("shared_mlp.output_linear",),
}
_SCALE = 2.0
_NODES_AT_ONCE = 96  # Neighbouring nodes see few others, so attention skips most of a large forest.


class Forest(NamedTuple):
    """Sequences with no padding, in which a shared beginning is computed once."""

    tokens: Tensor  # [nodes]
    positions: Tensor  # [nodes]
    sees: Tensor  # [nodes, 1 + nodes]: the first token, and each node's ancestors


def plant(sequences: list[list[int]]) -> tuple[Forest, list[list[int]]]:
    """Also gives each sequence's nodes."""
    nodes: dict[tuple[int, ...], int] = {}
    paths = [[nodes.setdefault(tuple(s[: i + 1]), len(nodes)) for i in range(len(s))] for s in sequences]
    sees = np.zeros((len(nodes), 1 + len(nodes)), bool)
    sees[:, 0] = True
    for path in paths:
        sees[np.ix_(np.array(path), np.add(path, 1))] |= np.tri(len(path), dtype=bool)
    tokens, positions = torch.tensor([node[-1] for node in nodes]), torch.tensor([len(node) for node in nodes])
    return Forest(tokens, positions, torch.from_numpy(sees)), paths


class Network(nn.Module):
    def __init__(self, checkpoint: Path, glosses: Mapping[str, str]) -> None:
        """`glosses` has the adapter's own tokens, each with the text whose mean embedding it starts from."""
        super().__init__()
        config: dict[str, Any] = json.loads((checkpoint / "config.json").read_bytes())
        self.config, self.tokens, tokenizer = config, tuple(glosses), Tokenizer(checkpoint)
        base = load_file(checkpoint / "model.safetensors")
        self.embedding = base["model.embed_tokens.weight"].float()
        self.norms = {name.removeprefix("model."): weight.float() for name, weight in base.items() if "norm" in name}
        self.frozen = {
            f"{layer}.{name}": Frozen(torch.cat([base[f"model.layers.{layer}.{p}.weight"] for p in parts]))
            for layer in range(config["num_hidden_layers"])
            for name, parts in _PROJECTIONS.items()
        }
        self.slots = {name: slot for slot, name in enumerate(self.frozen)}
        shapes = [frozen.weight.shape for frozen in self.frozen.values()]
        self.a = nn.ParameterList(torch.randn(RANK, inputs) / (3 * inputs) ** 0.5 for _, inputs in shapes)
        self.b = nn.ParameterList(torch.zeros(outputs, RANK) for outputs, _ in shapes)
        means = [self.embedding[tokenizer.encode(gloss)].mean(0, keepdim=True) for gloss in glosses.values()]
        rows = torch.cat([self.embedding[:0], *means])
        self.input_rows, self.output_rows = nn.Parameter(rows.clone()), nn.Parameter(rows.clone())
        # As at run time, the first token's keys and values come from the base model alone.
        self.exact = True
        self.first: list[tuple[Tensor, Tensor]] = []
        with torch.no_grad():
            self(Forest(torch.tensor([tokenizer.special(FIRST_TOKEN)]), torch.tensor([0]), torch.ones(1, 1).bool()))
        self.exact = False

    def rows(self, ids: Tensor, own: Tensor) -> Tensor:
        size = len(self.embedding)
        if not self.tokens:
            return self.embedding[ids]
        return torch.where((ids < size)[:, None], self.embedding[ids % size], own[(ids - size).clamp(min=0)])

    def logits(self, hidden: Tensor, ids: Tensor) -> Tensor:
        scaling: float = self.config["logits_scaling"]
        return hidden @ self.rows(ids, self.output_rows).T / scaling

    def forward(self, forest: Forest) -> Tensor:
        config = self.config
        head = config["hidden_size"] // config["num_attention_heads"]
        angles = forest.positions[:, None] * config["rope_theta"] ** -(torch.arange(0, head, 2) / head)
        turn = angles.cos().repeat(1, 2), torch.cat([-angles.sin(), angles.sin()], 1)
        x = self.rows(forest.tokens, self.input_rows) * config["embedding_multiplier"]
        views = [(sees.any(0).nonzero()[:, 0], sees[:, sees.any(0)]) for sees in forest.sees.split(_NODES_AT_ONCE)]
        for layer in range(config["num_hidden_layers"]):
            attended = self._attend(layer, self._norm(x, f"layers.{layer}.input_layernorm"), turn, views)
            x = x.add(self._project(attended, f"{layer}.o"), alpha=config["residual_multiplier"])
            normed = self._norm(x, f"layers.{layer}.post_attention_layernorm")
            gate, up = self._project(normed, f"{layer}.gate_up").chunk(2, 1)
            x = x.add(self._project(functional.silu(gate) * up, f"{layer}.down"), alpha=config["residual_multiplier"])
        return self._norm(x, "norm")

    def _norm(self, x: Tensor, name: str) -> Tensor:
        return functional.rms_norm(x, x.shape[1:], self.norms[f"{name}.weight"], self.config["rms_norm_eps"])

    def _project(self, x: Tensor, name: str) -> Tensor:
        slot = self.slots[name]
        base = self.frozen[name](x, exact=self.exact)
        return base.addmm_(x @ self.a[slot].T, self.b[slot].T, alpha=_SCALE)

    def _attend(self, layer: int, x: Tensor, turn: tuple[Tensor, Tensor], views: list[tuple[Tensor, Tensor]]) -> Tensor:
        """A view is the nodes that some neighbours see, and which of them sees which."""
        heads, shared = self.config["num_attention_heads"], self.config["num_key_value_heads"]
        qkv = self._project(x, f"{layer}.qkv").view(len(x), heads + 2 * shared, -1).transpose(0, 1)
        qk, v = qkv.split([heads + shared, shared])
        q, k = (qk * turn[0] + qk.roll(qk.shape[2] // 2, 2) * turn[1]).split([heads, shared])
        if layer == len(self.first):
            self.first.append((k, v))
        else:
            k, v = torch.cat([self.first[layer][0], k], 1), torch.cat([self.first[layer][1], v], 1)
        attend = partial(functional.scaled_dot_product_attention, scale=self.config["attention_multiplier"])
        mixed = [
            attend(part[None], k.index_select(1, seen)[None], v.index_select(1, seen)[None], sees, enable_gqa=True)[0]
            for part, (seen, sees) in zip(q.split(_NODES_AT_ONCE, 1), views, strict=True)
        ]
        return torch.cat(mixed, 1).transpose(0, 1).reshape(len(x), -1)

    def load(self, adapter: Adapter) -> None:
        """To train on from an adapter that has no tokens of its own."""
        with torch.no_grad():
            for name, slot in self.slots.items():
                self.a[slot].copy_(torch.tensor(adapter.weights[f"{name}.a"]))
                self.b[slot].copy_(torch.tensor(adapter.weights[f"{name}.b"]).float() / _SCALE)

    def adapter(self, notes: dict[str, str]) -> Adapter:
        weights = {f"{name}.a": self.a[slot].detach().numpy() for name, slot in self.slots.items()}
        weights |= {f"{name}.b": self.b[slot].detach().numpy() * _SCALE for name, slot in self.slots.items()}
        input_rows, output_rows = self.input_rows.detach().numpy(), self.output_rows.detach().numpy()
        return Adapter(weights, self.tokens, input_rows, output_rows, notes)
