"""A frozen projection. On an x86-64 processor it runs in 8-bit integers, both ways, which halves its time.

This model's activations have outliers that ruin plain rounding. A Hadamard rotation spreads them over their
neighbours first, and the same rotation of the weights leaves the product as it was.
"""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

_BLOCK = 32
_ROTATION = reduce(torch.kron, [torch.tensor([[1.0, 1.0], [1.0, -1.0]])] * 5) / _BLOCK**0.5
_ZERO = 64  # inputs take 7 bits, since AVX2 adds pairs of products in 16


def freeze(weight: Tensor) -> Callable[[Tensor], Tensor]:
    return partial(functional.linear, weight=weight.bfloat16()) if weight.is_cuda else _Frozen(weight)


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


class _Frozen:
    def __init__(self, weight: Tensor) -> None:
        self.forward, self.backward = _Product(weight.float()), _Product(weight.float().T)

    def __call__(self, x: Tensor) -> Tensor:
        return _Apply.apply(x, self)  # type: ignore[no-untyped-call,unused-ignore]


class _Apply(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, frozen: _Frozen) -> Tensor:
        context.frozen = frozen
        return frozen.forward(x)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.frozen.backward(gradient), None
