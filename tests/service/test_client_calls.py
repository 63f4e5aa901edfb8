import pytest

from appliance.assistant.client_calls import NoDurationError, in_clients_form
from appliance.tools import Call, parse_tool

ID = {"anyOf": [{"type": "integer", "maximum": 99}, {"type": "string"}]}
DURATION = {"type": "string", "format": "duration"}


def finished(schema, value):
    tool = parse_tool({"name": "t", "parameters": {"properties": {"x": schema}}})
    return in_clients_form(tool, Call("t", {"x": value}))


@pytest.mark.parametrize(
    ("schema", "decided", "given"),
    [
        (ID, "17", 17),
        *[(ID, text, text) for text in ("A17", "017", "100", "1.5", "true")],
        ({"type": ["number", "string"]}, "1.10", "1.10"),
        ({"type": "array", "items": ID}, ["1", "B2"], [1, "B2"]),
        ({"type": "string"}, "17", "17"),
        (DURATION, "10 minutes", "PT10M"),
        (DURATION, "1.5 hours", "PT1H30M"),
        (DURATION, "2 hours 5 minutes", "PT2H5M"),
        (DURATION, "九十秒", "PT1M30S"),
        (DURATION, "P1DT2H", "P1DT2H"),
    ],
)
def test_a_value_takes_the_form_of_its_schema(schema, decided, given):
    assert finished(schema, decided) == Call("t", {"x": given})


@pytest.mark.parametrize("value", ["10", "a while", "1 month 2 days", "5 or 10 minutes", "0.5 seconds", "PT", ""])
def test_what_is_no_duration_is_refused(value):
    with pytest.raises(NoDurationError):
        finished(DURATION, value)


def test_a_call_with_no_duration_is_declined(serve):
    tools = [{"name": "wait", "parameters": {"properties": {"span": DURATION}}}]
    response = serve().client.ask({"text": "wait span=long", "tools": tools})
    assert (response["status"], response["reason"], response["calls"]) == ("declined", "unsupported", [])


def test_over_mqtt_an_unsaid_nullable_is_null_even_if_the_answer_brings_no_tools(serve):
    properties = {"city": {"type": "string"}, "days": {"type": ["integer", "null"]}}
    tools = [{"name": "weather", "parameters": {"properties": properties, "required": ["city", "days"]}}]
    client, expected = serve().client, [{"name": "weather", "arguments": {"city": "Oslo", "days": None}}]
    assert client.ask({"text": "weather city=Oslo", "tools": tools})["calls"] == expected
    assert client.ask({"text": "weather", "tools": tools, "session": "a"})["status"] == "question"
    assert client.ask({"text": "Oslo", "session": "a"})["calls"] == expected
