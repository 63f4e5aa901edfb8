"""Numbers of which the model copies only a piece, with no model."""

from datetime import date

import pytest

from appliance.decide.general.checks import review
from appliance.decide.general.pieces import keeps_a_piece
from appliance.decide.general.said import Said
from appliance.tools import Parameter, Tool

TODAY = date(2031, 1, 29)

AMOUNT = Parameter("amount", "number")
DOLLARS = Parameter("amount", "number", description="In dollars.")
MINUTES = Parameter("minutes", "integer")
HOURS = Parameter("hours", "integer")


def checked(text, parameters, written):
    """The arguments as mended, and whether a piece is left."""
    tool, said = Tool("set_it", parameters=tuple(parameters)), Said(text, TODAY)
    arguments = review(tool, written, said, lambda *_: False, {}).arguments
    return arguments, keeps_a_piece(tool, arguments, said)


@pytest.mark.parametrize(
    ("text", "parameter", "piece", "whole"),
    [
        ("3/4 cup", AMOUNT, 3, 0.75),
        ("2¼ cups", AMOUNT, 4, 2.25),
        ("3 5/8 inches", AMOUNT, 3, 3.625),
        ("12-1/2 inches", AMOUNT, 12, 12.5),
        ("7/16 inch", AMOUNT, 7, 0.4375),
        ("21 and a half", AMOUNT, 21, 21.5),
        ("21,5 degrees", AMOUNT, 21, 21.5),
        ("调到25度半", AMOUNT, 25, 25.5),
        ("minus 18", AMOUNT, 18, -18),
        ("零下18度", AMOUNT, 18, -18),
        ("1,500", AMOUNT, 500, 1500),
        ("2 dozen eggs", AMOUNT, 2, 24),
        ("3 million grams", AMOUNT, 3, 3_000_000),
        ("2k", DOLLARS, 2, 2000),
        ("3 grand", DOLLARS, 3, 3000),
        ("$2M", DOLLARS, 2, 2_000_000),
        ("5 dollars and 50 cents", DOLLARS, 5, 5.5),
        ("$12 75 to her", DOLLARS, 12, 12.75),
        ("1h20", MINUTES, 1, 80),
        ("1 hour 15", MINUTES, 15, 75),
        ("2 hours and 5 minutes", MINUTES, 5, 125),
    ],
)
def test_a_piece_becomes_the_whole_number(text, parameter, piece, whole):
    for written in (piece, whole):
        assert checked(text, [parameter], {parameter.name: written}) == ({parameter.name: whole}, False)


@pytest.mark.parametrize(
    ("text", "parameter", "piece"),
    [("90 seconds", MINUTES, 90), ("2 and a half hours", HOURS, 2), ("open it 3/4", AMOUNT, 3)],
)
def test_a_piece_that_code_cannot_mend_is_noticed(text, parameter, piece):
    assert checked(text, [parameter], {parameter.name: piece}) == ({parameter.name: piece}, True)


@pytest.mark.parametrize(
    ("text", "parameters", "written"),
    [
        ("1 hour 30 minutes", [HOURS, MINUTES], {"hours": 1, "minutes": 30}),
        ("the point (3,4)", [AMOUNT, Parameter("y", "number")], {"amount": 3, "y": 4}),
        ("7/16", [Parameter("month", "integer"), Parameter("day", "integer")], {"month": 7, "day": 16}),
        ("2 dozen", [Parameter("dozens", "integer")], {"dozens": 2}),
        ("2 dozen", [AMOUNT, Parameter("unit", "string")], {"amount": 2, "unit": "dozen"}),
        ("10 minus 3", [AMOUNT], {"amount": 3}),
        ("plus or minus 5", [AMOUNT], {"amount": 5}),
        ("withdraw 50", [AMOUNT], {"amount": -50}),
        ("it was 8/10", [Parameter("rating", "integer")], {"rating": 8}),
        ("at 77 K", [AMOUNT], {"amount": 77}),
        ("2m long", [AMOUNT], {"amount": 2}),
        ("10 minutes 2 times", [MINUTES], {"minutes": 10}),
        ("5 dollars and 20 for her", [DOLLARS], {"amount": 5}),
        ("900 and a half-life of 5", [AMOUNT], {"amount": 900}),
    ],
)
def test_digits_stay_where_they_are_the_value(text, parameters, written):
    assert checked(text, parameters, written) == (written, False)


@pytest.mark.parametrize(("text", "cups"), [("half a cup", 0.5), ("两杯半", 2.5), ("three quarters of a cup", 0.75)])
def test_a_part_of_a_cup_is_no_percentage(text, cups):
    assert [number.values(AMOUNT) for number in Said(text, TODAY).numbers] == [[cups]]
