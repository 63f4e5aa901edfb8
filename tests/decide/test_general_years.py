"""Years that are said by their distance from this one, with no model."""

from datetime import date

import pytest

from appliance.decide.general.checks import review
from appliance.decide.general.said import Said
from appliance.decide.general.years import said_years
from appliance.tools import Parameter, Tool

TODAY = date(2031, 1, 29)
YEAR = Parameter("year", "integer")


def checked(text, parameters, written):
    return review(Tool("do", parameters=parameters), written, Said(text, TODAY), lambda *_: False, {})


@pytest.mark.parametrize(
    ("text", "year"),
    [
        ("next year's holidays", 2032),
        ("去年的账单", 2030),
        ("the year before last", 2029),
        ("2024, not this year", 2024),
    ],
)
def test_code_sets_the_year(text, year):
    assert checked(text, (YEAR,), {"year": 2024}).arguments == {"year": year}


def test_a_year_that_was_left_out_goes_back_to_the_model_unless_another_parameter_has_it():
    both = (YEAR, Parameter("end_year", "integer"))
    assert [fault.words for fault in checked("next year", (YEAR,), {}).misread] == ["next year"]
    assert checked("next year", both, {"year": 2032}).misread == []


@pytest.mark.parametrize(
    ("text", "parameter"),
    [
        ("in the last year", YEAR),
        ("当前年龄", YEAR),
        ("next year", Parameter("years", "integer")),
        ("next year", Parameter("payments_per_year", "integer")),
        ("next year", Parameter("school_year", "integer", maximum=13)),
    ],
)
def test_a_span_or_a_count_is_no_year(text, parameter):
    assert said_years(parameter, Said(text, TODAY)) == {}
