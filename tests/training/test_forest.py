"""Sequences that share their beginnings."""

from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.training.forest import plant

SEQUENCES = st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=6), min_size=1, max_size=8)


def seen_by(forest, node):
    return [other for other in range(node + 1) if forest.lasts[other] >= node]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(SEQUENCES)
def test_a_node_sees_its_own_sequence_so_far_and_no_other(sequences):
    forest, paths = plant(sequences)
    assert len(forest.tokens) == len({tuple(s[: end + 1]) for s in sequences for end in range(len(s))})
    for sequence, path in zip(sequences, paths, strict=True):
        assert forest.tokens[path].tolist() == sequence
        for place, node in enumerate(path, 1):
            assert (seen_by(forest, node), forest.positions[node]) == (path[:place], place)


def test_padding_stands_apart():
    forest = plant([[7, 8], [7, 9]])[0].padded(5)
    assert [seen_by(forest, node) for node in range(5)] == [[0], [0, 1], [0, 2], [3], [4]]
