"""Tools, the APIs, the journal and eval, in processes of their own, with the real model."""

import json

import openai
import pytest
from mqtt_helpers import Observer
from owner_config import OWNER, WEATHER
from test_end_to_end import appliance, running


@pytest.fixture
def config(tmp_path, mosquitto, model_folder, free_port):
    path = tmp_path / "appliance.toml"
    top = f'state_dir = "state"\nmqtt.port = {mosquitto.port}\nmodel.path = "{model_folder}"\nhttp.port = {free_port}\n'
    path.write_text(top + OWNER, "utf-8")
    return path


def test_tools_work_beside_the_home(config, mosquitto, free_port):
    with Observer(mosquitto.port) as client, running(config, client.listen()):
        assert client.ask("turn on the lamp")["commands"][0]["topic"] == "home/lamp/set"
        assert [sent["payload"] for sent in client.ask("give the cat 30 grams of food")["commands"]] == ["FEED 30"]
        too_much = client.ask("give the cat 999 grams of food")
        assert (too_much["reason"], too_much["commands"]) == ("out_of_range", [])

        client.publish("assistant/request", "look up the phone number of Alex")
        assert client.next_json("contacts/find") == {"name": "Alex"}
        client.publish("contacts/found", {"phone": "555 0101"})
        assert client.next_json("assistant/response")["text"] == "Alex has the number 555 0101."

        direct = openai.DefaultHttpxClient(trust_env=False)
        api = openai.OpenAI(base_url=f"http://127.0.0.1:{free_port}/v1", api_key="none", http_client=direct)
        messages = [{"role": "user", "content": "What is the weather in Oslo?"}]
        reply = api.chat.completions.create(
            model="appliance", messages=messages, tools=[{"type": "function", "function": WEATHER}]
        )
        assert json.loads(reply.choices[0].message.tool_calls[0].function.arguments) == {"city": "Oslo"}
    assert '"grams": 30' in appliance("journal", "--config", config).stdout  # as the model wrote it


TERSE_TOOLS = """
[[tools]]
name = "pond_fountain"
topic = "pond/fountain"
payload = "{enabled}"
parameters = { required = ["enabled"], properties.enabled.type = "boolean" }

[[tools]]
name = "sort_photos"
description = "给相册里的照片排序"
topic = "album/sort"
payload = "{order}"
parameters = { required = ["order"], properties.order.enum = ["asc", "desc", "random"] }
"""


def test_terse_tools_take_everyday_words_in_both_languages(config, mosquitto):
    config.write_text(config.read_text("utf-8") + TERSE_TOOLS, "utf-8")
    wanted = {"switch the pond fountain off": ["false"], "把相册的照片按倒序排一下": ["desc"]}
    with Observer(mosquitto.port) as client, running(config, client.listen()):
        assert {text: [sent["payload"] for sent in client.ask(text)["commands"]] for text in wanted} == wanted


def test_eval_scores_a_file(config, tmp_path):
    cases = tmp_path / "cases.toml"
    cases.write_text('[[cases]]\nsay = "turn on the lamp"\ncommands.lamp.state = "ON"', "utf-8")
    result = appliance("eval", "--config", config, cases)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "correct 1 of 1" in " ".join(result.stdout.split())
