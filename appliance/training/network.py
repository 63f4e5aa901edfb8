"""The base model in PyTorch with a trainable adapter, shaped for many short sentences, on a GPU or a few CPU cores."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from appliance.model.adapter import RANK, Adapter
from appliance.model.checkpoint import Checkpoint
from appliance.model.forward import first_token_cache
from appliance.model.tokenizer import Tokenizer
from appliance.training.forest import Forest
from appliance.training.frozen import freeze

FIRST_TOKEN = "<|start_of_role|>"
_PROJECTIONS = {
    "qkv": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "o": ("self_attn.o_proj",),
    "gate_up": ("shared_mlp.input_linear",),
    "down": ("shared_mlp.output_linear",),
}
_SCALE = 2.0
_NODES_AT_ONCE = 96  # Neighbouring nodes see few others, so on a CPU attention skips most of a large forest.

_View = tuple[Tensor | slice, Tensor]  # the nodes that some neighbours see, and which of them sees which


class Network(nn.Module):
    def __init__(self, checkpoint: Path, glosses: Mapping[str, str], device: str = "cpu") -> None:
        """`glosses` has the adapter's own tokens, each with the text whose mean embedding it starts from."""
        super().__init__()
        config: dict[str, Any] = json.loads((checkpoint / "config.json").read_bytes())
        self.config, self.tokens, self.device, tokenizer = config, tuple(glosses), device, Tokenizer(checkpoint)
        self.precision = torch.float32 if device == "cpu" else torch.bfloat16  # of products and attention
        base = load_file(checkpoint / "model.safetensors", device)
        self.embedding = base["model.embed_tokens.weight"].float()
        self.norms = {name.removeprefix("model."): weight.float() for name, weight in base.items() if "norm" in name}
        weights = {
            f"{layer}.{name}": torch.cat([base[f"model.layers.{layer}.{part}.weight"] for part in parts])
            for layer in range(config["num_hidden_layers"])
            for name, parts in _PROJECTIONS.items()
        }
        self.frozen = {name: freeze(weight) for name, weight in weights.items()}
        self.slots = {name: slot for slot, name in enumerate(weights)}
        shapes = [weight.shape for weight in weights.values()]
        self.a = nn.ParameterList(torch.randn(RANK, inputs) / (3 * inputs) ** 0.5 for _, inputs in shapes)
        self.b = nn.ParameterList(torch.zeros(outputs, RANK) for outputs, _ in shapes)
        means = [self.embedding[tokenizer.encode(gloss)].mean(0, keepdim=True) for gloss in glosses.values()]
        rows = torch.cat([self.embedding[:0], *means])
        self.input_rows, self.output_rows = nn.Parameter(rows.clone()), nn.Parameter(rows.clone())
        # As at run time, the first token's keys and values come from the base model alone.
        first = first_token_cache(Checkpoint(checkpoint), self.embedding[tokenizer.special(FIRST_TOKEN)].cpu().numpy())
        self.first = torch.from_numpy(first).to(device, self.precision)
        self.to(device)

    def rows(self, ids: Tensor, own: Tensor) -> Tensor:
        size = len(self.embedding)
        if not self.tokens:
            return self.embedding[ids]
        return torch.where((ids < size)[:, None], self.embedding[ids % size], own[(ids - size).clamp(min=0)])

    def logits(self, hidden: Tensor, ids: Tensor) -> Tensor:
        scaling: float = self.config["logits_scaling"]
        return hidden @ self.rows(ids, self.output_rows).T / scaling

    def forward(self, forests: Sequence[Forest]) -> Tensor:
        """Hidden states [forests, nodes, hidden], of forests of one size."""
        config = self.config
        tokens, positions, lasts = torch.from_numpy(np.array(forests)).to(self.device).unbind(1)
        head = config["hidden_size"] // config["num_attention_heads"]
        speeds = config["rope_theta"] ** -(torch.arange(0, head, 2, device=self.device) / head)
        angles = positions[:, None, :, None] * speeds
        turn = torch.stack([angles.cos().tile(2), torch.cat([-angles.sin(), angles.sin()], 3)]).to(self.precision)
        x, views = self.rows(tokens.flatten(), self.input_rows) * config["embedding_multiplier"], self._views(lasts)
        for layer in range(config["num_hidden_layers"]):
            attended = self._attend(layer, self._norm(x, f"layers.{layer}.input_layernorm"), turn, views)
            x = x.add(self._project(attended, f"{layer}.o"), alpha=config["residual_multiplier"])
            normed = self._norm(x, f"layers.{layer}.post_attention_layernorm")
            gate, up = self._project(normed, f"{layer}.gate_up").chunk(2, 1)
            x = x.add(self._project(functional.silu(gate) * up, f"{layer}.down"), alpha=config["residual_multiplier"])
        return self._norm(x, "norm").unflatten(0, tokens.shape)

    def _views(self, lasts: Tensor) -> list[_View]:
        """A node sees the first token, its ancestors and itself."""
        nodes = torch.arange(lasts.shape[1], device=self.device)
        sees = functional.pad((nodes <= nodes[:, None]) & (nodes[:, None] <= lasts[:, None, None]), (1, 0), value=True)
        if sees.is_cuda:
            return [(slice(None), torch.where(sees, 0.0, -torch.inf).to(self.precision))]
        parts = sees.split(_NODES_AT_ONCE, 2)
        return [(seen := part.flatten(0, 2).any(0).nonzero()[:, 0], part[..., seen]) for part in parts]

    def _norm(self, x: Tensor, name: str) -> Tensor:
        normed = functional.rms_norm(x, x.shape[1:], self.norms[f"{name}.weight"], self.config["rms_norm_eps"])
        return normed.to(self.precision)

    def _project(self, x: Tensor, name: str) -> Tensor:
        a, b = (matrices[self.slots[name]].to(self.precision) for matrices in (self.a, self.b))
        return self.frozen[name](x).addmm_(x @ a.T, b.T, alpha=_SCALE)

    def _attend(self, layer: int, x: Tensor, turn: Tensor, views: list[_View]) -> Tensor:
        heads, shared = self.config["num_attention_heads"], self.config["num_key_value_heads"]
        _, forests, _, nodes, head = turn.shape
        qkv = self._project(x, f"{layer}.qkv").view(forests, nodes, -1, head).transpose(1, 2)
        qk, v = qkv.split([heads + shared, shared], 1)
        q, k = (qk * turn[0] + qk.roll(head // 2, 3) * turn[1]).split([heads, shared], 1)
        k, v = (
            torch.cat([first[:, None].expand(forests, -1, 1, -1), later], 2).repeat_interleave(heads // shared, 1)
            for first, later in zip(self.first[layer], (k, v), strict=True)
        )
        attend = partial(functional.scaled_dot_product_attention, scale=self.config["attention_multiplier"])
        parts = q.split([sees.shape[2] for _, sees in views], 2)
        mixed = [attend(q, k[:, :, seen], v[:, :, seen], sees) for q, (seen, sees) in zip(parts, views, strict=True)]
        return torch.cat([part.transpose(1, 2) for part in mixed], 1).reshape(len(x), -1)

    def adapter(self, notes: dict[str, str]) -> Adapter:
        weights = {f"{name}.a": self.a[slot].numpy(force=True) for name, slot in self.slots.items()}
        weights |= {f"{name}.b": self.b[slot].numpy(force=True) * _SCALE for name, slot in self.slots.items()}
        input_rows, output_rows = self.input_rows.numpy(force=True), self.output_rows.numpy(force=True)
        return Adapter(weights, self.tokens, input_rows, output_rows, notes)
