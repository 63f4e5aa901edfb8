"""Weeks, months and years in a call, with no model."""

from datetime import date

import pytest

from appliance.decide.general.checks import review
from appliance.decide.general.notes import with_notes
from appliance.decide.general.periods import ignores_period
from appliance.decide.general.said import Said
from appliance.tools import Parameter, Tool

TODAY = date(2031, 1, 29)


def ends(*, required):
    return tuple(Parameter(name, "string", required, format="date") for name in ("start_date", "end_date"))


REPORT = Tool("get_energy", parameters=ends(required=True))
SEARCH = Tool("search_notes", parameters=(Parameter("words", "string"), *ends(required=False)))
DECEMBER = {"start_date": "2030-12-01", "end_date": "2030-12-31"}


def checked(text, tool, written):
    return review(tool, written, Said(text, TODAY), lambda *_: False, {}).arguments


@pytest.mark.parametrize("written", [{}, {"start_date": "2024-12-01", "end_date": "2024-12-30"}])
def test_a_look_up_gets_the_first_and_the_last_day(written):
    assert checked("energy last month", REPORT, written) == checked("上个月的电费", REPORT, written) == DECEMBER


@pytest.mark.parametrize(("layout", "value"), [("YYYY-MM", "2030-12"), ("MM/YYYY", "12/2030"), ("yyyymm", "203012")])
def test_a_month_is_written_in_the_tools_layout(layout, value):
    tool = Tool("pay_rent", parameters=(Parameter("month", "string", True, f"As {layout}."),))
    assert checked("pay the rent for December", tool, {"month": "2024-12"}) == {"month": value}
    assert checked("pay the rent for last week", tool, {}) == {}


@pytest.mark.parametrize(
    "text",
    [
        "since last month",
        "the end of last month",
        "this month and last month",
        "not last month",
        "上个月以来",
        "last year in July",
        "去年夏天",
        "am 5. April 2031",
    ],
)
def test_a_part_of_a_period_or_one_of_two_is_not_set(text):
    assert checked(text, REPORT, {}) == {}


def test_a_tool_that_acts_gets_no_whole_period():
    assert checked("some days off next month", Tool("book_leave", parameters=ends(required=True)), {}) == {}


def test_an_optional_period_is_the_models_choice_and_asked_about_if_left_out():
    said = Said("notes on kale from last month", TODAY)
    assert with_notes(said, [SEARCH]).endswith("(last month = 2030-12-01 to 2030-12-31)")
    assert checked(said.request, SEARCH, {"words": "kale", "start_date": "2030-12-01"}) == {"words": "kale"} | DECEMBER
    assert ignores_period(SEARCH, checked(said.request, SEARCH, {"words": "kale"}), said)
    assert not ignores_period(SEARCH, {"words": "kale"} | DECEMBER, said)
    assert not ignores_period(SEARCH, {"words": "kale from last month"}, said)
