import json

import pytest

from appliance.tools import MAX_ITEMS, MAX_STRING, Call, InvalidCallError, Parameter, ToolError, parse_tool, validate

SCHEMA = {
    "type": "object",
    "required": ["grams"],
    "properties": {
        "grams": {"type": "integer", "description": "How much.", "minimum": 1, "maximum": 100},
        "food": {"type": "string", "enum": ["dry", "湿"], "default": "dry"},
        "day": {"type": "string", "format": "date"},
        "note": {"type": "string", "maxLength": 3},
        "warm": {"type": "boolean"},
        "hours": {"type": "array", "items": {"type": "number", "exclusiveMaximum": 24}, "maxItems": 2},
    },
}
INTEGER, NUMBER, STRING, NULL = ({"type": name} for name in ("integer", "number", "string", "null"))
FEED = parse_tool({"name": "feed", "description": "Feed the cat.", "parameters": SCHEMA})


def tool_with(properties, **schema):
    return parse_tool({"name": "t", "parameters": {"type": "object", "properties": properties, **schema}})


@pytest.mark.parametrize(
    "definition",
    [
        {"type": "function", "function": {"name": "feed", "description": "Feed the cat.", "parameters": SCHEMA}},
        {"type": "function", "name": "feed", "description": "Feed the cat.", "parameters": SCHEMA},
        {"name": "feed", "description": "Feed the cat.", "input_schema": SCHEMA},
        {"name": "feed", "description": "Feed the cat.", "inputSchema": SCHEMA, "annotations": {}},
    ],
)
def test_each_shape_gives_the_same_tool(definition):
    tool = parse_tool(definition)
    assert {tool} == {FEED}
    assert tool.parameters[:2] == (
        Parameter("grams", "integer", True, "How much.", minimum=1, maximum=100),
        Parameter("food", "string", enum=("dry", "湿"), default="dry"),
    )
    assert json.loads(tool.schema) == SCHEMA


def test_a_tool_needs_only_a_name():
    assert parse_tool({"name": "stop", "description": None}).parameters == ()


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        ({}, Parameter("x", "string")),
        ({"type": ["null", "integer"]}, Parameter("x", "integer")),
        ({"anyOf": [{"type": "null"}, {"type": "number"}], "description": "d"}, Parameter("x", "number", False, "d")),
        ({"$ref": "#/$defs/Unit"}, Parameter("x", "string", enum=("C", "F"))),
        ({"oneOf": [{"const": 1}, {"const": 2}]}, Parameter("x", "integer", enum=(1, 2))),
        ({"enum": [1, 2.5, None]}, Parameter("x", "number", enum=(1, 2.5))),
        ({"const": False}, Parameter("x", "boolean", enum=(False,))),
        ({"type": "array", "enum": ["a"], "maxItems": 999}, Parameter("x", "array", enum=("a",), max_items=MAX_ITEMS)),
        ({"type": "string", "maxLength": 9999}, Parameter("x", "string", max_length=MAX_STRING)),
        (
            {"type": "integer", "exclusiveMinimum": 0, "exclusiveMaximum": 9.5},
            Parameter("x", "integer", minimum=1, maximum=9),
        ),
    ],
)
def test_what_schema_generators_write(schema, expected):
    assert tool_with({"x": schema}, **{"$defs": {"Unit": {"enum": ["C", "F"]}}}).parameters == (expected,)


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ({"type": "object"}, "is nested"),
        ({"properties": {"y": {}}}, "is nested"),
        ({"type": "array", "items": {"type": "array"}}, "is nested"),
        ({"type": "array", "items": {"type": "object"}}, "is nested"),
        ({"$ref": "#/$defs/Loop"}, "too many references"),
        ({"$ref": "#/$defs/Absent"}, r"not in \$defs"),
        ({"enum": [1, 2, "auto"]}, "has values of several types in its enum; they must share one"),
        ({"type": "float"}, "has type 'float'"),
        ("string", "malformed"),
        ({"minimum": "1"}, "minimum"),
        ({"enum": []}, "enum"),
        ({"enum": list(range(257))}, "257 values in its enum; the limit is 256"),
        ({"enum": ["x" * 129]}, "the limit is 128"),
        ({"type": "integer", "enum": ["1"]}, "enum holds '1'"),
        ({"type": "integer", "minimum": 2, "maximum": 1}, "least value"),
        ({"type": "string", "minLength": 501}, "the limit is 500"),
        ({"type": "array", "minItems": 33}, "the limit is 32"),
        ({"description": "x" * 4097}, "the limit is 4096"),
    ],
)
def test_a_bad_parameter_is_refused_by_name(schema, cause):
    with pytest.raises(ToolError, match=f"tool 't': parameter 'x' .*{cause}"):
        tool_with({"x": schema}, **{"$defs": {"Loop": {"$ref": "#/$defs/Loop"}}})


@pytest.mark.parametrize(
    ("definition", "cause"),
    [
        ({"type": "function"}, "has no name"),
        ({"function": "t"}, "has no name"),
        ({"name": ""}, "has no name"),
        ({"name": "t" * 129}, "the limit is 128"),
        ({"name": "t", "description": 5}, "'t' is malformed.*description"),
        ({"name": "t", "description": "\ud800"}, "'t' is malformed"),
        ({"name": "t", "parameters": {"properties": []}}, r"parameters\.properties"),
        ({"name": "t", "parameters": {"type": "string"}}, "must take an object"),
        ({"name": "t", "parameters": {"required": ["x"]}}, "'x' is required but not among"),
        ({"name": "t", "parameters": {"properties": {str(n): {} for n in range(25)}}}, "the limit is 24"),
        (
            {"name": "t", "parameters": {"properties": {name: {} for name in "abcd"}, "required": list("abcd")}},
            r"tool 't' has 4 required parameters \(a, b, c, d\); the limit is 3",
        ),
    ],
)
def test_a_bad_tool_is_refused_with_the_cause(definition, cause):
    with pytest.raises(ToolError, match=cause):
        parse_tool(definition)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"grams": 100, "food": "湿", "day": "2024-02-29", "note": "猫猫猫", "warm": True, "hours": [7, 23.5]}, None),
        ({}, ("missing", "grams")),
        ({"grams": 1, "colour": "red"}, ("unknown_parameter", "colour")),
        ({"grams": 999}, ("out_of_range", "grams")),
        ({"grams": 0}, ("out_of_range", "grams")),
        ({"grams": 1, "hours": [24]}, ("out_of_range", "hours")),
        ({"grams": 999, "food": "wet"}, ("wrong_value", "food")),
        *[({"grams": value}, ("wrong_value", "grams")) for value in (5.0, "5", True, None, [5])],
        *[({"grams": 1, "hours": value}, ("wrong_value", "hours")) for value in (7, [1, 2, 3], [float("nan")])],
        *[({"grams": 1, "day": value}, ("wrong_value", "day")) for value in ("2023-02-29", "20240101", "tomorrow")],
        ({"grams": 1, "note": "four"}, ("wrong_value", "note")),
        ({"grams": 1, "warm": 1}, ("wrong_value", "warm")),
    ],
)
def test_validate_names_the_fault_and_the_parameter(arguments, expected):
    found = None
    try:
        validate(FEED, Call("feed", arguments))
    except InvalidCallError as error:
        found = (error.fault, error.parameter)
        assert error.out_of_range == (error.fault == "out_of_range")
        assert error.parameter in str(error)
    assert found == expected


def test_validate_refuses_another_tools_call():
    with pytest.raises(InvalidCallError, match="expected 'feed'"):
        validate(FEED, Call("water", {"grams": 1}))


@pytest.mark.parametrize(
    ("schema", "kind", "enum"),
    [
        ({"anyOf": [INTEGER, NUMBER]}, "number", ()),
        ({"type": ["integer", "number"]}, "number", ()),
        ({"type": "integer, number"}, "number", ()),
        ({"type": "number, integer"}, "number", ()),
        ({"type": "integer, string"}, "string", ()),
        ({"anyOf": [INTEGER, STRING, NULL]}, "string", ()),
        ({"type": ["number", "string"]}, "string", ()),
        ({"type": "array", "items": {"anyOf": [INTEGER, NUMBER]}}, "number", ()),
        ({"anyOf": [{"enum": ["a"]}, {"const": "b"}]}, "string", ("a", "b")),
        ({"anyOf": [NUMBER, STRING]}, "number", ()),  # a Decimal
        # No member holds the others.
        ({"anyOf": [INTEGER, STRING | {"format": "date"}]}, "integer", ()),
        ({"anyOf": [INTEGER, NUMBER | {"maximum": 1}]}, "integer", ()),
        ({"anyOf": [{"enum": [1, 2]}, {"const": "auto"}]}, "integer", (1, 2)),
        ({"anyOf": [INTEGER, {"$ref": "#/$defs/Absent"}]}, "integer", ()),
    ],
)
def test_a_union_is_the_member_that_holds_the_others(schema, kind, enum):
    [parameter] = tool_with({"x": schema}).parameters
    assert (parameter.scalar_type, parameter.enum) == (kind, enum)


def test_a_required_parameter_that_takes_null_is_optional():
    nullable = {"a": {"anyOf": [STRING, NULL]}, "b": {"type": ["integer", "null"]}, "c": {"enum": ["x", None]}}
    tool = tool_with(nullable | {"d": STRING, "e": {"anyOf": [STRING, NULL]}}, required=list("abcd"))
    assert [p.name for p in tool.parameters if p.required] == json.loads(tool.schema)["required"] == ["d"]
    assert [p.name for p in tool.parameters if p.null_if_unsaid] == list("abc")


@pytest.mark.parametrize(("second", "minimum"), [(INTEGER | {"minimum": 1}, 1), (INTEGER, None)])
def test_a_tuple_is_an_array_of_its_length(second, minimum):
    [pair] = tool_with({"x": {"type": "array", "prefixItems": [INTEGER | {"minimum": 1}, second]}}).parameters
    assert pair == Parameter("x", "array", items="integer", minimum=minimum, min_items=2, max_items=2)


@pytest.mark.parametrize("items", [[INTEGER, STRING], [{"type": "object"}], [5], [INTEGER] * 33])
def test_any_other_tuple_is_a_list_of_texts_and_does_not_spoil_the_request(items):
    assert tool_with({"x": {"type": "array", "prefixItems": items}}).parameters == (Parameter("x", "array"),)


def test_an_exclusive_bound_is_told_as_it_was_given():
    tool = tool_with({"x": NUMBER | {"exclusiveMinimum": 0, "exclusiveMaximum": 1}})
    validate(tool, Call("t", {"x": 0.001}))
    for value, problem in ((0, "must be more than 0, not 0"), (1, "must be less than 1, not 1")):
        with pytest.raises(InvalidCallError, match=problem):
            validate(tool, Call("t", {"x": value}))
