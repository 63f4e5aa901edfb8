"""Replies to a tool's question, as code reads them."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.decide.general.answers import read_value
from appliance.decide.general.plain_answers import is_plain
from appliance.decide.general.revisions import revised
from appliance.decide.general.said import Said
from appliance.tools import Parameter, Tool

TODAY = date(2031, 1, 29)  # a Wednesday
GRAMS, ZONE, MINUTES, PERCENT = (Parameter(name, "integer", True) for name in ("grams", "zone", "minutes", "percent"))
DRINK = Parameter("drink", "string", True, enum=("espresso", "latte", "americano"))
DAY, TIME = Parameter("date", "string", True, format="date"), Parameter("time", "string", True, description="HH:MM")
TEXT = Parameter("text", "string", True)
FEED = Tool("feed_fish", "Gives the fish food.", (GRAMS,))
WATER = Tool("irrigate", "Waters a part of the orchard.", (ZONE, MINUTES))
BREW = Tool("brew", "Brews coffee.", (DRINK, Parameter("cups", "integer")))
BOOK = Tool("book_court", "Books a court.", (DAY, TIME))
LABEL = Tool("print_label", "Prints a label.", (TEXT, Parameter("copies", "integer")))
BOOKED = {"date": "2031-01-30", "time": "18:00"}


@pytest.mark.parametrize(
    ("tool", "known", "asked", "reply", "changes"),
    [
        (FEED, {}, GRAMS, "I think 18 grams should be enough", {"grams": 18}),
        (FEED, {}, GRAMS, "就半斤吧", {"grams": 250}),
        (FEED, {}, GRAMS, "20, no, 25", {"grams": 25}),
        (FEED, {}, GRAMS, "20 no wait 25", {"grams": 25}),
        (FEED, {"grams": 50}, None, "15, not 50", {"grams": 15}),
        (FEED, {"grams": 50}, None, "ok but make it 60", {"grams": 60}),
        (FEED, {"grams": 50}, None, "不，80克", {"grams": 80}),
        (WATER, {}, ZONE, "for 5 minutes", {"minutes": 5}),
        (WATER, {}, ZONE, "half an hour in zone 6", {"zone": 6, "minutes": 30}),
        (WATER, {"zone": 3}, MINUTES, "no, zone 4", {"zone": 4}),
        (WATER, {"zone": 3}, MINUTES, "10, but zone 4", {"zone": 4, "minutes": 10}),
        (BREW, {}, DRINK, "two lattes", {"drink": "latte", "cups": 2}),
        (BREW, {}, DRINK, "the last one", {"drink": "americano"}),
        (BREW, {}, DRINK, "第二个", {"drink": "latte"}),
        (BOOK, BOOKED, None, "Saturday at 9am", {"date": "2031-02-01", "time": "09:00"}),
        (BOOK, BOOKED, None, "no, 7:30", {"time": "19:30"}),
        (Tool("charge", "", (PERCENT,)), {}, PERCENT, "80%", {"percent": 80}),
    ],
)
def test_each_value_goes_to_its_own_parameter(tool, known, asked, reply, changes):
    assert revised(tool, known, asked, Said(reply, TODAY)) == changes


@pytest.mark.parametrize(
    ("tool", "known", "asked", "reply"),
    [
        *[(FEED, {}, GRAMS, r) for r in ("not 20", "20 or 30", "20 tomorrow", "it was 20", "2 pellets", "at 6", "yes")],
        *[(WATER, {"zone": 3}, MINUTES, r) for r in ("in 10 minutes", "zones 3 and 4", "I meant 4", "十分钟后")],
        *[(BREW, {}, DRINK, r) for r in ("no latte", "I hate latte", "latte or espresso", "is latte strong?", "2")],
        (WATER, {"zone": 3, "minutes": 10}, None, "no, 5"),
        (WATER, {"minutes": 10}, ZONE, "all but 3"),
        (WATER, {}, MINUTES, "set a timer for 5 minutes"),
        (LABEL, {}, TEXT, "3 copies"),
    ],
)
def test_a_reply_that_says_more_or_is_unclear_changes_nothing(tool, known, asked, reply):
    assert revised(tool, known, asked, Said(reply, TODAY)) is None


@pytest.mark.parametrize(
    ("reply", "text", "plain"),
    [
        ("Plum jam 2030", "Plum jam 2030", True),
        ("it should say Fragile", "Fragile", True),
        ("Tom or Ben", "Tom", False),
        ("who is home?", "who is home?", False),
        ("去机场吧", "机场", True),
        ("不去机场", "机场", False),
    ],
)
def test_a_text_is_plain_if_nothing_hedges_it(reply, text, plain):
    assert is_plain(LABEL, {"text": text}, Said(reply, TODAY)) == plain


def test_a_listed_value_that_was_not_named_is_not_plain():
    assert not is_plain(BREW, {"drink": "latte"}, Said("tea", TODAY))


def test_a_time_in_words_is_written_as_the_parameter_asks():
    assert read_value(TIME, Said("quarter past six in the evening", TODAY)) == "18:15"


def test_a_flag_may_be_answered_with_on_or_off():
    replies = ["on", "Off, please.", "打开吧", "on Friday"]
    assert [read_value(Parameter("on", "boolean"), Said(r, TODAY)) for r in replies] == [True, False, True, None]


WORDS = [
    "no",
    "not",
    ",",
    "zone",
    "3",
    "two",
    "0.5",
    "minutes",
    "latte",
    "7pm",
    "Friday",
    "#",
    "不",
    "半",
    "80%",
    "sorry",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=6), st.sampled_from([FEED, WATER, BREW, BOOK]), st.booleans())
def test_a_revision_has_only_the_tools_parameters_in_their_types(words, tool, is_asked):
    known, asked = BOOKED if tool == BOOK else {}, tool.parameters[0] if is_asked else None
    types = {parameter.name: int if parameter.type == "integer" else str for parameter in tool.parameters}
    found = revised(tool, known, asked, Said(" ".join(words), TODAY)) or {}
    assert all(type(value) is types[name] for name, value in found.items())


@pytest.mark.parametrize(
    ("reply", "changes"),
    [
        ("without sugar", {"sugar": False}),
        ("no sugar please", {"sugar": False}),
        ("yes, with sugar", {"sugar": True}),
        ("a latte with extra shot", {"drink": "latte", "extra_shot": True}),
        ("no, sugar", None),
        ("not with sugar", None),
        ("with sugarcane", None),
    ],
)
def test_a_flag_is_changed_by_its_name(reply, changes):
    tool = Tool("brew", parameters=(DRINK, Parameter("sugar", "boolean"), Parameter("extra_shot", "boolean")))
    assert revised(tool, {"drink": "espresso"}, None, Said(reply, TODAY)) == changes


@pytest.mark.parametrize(("reply", "day"), [("the 15th", "2031-02-15"), ("30号", "2031-01-30"), ("the 45th", None)])
def test_a_bare_day_of_the_month_answers_for_a_date(reply, day):
    assert read_value(DAY, Said(reply, TODAY)) == day
