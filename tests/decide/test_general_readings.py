"""Right calls that the checks must leave alone, each beside a wrong one that they mend or refuse. No model."""

from datetime import date

import pytest

from appliance.decide.general.checks import is_forbidden, review
from appliance.decide.general.coded import lists_codes
from appliance.decide.general.decision import Turn
from appliance.decide.general.flags import keeps_refused_flag
from appliance.decide.general.said import Said
from appliance.decide.general.signs import goes_the_other_way
from appliance.tools import Call, Parameter, Tool

TODAY = date(2031, 1, 29)


def reviewed(text, parameter, arguments, *, history=(), implied=False):
    return review(Tool("do", parameters=(parameter,)), arguments, Said(text, TODAY, history), lambda *_: implied, {})


@pytest.mark.parametrize(
    ("text", "description", "wrong", "right"),
    [
        ("on 3 March 2031", "As D.M.YYYY.", "2031-03-03", "3.3.2031"),
        ("on 21 April 2031", "As M/D/YYYY.", "04/21/2031", "4/21/2031"),
        ("on 5 June 2031", "As YYYY-M-D.", "2031-06-05", "2031-6-5"),
        ("on 5 June 2031", "As DDMMYY.", "060531", "050631"),
        ("on 7/23/31", "As YYYY-MM-DD.", "2023-07-31", "2031-07-23"),
        ("for 2 dec 7 2031", "As YYYY-MM-DD.", "2031-12-02", "2031-12-07"),
        ("for 2 March 7th", "As YYYY-MM-DD.", "2031-03-02", "2031-03-07"),
        ("on 2 March 7pm", "As YYYY-MM-DD.", "2031-03-07", "2031-03-02"),
        ("at half past midnight", "As HH:MM.", "00:00", "00:30"),
        ("at a quarter to noon", "As HH:MM.", "12:15", "11:45"),
        ("at ten past noon", "As HH:MM.", "10:00", "12:10"),
    ],
)
def test_a_day_or_a_time_is_the_said_one_in_its_layout(text, description, wrong, right):
    parameter = Parameter("when", "string", description=description)
    for written in (wrong, right):
        assert reviewed(text, parameter, {"when": written}).arguments == {"when": right}


@pytest.mark.parametrize(
    ("text", "description", "written", "kept"),
    [
        ("down two semitones", "Negative is lower.", -2, {"amount": -2}),
        ("down two semitones", "Must not be negative.", -2, {}),
        ("twelve below zero", "", -12, {"amount": -12}),
        ("12 degrees below zero", "", 12, {"amount": -12}),
    ],
)
def test_a_sign_may_be_said_in_words(text, description, written, kept):
    assert (
        reviewed(text, Parameter("amount", "integer", description=description), {"amount": written}).arguments == kept
    )


@pytest.mark.parametrize(
    ("text", "description", "doubted"),
    [
        ("take it down two", "Negative is lower.", [2]),
        ("up two", "Negative is lower and positive is higher.", [-2]),
        ("show them two seconds later", "Negative values make them later.", [2]),
        ("音量调低两格", "负数表示减小，正数表示增大。", [2]),
        ("back up two", "Negative numbers move it backwards.", []),
        ("shift it two", "Negative is lower.", []),
        ("look up the year 2 BC", "Negative for BC.", []),
        ("add -2", "Negative to subtract.", []),
    ],
)
def test_a_sign_against_the_said_direction_is_doubted(text, description, doubted):
    tool, said = Tool("do", parameters=(Parameter("by", "integer", description=description),)), Said(text, TODAY)
    assert [by for by in (-2, 0, 2) if goes_the_other_way(tool, {"by": by}, said)] == doubted


def test_a_spare_number_never_takes_the_place_of_a_code():
    care = Parameter("care", "integer", True, "1 for children, 2 for pets, 3 for the elderly.")
    found = reviewed("my mother is 88", care, {"care": 3}, implied=True)
    assert (found.arguments, found.misread) == ({"care": 3}, [])
    assert not lists_codes(Parameter("level", "integer", description="0 for silent, 50 for half, 100 for full."))


def test_a_flag_of_an_earlier_turn_is_not_one_that_was_left_out():
    decaf, earlier = Parameter("decaf", "boolean"), [Turn("a decaf latte", Call("do", {"decaf": True}))]
    assert not reviewed("and an espresso", decaf, {}, history=earlier).misread
    assert reviewed("and a decaf espresso", decaf, {}, history=earlier).misread


@pytest.mark.parametrize(
    ("text", "forbids"),
    [
        ("识别这张图", False),
        ("别开这张图", True),
        ("I don't understand tides", False),
        ("don't let me forget the bins", False),
        ("I can never find the remote", False),
        ("I don't want the heater on", True),
        ("never open it", True),
    ],
)
def test_only_a_ban_forbids(text, forbids):
    assert is_forbidden({}, Said(text, TODAY)) == forbids


@pytest.mark.parametrize(("flag", "refused"), [("waive_fee", False), ("zeroFee", False), ("charge_fee", True)])
def test_a_denial_turns_a_negative_flag_on(flag, refused):
    tool = Tool("do", parameters=(Parameter(flag, "boolean"),))
    assert keeps_refused_flag(tool, {flag: True}, Said("freeze it with no fee", TODAY)) == refused
