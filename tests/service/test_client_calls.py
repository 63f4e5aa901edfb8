import pytest

from appliance.assistant.messages import Request, Response
from appliance.frontends.client_calls import for_client
from appliance.tools import Call

ID = {"anyOf": [{"type": "integer", "maximum": 99}, {"type": "string"}]}
DURATION = {"type": "string", "format": "duration"}


def finished(schema, value):
    request = Request(text="go", tools=[{"name": "t", "parameters": {"properties": {"x": schema}}}])
    return for_client(request, Response(status="call", text="", calls=[Call("t", {"x": value})]), "en")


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
    assert finished(schema, decided).calls == [Call("t", {"x": given})]


@pytest.mark.parametrize("value", ["10", "a while", "1 month 2 days", "5 or 10 minutes", "0.5 seconds", "PT", ""])
def test_what_is_no_duration_is_declined(value):
    response = finished(DURATION, value)
    assert (response.status, response.reason, response.calls) == ("declined", "unsupported", [])


def test_over_mqtt_an_unsaid_nullable_is_null_even_if_the_answer_brings_no_tools(serve):
    properties = {"city": {"type": "string"}, "days": {"type": ["integer", "null"]}}
    tools = [{"name": "weather", "parameters": {"properties": properties, "required": ["city", "days"]}}]
    client, expected = serve().client, [{"name": "weather", "arguments": {"city": "Oslo", "days": None}}]
    assert client.ask({"text": "weather city=Oslo", "tools": tools})["calls"] == expected
    assert client.ask({"text": "weather", "tools": tools, "session": "a"})["status"] == "question"
    assert client.ask({"text": "Oslo", "session": "a"})["calls"] == expected
