"""Picks a token, reading as little of the model's output table as it can.

Inside a string nearly all of 100,000 rows are legal, and reading them costs about three passes of the model. But most
strings are copied from the request. So a few likely rows are read first, and if they clearly go on with a copy, or end
one, the rest are left alone. The model reads rows in small chunks, so none stays in memory either way.
"""

from collections.abc import Sequence

import numpy as np

from appliance.grammar import Vocabulary
from appliance.model.runtime import Model

FEW_ROWS = 4096
COMMON_TOKENS = 1024  # the lowest ids: single bytes, and the commonest pieces
CLEAR_COPY = 0.97
LEAST_RIVAL = 0.03  # the probability under which a token is not worth following
MIN_COPY_BYTES = 3  # a letter or two is in any sentence, and may begin a code: "US" of "USD"


class Rows:
    def __init__(self, model: Model, vocabulary: Vocabulary, quotes: Sequence[int]) -> None:
        """`quotes` are the tokens that commonly end a string."""
        self._model = model
        self._vocabulary = vocabulary
        self._always = [*range(min(COMMON_TOKENS, len(vocabulary))), *quotes]
        self._likely = np.zeros(len(vocabulary), np.bool_)
        self._source = b""

    def expect(self, prompt: Sequence[int], source: str) -> None:
        """Strings are likely to be made of the prompt's tokens, and copied from `source`."""
        self._source = source.lower().encode(errors="replace")
        self._likely[:] = False
        self._likely[self._always] = self._likely[list(prompt)] = True
        for word in set(source.split()):  # as it is spelled at the start of a string
            self._likely[
                self._model.tokenizer.encode(word.strip("'\"([")) + self._model.tokenizer.encode(word.title())
            ] = True

    def chance(self, hidden: np.ndarray, token: int, rival: int | None) -> float:
        """Against one rival, or with none among all tokens."""
        if rival is not None:
            return float(self._chances(hidden, np.array([token, rival]))[0])
        return float(self._chances(hidden, np.arange(len(self._vocabulary)))[token])

    def choose(self, hidden: np.ndarray, allowed: np.ndarray, output: bytes) -> list[tuple[int, float]]:
        """The best of the allowed tokens after `output` and then its rivals, each with its probability among them."""
        if len(allowed) > FEW_ROWS:
            token, chance = self._best(hidden, allowed[self._likely[allowed]])[0]
            string = output.rpartition(b'"')[2] + self._vocabulary[token].partition(b'"')[0]
            if chance >= CLEAR_COPY and len(string) >= MIN_COPY_BYTES and string.lower() in self._source:
                return [(token, chance)]
        return self._best(hidden, allowed)

    def _best(self, hidden: np.ndarray, ids: np.ndarray) -> list[tuple[int, float]]:
        chances = self._chances(hidden, ids)
        likely = np.flatnonzero(chances >= min(LEAST_RIVAL, chances.max()))
        return [(int(ids[place]), float(chances[place])) for place in sorted(likely, key=lambda place: -chances[place])]

    def _chances(self, hidden: np.ndarray, ids: np.ndarray) -> np.ndarray:
        chances = self._model.logits(hidden, ids).astype(np.float64)
        chances -= chances.max()  # in place, since there may be one for every token
        np.exp(chances, out=chances)
        chances /= chances.sum()
        return chances
