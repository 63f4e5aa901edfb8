"""Head counts that are said as their members. No model."""

from datetime import date

import pytest

from appliance.decide.general.decision import ToolDecision
from appliance.decide.general.hints import hinted_amounts
from appliance.decide.general.said import Said
from appliance.decide.general.verdict import judge
from appliance.tools import Parameter, Tool

TODAY = date(2031, 1, 29)
GUESTS = Parameter("guests", "integer")
CABIN = Tool("book_cabin", parameters=(GUESTS, Parameter("children", "integer")))


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        ("a cabin for me and three friends", [4]),
        ("my partner and I, at 7", [2]),
        ("2 adults, a child and my parents", [5]),
        ("我和两个同事", [3]),
        ("两大一小", [3]),
        ("我带爸妈去", [3]),
        ("我们仨", [3]),
        ("three friends told me about it", []),
        ("me, my wife and her friends", []),
        ("it is for Tom, my wife and me", []),
        ("me, my wife and Tom", []),
        ("split it between me and two friends and round up", [3]),
        ("six people, and my brother and I pay", []),
        ("我和我妈请客，一共八个人", []),
        ("我两小时后到", []),
    ],
)
def test_members_add_up_unless_some_are_uncounted_or_a_total_is_said(text, sizes):
    assert list(hinted_amounts(GUESTS, Said(text, TODAY))) == sizes


@pytest.mark.parametrize("name", ["adults", "guest_id", "price_per_guest", "nights"])
def test_only_a_count_of_everyone_takes_the_sum(name):
    assert not hinted_amounts(Parameter(name, "integer"), Said("2 adults and 3 kids", TODAY))


@pytest.mark.parametrize(
    ("written", "outcome", "guests"),
    [({"guests": 5}, "call", 5), ({"guests": 2, "children": 3}, "call", 2), ({"guests": 2}, "unsure", 5)],
)
def test_a_part_of_the_party_becomes_a_question_about_all(written, outcome, guests):
    decision = judge(ToolDecision("call"), CABIN, written, Said("a cabin, 2 adults and 3 kids", TODAY))
    assert (decision.outcome, decision.call.arguments["guests"]) == (outcome, guests)
