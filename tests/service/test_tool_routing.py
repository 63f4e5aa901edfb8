"""Which of the home, the owner's tools, a request's own and the larger model takes a sentence, and what follows."""

import time

import pytest
from owner_config import OWNER, WEATHER
from scripted_deciders import HomeScript, ToolScript, on

from appliance.assistant.assistant import Assistant
from appliance.assistant.messages import Request
from appliance.config import parse
from appliance.home.device import Device, Message, NotSentError
from appliance.home.home import Home
from appliance.home.intent import Intent
from appliance.tools import Call

SCRIPT = {"lamp on": [on("lamp")], "unlock": [on("door", "unlock")]}


class Box:
    timeout = 1

    def __init__(self, folder):
        self.home, self.tools = HomeScript(SCRIPT), ToolScript()
        self.sent, self.entries, self.asked_larger, self.connected = [], [], [], True
        self.devices = Home([Device(id="lamp", kind="light", name="Lamp"), Device(id="door", kind="lock", name="Door")])
        self.config = parse(f'state_dir = "."\n{OWNER}', folder)
        parts = {"tool_decider": lambda: self.tools, "fallback": self, "record": self.entries.append}
        self.assistant = Assistant(self.config, self.devices, self, self.home, **parts)

    def encode(self, device, command):
        return [Message(device.id, device.id, command["state"])]

    def send(self, message):
        if not self.connected:
            raise NotSentError
        self.sent.append((message.topic, message.payload))

    def ask(self, text):
        self.asked_larger.append(text)
        return "Forty-two."

    def say(self, text, session="s", **more):
        self.last = self.assistant.handle(Request(text=text, session=session, **more))
        return self.last.reason or self.last.status


@pytest.fixture
def box(tmp_path):
    return Box(tmp_path)


def test_the_home_comes_first(box):
    assert box.say("lamp on") == "done"
    assert (box.sent, box.tools.asked, box.asked_larger) == ([("lamp", "ON")], [], [])


@pytest.mark.parametrize("reason", ["off_topic", "unknown_target", "unsupported"])
def test_tools_get_what_the_home_declines_and_the_fallback_only_other_topics(box, reason):
    box.home.script["feed_cat grams=20"] = box.home.script["why"] = [Intent(verb="decline", reason=reason)]
    assert box.say("feed_cat grams=20") == "done"
    assert box.last.commands == [Message("feed_cat", "feeder/feed", "FEED 20")]
    assert (box.last.calls, box.last.text) == ([Call("feed_cat", {"grams": 20})], "Sent: feed cat (grams: 20).")
    assert box.say("why") == ("fallback" if reason == "off_topic" else reason)
    assert box.asked_larger == (["why"] if reason == "off_topic" else [])
    assert box.sent == [("feeder/feed", "FEED 20")]


def test_a_stray_yes_goes_nowhere(box):
    assert (box.say("yes"), box.tools.asked, box.asked_larger) == ("off_topic", [], [])


def test_an_example_needs_no_model_and_its_numbers_count(box):
    assert box.say("pour 25 grams of kibble!") == "done"
    assert (box.sent, box.home.heard, box.tools.asked) == ([("feeder/feed", "FEED 25")], [], [])
    for other in ("pour 2.5 grams of kibble", "pour -25 grams of kibble"):
        box.say(other)
        assert box.tools.asked[-1]["text"] == other
    assert len(box.sent) == 1


def test_an_example_with_another_number_goes_to_the_tools_first(box):
    text = "pour 40 grams of kibble"
    box.home.script[text], box.tools.script[text] = [on("lamp")], "feed_cat grams=40"
    assert (box.say(text), box.sent) == ("done", [("feeder/feed", "FEED 40")])


def test_a_routine_may_stand_for_a_tools_sentence(box):
    assert (box.say("Supper time"), box.sent) == ("done", [("feeder/feed", "FEED 35")])


def test_of_two_guesses_the_likelier_is_asked_about(box):
    box.home.script["feed_cat grams=5"] = ([on("lamp")], 0.3)
    assert box.say("feed_cat grams=5") == "unsure" and "feed cat" in box.last.text
    assert (box.say("yes"), box.sent) == ("done", [("feeder/feed", "FEED 5")])
    box.tools.confidence = 0.2
    assert box.say("feed_cat grams=5") == "unsure" and "Lamp" in box.last.text


@pytest.mark.parametrize(
    ("words", "outcome"),
    [
        *[(words, "unsure") for words in ("in ten minutes", "if it is hungry", "at 6 pm", "don't", "十分钟后", "别喂")],
        *[(words, "done") for words in ("if you can", "in the kitchen", "特别饿")],
        ("perhaps", "unsure"),
    ],
)
def test_a_delay_a_condition_or_a_negation_is_never_dropped_unasked(box, words, outcome):
    assert (box.say(f"feed_cat grams=5 {words}"), len(box.sent)) == (outcome, outcome == "done")


@pytest.mark.parametrize(("words", "ending"), [("in ten minutes", "), right now?"), ("perhaps", ")?")])
def test_the_question_speaks_of_now_only_where_a_time_would_be_dropped(box, words, ending):
    assert box.say(f"feed_cat grams=5 {words}") == "unsure" and box.last.text.endswith(ending)


def test_half_of_a_request_is_not_done_unasked(box):
    box.home.script["feed_cat grams=5"] = [on("lamp"), Intent(verb="decline", reason="unsupported")]
    assert (box.say("feed_cat grams=5"), box.sent) == ("unsure", [])


def test_a_missing_value_is_asked_for_and_then_confirmed(box):
    assert box.say("run_pump") == "missing_value"
    assert (box.last.text, box.last.calls) == ("For run pump, what number should I put as zone (1 to 8)?", [])
    assert [box.say("yes"), box.say("3")] == ["missing_value", "confirm"]
    assert (box.last.text, box.sent) == ("Should I go ahead with run pump (zone: 3)?", [])
    assert box.say("yes", session="other") == "off_topic"
    assert [box.say("yes"), box.say("yes")] == ["done", "off_topic"]
    assert box.sent == [("farm/zone3/pump", '{"zone":3}')]


def test_an_answer_keeps_the_questions_language(box):
    assert box.say("feed_cat 喂猫") == "missing_value"
    assert (box.say("20"), box.last.text) == ("done", "已发送：feed cat（grams：20）。")


@pytest.mark.parametrize("question", ["run_pump zone=2", "find_contact"])
@pytest.mark.parametrize(("between", "outcome"), [("no", "cancelled"), ("lamp on", "done")])
def test_a_no_or_a_new_command_closes_a_question(box, question, between, outcome):
    box.say(question)
    assert [box.say(between), box.say("yes")] == [outcome, "off_topic"]
    assert box.sent == [("lamp", "ON")] * (outcome == "done")


def test_a_tools_call_closes_the_homes_question(box):
    assert [box.say("unlock"), box.say("feed_cat grams=1"), box.say("yes")] == ["confirm", "done", "off_topic"]
    assert box.sent == [("feeder/feed", "FEED 1")]


def test_an_unclear_or_late_yes_sends_nothing(box, monkeypatch):
    box.home.script["hm"] = ([Intent(verb="confirm")], 0.3)
    assert [box.say("run_pump zone=2"), box.say("hm")] == ["confirm", "confirm"]
    later = time.monotonic() + 61
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert (box.say("yes"), box.sent) == ("off_topic", [])


def test_a_value_out_of_range_sends_nothing(box):
    assert (box.say("feed_cat grams=999"), box.last.text) == ("out_of_range", "For feed cat, grams must be 1 to 100.")
    assert [box.say("feed_cat"), box.say("0")] == ["missing_value", "out_of_range"]
    assert (box.sent, box.asked_larger) == ([], [])


def test_a_dry_run_sends_asks_and_opens_nothing(box):
    assert box.say("feed_cat grams=9", dry_run=True) == "done"
    assert (box.last.dry_run, box.last.commands[0].payload) == (True, "FEED 9")
    assert box.say("why", dry_run=True) == "fallback"
    assert [box.say("run_pump zone=2", dry_run=True), box.say("yes")] == ["confirm", "off_topic"]
    assert (box.sent, box.asked_larger, box.tools.asked[-1]["history"]) == ([], [], [])
    assert [box.say("run_pump zone=2"), box.say("no", dry_run=True), box.say("yes")] == ["confirm", "cancelled", "done"]


def test_a_lost_connection_is_an_error(box):
    box.connected = False
    assert (box.say("feed_cat grams=9"), box.last.commands) == ("offline", [])


@pytest.mark.parametrize(
    "tool",
    [
        {"type": "function", "function": WEATHER},
        {"name": "weather", "input_schema": WEATHER["parameters"]},
        {"name": "weather", "inputSchema": WEATHER["parameters"]},
    ],
)
def test_a_requests_own_tools_give_a_call_and_no_command(box, tool):
    assert box.say("weather city=Oslo", tools=[tool]) == "call"
    assert (box.last.calls, box.last.commands, box.home.heard) == ([Call("weather", {"city": "Oslo"})], [], [])


@pytest.mark.parametrize("tools", [[], [WEATHER]])
def test_a_request_with_tools_is_decided_against_those_alone(box, tools):
    box.say("run_pump zone=1")
    for text in ("yes", "lamp on", "feed_cat grams=5", "Pour 25 grams of kibble", "supper time"):
        assert box.say(text, tools=tools) == "off_topic"
    assert (box.sent, box.asked_larger) == ([], [])


@pytest.mark.parametrize("again", [[WEATHER], None])
def test_an_answer_completes_a_clients_call(box, again):
    assert box.say("weather", tools=[WEATHER]) == "missing_value"
    assert (box.say("Oslo", tools=again), box.last.calls) == ("call", [Call("weather", {"city": "Oslo"})])


def test_a_clients_tool_never_passes_for_the_owners_of_that_name(box):
    namesake = WEATHER | {"name": "run_pump"}
    assert [box.say("run_pump city=x perhaps", tools=[namesake]), box.say("yes")] == ["unsure", "call"]
    assert box.sent == []


def test_a_tool_outside_the_limits_is_named(box):
    nested = {"name": "plot", "parameters": {"properties": {"point": {"type": "object"}}}}
    assert box.say("x", tools=[WEATHER, nested]) == "bad_request"
    assert box.last.text.startswith("The tool 'plot': parameter 'point' is nested; the limit is")
    assert box.say("x", tools=[WEATHER, WEATHER]) == "bad_request"
    assert box.tools.asked == []


def test_a_home_with_no_tools_never_loads_their_decider(box, tmp_path):
    assistant = Assistant(parse('state_dir = "."', tmp_path), box.devices, box, box.home, tool_decider=pytest.fail)
    assert assistant.handle(Request(text="why")).reason == "off_topic"


def test_an_entry_holds_what_each_model_wrote_and_a_crash_has_one_too(box):
    box.say("feed_cat grams=9")
    [entry] = box.entries
    assert [(r.by, r.output) for r in entry.readings] == [("home", "<decline>"), ("tools", "<feed_cat>")]
    assert (entry.text, entry.outcome, entry.confidence) == ("feed_cat grams=9", "done", 0.9)
    with pytest.raises(ValueError, match="not a parameter"):
        box.say("feed_cat colour=red")
    assert box.entries[-1].outcome == "error/internal"


def test_the_last_call_is_repeated_only_on_request(box):
    box.tools.script |= dict.fromkeys(["that is a lot", "once more"], "feed_cat grams=5")
    turns = ["feed_cat grams=5", "feed_cat grams=5", "once more", "that is a lot"]
    assert [box.say(text) for text in turns] == ["done", "done", "done", "unsure"]


def test_what_is_no_answer_does_not_call_the_same_tool_unasked(box):
    box.tools.script["some tuna from the tin"] = "feed_cat grams=5"
    box.tools.complete = lambda *_, today: None
    assert [box.say("feed_cat"), box.say("some tuna from the tin")] == ["missing_value", "unsure"]
    assert [box.say("feed_cat"), box.say("feed_cat grams=5")] == ["missing_value", "done"]


def test_a_bare_value_with_no_question_open_is_asked_about(box):
    box.tools.script["60"] = "feed_cat grams=60"
    assert (box.say("60"), box.sent) == ("unsure", [])


def test_a_remark_is_not_sent_as_a_free_text_unasked(box, tmp_path):
    page = '[[tools]]\nname = "page"\ntopic = "page"\nparameters.properties.who.type = "string"'
    config = parse(f'state_dir = "."\n{page}', tmp_path)
    box.assistant = Assistant(config, box.devices, box, box.home, tool_decider=lambda: box.tools)
    box.tools.script["I met Sam"] = "page who=Sam"
    assert [box.say("I met Sam"), box.say("page who=Sam")] == ["unsure", "done"]


def test_a_request_said_twice_does_not_confirm_itself(box):
    box.tools.script["please run pump 2"] = "run_pump zone=2"
    assert [box.say("please run pump 2") for _ in range(2)] == ["confirm", "confirm"]


@pytest.mark.parametrize("first", ["feed_cat grams=20", "feed_cat grams=900"])
def test_an_ok_does_not_call_the_tool_that_has_just_answered(box, first):
    box.tools.script["ok"] = "feed_cat grams=85"
    box.say(first)
    assert box.say("ok") == "fallback"
    assert ("feeder/feed", "FEED 85") not in box.sent


def test_a_terse_reply_gets_the_question_once_more_and_then_only_a_doubtful_call(box):
    box.tools.script["upper one"] = "read_tank which=north"
    assert [box.say(text) for text in ("feed_cat", "upper one")] == ["missing_value", "missing_value"]
    assert len(box.tools.asked) == 1
    assert (box.say("upper one"), box.sent) == ("unsure", [])


@pytest.mark.parametrize(
    ("text", "outcome"), [("why?", "fallback"), ("run_pump zone=2", "confirm"), ("lamp on", "done")]
)
def test_a_terse_new_request_is_not_held_back(box, text, outcome):
    assert [box.say("feed_cat"), box.say(text)] == ["missing_value", outcome]


@pytest.mark.parametrize("text", ["15号", "2 scoops"])
def test_a_bare_number_with_its_unit_is_asked_about(box, text):
    box.tools.script[text] = "feed_cat grams=15"
    assert (box.say(text), box.sent) == ("unsure", [])


def test_what_the_home_has_no_device_for_may_follow_a_tools_call(box):
    box.home.script["and 30"], box.tools.script["and 30"] = [Intent(verb="turn_on")], "feed_cat grams=30"
    assert box.say("and 30", session="other") == "choose"
    assert [box.say(text) for text in ("feed_cat grams=20", "and 30", "yes")] == ["done", "unsure", "done"]
    assert box.sent == [("feeder/feed", "FEED 20"), ("feeder/feed", "FEED 30")]
