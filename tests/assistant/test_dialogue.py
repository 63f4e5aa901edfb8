"""Questions and what follows them, with the model's output given."""

import pytest
from house import commands, outcome

from appliance.assistant.sessions import MAX_SESSIONS


@pytest.mark.parametrize(
    ("answer", "script", "moved"),
    [
        ("bedroom 2", "answer #a", ["reading_2"]),
        ("the first one", "answer value=#1", ["reading_1"]),
        ("both", "answer .all", ["reading_1", "reading_2"]),
        ("the kitchen", "answer #a", []),
        ("yes", "confirm", []),
        ("never mind", "cancel", []),
    ],
)
def test_asks_which(house, answer, script, moved):
    asked = house.say("turn on the reading light", "turn_on #a")
    assert asked.text == "Which one: Reading Light (Bedroom 1) or Reading Light (Bedroom 2)?"
    assert list(commands(house.say(answer, script))) == moved


def test_asks_for_a_value_and_an_item(house):
    assert outcome(house.say("change the den thermostat", "set #a")) == ("question", "missing_value")
    assert commands(house.say("twenty two", "answer value=#1")) == {"den": {"temperature": 22}}
    assert outcome(house.say("add something to odd jobs", "add_item #a")) == ("question", "missing_value")
    assert commands(house.say("Oil the gate", "answer item=Oil_the_gate")) == {"jobs": {"add": "Oil the gate"}}


@pytest.mark.parametrize(
    ("text", "script", "device"),
    [
        ("unlock the front door", "unlock #a", "front"),
        ("open the front door", "open #a", "front"),
        ("open the garage door", "open #a", "garage"),
        ("raise the garage door", "increase #a", "garage"),
        ("table saw off", "turn_off #a", "saw"),
        ("lock the back door for an hour", "lock #a for=#1", "back"),
    ],
)
def test_confirms_once(house, text, script, device):
    assert outcome(house.say(text, script)) == ("question", "confirm")
    assert list(commands(house.say("yes", "confirm"))) == [device]
    assert outcome(house.say("yes", "confirm")) == ("declined", "off_topic")


def test_a_choice_is_no_confirmation(house):
    house.say("unlock the door", "unlock #a")
    assert house.say("the back one", "answer #a").text == "Should I unlock Back Door?"


def test_an_unclear_reply_keeps_a_confirmation_open(house):
    house.say("unlock the front door", "unlock #a")
    assert outcome(house.say("sure, open it", "turn_on .it", confidence=0.4)) == ("question", "confirm")
    assert list(commands(house.say("yes", "confirm"))) == ["front"]


@pytest.mark.parametrize(
    "reply", ["hmm", "hello", "is that safe?", "yes, the back door", "yes, in ten minutes", "可以吗", "好，锁吧"]
)
def test_what_the_model_takes_for_a_yes_must_be_a_plain_one(house, reply):
    house.say("unlock the front door", "unlock #a")
    assert outcome(house.say(reply, "confirm")) == ("question", "confirm")
    assert list(commands(house.say("yes, open the front door", "confirm"))) == ["front"]


@pytest.mark.parametrize(
    ("reply", "script", "moved"),
    [
        ("yes, open it", "open .it", ["front"]),
        ("please unlock it", "unlock .it", []),
        ("yes, unlock both", "unlock .it", []),
    ],
)
def test_a_yes_may_restate_the_command_and_a_second_request_is_no_yes(house, reply, script, moved):
    house.say("unlock the front door", "unlock #a")
    assert list(commands(house.say(reply, script))) == moved


def test_a_yes_to_one_device_is_none_to_two(house):
    house.say("unlock the front door and open the garage door", "unlock #a; open #b")
    assert outcome(house.say("yes, the front door", "confirm")) == ("question", "confirm")


@pytest.mark.parametrize(
    ("reply", "script", "reason"),
    [
        ("not 22", "answer value=#1", "missing_value"),
        ("hold on", "pause .media_player", "missing_value"),
        ("is 22 ok?", "answer value=#1", "unsure"),
        ("22 tomorrow", "answer value=#1", "unsure"),
    ],
)
def test_an_answer_that_holds_back_moves_nothing(house, reply, script, reason):
    house.say("change the den thermostat", "set #a")
    assert outcome(house.say(reply, script)) == ("question", reason)


def test_asks_when_unsure(house):
    response = house.say("fan thing", "turn_off #a", confidence=0.3)
    assert (outcome(response), response.text) == (("question", "unsure"), "Did you mean: turn off Ceiling Fan?")
    assert outcome(house.say("hm", "confirm", confidence=0.3)) == ("question", "unsure")
    assert list(commands(house.say("yes", "confirm"))) == ["fan"]


@pytest.mark.parametrize("between", ["command", "chat", "minute", "crowd"])
def test_a_question_lapses(house, clock, between):
    house.say("unlock the front door", "unlock #a")
    if between == "command":
        house.say("fan off", "turn_off #a")
    elif between == "chat":
        house.say("tell me a joke", "decline off_topic")
    elif between == "minute":
        clock.wait(61)
    else:
        for other in range(MAX_SESSIONS):
            house.say("no", "cancel", session=str(other))
    assert outcome(house.say("yes", "confirm"))[0] == "declined"


def test_sessions_stay_apart_and_a_dry_run_leaves_nothing_open(house):
    house.say("unlock the front door", "unlock #a", session="a")
    house.say("unlock the front door", "unlock #a", session=None)
    house.say("unlock the front door", "unlock #a", session="dry", dry_run=True)
    for session in ("b", None, "dry"):
        assert outcome(house.say("yes", "confirm", session=session))[0] == "declined"
    assert house.say("yes", "confirm", session="a", dry_run=True).commands
    assert list(commands(house.say("yes", "confirm", session="a"))) == ["front"]


def test_it_and_too(house):
    house.say("is the salt lamp on", "is_state #a state=on")
    assert commands(house.say("dim it", "decrease .it"))["salt"]["brightness"] == 80
    assert list(commands(house.say("brightness 20", "set #a value=#1", area="Kitchen"))) == ["salt"]
    assert commands(house.say("and the kitchen too", "repeat #a")) == {
        id: {"state": "ON", "brightness": 20} for id in ["kitchen", "worktop"]
    }
    house.say("turn on the attic light", "turn_on #a")
    assert outcome(house.say("turn it off", "turn_off .it")) == ("question", "choose")
    assert list(commands(house.say("the fan", "answer #a"))) == ["fan"]
