"""What a call leaves out though it was asked for: an earlier setting, a dry run, the middle of a range. No model."""

import json
from datetime import date

import pytest

from appliance.decide.general.attempt import Draft
from appliance.decide.general.checks import standing
from appliance.decide.general.decision import ToolDecision, Turn
from appliance.decide.general.said import Said
from appliance.decide.general.verdict import judge
from appliance.decide.general.writer import Written
from appliance.tools import Call, Parameter, Tool

TODAY = date(2031, 1, 29)
PRESS = Tool(
    "press",
    parameters=(
        Parameter("seconds", "integer", True),
        Parameter("celsius", "integer", default=120),
        Parameter("steam", "boolean"),
        Parameter("note", "string"),
    ),
)


def judged(text, tool, arguments, history=()):
    decision = judge(ToolDecision("call"), tool, arguments, Said(text, TODAY, history))
    return decision.outcome, decision.call.arguments


@pytest.mark.parametrize(
    ("text", "last", "carried"),
    [
        ("again for 30 seconds", "press", {"celsius": 85, "steam": True}),
        ("再来30秒", "press", {"celsius": 85, "steam": True}),
        ("the same for 30 seconds, no steam", "press", {"celsius": 85}),
        ("press for 30 seconds", "press", {}),
        ("again for 30 seconds", "another_tool", {}),
    ],
)
def test_a_repeat_is_asked_about_with_the_last_calls_settings(text, last, carried):
    history = [Turn("…", Call(last, {"seconds": 10, "celsius": 85, "steam": True, "note": "silk"}))]
    assert judged(text, PRESS, {"seconds": 30}, history) == ("unsure" if carried else "call", {"seconds": 30} | carried)


@pytest.mark.parametrize(
    ("text", "flag", "is_set"),
    [
        ("what would happen if we purged it?", "dry_run", True),
        ("purge it, but don't actually do it", "whatIf", True),
        ("先看看会删什么，别真删", "preview_only", True),
        ("purge it", "dry_run", False),
        ("the preview looked fine, purge it for real", "dry_run", False),
        ("purge it, no dry run", "dry_run", False),
        ("simulate a wash", "tumble_dry", False),
    ],
)
def test_a_rehearsal_is_never_carried_out(text, flag, is_set):
    tool = Tool("purge", parameters=(Parameter(flag, "boolean"),))
    assert judged(text, tool, {}) == (("unsure", {flag: True}) if is_set else ("call", {}))


@pytest.mark.parametrize(
    ("text", "name", "written", "result"),
    [
        ("zones 2 to 5", "zones", [2, 5], ("unsure", [2, 3, 4, 5])),
        ("zones 2-5", "zones", [2, 3], ("unsure", [2, 3, 4, 5])),
        ("2到5区", "zones", [2, 3, 4, 5], ("call", [2, 3, 4, 5])),
        ("pages 2 to 5", "page_range", [2, 5], ("call", [2, 5])),
        ("zones 2 to 9, skipping 4", "skipped", [4], ("call", [4])),
    ],
)
def test_a_list_has_all_of_a_said_range(text, name, written, result):
    tool = Tool("do", parameters=(Parameter(name, "array", items="integer"),))
    assert judged(text, tool, {name: written}) == (result[0], {name: result[1]})


def test_the_middle_of_a_range_counts_as_said():
    zones, said = Parameter("zones", "array", items="integer"), Said("zones 2 to 4", TODAY)
    assert [standing(zones, value, said) for value in ([2, 3, 4], [2, 3, 4, 5])] == ["said", "unsaid"]


@pytest.mark.parametrize(
    ("text", "outcome"),
    [("send Ana the guide", "unsure"), ("the guide gets the guide", "call"), ("both guide", "call")],
)
def test_one_word_does_not_fill_two_parameters(text, outcome):
    tool = Tool("do", parameters=(Parameter("who", "string"), Parameter("what", "string")))
    assert judged(text, tool, {"who": "guide", "what": "guide"})[0] == outcome


@pytest.mark.parametrize(
    ("dropped", "is_lost"),
    [
        ({"steam": True}, True),
        ({"celsius": 90}, True),
        ({"celsius": 120}, False),
        ({"steam": False}, False),
        ({}, False),
    ],
)
def test_a_dropped_value_is_a_loss_unless_it_changes_nothing(dropped, is_lost):
    written = Written(json.dumps({"name": "press", "arguments": {"seconds": 30} | dropped}), True, [])
    assert Draft(PRESS, {"seconds": 30}, [], written).has_lost_a_value == is_lost


def test_a_dropped_false_is_a_loss_where_the_default_is_true():
    tool = Tool("cook", parameters=(Parameter("keep_warm", "boolean", default=True),))
    written = Written(json.dumps({"name": "cook", "arguments": {"keep_warm": False}}), True, [])
    assert Draft(tool, {}, [], written).has_lost_a_value
