"""Lost times, numbers and items, and repeated items, with no model."""

from datetime import date

import pytest

from appliance.decide.general.decision import ToolDecision
from appliance.decide.general.said import Said
from appliance.decide.general.verdict import judge
from appliance.tools import Parameter, Tool

START = Parameter("start", "string", format="date-time")
DAY = Parameter("day", "string", description="As YYYY-MM-DD.")
HOUR = Parameter("hour", "string", description="As HH:MM.")
ITEMS = Parameter("items", "array")
BUDGET = Parameter("budget", "integer")
GUESTS = Parameter("guests", "integer")
FEEDER, SECONDS, TEXT = Parameter("feeder", "integer"), Parameter("seconds", "integer"), Parameter("text", "string")
PASS = Parameter("kind", "integer", description="1 for a day, 2 for a week, 3 for a month.")
ROOMS = Parameter("rooms", "array", enum=("living_room", "kitchen", "bedroom"))
LITRES = Parameter("max_litres", "number")
MARKS = Parameter("marks", "array", items="integer")


def outcome(text, parameters, arguments):
    tool = Tool("do", parameters=parameters)
    return judge(ToolDecision("call"), tool, arguments, Said(text, date(2031, 1, 29))).outcome


@pytest.mark.parametrize(
    ("text", "parameters", "right", "wrong"),
    [
        ("tomorrow at 3pm", (START,), {"start": "2031-01-30T15:00:00"}, {"start": "2031-01-30"}),
        ("明天下午三点", (START,), {"start": "2031-01-30T15:00:00"}, {"start": "2031-01-30T00:00:00"}),
        ("tomorrow at 3pm", (START, HOUR), {"start": "2031-01-30", "hour": "15:00"}, {"start": "2031-01-30"}),
        ("milk and eggs", (ITEMS,), {"items": ["milk", "eggs"]}, {"items": ["milk", "eggs", "milk"]}),
        ("4, 4 and 7", (MARKS,), {"marks": [4, 4, 7]}, {"marks": [4, 4, 7, 7]}),
        ("4, 5 and 7", (MARKS,), {"marks": [4, 5, 7]}, {"marks": [4, 7]}),
        ("milk, eggs and rye", (ITEMS,), {"items": ["milk", "eggs", "rye"]}, {"items": ["milk", "rye"]}),
        ("牛奶、鸡蛋和面包", (ITEMS,), {"items": ["牛奶", "鸡蛋", "面包"]}, {"items": ["牛奶", "面包"]}),
        ("a budget of 20 for 3 guests", (BUDGET, GUESTS), {"budget": 20, "guests": 3}, {"budget": 20}),
        ("for 3 guests", (BUDGET, GUESTS), {"guests": 3}, {"budget": 3}),
        ("milk, budget 20", (ITEMS, BUDGET), {"items": ["milk"], "budget": 20}, {"items": ["milk"]}),
        ("二号口放五秒", (FEEDER, SECONDS), {"feeder": 2, "seconds": 5}, {"feeder": 5, "seconds": 2}),
        ('check {"a": true}', (TEXT,), {"text": '{"a": true}'}, {"text": "{"}),
        ("lock Loft 2 now", (TEXT,), {"text": "Loft 2"}, {"text": "Loft"}),
        ("feeder three, a moment", (FEEDER, SECONDS), {"feeder": 3}, {"feeder": 3, "seconds": 3}),
        ("客厅和厨房，别去卧室", (ROOMS,), {"rooms": ["living_room", "kitchen"]}, {"rooms": ["living_room"]}),
        ("twenty litres", (BUDGET, LITRES), {"max_litres": 20}, {"budget": 20}),
        ("a seven-day pass", (PASS,), {"kind": 2}, {"kind": 7}),
    ],
)
def test_a_slip_is_asked_about(text, parameters, right, wrong):
    assert outcome(text, parameters, right) == "call"
    assert outcome(text, parameters, wrong) == "unsure"


@pytest.mark.parametrize(
    ("text", "parameter", "value"),
    [
        ("tomorrow at 3pm", DAY, "2031-01-30"),
        ("tomorrow", START, "2031-01-30T00:00:00"),
        ("milk, no eggs, rye", ITEMS, ["milk", "rye"]),
        ("milk for my 3 cats", ITEMS, ["milk"]),
        ("near Hartford 06103", TEXT, "Hartford"),
        ("rest in Hartford 20 minutes", TEXT, "Hartford"),
        ("two lattes", ITEMS, ["latte", "latte"]),
        ("a latte for each of us", ITEMS, ["latte", "latte"]),
    ],
)
def test_what_is_no_slip(text, parameter, value):
    assert outcome(text, (parameter,), {parameter.name: value}) == "call"


def test_a_bracket_that_the_request_leaves_open_is_no_slip():
    assert outcome("post: so sad :( really", (TEXT,), {"text": "so sad :( really"}) == "call"


@pytest.mark.parametrize(("parameter", "expected"), [(BUDGET, "call"), (GUESTS, "call"), (FEEDER, "unsure")])
def test_a_time_that_is_left_over_is_no_price_and_no_head_count(parameter, expected):
    assert outcome("mine broke after 9 years, find a kettle", (TEXT, parameter), {"text": "kettle"}) == expected
