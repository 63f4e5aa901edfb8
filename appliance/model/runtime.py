"""Runs a built model: tokens in, hidden states out, and the logits of chosen tokens."""

import os
from collections.abc import Sequence
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
import onnxruntime

from appliance.model import store
from appliance.model.adapter import RANK, Adapter
from appliance.model.architecture import CONTEXT, Architecture
from appliance.model.pages import LazyArray, release_file_pages
from appliance.model.store import ModelError
from appliance.model.tokenizer import Tokenizer
from appliance.model.vocabulary import Vocabulary

_TOKENS_AT_ONCE = 32  # A pass's working memory grows with its tokens.
_LOGITS_AT_ONCE = 8192  # Sorting a whole vocabulary's ids at once would take megabytes.


class Model:
    """A decoder with a key-value cache for each adapter. Use it from one thread at a time.

    The first token is always in place and is never fed. `length` counts the tokens after it, and `context` is the
    most that there can be. A damaged file, an adapter that does not fit or too many tokens raise `ModelError`.
    """

    def __init__(self, folder: Path, threads: int | None = None) -> None:
        manifest = store.verify(folder)
        self.name = f"{manifest.base} {manifest.precision}"
        self.fits_shipped_adapters = manifest.base == store.DEFAULT_BASE
        self.chat = manifest.chat
        self.context = CONTEXT - 1
        self.architecture = manifest.architecture
        self.tokenizer = Tokenizer(folder)
        self._vocabulary = Vocabulary(folder / store.VOCABULARY, self.architecture.hidden)
        self._first_output_row = 0 if self.architecture.tied else self.architecture.vocabulary
        self._first_token = np.load(folder / store.FIRST_TOKEN)
        self._session = _open_session(folder / store.GRAPH, threads or _usable_cores())
        release_file_pages(folder / store.WEIGHTS, list(Path(onnxruntime.__file__).parent.glob("capi/*.so*")))
        self._base_lane = self._new_lane(None)
        self._lanes: WeakKeyDictionary[Adapter, _Lane] = WeakKeyDictionary()
        self._lane = self._base_lane

    @property
    def length(self) -> int:
        return len(self._lane.tokens)

    def begin(self, adapter: Adapter | None) -> None:
        """Starts afresh, just after the first token."""
        self._select(adapter)
        self.rewind(0)

    def prefill(self, adapter: Adapter | None, tokens: Sequence[int]) -> np.ndarray:
        """Like `begin` and `feed`, but keeps what this adapter's cache shares with `tokens`. Gives the last state."""
        if not len(tokens):
            raise ModelError("a prompt needs at least one token")
        self._check_room(len(tokens))
        self._select(adapter)
        shared, most = 0, min(self.length, len(tokens) - 1)  # The last token is always run, for its state.
        while shared < most and self._lane.tokens[shared] == tokens[shared]:
            shared += 1
        self.rewind(shared)
        for chunk in _chunks(self._checked(tokens[shared:])):
            hidden = self._run(chunk)
        last: np.ndarray = hidden[-1]
        return last

    def feed(self, tokens: Sequence[int]) -> np.ndarray:
        """Appends tokens, and gives the final-normed hidden state of each: [tokens, hidden]."""
        self._check_room(self.length + len(tokens))
        states = [self._run(chunk) for chunk in _chunks(self._checked(tokens))]
        return np.concatenate(states) if states else np.empty((0, self.architecture.hidden), np.float32)

    def rewind(self, length: int) -> None:
        """Forgets all but the first `length` tokens."""
        if not 0 <= length <= self.length:
            raise ModelError(f"cannot rewind {self.length} tokens to {length}")
        del self._lane.tokens[length:]

    def logits(self, hidden: np.ndarray, ids: np.ndarray) -> np.ndarray:
        """The logits of `ids`, in their order, after one hidden state. The cost grows with their number."""
        parts = np.array_split(ids, 1 + len(ids) // _LOGITS_AT_ONCE)
        return np.concatenate([self._logits(hidden, self._checked(part)) for part in parts])

    def _logits(self, hidden: np.ndarray, ids: np.ndarray) -> np.ndarray:
        extra = ids >= self.tokenizer.size
        logits = np.empty(len(ids), np.float32)
        logits[~extra] = self._vocabulary.dot(ids[~extra] + self._first_output_row, hidden)
        logits[extra] = np.vecdot(self._lane.output_rows[ids[extra] - self.tokenizer.size], hidden)
        return logits / self.architecture.logits_scaling

    def _run(self, ids: np.ndarray) -> np.ndarray:
        lane, extra = self._lane, ids >= self.tokenizer.size
        self._make_room(self.length + len(ids))
        embeddings = np.empty((len(ids), self.architecture.hidden), np.float32)
        embeddings[~extra] = self._vocabulary.rows(ids[~extra])
        embeddings[extra] = lane.input_rows[ids[extra] - self.tokenizer.size]
        hidden = np.empty_like(embeddings)
        lane.last_position[...] = self.length + len(ids)  # The first token is at position 0.
        lane.length[...] = lane.last_position[0] + 1
        lane.bind_input("embeddings", embeddings)
        lane.bind_output("hidden", hidden)
        try:
            self._session.run_with_iobinding(lane.binding)
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise ModelError(f"{self.name} failed to run: {error}") from error
        lane.tokens += ids.tolist()
        return hidden

    def _make_room(self, length: int) -> None:
        """All the caches together keep the memory of one full one. The others only save time, so they give way."""
        self._lane.longest = max(self._lane.longest, length)
        lanes = [self._base_lane, *self._lanes.values()]
        if sum(lane.longest for lane in lanes) > self.context:
            for lane in lanes:
                if lane.longest and lane is not self._lane:
                    lane.empty()

    def _select(self, adapter: Adapter | None) -> None:
        if adapter is not None and adapter not in self._lanes:
            self._check_fit(adapter)
            self._lanes[adapter] = self._new_lane(adapter)
        self._lane = self._base_lane if adapter is None else self._lanes[adapter]

    def _new_lane(self, adapter: Adapter | None) -> "_Lane":
        adapter = adapter or _no_adapter(self.architecture)
        return _Lane(self._session.io_binding(), self.architecture, self._first_token, adapter)

    def _check_fit(self, adapter: Adapter) -> None:
        expected = self.architecture.adapter_shapes(RANK)
        found = {name: weight.shape for name, weight in adapter.weights.items()}
        for name, rows in {"input_rows": adapter.input_rows, "output_rows": adapter.output_rows}.items():
            expected[name], found[name] = (len(adapter.tokens), self.architecture.hidden), rows.shape
        for name in expected | found:
            if found.get(name) != expected.get(name):
                raise ModelError(
                    f"the adapter does not fit {self.name}: its {name} is {found.get(name, 'missing')} "
                    f"and should be {expected.get(name, 'absent')}"
                )

    def _check_room(self, tokens: int) -> None:
        if tokens > self.context:
            raise ModelError(f"{tokens} tokens do not fit the model's context of {self.context}")

    def _checked(self, tokens: Sequence[int] | np.ndarray) -> np.ndarray:
        ids, size = np.asarray(tokens, np.int64), self.tokenizer.size + len(self._lane.input_rows)
        if len(unknown := ids[(ids < 0) | (ids >= size)]):
            raise ModelError(f"token {unknown[0]} is not among the {size} of this model and adapter")
        return ids


class _Lane:
    """An adapter and its cache, bound to the graph's inputs once. ONNX Runtime reads and writes them in place."""

    def __init__(
        self, binding: onnxruntime.IOBinding, shape: Architecture, first_token: np.ndarray, adapter: Adapter
    ) -> None:
        self.binding = binding
        self.tokens: list[int] = []
        self.longest = 0  # the tokens that the cache holds memory for
        self.input_rows, self.output_rows = adapter.input_rows, adapter.output_rows
        self.last_position, self.length = np.zeros(1, np.int32), np.zeros((), np.int32)
        self._bound: dict[str, np.ndarray] = {}  # A binding holds only addresses.
        self.bind_input("last_position", self.last_position)
        self.bind_input("length", self.length)
        for name, weight in adapter.weights.items():
            self.bind_input(name, np.ascontiguousarray(weight, np.float16))

        self._first_token = first_token
        self._cache = LazyArray((shape.layers, 2, 1, shape.kv_heads, CONTEXT, shape.head_size))
        self.empty()
        for layer, pair in enumerate(self._cache.values):
            for kind, buffer in zip(("keys", "values"), pair, strict=True):
                self.bind_input(f"{layer}.{kind}", buffer)
                self.bind_output(f"{layer}.{kind}.new", buffer)

    def empty(self) -> None:
        self.tokens, self.longest = [], 0
        self._cache.release()
        self._cache.values[:, :, 0, :, 0] = self._first_token

    def bind_input(self, name: str, array: np.ndarray) -> None:
        self._bound[name] = array
        self.binding.bind_input(name, "cpu", 0, array.dtype.type, array.shape, array.ctypes.data)

    def bind_output(self, name: str, array: np.ndarray) -> None:
        self._bound[name] = array
        self.binding.bind_output(name, "cpu", 0, array.dtype.type, array.shape, array.ctypes.data)


def _no_adapter(shape: Architecture) -> Adapter:
    weights = {name: np.zeros(sizes, np.float16) for name, sizes in shape.adapter_shapes(rank=0).items()}
    rows = np.zeros((0, shape.hidden), np.float32)
    return Adapter(weights, (), rows, rows, {})


def _chunks(ids: np.ndarray) -> list[np.ndarray]:
    return [ids[start : start + _TOKENS_AT_ONCE] for start in range(0, len(ids), _TOKENS_AT_ONCE)]


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _open_session(graph: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # It is fused as written.
    # Nodes run in the order written. By default every adapter matrix would be widened first, and held at once.
    options.execution_order = onnxruntime.ExecutionOrder.PRIORITY_BASED
    options.enable_cpu_mem_arena = False
    options.enable_mem_pattern = False
    options.add_session_config_entry("session.force_spinning_stop", "1")  # Threads spin within a pass, never after.
    try:
        return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        raise ModelError(f"ONNX Runtime {onnxruntime.__version__} cannot load {graph}: {error}") from error
