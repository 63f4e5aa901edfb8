"""A frozen projection in 8-bit integers, forwards and backwards, which halves its time on x86-64 processors.

This model's activations have outliers that ruin plain rounding. A Hadamard rotation spreads them over their
neighbours first, and the same rotation of the weights leaves the product as it was.
"""

from functools import reduce
from typing import Any

import torch
from torch import Tensor

_BLOCK = 32
_ROTATION = reduce(torch.kron, [torch.tensor([[1.0, 1.0], [1.0, -1.0]])] * 5) / _BLOCK**0.5
_ZERO = 64  # inputs take 7 bits, since AVX2 adds pairs of products in 16


def _rotated(rows: Tensor, top: int) -> tuple[Tensor, Tensor]:
    """Each row scaled to reach `top`, and the scales."""
    # Through NumPy, whose BLAS is much the faster on AMD processors.
    rotated = torch.from_numpy(rows.detach().reshape(-1, _BLOCK).numpy() @ _ROTATION.numpy()).view(len(rows), -1)
    scales = rotated.abs().amax(1, keepdim=True).clamp(min=1e-20) / top
    return rotated.div_(scales), scales


class _Product:
    def __init__(self, weight: Tensor) -> None:
        rotated, scales = _rotated(weight, 127)
        self._packed = torch.ops.onednn.qlinear_prepack(rotated.round().to(torch.int8), [256, weight.shape[1]])
        self._scales, self._zeros = scales[:, 0].contiguous(), torch.zeros(len(weight), dtype=torch.long)

    def __call__(self, x: Tensor) -> Tensor:
        rotated, scales = _rotated(x, _ZERO - 1)
        whole = rotated.add_(_ZERO + 0.5).to(torch.uint8)
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, _ZERO, self._packed, self._scales, self._zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return product.mul_(scales)


class Frozen:
    def __init__(self, weight: Tensor) -> None:
        self.weight = weight
        self.forward, self.backward = _Product(weight.float()), _Product(weight.float().T)

    def __call__(self, x: Tensor, *, exact: bool) -> Tensor:
        return x @ self.weight.float().T if exact else _Apply.apply(x, self)  # type: ignore[no-untyped-call,unused-ignore]


class _Apply(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, frozen: Frozen) -> Tensor:
        context.frozen = frozen
        return frozen.forward(x)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.frozen.backward(gradient), None
