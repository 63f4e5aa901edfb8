"""Weekdays and exceptions held against their sentences, with no model."""

from datetime import date

import pytest
from msgspec.structs import replace

from appliance.decide.general.answers import read_value
from appliance.decide.general.checks import review
from appliance.decide.general.decision import Turn
from appliance.decide.general.said import Said
from appliance.decide.general.sets import misreads_set, settle_sets
from appliance.tools import Call, Parameter, Tool

TODAY = date(2031, 1, 29)  # a Wednesday

WEEK = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
DAYS = Parameter("days", "array", enum=WEEK)
SCHOOL_DAY = Parameter("day", "string", required=True, enum=WEEK[:5])
ROOMS = Parameter("rooms", "array", enum=("hall", "study", "attic", "dining_room"))


def numbered(description):
    return Parameter("days", "array", items="integer", description=description)


def checked(text, parameters, written):
    return review(Tool("do", parameters=parameters), written, Said(text, TODAY), lambda *_: True, {}).arguments


def is_doubted(text, parameter, items):
    return misreads_set(Tool("do", parameters=(parameter,)), {parameter.name: items}, Said(text, TODAY))


@pytest.mark.parametrize(
    ("text", "parameter", "written", "value"),
    [
        ("on weekdays", DAYS, ["MO"], list(WEEK[:5])),
        ("on Wednesdays", numbered("0 for Sunday, 1 for Monday and so on."), [1], [3]),
        ("周末", numbered("1 for Monday through 7 for Sunday."), [5, 6], [6, 7]),
        ("Monday and Sunday", numbered("Monday is 0."), [1], [0, 6]),
        ("周五", numbered("1表示周日"), [5], [6]),
        ("周末", DAYS, None, ["SA", "SU"]),
        ("on Friday and Monday", DAYS, ["FR", "MO"], ["FR", "MO"]),
        ("tomorrow", SCHOOL_DAY, "MO", "TH"),
        ("周二", SCHOOL_DAY, None, "TU"),
        ("every day", replace(DAYS, enum=WEEK[:5]), ["MO"], list(WEEK[:5])),
        ("every room but the hall", ROOMS, ["hall"], ["study", "attic", "dining_room"]),
        ("everywhere except the dining room and the attic, please", ROOMS, None, ["hall", "study"]),
    ],
)
def test_code_sets_the_said_values(text, parameter, written, value):
    assert checked(text, (parameter,), {parameter.name: written} if written else {}) == {parameter.name: value}
    assert not is_doubted(text, parameter, value)


@pytest.mark.parametrize(
    ("text", "parameter"),
    [
        ("I am away on Sunday, so do it on Monday", DAYS),
        ("not on Sundays", DAYS),
        ("from tomorrow", replace(DAYS, required=True)),
        ("on weekdays", replace(DAYS, max_items=2)),
        ("on Saturday", SCHOOL_DAY),
        ("on Monday and Tuesday", SCHOOL_DAY),
        ("every day except Sunday", replace(DAYS, name="skip_days")),
        ("every room but the hall and the shed", ROOMS),
        ("all of the attic but the hall too", ROOMS),
        ("every room except the hall", replace(ROOMS, description="Rooms to leave out.")),
    ],
)
def test_code_sets_nothing_where_the_words_leave_a_doubt(text, parameter):
    assert checked(text, (parameter,), {}) == {}


def test_words_that_another_argument_holds_are_left_to_it():
    label, start = Parameter("label", "string"), Parameter("start", "string", format="date")
    assert checked('call it "weekend run"', (label, DAYS), {"label": "weekend run"}) == {"label": "weekend run"}
    assert checked("from Friday", (start, DAYS), {"start": "2031-01-31"}) == {"start": "2031-01-31"}


@pytest.mark.parametrize(
    ("text", "parameter", "right", "wrong"),
    [
        ("I work on Sunday, so ring on weekdays", DAYS, list(WEEK[:5]), ["MO"]),
        ("not on Sundays", DAYS, list(WEEK[:6]), ["SU"]),
        ("the study, not the hall", ROOMS, ["study"], ["study", "hall"]),
    ],
)
def test_an_unsettled_list_that_goes_against_the_words_is_doubted(text, parameter, right, wrong):
    assert not is_doubted(text, parameter, right)
    assert is_doubted(text, parameter, wrong)


def test_days_that_an_earlier_turn_gave_are_not_thrown_away():
    said = Said("on Friday too", TODAY, [Turn("ring on Mondays", Call("do", {"days": ["MO"]}))])
    written = {"days": ["MO", "FR"]}
    assert settle_sets(Tool("do", parameters=(DAYS,)), written, said) == written


def test_an_answer_may_be_a_set():
    assert read_value(DAYS, Said("just weekends", TODAY)) == ["SA", "SU"]
    assert read_value(DAYS, Said("what will the weather be like in town this weekend", TODAY)) is None


@pytest.mark.parametrize("description", ["1 for Monday.", "Days of the week.", "3 for Monday, 5 for Sunday."])
def test_sundays_number_is_not_guessed(description):
    assert settle_sets(Tool("do", parameters=(numbered(description),)), {}, Said("on Sundays", TODAY)) == {}
