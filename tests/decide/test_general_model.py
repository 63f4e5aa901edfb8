"""The real model, on tools and sentences that are model-written."""

from datetime import date

import pytest

from appliance.decide.general.decider import ToolDecider, ToolDecision, Turn
from appliance.model.runtime import Model
from appliance.tools import Call, Parameter, Tool

TODAY = date(2031, 1, 29)

FEED = Tool("feed_fish", "Give the fish food.", (Parameter("grams", "integer", True, minimum=1, maximum=500),))
TIDES = Tool(
    "tide_table",
    "Get the tide times at a harbour.",
    (Parameter("harbour", "string", True), Parameter("date", "string", True, format="date")),
)
DIAL = Tool("dial", "Make a phone call.", (Parameter("phone_number", "string", True),))
OTHERS = [Tool(name, name.replace("_", " ")) for name in ("open_gate", "start_pump", "ring_bell", "print_label")]


@pytest.fixture(scope="module")
def decider(model_folder):
    return ToolDecider(Model(model_folder, threads=1))


def test_a_chinese_number_among_many_english_tools(decider):
    decision = decider.decide("给鱼喂一百二十五克鱼食", [*OTHERS, TIDES, DIAL, FEED], today=TODAY)
    assert (decision.outcome, decision.call) == ("call", Call("feed_fish", {"grams": 125}))


def test_a_number_out_of_range_is_refused(decider):
    decision = decider.decide("feed the fish 9000 grams", [FEED], today=TODAY)
    assert (decision.outcome, decision.call.arguments) == ("out_of_range", {"grams": 9000})


def test_an_examples_value_is_not_borrowed(decider):
    examples = {"feed_fish": [("give the fish 20 grams", {"grams": 20})]}
    assert decider.decide("feed the fish", [FEED], today=TODAY, examples=examples).outcome == "missing_value"


def test_a_missing_value_is_asked_for_and_the_answer_completes_the_call(decider):
    asked = decider.decide("tide times for next Monday", [TIDES], today=TODAY)
    assert (asked.outcome, asked.parameter.name) == ("missing_value", "harbour")
    assert decider.complete(asked, "switch off the lamp in the hall", today=TODAY) is None
    done = decider.complete(asked, "at Falmouth, please", today=TODAY)
    assert (done.outcome, done.call.arguments) == ("call", {"harbour": "Falmouth", "date": "2031-02-03"})


def test_another_topic_is_declined(decider):
    assert decider.decide("tell me a joke about owls", [TIDES], today=TODAY).outcome == "off_topic"


def test_a_phone_number_comes_from_a_result_and_is_never_made_up(decider):
    assert decider.decide("call Ana", [DIAL], today=TODAY).outcome == "missing_value"
    history = [Turn("look up Ana", Call("find_contact", {"name": "Ana"}), {"phone": "0161 496 0000"})]
    decision = decider.decide("call her", [DIAL], today=TODAY, history=history)
    assert (decision.outcome, decision.call.arguments) == ("call", {"phone_number": "0161 496 0000"})


def test_without_the_mask_the_stock_model_writes_the_call(decider):
    # Some INT4 builds write the opening tag twice, which makes the outcome "malformed".
    decision = decider.decide("feed the fish 12 grams", [FEED], today=TODAY, masked=False)
    assert decision.output.endswith('{"name": "feed_fish", "arguments": {"grams": 12}}')


def test_a_span_that_ends_before_it_starts_is_asked_about(decider):
    days = tuple(Parameter(name, "string", True, format="date") for name in ("start_date", "end_date"))
    hold = Tool("hold_mail", "Hold the post while the owner is away.", days)
    assert decider.decide("hold my mail from 2031-05-04 to 2031-05-12", [hold], today=TODAY).outcome == "call"
    assert decider.decide("hold my mail from 2031-05-12 to 2031-05-04", [hold], today=TODAY).outcome == "unsure"
    asked = ToolDecision("missing_value", Call("hold_mail", {"start_date": "2031-05-12"}), days[1], tool=hold)
    assert decider.complete(asked, "20 May", today=TODAY).outcome == "call"
    assert decider.complete(asked, "4 May", today=TODAY).outcome == "unsure"


def test_a_doubt_outlasts_the_question_for_a_value(decider):
    for text, outcome in [("feed the fish", "call"), ("no need to feed the fish", "unsure")]:
        asked = decider.decide(text, [FEED], today=TODAY, must_call=True)
        done = decider.complete(asked, "20 grams", today=TODAY)
        assert (asked.outcome, done.outcome, done.call.arguments) == ("missing_value", outcome, {"grams": 20})
    assert decider.complete(done, "yes", today=TODAY).outcome == "call"


def test_hesitant_values_are_shown_before_an_answer_completes_their_call(decider, monkeypatch):
    monkeypatch.setattr("appliance.decide.general.decider.SURE_CONFIDENCE", 1.1)
    with_a_value = decider.decide("tide times for next Monday", [TIDES], today=TODAY)
    assert decider.complete(with_a_value, "at Falmouth, please", today=TODAY).outcome == "unsure"
    with_none = decider.decide("feed the fish", [FEED], today=TODAY)
    assert decider.complete(with_none, "20", today=TODAY).outcome == "call"


def test_a_change_is_not_sent_as_a_level_and_the_answer_is_converted(decider):
    oven = Tool("set_oven", "Preheat the oven.", (Parameter("celsius", "integer", True),))
    asked = decider.decide("make the oven 20 degrees hotter", [oven], today=TODAY, must_call=True)
    assert (asked.outcome, asked.call.arguments) == ("missing_value", {})
    assert decider.complete(asked, "392°F", today=TODAY).call.arguments == {"celsius": 200}


def test_a_span_of_weekdays_gives_each_day(decider):
    week = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
    water = Tool("schedule_watering", "Water the garden each week.", (Parameter("days", "array", True, enum=week),))
    decision = decider.decide("water the garden Monday to Thursday", [water], today=TODAY)
    assert decision.call.arguments == {"days": list(week[:4])}


def test_a_question_about_the_gate_does_not_open_it(decider):
    texts = "打开大门", "大门开着吗"
    outcomes = [decider.decide(text, OTHERS[:1], today=TODAY, must_call=True).outcome for text in texts]
    assert outcomes == ["call", "unsure"]


def test_two_texts_are_never_called_in_each_others_place(decider):
    front, back = Parameter("front_text", "string", True, "Words on the front"), Parameter("back_text", "string")
    tool = Tool("engrave_tag", "Engrave a two-sided tag.", (front, back))
    decision = decider.decide('Put "Scan my chip" on the back and "Biscuit" on the front', [tool], today=TODAY)
    assert decision.call.arguments == {"front_text": "Biscuit", "back_text": "Scan my chip"}
