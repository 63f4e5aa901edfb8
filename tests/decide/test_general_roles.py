"""Two values of one kind, read with the tool listed both ways. The model's leanings are given."""

import pytest
from test_general_prompt import TODAY

from appliance.decide.general.attempt import Draft
from appliance.decide.general.roles import MAX_PAIRS, with_roles_tested
from appliance.decide.general.said import Said
from appliance.decide.general.writer import Written
from appliance.tools import Parameter, Tool

OVEN = Tool("heat", parameters=(Parameter("top", "integer"), Parameter("bottom", "integer")))
HEAT = "180 below and 210 above"
IN_ORDER, EXCHANGED = {"top": 180, "bottom": 210}, {"top": 210, "bottom": 180}


class Leaning:
    def __init__(self, lead):
        self.given, self.probes = lead, []

    def lead(self, own, other):
        self.probes.append((own.arguments, other.arguments))
        return self.given


def reread(forwards, backwards, text=HEAT, tool=OVEN, arguments=IN_ORDER):
    """Whether it is doubted, its arguments, and the listings that were read anew."""
    listings = []

    def attempt_with(shown):
        listings.append([parameter.name for parameter in shown.parameters])
        return Leaning(backwards)

    draft = Draft(tool, arguments, [], Written("", True, []))
    draft = with_roles_tested(draft, Said(text, TODAY), Leaning(forwards), attempt_with)
    return draft.doubtful, draft.arguments, listings


@pytest.mark.parametrize(
    ("forwards", "backwards", "doubtful", "arguments"),
    [(4, 2, False, IN_ORDER), (4, -3, True, IN_ORDER), (4, -6, True, EXCHANGED)],
)
def test_the_mean_of_both_listings_decides(forwards, backwards, doubtful, arguments):
    assert reread(forwards, backwards) == (doubtful, arguments, [["bottom", "top"]])


def test_a_clear_lead_needs_no_second_listing():
    assert reread(9, -20) == (False, IN_ORDER, [])


@pytest.mark.parametrize(
    ("text", "second", "arguments"),
    [
        (HEAT, Parameter("bottom", "integer"), EXCHANGED),
        (HEAT, Parameter("bottom", "integer", minimum=200), IN_ORDER),
        ("180 on top", Parameter("bottom", "integer"), IN_ORDER),
        ("180 and 210 grams", Parameter("seconds", "integer"), {"top": 180, "seconds": 210}),
        ("180 for bread", Parameter("dish", "string"), {"top": 180, "dish": "bread"}),
    ],
    ids=["against the order", "a range decides", "not said", "a unit decides", "two kinds"],
)
def test_a_pair_that_order_cannot_have_decided_is_left(text, second, arguments):
    tool = Tool("heat", parameters=(OVEN.parameters[0], second))
    assert reread(0, -20, text, tool, arguments) == (False, arguments, [])


def test_lists_are_exchanged_whole():
    tool = Tool("edit", parameters=(Parameter("add", "array"), Parameter("remove", "array")))
    found = reread(1, -5, "strike rice and oats, note tea", tool, {"add": ["rice", "oats"], "remove": ["tea"]})
    assert found[:2] == (True, {"add": ["tea"], "remove": ["rice", "oats"]})


def test_each_parameter_is_probed_with_both_values_and_the_pairs_are_bounded():
    arguments, leaning = {f"p{n}": n for n in range(11, 31)}, Leaning(9)
    tool = Tool("many", parameters=tuple(Parameter(name, "integer") for name in arguments))
    said = Said("; ".join(map(str, arguments.values())), TODAY)
    with_roles_tested(Draft(tool, arguments, [], Written("", True, [])), said, leaning, None)
    assert leaning.probes[:2] == [({"p11": 11}, {"p11": 12}), ({"p12": 12}, {"p12": 11})]
    assert len(leaning.probes) == 2 * MAX_PAIRS
