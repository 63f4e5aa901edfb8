"""Lower and upper bounds, with no model."""

from datetime import date

import pytest

from appliance.decide.general.bounds import crosses_a_bound
from appliance.decide.general.checks import review
from appliance.decide.general.said import Said
from appliance.tools import Parameter, Tool

TODAY = date(2031, 1, 29)
BOUNDS = Parameter("min_price", "number"), Parameter("max_price", "number")
SEARCH, SET = Tool("search_seeds", parameters=BOUNDS), Tool("set_bids", parameters=BOUNDS)
LOWER, UPPER = {"min_price": 40}, {"max_price": 40}


def checked(text, tool, written):
    return review(tool, written, Said(text, TODAY), lambda *_: False, {}).arguments


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        *(
            (text, UPPER, LOWER)
            for text in ["under $40", "no more than 40", "40 euros or less", "40元以下", "不超过40块"]
        ),
        *((text, LOWER, UPPER) for text in ["over 40", "at least 40", "40 and up", "nothing below 40", "40块以上"]),
        ("below 90 and above 40", {"min_price": 40, "max_price": 90}, {"min_price": 90, "max_price": 40}),
    ],
)
def test_a_crossed_bound_is_moved_in_a_search_and_asked_about_elsewhere(text, right, wrong):
    assert checked(text, SEARCH, right) == checked(text, SEARCH, wrong) == right
    assert checked(text, SET, wrong) == wrong
    assert crosses_a_bound(SET, wrong, Said(text, TODAY))
    assert not crosses_a_bound(SET, right, Said(text, TODAY))


@pytest.mark.parametrize("text", ["stop when it goes over 40", "I don't want to pay over 40", "超过40就停", "about 40"])
def test_a_limit_named_by_what_lies_past_it_stays(text):
    assert checked(text, SEARCH, UPPER) == UPPER
    assert not crosses_a_bound(SET, UPPER, Said(text, TODAY))


def test_a_lone_bound_is_asked_about_but_minutes_are_no_bound():
    said = Said("under 40", TODAY)
    assert crosses_a_bound(Tool("search", parameters=BOUNDS[:1]), LOWER, said)
    assert not crosses_a_bound(Tool("search", parameters=(Parameter("wait_min", "integer"),)), {"wait_min": 40}, said)


def test_a_lower_bound_above_the_upper_is_asked_about():
    assert crosses_a_bound(SEARCH, {"min_price": 90, "max_price": 40}, Said("90, 40", TODAY))


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("no older than 4", {"max_age": 4}, {"min_age": 4}),
        ("60 or more", {"rate_from": 60}, {"rate_to": 60}),
        ("2023 onwards", {"first_year": 2023}, {"last_year": 2023}),
        ("no later than 2023", {"last_year": 2023}, {"first_year": 2023}),
    ],
)
def test_ages_and_years_have_bounds_too(text, right, wrong):
    names = "min_age", "max_age", "first_year", "last_year", "rate_from", "rate_to"
    tool = Tool("find_vines", parameters=tuple(Parameter(name, "integer") for name in names))
    assert checked(text, tool, right) == checked(text, tool, wrong) == right


def test_from_may_be_above_to():
    lift = Tool("call_lift", parameters=(Parameter("from_floor", "integer"), Parameter("to_floor", "integer")))
    assert not crosses_a_bound(lift, {"from_floor": 5, "to_floor": 2}, Said("from 5 to 2", TODAY))
