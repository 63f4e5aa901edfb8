"""The confidence in a call that can be written in several ways, on a made-up model with known probabilities."""

import json
import math

import numpy as np
import pytest
from test_general_prompt import FIRST_SPECIAL, TODAY, Puppet

from appliance.decide.general.decider import ToolDecider
from appliance.tools import Parameter, Tool

DRY = Tool(
    "dry",
    parameters=(
        Parameter("minutes", "integer", True),
        Parameter("rack", "string"),
        Parameter("fan", "string", enum=("auto", "max"), default="auto"),
    ),
)
REQUEST = "dry rack north 40 minutes"
CALL = {"minutes": 40, "rack": "north"}


class Waverer(Puppet):
    """Writes each of its calls with the given probability, a byte at a time."""

    def __init__(self, *calls):
        super().__init__("{")
        self.calls = [(b"\n" + json.dumps({"name": "dry", "arguments": a}).encode(), share) for a, share in calls]
        self.prefills = 0

    def prefill(self, adapter, tokens):
        self.prefills += 1
        return super().prefill(adapter, tokens)

    def logits(self, hidden, ids):
        tokens = self.tokens[:hidden]
        turn = tokens[len(tokens) - tokens[::-1].index(FIRST_SPECIAL + 1) :]
        if not turn:
            return super().logits(hidden, ids)
        begun = b"".join(map(self.tokenizer.token_bytes, turn))
        shares = [sum(s for text, s in self.calls if i < 256 and text.startswith(begun + bytes([i]))) for i in ids]
        return np.array([math.log(share + 1e-12) for share in shares])


def decided(*calls):
    return ToolDecider(Waverer(*calls), adapter=object()).decide(REQUEST, [DRY], today=TODAY)


@pytest.mark.parametrize(
    "same",
    [{"rack": "north", "minutes": 40}, CALL | {"fan": "auto"}, CALL | {"rack": "North"}],
    ids=["another order", "a default spelled out", "another letter case"],
)
def test_ways_to_one_effect_add_up(same):
    decision = decided((CALL, 0.4), (same, 0.3), ({"minutes": 40, "rack": "north 40"}, 0.3))
    assert (decision.outcome, decision.call.arguments) == ("call", CALL)
    assert decision.confidence == pytest.approx(0.7)


def test_calls_with_other_effects_leave_the_doubt():
    decision = decided((CALL, 0.4), (CALL | {"rack": "rack north"}, 0.3), (CALL | {"rack": "north 40"}, 0.3))
    assert (decision.outcome, decision.call.arguments) == ("unsure", CALL)
    assert decision.confidence == pytest.approx(0.4)


def test_the_output_is_the_likeliest_way_alone():
    decision = decided((CALL, 0.4), (CALL | {"fan": "auto"}, 0.3), (CALL | {"rack": "north 40"}, 0.3))
    assert (json.loads(decision.output)["arguments"], decision.repaired) == (CALL, False)


def test_a_confident_call_costs_no_further_pass():
    model = Waverer((CALL, 0.6), (CALL | {"fan": "auto"}, 0.4))
    decision = ToolDecider(model, adapter=object()).decide(REQUEST, [DRY], today=TODAY)
    assert (decision.outcome, decision.confidence, model.prefills) == ("call", pytest.approx(0.6), 1)
