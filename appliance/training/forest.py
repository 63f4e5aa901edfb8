"""Lays sequences out with no padding, so that a beginning which they share is computed once."""

from typing import NamedTuple

import numpy as np


class Forest(NamedTuple):
    """Each array has an entry a node. Nodes come depth first, so a node's descendants follow it without a gap."""

    tokens: np.ndarray
    positions: np.ndarray  # from 1, since the model's first token stands before every root
    lasts: np.ndarray  # the last node that descends from this one, or itself

    def padded(self, size: int) -> "Forest":
        """With lone nodes added, which no other node sees."""
        added = np.arange(len(self.tokens), size)
        zeros = np.zeros_like(added)
        return Forest(np.append(self.tokens, zeros), np.append(self.positions, zeros), np.append(self.lasts, added))


def plant(sequences: list[list[int]]) -> tuple[Forest, list[list[int]]]:
    """Also gives each sequence's nodes."""
    nodes: dict[tuple[int, int], int] = {}  # by parent and token
    paths: list[list[int]] = [[] for _ in sequences]
    for sequence, path in sorted(zip(sequences, paths, strict=True)):
        for token in sequence:
            path.append(nodes.setdefault((path[-1] if path else -1, token), len(nodes)))
    positions, lasts = np.zeros((2, len(nodes)), np.int64)
    for path in paths:
        positions[path] = np.arange(1, len(path) + 1)
        lasts[path] = np.maximum(lasts[path], path[-1])
    return Forest(np.array([token for _, token in nodes]), positions, lasts), paths
