"""The mean of two adapters of one run, which evens out the noise that each has from its last steps."""

from dataclasses import replace

import numpy as np

from appliance.model.adapter import Adapter


def blend(earlier: Adapter, later: Adapter, share: float = 0.5) -> Adapter:
    """Of the same rank. `share` is the later one's weight, whose own tokens and notes it has."""
    weights = {}
    for name in (key.removesuffix(".a") for key in later.weights if key.endswith(".a")):
        a = np.vstack([adapter.weights[f"{name}.a"] for adapter in (earlier, later)]).astype(np.float32)
        first, second = (adapter.weights[f"{name}.b"].astype(np.float32) for adapter in (earlier, later))
        b = np.hstack([first * (1 - share), second * share])
        weights[f"{name}.a"], weights[f"{name}.b"] = _nearest(a, b, rank=len(a) // 2)
    return replace(later, weights=weights)


def _nearest(a: np.ndarray, b: np.ndarray, rank: int) -> tuple[np.ndarray, np.ndarray]:
    """The factors of that rank whose product is nearest to `b @ a`, found without forming it."""
    (inputs, from_inputs), (outputs, to_outputs) = np.linalg.qr(a.T), np.linalg.qr(b)
    left, sizes, right = np.linalg.svd(to_outputs @ from_inputs.T)
    roots = np.sqrt(sizes[:rank])
    return (right[:rank] * roots[:, None]) @ inputs.T, outputs @ left[:, :rank] * roots
