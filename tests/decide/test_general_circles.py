"""Diameters, radii and multiples of pi. No model."""

from datetime import date

import pytest

from appliance.decide.general.decision import ToolDecision
from appliance.decide.general.said import Said
from appliance.decide.general.verdict import judge
from appliance.tools import Parameter, Tool


def judged(text, parameter, value):
    tool = Tool("work_out", parameters=(parameter,))
    decision = judge(ToolDecision("call"), tool, {parameter.name: value}, Said(text, date(2031, 1, 29)))
    return decision.outcome, decision.call.arguments.get(parameter.name)


@pytest.mark.parametrize(
    ("text", "name", "written", "offered"),
    [
        ("a pond with a diameter of 9", "radius", 9, 4.5),
        ("a pipe 30 cm in diameter", "radius_cm", 30, 15),
        ("a 12-inch diameter tin", "radius", 12, 6),
        ("直径为8米的花坛", "radius", 8, 4),
        ("a wheel of radius 0.00035", "diameter", 0.00035, 0.0007),
        ("turn it by 3 pi radians", "angle", 3, 9.424779),
        ("turn it by 3π/2", "angle", 3, 4.712388),
    ],
)
def test_a_copied_number_becomes_a_question_about_the_meant_one(text, name, written, offered):
    assert judged(text, Parameter(name, "number"), written) == ("unsure", offered)


@pytest.mark.parametrize(
    ("text", "parameter", "written"),
    [
        ("a pond with a radius of 9", Parameter("radius", "number"), 9),
        ("a pond with a diameter of 9", Parameter("radius", "number"), 4.5),
        ("a pond with a diameter of 9", Parameter("size", "number"), 9),
        ("a diameter of 9", Parameter("radius", "number", description="The radius or the diameter."), 9),
        ("order 3 Pi boards", Parameter("count", "integer"), 3),
        ("bake 3 pies", Parameter("count", "integer"), 3),
        ("turn it by 3 pi", Parameter("angle", "number", description="In multiples of pi."), 3),
    ],
)
def test_other_numbers_stand(text, parameter, written):
    assert judged(text, parameter, written) == ("call", written)


def test_a_half_that_the_parameter_cannot_take_is_asked_for():
    assert judged("a diameter of 9", Parameter("radius", "integer", required=True), 9) == ("missing_value", None)
