"""Calls that go against their sentences, with no model."""

from datetime import date

import pytest

from appliance.decide.general.contradictions import is_not_asked_for, names_another_thing
from appliance.decide.general.rivals import picks_against_words
from appliance.decide.general.said import Said
from appliance.tools import Parameter, Tool

TODAY = date(2031, 1, 29)

PROGRAM = Parameter("program", "string", enum=("cotton", "wool"))
GRAMS = Parameter("grams", "integer")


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
        ("set_water_level", "water level to 5", "is the water level 5?"),
        ("turn_pump_on", "pump on", "switch off the pump"),
    ],
)
def test_a_question_or_the_opposite_does_not_ask_for_an_action(name, wanted, unwanted):
    assert not is_not_asked_for(Tool(name), {}, Said(wanted, TODAY))
    assert is_not_asked_for(Tool(name), {}, Said(unwanted, TODAY))


@pytest.mark.parametrize(
    ("name", "wanted", "talk"),
    [
        ("feed_cat", "I fed her at noon, give her some more", "I fed the cat at noon, so she is fine"),
        ("feed_cat", "the cat hasn't been fed", "the cat has been fed"),
        ("feed_cat", "I forgot to feed the cat", "I'll feed the cat"),
        ("feed_cat", "how about feeding the cat", "how often do I feed the cat?"),
        ("feed_cat", "我已经到家了，喂猫", "我已经喂过猫了，谢谢"),
        ("feed_cat", "能帮我喂猫吗", "猫是什么时候喂的"),
        ("water_lawn", "I want the lawn watered", "we've already done the lawn"),
        ("open_gate", "why don't you open the gate", "why did the gate open?"),
        ("open_gate", "who is there? open the gate", "who opened the gate"),
        ("open_gate", "把大门开了", "大门怎么开"),
        ("set_alarm", "alarm set for 7", "I've set the alarm for 7"),
        ("dry_towels", "towels, an hour", "I dried the towels"),
        ("add_feeding", "I already fed the baby 90 ml", "how do I add a feeding?"),
    ],
)
def test_talk_about_an_action_does_not_ask_for_it(name, wanted, talk):
    assert not is_not_asked_for(Tool(name), {}, Said(wanted, TODAY))
    assert is_not_asked_for(Tool(name), {}, Said(talk, TODAY))


@pytest.mark.parametrize(
    ("tool", "arguments", "text"),
    [
        (Tool("get_gate"), {}, "is the gate open?"),
        (Tool("water_level"), {}, "is the tank full?"),
        (Tool("book_author", "Finds the author."), {}, "who wrote it?"),
        (Tool("print_time", "Remaining time of the job."), {}, "how long will it take?"),
        (Tool("send_text"), {"text": "I already sent it"}, "text Kim I already sent it"),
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
        (PROGRAM, "wool", "it is only a scarf, but on wool", "any program but wool"),
        (PROGRAM, "wool", "wool or something like it", "cotton or wool"),
        (GRAMS, 20, "20 grams or more", "20 grams or 30"),
        (GRAMS, 30, "30克", "20克或者30克"),
    ],
)
def test_a_denied_value_or_one_of_two_is_noticed(parameter, value, agreeing, contradicting):
    tool = Tool("do", parameters=(parameter,))
    assert not picks_against_words(tool, {parameter.name: value}, Said(agreeing, TODAY))
    assert picks_against_words(tool, {parameter.name: value}, Said(contradicting, TODAY))


@pytest.mark.parametrize("text", ["is the gate open?", "close the gate"])
def test_a_verb_at_the_end_of_a_name_counts_if_the_description_begins_with_it(text):
    assert is_not_asked_for(Tool("gate_open", "Opens the gate."), {}, Said(text, TODAY))
    assert not is_not_asked_for(Tool("gate_open", "Whether it is open."), {}, Said(text, TODAY))


def test_a_tools_verb_may_be_in_its_description_alone():
    pump = Tool("pond_pump", "Controls the pond pump.")
    assert is_not_asked_for(pump, {}, Said("I turned the pond pump off", TODAY))
    assert not is_not_asked_for(pump, {}, Said("turn the pond pump off", TODAY))


@pytest.mark.parametrize(
    ("text", "examples", "is_another"),
    [
        ("feed the cat", [], True),
        ("feed the fish", [], False),
        ("feed the little fish", [], False),
        ("feed them", [], False),
        ("feed my guppies", [], True),
        ("feed my guppies", [("dinner for the guppies", {})], False),
    ],
)
def test_the_verb_alone_does_not_make_it_the_tools_request(text, examples, is_another):
    assert names_another_thing(Tool("feed_fish"), {}, Said(text, TODAY), examples) == is_another
