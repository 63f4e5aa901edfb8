"""A flag that switches its tool's thing, held against "on" and "off". No model."""

from datetime import date

import pytest

from appliance.decide.general.checks import standing
from appliance.decide.general.decision import ToolDecision
from appliance.decide.general.said import Said
from appliance.decide.general.switches import said_switching
from appliance.decide.general.verdict import judge
from appliance.tools import Parameter, Tool

TODAY = date(2031, 1, 29)
ENABLED = Parameter("enabled", "boolean", required=True)


@pytest.mark.parametrize(
    ("text", "way"),
    [
        ("turn on the fountain", True),
        ("fountain on, please", True),
        ("the fountain is off, put it back on", True),
        ("打开喷泉", True),
        ("把喷泉的开关开一下", True),
        ("fountain off", False),
        ("stop the fountain on the terrace", False),
        ("喷泉还开着，关掉", False),
        ("the fountain on the terrace", None),
        ("toggle the fountain", None),
        ("the fountain is off", None),
        ("don't stop the fountain", None),
        ("enable the rule for lights off", None),
        ("玄关的喷泉", None),
    ],
)
def test_a_request_names_one_way_or_none(text, way):
    assert said_switching(ENABLED, Said(text, TODAY)) is way


@pytest.mark.parametrize("name", ["on", "isOn", "state", "turn_on", "开关"])
def test_only_the_said_way_counts_as_said(name):
    parameter, said = Parameter(name, "boolean", required=True), Said("start the fountain", TODAY)
    assert (standing(parameter, True, said), standing(parameter, False, said)) == ("said", "unsaid")


@pytest.mark.parametrize("parameter", [Parameter("enabled", "boolean"), Parameter("muted", "boolean", required=True)])
def test_other_flags_are_left_to_the_model(parameter):
    assert said_switching(parameter, Said("sound off", TODAY)) is None


@pytest.mark.parametrize(("enabled", "outcome"), [(False, "call"), (True, "unsure")])
def test_the_other_way_is_asked_about(enabled, outcome):
    tool, said = Tool("set_fountain", parameters=(ENABLED,)), Said("kill it, fountain off", TODAY)
    assert judge(ToolDecision("call"), tool, {"enabled": enabled}, said).outcome == outcome


@pytest.mark.parametrize(
    ("name", "text", "way"),
    [
        ("locked", "lock up for the night", True),
        ("locked", "unlock it", False),
        ("locked", "undo the lock", None),
        ("is_open", "someone left the hatch open, shut it", False),
        ("closed", "把天窗关上", True),
        ("muted", "unmute the radio", False),
        ("muted", "取消静音", False),
        ("muted", "take it off mute", None),
        ("muted", "关掉静音", None),
        ("paused", "继续吧", False),
    ],
)
def test_a_state_is_set_by_its_own_verbs(name, text, way):
    assert said_switching(Parameter(name, "boolean", required=True), Said(text, TODAY)) is way
