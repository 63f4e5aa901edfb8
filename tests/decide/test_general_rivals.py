"""Requests with two values for one parameter, or with a second thought, with no model."""

from datetime import date

import pytest

from appliance.decide.general.decision import ToolDecision
from appliance.decide.general.said import Said
from appliance.decide.general.verdict import judge
from appliance.tools import Parameter, Tool

TODAY = date(2031, 1, 29)

LEVEL = Tool("set_level", parameters=(Parameter("level", "number"),))
WATER = Tool("water", parameters=(Parameter("zone", "integer"), Parameter("minutes", "integer")))
DOOR = Tool("open_door", parameters=(Parameter("door", "string", enum=("shed", "barn")),))
ALARM = Tool("set_alarm", parameters=(Parameter("time", "string"),))
BOOK = Tool("book_room", parameters=(Parameter("date", "string", format="date"),))
PAY = Tool("pay", parameters=(Parameter("amount", "number"), Parameter("to", "string")))
PUMP = Tool("pump", "Controls the pump.", (Parameter("state", "string", enum=("on", "off")),))
HATCH = Tool("hatch", parameters=(Parameter("action", "string", enum=("open", "close")),))
CODE = Tool("set_code", parameters=(Parameter("code", "string"),))
SPRINKLER = Tool("sprinkler", parameters=(Parameter("zone", "integer"),))


def judged(text, tool, *values):
    arguments = {parameter.name: value for parameter, value in zip(tool.parameters, values, strict=True)}
    decision = judge(ToolDecision("call", tool=tool), tool, arguments, Said(text, TODAY))
    return decision.outcome, *decision.call.arguments.values()


@pytest.mark.parametrize(
    ("text", "tool", "old", "new"),
    [
        ("change it from 20 to 25", LEVEL, [20], [25]),
        ("从零下16度调到零下20度", LEVEL, [-16], [-20]),
        ("from step 20 to step 25", LEVEL, [20], [25]),
        ("调到20，算了太冷，25吧", LEVEL, [20], [25]),
        ("set it to 25, not 20", LEVEL, [20], [25]),
        ("instead of 20 use 25", LEVEL, [20], [25]),
        ("别设20，设25", LEVEL, [20], [25]),
        ("it is at 20, make it 25", LEVEL, [20], [25]),
        ("the pump is off, turn it on", PUMP, ["off"], ["on"]),
        ("the pump is on, switch it off", PUMP, ["on"], ["off"]),
        ("someone left the hatch open, shut it", HATCH, ["open"], ["close"]),
        ("change it from 1234 to 0880", CODE, ["1234"], ["0880"]),
        ("20%, sorry, 30%", LEVEL, [0.2], [0.3]),
        ("调到20，不，25", LEVEL, [20], [25]),
        ("zone 2 for 10 minutes, actually 20", WATER, [2, 10], [2, 20]),
        ("zone 2 for 10 minutes, sorry, zone 3", WATER, [2, 10], [3, 10]),
        ("zone 2 for 10 minutes, no, 1 hour", WATER, [2, 10], [2, 60]),
        ("zone 2 for 10 minutes, no, 20, for my 3 roses", WATER, [2, 10], [2, 20]),
        ("the shed, I mean the barn", DOOR, ["shed"], ["barn"]),
        ("7pm, sorry, 7:30", ALARM, ["19:00"], ["19:30"]),
        ("move it from 7am to 8am", ALARM, ["07:00"], ["08:00"]),
        ("for 3 May, sorry, 4 May", BOOK, ["2031-05-03"], ["2031-05-04"]),
    ],
)
def test_the_value_that_replaces_the_calls_is_asked_about(text, tool, old, new):
    assert judged(text, tool, *old) == ("unsure", *new)
    assert judged(text, tool, *new) == ("call", *new)


@pytest.mark.parametrize(
    ("text", "tool", "value"),
    [("fill it, it's at 15", LEVEL, 15), ("只剩10了", LEVEL, 10), ("the pump is off, get it going", PUMP, "off")],
)
def test_the_present_state_is_not_the_wanted_one(text, tool, value):
    assert judged(text, tool, value) == ("unsure", value)


def test_a_correction_in_an_unknown_unit_is_not_guessed_at():
    assert judged("zone 1 for 2 hours, sorry, 3", WATER, 1, 120) == ("unsure", 1, 120)


@pytest.mark.parametrize(
    ("text", "tool", "values"),
    [
        ("zones 1 and 3 for 10 minutes", WATER, [1, 10]),
        ("zones 1, 2 and 3 for 10 minutes", WATER, [1, 10]),
        ("zones 1 to 4 for 10 minutes", WATER, [1, 10]),
        ("zone 1 for 5 minutes, then zone 4", WATER, [1, 5]),
        ("1区和2区各浇10分钟", WATER, [1, 10]),
        ("zones 1 and 3", SPRINKLER, [1]),
        ("3 x 10", LEVEL, [3]),
        ("open both the shed and the barn", DOOR, ["shed"]),
        ("at 7am and 8am", ALARM, ["07:00"]),
        ("15 each to Amy and Bob", PAY, [15, "Amy"]),
        ("给小张和小刘转15", PAY, [15, "小张"]),
        ("30 to amy and 45 to bob", PAY, [30, "amy"]),
        ("10 to amy and 10 to bob", PAY, [10, "amy"]),
    ],
)
def test_an_action_on_one_of_two_is_asked_about(text, tool, values):
    assert judged(text, tool, *values) == ("unsure", *values)


@pytest.mark.parametrize(
    "ending",
    [", never mind", ". Actually, forget it.", ", wait, don't", " - no, cancel that", "，算了", "，还是不要了吧"],
)
def test_a_request_that_is_taken_back_is_asked_about(ending):
    assert judged(f"set it to 20{ending}", LEVEL, 20) == ("unsure", 20)


@pytest.mark.parametrize(
    ("text", "tool", "values"),
    [
        ("not zone 3, water zone 5 for 9 minutes", WATER, [5, 9]),
        ("it is 35 degrees, so zone 4 for 25 minutes", WATER, [4, 25]),
        ("make sure the pump is off", PUMP, ["off"]),
        ("no key so the barn", DOOR, ["barn"]),
        ("the heater is off, so turn the pump off", PUMP, ["off"]),
        ("from 3 May to 6 May", BOOK, ["2031-05-03"]),
        ("15 to Hall and Sons", PAY, [15, "Hall and Sons"]),
        ("15 to Amy and be quick", PAY, [15, "Amy"]),
        ("set it to 20, never mind the noise", LEVEL, [20]),
        ("zones 1 and 3", Tool("get_zone", parameters=SPRINKLER.parameters), [1]),
        ("order 7 is late, cancel that", Tool("cancel_order", parameters=LEVEL.parameters), [7]),
        ("tell her: all done, never mind", Tool("say", parameters=ALARM.parameters), ["all done, never mind"]),
    ],
)
def test_other_second_values_and_words_leave_a_call_alone(text, tool, values):
    assert judged(text, tool, *values) == ("call", *values)
