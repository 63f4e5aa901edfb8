"""Calls that go against their sentences, with no model."""

from datetime import date

import pytest

from appliance.decide.general.contradictions import is_not_asked_for, picks_against_words
from appliance.decide.general.said import Said
from appliance.tools import Parameter, Tool

TODAY = date(2031, 1, 29)

PROGRAM = Parameter("program", "string", enum=("cotton", "wool"))
GRAMS = Parameter("grams", "integer")
SPIN = Parameter("use_spin", "boolean")


@pytest.mark.parametrize(
    ("name", "wanted", "unwanted"),
    [
        ("open_gate", "is it possible to open the gate?", "is the gate open?"),
        ("open_gate", "能把大门打开吗", "大门开着吗"),
        ("openGate", "the gate is shut, open it", "shut the gate"),
        ("open_gate", "打开大门", "把大门关上"),
        ("start_wash", "wash the towels", "stop the wash"),
        ("lock_shed", "lock the shed", "unlock the shed"),
        ("unlock_shed", "unlock the shed", "lock the shed"),
        ("turn_pump_on", "pump on", "switch off the pump"),
    ],
)
def test_a_question_or_the_opposite_does_not_ask_for_an_action(name, wanted, unwanted):
    assert not is_not_asked_for(Tool(name), {}, Said(wanted, TODAY))
    assert is_not_asked_for(Tool(name), {}, Said(unwanted, TODAY))


@pytest.mark.parametrize(
    ("tool", "arguments", "text"),
    [
        (Tool("get_gate"), {}, "is the gate open?"),
        (Tool("water_level"), {}, "is the tank full?"),
        (Tool("大门"), {}, "大门开着吗"),
        (Tool("open_gate", "Open or close the gate."), {}, "close the gate"),
        (Tool("add_note"), {"text": "delete old photos"}, "note down delete old photos"),
    ],
)
def test_a_tool_that_reads_or_does_both_and_a_texts_own_words_are_no_contradiction(tool, arguments, text):
    assert not is_not_asked_for(tool, arguments, Said(text, TODAY))


@pytest.mark.parametrize(
    ("parameter", "value", "agreeing", "contradicting"),
    [
        (PROGRAM, "wool", "not cotton but wool", "not the wool one"),
        (PROGRAM, "wool", "wool or something like it", "cotton or wool"),
        (GRAMS, 20, "20 grams or more", "20 grams or 30"),
        (GRAMS, 30, "30克", "20克或者30克"),
        (SPIN, True, "spin, then off", "wool, spin off"),
    ],
)
def test_a_denied_value_or_one_of_two_is_noticed(parameter, value, agreeing, contradicting):
    tool = Tool("do", parameters=(parameter,))
    assert not picks_against_words(tool, {parameter.name: value}, Said(agreeing, TODAY))
    assert picks_against_words(tool, {parameter.name: value}, Said(contradicting, TODAY))
