import numpy as np
import pytest

from appliance.model import build, graph
from appliance.model.adapter import RANK, Adapter
from appliance.model.checkpoint import Checkpoint
from appliance.model.forward import first_token_cache, forward
from appliance.model.runtime import Model
from appliance.model.store import VOCABULARY, ModelError
from appliance.model.vocabulary import Vocabulary

TOKENS = np.random.default_rng(1).integers(2, 1500, 80).tolist()  # more than one pass


@pytest.fixture
def model(tiny_model):
    return Model(tiny_model, threads=1)


def random_adapter(model, seed=0, rank=RANK):
    random = np.random.default_rng(seed)
    shapes = model.architecture.adapter_shapes(rank)
    weights = {name: random.normal(0, 0.15, shape).astype(np.float16) for name, shape in shapes.items()}
    rows = random.normal(0, 0.1, (2, 3, model.architecture.hidden)).astype(np.float16)
    return Adapter(weights, ("x", "y", "z"), rows[0], rows[1], {})


def in_numpy(checkpoint, rows, weights, adapter=None):
    def project(layer, name, inputs):
        outputs = inputs @ weights(layer, name).T
        if adapter:
            outputs += inputs @ adapter.weights[f"{layer}.{name}.a"].T @ adapter.weights[f"{layer}.{name}.b"].T
        return outputs

    first_token = first_token_cache(checkpoint, checkpoint.embedding()[0].astype(np.float32))
    return forward(checkpoint, first_token, [rows], project)


def with_float_weights(folder, tokens):
    checkpoint = Checkpoint(folder)
    return in_numpy(checkpoint, checkpoint.embedding()[tokens].astype(np.float32), checkpoint.projection)


def error(found, expected):
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)


def afresh(model, adapter, tokens):
    model.begin(adapter)
    return model.feed(tokens)


def test_int8_graph_is_near_the_float_weights(model, tiny_checkpoint):
    assert error(model.feed(TOKENS), with_float_weights(tiny_checkpoint, TOKENS)) < 0.03


@pytest.mark.parametrize("precision", ["int4", "int8"])
def test_graph_equals_numpy_with_and_without_an_adapter(tiny_checkpoint, tmp_path, monkeypatch, precision):
    # With float32 arithmetic and the same rounded weights on both sides, nothing may differ.
    projections = {}
    monkeypatch.setattr(graph, "_INT8_ARITHMETIC", 0)
    monkeypatch.setattr(build, "write_graph", lambda *given: (projections.update(given[2]), graph.write_graph(*given)))
    build.build(tmp_path / "model", precision, tiny_checkpoint)
    model, checkpoint = Model(tmp_path / "model", threads=1), Checkpoint(tiny_checkpoint)
    assert model.name == f"tiny {precision}"

    def weights(layer, name):
        return projections[layer, name].restore()

    rows = Vocabulary(tmp_path / "model" / VOCABULARY, 128).rows(np.array(TOKENS))
    assert error(model.feed(TOKENS), in_numpy(checkpoint, rows, weights)) < 1e-4

    adapter, size = random_adapter(model), model.tokenizer.size
    rows = np.concatenate([adapter.input_rows[[2]], rows, adapter.input_rows[[0]]])
    hidden = afresh(model, adapter, [size + 2, *TOKENS, size])
    assert error(hidden, in_numpy(checkpoint, rows, weights, adapter)) < 1e-4
    assert error(hidden, in_numpy(checkpoint, rows, weights)) > 0.5


@pytest.mark.parametrize("ids", [[], [7], [1400, 3, 1502, 3, 1500], [*range(1503)] * 7, range(1499, 0, -11)])
def test_logits_are_the_asked_rows_in_order(model, tiny_checkpoint, ids):
    adapter, ids = random_adapter(model), np.array(ids, int)
    hidden = model.prefill(adapter, TOKENS)
    rows = np.concatenate([Checkpoint(tiny_checkpoint).embedding().astype(np.float32), adapter.output_rows])
    np.testing.assert_allclose(model.logits(hidden, ids), rows[ids] @ hidden / 4, atol=0.01)


def test_one_token_at_a_time_equals_one_feed(model):
    together = afresh(model, None, TOKENS)
    model.begin(None)
    # Activations are rounded to 8 bits, so a last-place difference in attention can move a state slightly.
    assert error(np.concatenate([model.feed([token]) for token in TOKENS]), together) < 0.005
    assert model.length == len(TOKENS)


def test_rewind_forgets_later_tokens(model):
    expected = afresh(model, None, TOKENS)[10:]
    afresh(model, None, TOKENS[:10] + TOKENS[::-1])
    model.rewind(10)
    assert error(model.feed(TOKENS[10:]), expected) < 0.005


@pytest.mark.parametrize(
    ("cached", "fed"), [([], 80), (TOKENS[:50], 30), ([*TOKENS[:20], 5, 6], 60), (TOKENS, 1), ([*TOKENS, 9], 1)]
)
def test_prefill_feeds_only_what_the_adapters_cache_lacks(model, monkeypatch, cached, fed):
    adapter = random_adapter(model)
    expected = afresh(model, adapter, TOKENS)[-1]
    afresh(model, adapter, cached)
    afresh(model, random_adapter(model, seed=1), TOKENS)
    passes, run = [], model._run
    monkeypatch.setattr(model, "_run", lambda ids: passes.append(len(ids)) or run(ids))
    assert error(model.prefill(adapter, TOKENS), expected) < 0.005
    assert (sum(passes), model.length) == (fed, len(TOKENS))


def test_the_whole_context_is_usable_and_no_more(model, tiny_checkpoint):
    tokens = (TOKENS * 13)[: model.context]
    assert error(model.prefill(None, tokens), with_float_weights(tiny_checkpoint, tokens)[-1]) < 0.03
    with pytest.raises(ModelError, match="1024 tokens do not fit the model's context of 1023"):
        model.feed([5])
    assert model.length == model.context


@pytest.mark.parametrize("token", [-1, 1500])
def test_unknown_token_is_refused_before_any_is_fed(model, token):
    with pytest.raises(ModelError, match=f"token {token} is not among"):
        model.feed([*TOKENS, token])
    assert model.length == 0


def test_adapter_of_another_shape_is_refused(model):
    with pytest.raises(ModelError, match=r"does not fit tiny int8: its 0.qkv.a is \(4, 128\)"):
        model.begin(random_adapter(model, rank=4))


def test_empty_prompt_and_rewind_past_the_end_are_refused(model):
    with pytest.raises(ModelError, match="at least one token"):
        model.prefill(None, [])
    with pytest.raises(ModelError, match="cannot rewind 0 tokens to 1"):
        model.rewind(1)


def test_caches_together_hold_one_context_and_an_emptied_one_works_again(model, monkeypatch):
    adapter = random_adapter(model)
    expected = model.prefill(adapter, TOKENS)
    model.prefill(None, (TOKENS * 13)[: model.context - len(TOKENS)])
    passes, run = [], model._run
    monkeypatch.setattr(model, "_run", lambda ids: passes.append(len(ids)) or run(ids))
    model.prefill(adapter, TOKENS)
    assert passes == [1]

    model.prefill(None, (TOKENS * 13)[: model.context - len(TOKENS) + 1])
    passes.clear()
    np.testing.assert_array_equal(model.prefill(adapter, TOKENS), expected)
    assert sum(passes) == len(TOKENS)
