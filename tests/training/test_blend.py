import numpy as np

from appliance.model.adapter import Adapter
from appliance.training.blend import blend


def adapter(a, b):
    rows = np.zeros((0, 16))
    return Adapter({"0.o.a": a, "0.o.b": b}, (), rows, rows, {})


def change(given):
    return given.weights["0.o.b"] @ given.weights["0.o.a"]


def test_a_mean_that_fits_the_rank_is_exact():
    random = np.random.default_rng(1)
    a, mixing = random.normal(size=(2, 16)), random.normal(size=(2, 2))
    one, other = adapter(a, random.normal(size=(12, 2))), adapter(mixing @ a, random.normal(size=(12, 2)))
    mean = blend(one, other)
    assert mean.weights["0.o.a"].shape == (2, 16)
    assert np.allclose(change(mean), (change(one) + change(other)) / 2, atol=1e-5)
    assert np.allclose(change(blend(one, other, 0.25)), 0.75 * change(one) + 0.25 * change(other), atol=1e-5)


def test_a_mean_of_higher_rank_keeps_its_largest_parts():
    axes = np.eye(16)
    one, other = adapter(axes[:2], axes[:, :2] * [8, 2]), adapter(axes[2:4], axes[:, 2:4] * [4, 1])
    assert np.allclose(change(blend(one, other)), np.diag([4, 0, 2] + [0] * 13), atol=1e-5)
