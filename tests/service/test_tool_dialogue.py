"""Questions about an owner's tools and the turns that follow, with the real model."""

import pytest
from owner_config import OWNER

from appliance.assistant.assistant import Assistant
from appliance.assistant.messages import ChatRequest, Request
from appliance.config import parse
from appliance.decide.general.decider import ToolDecider
from appliance.decide.home import HomeDecider
from appliance.home.device import Device, Message
from appliance.home.home import Home
from appliance.model.runtime import Model

FEED, PUMP = "give the cat food", "run the irrigation pump of zone 2"


@pytest.fixture(scope="module")
def deciders(model_folder):
    model = Model(model_folder, 2)
    return HomeDecider(model), ToolDecider(model)


class Owner:
    def __init__(self, deciders, folder):
        home, config = Home([Device(id="lamp", kind="light", name="Lamp")]), parse(f'state_dir = "."\n{OWNER}', folder)
        self.assistant, self.sent = Assistant(config, home, self, deciders[0], tool_decider=lambda: deciders[1]), []

    def encode(self, device, command):
        return [Message(device.id, device.id, command["state"])]

    def send(self, message):
        self.sent.append(message.payload)

    def say(self, *turns):
        responses = [self.assistant.handle(Request(text=text, session="s")) for text in turns]
        return [response.reason or response.status for response in responses]


@pytest.fixture
def owner(deciders, tmp_path):
    return Owner(deciders, tmp_path)


@pytest.mark.parametrize("reply", ["just a second", "not 20", "what do you mean?"])
def test_a_reply_with_no_value_is_asked_again(owner, reply):
    assert owner.say(FEED, reply, "make it 30") == ["missing_value", "missing_value", "done"]
    assert owner.sent == ["FEED 30"]


def test_a_value_with_a_hedge_is_asked_about(owner):
    assert (owner.say(FEED, "20 tomorrow"), owner.sent) == (["missing_value", "unsure"], [])


@pytest.mark.parametrize("reply", ["ok hold on", "is that right?", "yes if it's dry", "先等等"])
def test_only_a_plain_yes_confirms(owner, reply):
    owner.say(PUMP, reply)
    assert owner.sent == []


def test_a_changed_value_is_confirmed_again(owner):
    assert owner.say(PUMP, "yes, but zone 5", "yes, zone 5") == ["confirm", "confirm", "done"]
    assert owner.sent == ['{"zone":5}']


def test_a_number_out_of_range_can_be_replaced_in_the_next_turn_only(owner):
    too_much = "give the cat 500 grams of food"
    owner.say(too_much, "turn on the lamp", "60", "no")
    assert owner.say(too_much, "50") == ["out_of_range", "done"]
    assert [sent for sent in owner.sent if sent.startswith("FEED")] == ["FEED 50"]


def test_a_whole_new_request_does_not_inherit_a_doubt(owner):
    turns = [FEED, "20 tomorrow", "give the cat 30 grams of food"]
    assert (owner.say(*turns), owner.sent) == (["missing_value", "unsure", "done"], ["FEED 30"])


def test_a_remark_does_not_repeat_the_last_call(owner):
    owner.say("give the cat 20 grams of food", "20 grams is a lot", "no", "give the cat 20 grams of food")
    assert owner.sent == ["FEED 20", "FEED 20"]


def test_a_client_that_requires_a_call_gets_no_question_after_the_answer(owner):
    tool = {"name": "feed_cat", "parameters": {"properties": {"grams": {"type": "integer"}}, "required": ["grams"]}}
    chat = {"session": "s", "tools": [tool], "must_call": True}
    responses = [owner.assistant.handle(ChatRequest(text=text, **chat)) for text in ("feed the cat", "20 as always")]
    assert [response.status for response in responses] == ["question", "call"]


@pytest.mark.parametrize("reply", ["2.5", "2 litres", "a few", "一点点"])
def test_an_answer_that_does_not_fit_keeps_the_question(owner, reply):
    assert owner.say(FEED, reply, "30") == ["missing_value", "missing_value", "done"]
    assert owner.sent == ["FEED 30"]
