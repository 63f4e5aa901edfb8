"""The OpenAI and Ollama APIs, through their official clients."""

import asyncio
import json
import socket
import subprocess
import sys
import threading
from contextlib import closing
from http.client import HTTPConnection

import ollama
import openai
import pydantic
import pytest
from mqtt_helpers import eventually
from owner_config import WEATHER

from appliance.frontends import http
from appliance.service import StartError

TOOLS = [{"type": "function", "function": WEATHER}]


def user(text):
    return {"role": "user", "content": text}


@pytest.fixture
def start(serve, free_port):
    def start(more=""):
        box = serve(f"[http]\nport = {free_port}\n{more}")
        box.port, box.url = free_port, f"http://127.0.0.1:{free_port}"
        direct = openai.DefaultHttpxClient(trust_env=False)
        box.openai = openai.OpenAI(base_url=f"{box.url}/v1", api_key="secret", max_retries=0, http_client=direct)
        box.ollama = ollama.Client(box.url, trust_env=False)
        box.chat = lambda *messages, **more: box.openai.chat.completions.create(model="m", messages=messages, **more)
        return box

    return start


@pytest.fixture
def box(start):
    return start()


def moved(box):
    box.client.ask({"text": "no"})  # its response follows every earlier command
    return [message.topic for message in box.client.heard if not message.topic.startswith("assistant/")]


def raw(box, body, path="/v1/chat/completions", method="POST", **headers):
    with closing(HTTPConnection("127.0.0.1", box.port, timeout=60)) as connection:
        connection.request(method, path, body if isinstance(body, bytes) else json.dumps(body), headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


def test_both_list_the_model(box):
    assert [model.id for model in box.openai.models.list()] == [box.openai.models.retrieve("appliance").id]
    assert [model.model for model in box.ollama.list().models] == ["appliance:latest"]


def test_a_chat_without_tools_is_a_request_to_the_home(box):
    whole = box.chat({"role": "system", "content": "unlock"}, user([{"type": "text", "text": "lamp on"}]))
    [choice] = whole.choices
    assert (choice.message.content, choice.message.tool_calls, choice.finish_reason) == (
        "Turned on Lamp.",
        None,
        "stop",
    )
    assert whole.appliance["status"] == "done"
    chunks = list(box.chat(user("lamp on"), stream=True, stream_options={"include_usage": True}))
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks[:-1]) == "Turned on Lamp."
    assert chunks[-1].usage is not None
    assert box.ollama.chat("appliance", [user("lamp on")]).message.content == "Turned on Lamp."
    box.chat(user("lamp on"), extra_body={"dry_run": True})
    assert moved(box) == ["home/lamp/set"] * 3


def test_openais_tool_loop(box):
    messages = [user("weather city=Oslo")]
    [choice] = box.chat(*messages, tools=TOOLS).choices
    [call] = choice.message.tool_calls
    assert (choice.finish_reason, call.function.name, call.function.arguments) == (
        "tool_calls", "weather", '{"city":"Oslo"}'
    )  # fmt: skip
    messages += [choice.message, {"role": "tool", "tool_call_id": call.id, "content": '{"sky": "clear", "high": 4}'}]
    told = box.chat(*messages, tools=TOOLS).choices[0].message
    assert (told.content, told.tool_calls) == ("sky: clear, high: 4", None)
    with box.openai.chat.completions.stream(
        model="m", messages=[*messages, told, user("weather city=北京")], tools=TOOLS
    ) as stream:
        [streamed] = stream.get_final_completion().choices[0].message.tool_calls
    assert json.loads(streamed.function.arguments) == {"city": "北京"}
    [turn] = box.tools.asked[-1]["history"]
    assert (turn.call.arguments, turn.result) == ({"city": "Oslo"}, {"sky": "clear", "high": 4})
    assert moved(box) == []


def test_ollamas_tool_loop_with_a_missing_value(box):
    def weather(city: str):
        """Get the weather in a city."""

    messages = [user("weather")]
    messages += [box.ollama.chat("m", messages, tools=[weather]).message, user("Oslo")]
    first, last = box.ollama.chat("m", messages, tools=[weather], stream=True)
    assert (first.message.tool_calls[0].function.arguments, first.done, last.done) == ({"city": "Oslo"}, False, True)
    messages += [first.message, {"role": "tool", "tool_name": "weather", "content": "Snow."}]
    assert box.ollama.chat("m", messages, tools=[weather]).message.content == "Snow."


def test_tool_choice(box):
    both = [*TOOLS, {"type": "function", "function": {"name": "ping"}}]
    assert box.chat(user("lamp on"), tools=both, tool_choice="none").choices[0].message.tool_calls is None
    assert box.chat(user("lamp on"), tools=both, tool_choice="auto").appliance["reason"] == "off_topic"
    assert box.chat(user("x city=Oslo perhaps"), tools=both, tool_choice="required").appliance["status"] == "call"
    named = box.chat(user("weather"), tools=both, tool_choice={"type": "function", "function": {"name": "ping"}})
    assert named.choices[0].message.tool_calls[0].function.name == "ping"
    with pytest.raises(openai.BadRequestError, match="not among"):
        box.chat(user("lamp on"), tools=both, tool_choice={"type": "function", "function": {"name": "other"}})
    assert moved(box) == []


def test_a_conversation_as_home_assistant_holds_it(start):
    box = start('token = "secret"')

    async def converse():
        client = ollama.AsyncClient(box.url, headers={"Authorization": "Bearer secret"}, trust_env=False)
        [listed] = (await client.list())["models"]
        system, past = ollama.Message(role="system", content="You are a voice assistant. " * 3000), []
        for text in ("why", "unlock", "yes"):
            past.append(ollama.Message(role="user", content=text))
            options = {"keep_alive": "-1s", "options": {"num_ctx": 8192}, "think": False, "format": None}
            # With a history of one exchange, the least that it can be set to.
            stream = await client.chat(listed["model"], [system, *past[-3:]], tools=None, stream=True, **options)
            parts = [part["message"] async for part in stream]
            assert all(part.get("tool_calls") is None for part in parts)
            past.append(ollama.Message(role="assistant", content="".join(part["content"] for part in parts)))
        return [message.content for message in past[3::2]]

    assert asyncio.run(converse()) == ["Should I unlock Door?", "Unlocked Door."]
    assert moved(box) == ["home/door/set"]


def test_a_yes_confirms_only_its_own_chat_and_only_once(box):
    asked = [user("unlock"), box.chat(user("unlock"), user="a").choices[0].message]
    assert box.chat(user("yes"), user="a").appliance["status"] == "declined"
    assert box.chat(*asked, user("yes"), user="b").appliance["status"] == "declined"
    assert box.chat(*asked, user("yes"), user="a", extra_body={"dry_run": True}).appliance["status"] == "done"
    assert moved(box) == []
    assert [box.chat(*asked, user("yes"), user="a").appliance["status"] for _ in range(2)] == ["done", "declined"]
    assert moved(box) == ["home/door/set"]


def test_an_error_after_a_command_is_no_5xx_which_a_client_would_repeat(box):
    assert box.chat(user("read_tank which=north")).appliance["reason"] == "timeout"


def test_open_chats_are_bounded_and_one_whose_client_left_moves_nothing(start, monkeypatch):
    monkeypatch.setattr(http, "MAX_WAITING", 1)
    box, release = start(), threading.Event()
    decide = box.home.decide
    box.home.decide = lambda *question: release.wait(60) and decide(*question)
    box.client.publish("assistant/request", "no")
    box.client.next("assistant/progress")
    with closing(HTTPConnection("127.0.0.1", box.port)) as leaving:
        leaving.request("POST", "/api/chat", json.dumps({"messages": [user("lamp on")]}))
        eventually(lambda: box.service._worker._waiting)
        assert raw(box, {"messages": [user("lamp on")]})[0] == 503
        assert box.ollama.list().models
    eventually(lambda: not box.service._worker._waiting)
    release.set()
    box.client.next("assistant/response")
    assert moved(box) == []


def test_a_token_guards_every_path(start):
    box = start('token = "another"')
    with pytest.raises(openai.AuthenticationError):
        box.chat(user("lamp on"))
    with pytest.raises(ollama.ResponseError, match="Bearer") as refusal:
        box.ollama.list()
    assert (refusal.value.status_code, moved(box)) == (401, [])


def test_bad_requests_are_named_and_move_nothing(box):
    good = {"messages": [user("lamp on")]}
    nested = [{"name": "plot", "parameters": {"properties": {"point": {"type": "object"}}}}]
    for body, cause in [
        (b"", "not valid JSON"),
        (b"\xff", "UTF-8"),
        (b"[]", "Expected `object`"),
        (b"[" * 100_000, "32 levels"),
        (b" " * 300_000, "256 KiB"),
        ({"messages": []}, "last of `messages`"),
        ({"messages": [user(" ")]}, "empty"),
        ({"messages": [user("x" * 501)]}, "limit is 500"),
        ({"messages": [user([{"type": "image_url"}])]}, "only text"),
        (good | {"dryRun": True}, "dry_run"),
        (good | {"format": "json"}, "Structured output"),
        (good | {"tools": TOOLS * 65}, "limit is 64"),
        (good | {"tools": nested}, "'plot': parameter 'point' is nested"),
    ]:
        status, text = raw(box, body)
        assert status == 400 and cause in json.loads(text)["error"]["message"]
    assert raw(box, good, Origin="http://localhost:3000")[0] == raw(box, good, Host="page.example")[0] == 403
    assert (raw(box, b"", "/api/pull")[0], raw(box, b"", "/api/chat", "GET")[0]) == (404, 405)
    assert moved(box) == []


def test_without_its_broker_it_still_serves_a_clients_tools(box, mosquitto):
    mosquitto.stop()
    eventually(lambda: "no connection" in raw(box, {"messages": [user("why")]})[1])
    with pytest.raises(openai.InternalServerError, match="no connection to the broker"):
        box.chat(user("lamp on"))
    assert box.chat(user("weather city=Oslo"), tools=TOOLS).choices[0].finish_reason == "tool_calls"


def test_a_port_in_use_is_named_and_a_stop_frees_the_port(start, free_port):
    with socket.create_server(("127.0.0.1", free_port)), pytest.raises(StartError, match=f"{free_port}: Address"):
        start()
    start().service.close()
    socket.create_server(("127.0.0.1", free_port)).close()


def test_what_is_not_configured_is_not_imported():
    code = "import sys, appliance.service, appliance.assistant.assistant; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"waitress", "appliance.fallback", "appliance.decide.general.decider"}.isdisjoint(loaded)


def test_a_chat_that_forbids_calls_moves_nothing_even_without_tools(box):
    for more in ({}, {"tools": []}):
        response = box.chat(user("lamp on"), tool_choice="none", **more).appliance
        assert (response["status"], response["reason"]) == ("declined", "unsupported")
    assert moved(box) == []


def test_forms_of_tool_calling_that_are_not_supported_are_named_and_move_nothing(box):
    allowed = {"type": "allowed_tools", "allowed_tools": {"mode": "auto", "tools": TOOLS}}
    for more, cause in [
        ({"functions": [WEATHER]}, "`functions` and `function_call` are not supported"),
        ({"function_call": "none"}, "`functions` and `function_call` are not supported"),
        ({"tools": TOOLS, "tool_choice": allowed}, "`tool_choice` of type `allowed_tools` is not supported"),
        ({"tools": TOOLS, "tool_choice": {"type": "function"}}, "`tool_choice` names no function"),
    ]:
        with pytest.raises(openai.BadRequestError, match=cause):
            box.chat(user("lamp on"), **more)
    assert moved(box) == []


def test_an_empty_list_of_tools_is_none_as_ollamas_client_means_it(box):
    sent = []
    client = ollama.Client(box.url, trust_env=False, event_hooks={"request": [sent.append]})
    assert client.chat("m", [user("lamp on")]).message.content == "Turned on Lamp."
    assert json.loads(sent[0].content)["tools"] == []
    assert box.chat(user("lamp on"), tools=[], functions=[]).appliance["status"] == "done"


def test_openais_parse_takes_a_call_with_optional_fields_unsaid(box):
    class Weather(pydantic.BaseModel):
        city: str
        unit: str | None = None
        days: int | None = None
        hourly: bool | None = None

    tools, said = [openai.pydantic_function_tool(Weather)], user("Weather city=Oslo days=3")
    message = box.openai.chat.completions.parse(model="m", messages=[said], tools=tools).choices[0].message
    [call] = message.tool_calls
    assert call.function.parsed_arguments == Weather(city="Oslo", days=3)
    assert json.loads(call.function.arguments) == {"city": "Oslo", "unit": None, "days": 3, "hourly": None}
    box.chat(said, message, user("Weather city=Bergen"), tools=tools)
    assert box.tools.asked[-1]["history"][0].call.arguments == {"city": "Oslo", "days": 3}


def test_ollamas_client_may_give_a_union(box):
    def pay(amount: int | float):
        """Pay an amount."""

    [call] = box.ollama.chat("m", [user("pay amount=12")], tools=[pay]).message.tool_calls
    assert call.function.arguments == {"amount": 12}
    assert box.tools.asked[-1]["tools"][0].parameters[0].type == "number"
