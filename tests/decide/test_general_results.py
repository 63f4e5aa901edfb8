"""Calls that rest on an earlier turn or its result. No model."""

from datetime import date

import pytest

from appliance.decide.general.decision import ToolDecision, Turn
from appliance.decide.general.said import Said
from appliance.decide.general.verdict import judge
from appliance.tools import Call, Parameter, Tool

FEED = Tool("feed_hens", "Give the hens grain.", (Parameter("grams", "integer", True),))
LABEL = Tool("print_label", "Print a label.", (Parameter("text", "string", True),))
FED = Turn("feed the hens 30 grams", Call("feed_hens", {"grams": 30}), {"left": 420})
TANK = Turn("how full is the tank?", Call("read_tank", {}), {"tank": {"level": 64}})
FOUND = Turn("look up Ines", Call("find", {"name": "Ines"}), {"name": "Ines", "phone": "555 0134", "spouse": "Piet"})
RING = Tool("ring", "Ring a person.", (Parameter("name", "string", True),))
CANCEL = Tool("cancel_lesson", "Cancel a lesson.", (Parameter("lesson_id", "integer", True),))
LESSONS = [{"id": 51, "subject": "chess"}, {"id": 52, "subject": "piano"}, {"id": 58, "subject": "latin"}]


def judged(text, tool, value, *history):
    name = tool.parameters[0].name
    decision = judge(ToolDecision("call"), tool, {name: value}, Said(text, date(2031, 1, 29), history))
    return decision.outcome, decision.call.arguments[name]


@pytest.mark.parametrize("text", ["again", "do it again", "feed the hens", "再来一次"])
@pytest.mark.parametrize("history", [[FED], [FED, TANK], [Turn(FED.text, FED.call, "420 g to go")]])
def test_a_repeat_offers_the_last_amount_and_not_the_results(text, history):
    assert judged(text, FEED, 420, *history) == ("unsure", 30)


def test_an_amount_from_an_unrelated_result_is_asked_about():
    assert judged("feed the hens", FEED, 64, TANK) == ("unsure", 64)


@pytest.mark.parametrize(
    ("text", "value", "earlier"),
    [
        ("feed the hens 420 grams", 420, FED),
        ("give them what is left", 420, FED),
        ("again", 30, FED),
        ("feed the hens", 55, Turn("their ration?", Call("ration", {}), {"grams": 55})),
        ("give them that", 55, Turn("their ration?", Call("ration", {}), 55)),
    ],
)
def test_an_amount_that_is_said_or_pointed_to_passes(text, value, earlier):
    assert judged(text, FEED, value, earlier) == ("call", value)


def test_a_look_up_may_take_its_next_page_from_the_result():
    tool = Tool("list_eggs", parameters=(Parameter("page", "integer"),))
    assert judged("more", tool, 2, Turn("list eggs", Call(tool.name, {"page": 1}), {"next": 2})) == ("call", 2)


@pytest.mark.parametrize(
    ("text", "value", "outcome"),
    [
        ("put her phone number on a label", "Ines", "unsure"),
        ("put her phone number on a label", "555-0134", "call"),
        ("put her name on a label", "Ines", "call"),
        ("a label with the words phone charger", "phone charger", "call"),
    ],
)
def test_a_named_field_must_be_the_one_that_is_taken(text, value, outcome):
    assert judged(text, LABEL, value, FOUND) == (outcome, value)


@pytest.mark.parametrize(
    ("text", "value", "outcome"),
    [
        ("ring her", "Ines", "call"),
        ("ring her now please", "Ines", "call"),
        ("ring her, the delivery is late", "Ines", "call"),
        ("给她打电话", "Ines", "call"),
        ("ring her spouse", "Piet", "call"),
        ("ring her", "Piet", "unsure"),
        ("ring her sister", "Ines", "unsure"),
        ("I saw her", "Ines", "unsure"),
    ],
)
def test_a_pronoun_is_the_one_who_was_looked_up(text, value, outcome):
    assert judged(text, RING, value, FOUND) == (outcome, value)


@pytest.mark.parametrize(
    ("text", "value", "outcome"),
    [
        ("cancel the second", 52, "call"),
        ("cancel the last one", 58, "call"),
        ("取消最后一个", 58, "call"),
        ("cancel the piano one", 52, "call"),
        ("cancel 58", 58, "call"),
        ("cancel it", 51, "unsure"),
        ("cancel the second", 58, "unsure"),
        ("cancel the second", 2, "unsure"),
        ("cancel the fourth", 58, "unsure"),
        ("cancel the first two", 51, "unsure"),
        ("cancel the piano one", 51, "unsure"),
    ],
)
@pytest.mark.parametrize("result", [LESSONS, {"count": 3, "lessons": LESSONS}])
def test_one_of_several_records_must_be_singled_out(text, value, outcome, result):
    listed = Turn("my lessons?", Call("list_lessons", {}), result)
    assert judged(text, CANCEL, value, listed) == (outcome, value)


@pytest.mark.parametrize(
    "text", ["another 20 grams", "give them 20 too", "再喂20克", "feed the hens 20, they look thin"]
)
def test_a_follow_up_passes(text):
    assert judged(text, FEED, 20, FED) == ("call", 20)


@pytest.mark.parametrize("text", ["they only ate 20 grams", "take 20 grams back", "make that 20", "少喂20克"])
def test_a_remark_or_an_amendment_is_no_second_call(text):
    assert judged(text, FEED, 20, FED) == ("unsure", 20)


def test_a_setting_may_be_amended():
    tool = Tool("set_heater", parameters=(Parameter("level", "integer", True),))
    assert judged("make it 3", tool, 3, Turn("heater to 2", Call(tool.name, {"level": 2}))) == ("call", 3)
