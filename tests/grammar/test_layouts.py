import calendar
import gc
import itertools
import random
import weakref

import pytest
from grammar_helpers import chat_text, compact_text, random_call, random_tools, verdict

from appliance.grammar import GrammarError, ParseError, chat_grammar, compact_grammar
from appliance.grammar.layouts import CACHED_TOOL_SETS
from appliance.tools import MAX_STRING, Call, Parameter, Tool, ToolError

FEED = Tool(
    "feed",
    "",
    (
        Parameter("grams", "integer", True, minimum=1, maximum=100),
        Parameter("note", "string"),
        Parameter("bowls", "array", items="integer", enum=(1, 10), max_items=2),
    ),
)
OPENING = '{"name": "feed", "arguments": {'
TERMINALS = r"""
TARGET: (HANDLE | ".light" | ".lights")~1..3
HANDLE: /#[a-h]/
ITEM: /[^"\\\x00-\x1f]{1,1000}/
STEP: /up|upper|down/
"""


def check(grammar, text, expected):
    """The automaton gives the expected verdict, and Lark agrees."""
    assert verdict(grammar, text) == expected, text
    if expected == "whole":
        assert grammar.parse(text)
    else:
        with pytest.raises(ParseError):
            grammar.parse(text)


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ('"grams": 20}}', "whole"),
        ('"grams": 999}}', "whole"),
        ('"note": "猫 \\"Tom\\"", "grams": -5, "bowls": [10, 1]}}', "whole"),
        ('"grams": 20, "bowls": []}}', "whole"),
        (f'"grams": 1, "note": "{"灯" * MAX_STRING}"}}}}', "whole"),
        ('"grams": 20}', "unfinished"),
        ("}}", "illegal"),
        ('"note": "x"}}', "illegal"),
        ('"grams":20}}', "illegal"),
        ('"grams": 20 }}', "illegal"),
        ('"grams": 20}}\n', "illegal"),
        ('"grams": 020}}', "illegal"),
        ('"grams": 2.0}}', "illegal"),
        ('"grams": "20"}}', "illegal"),
        (f'"grams": {"9" * 19}}}}}', "illegal"),
        ('"grams": 20, "grams": 30}}', "illegal"),
        ('"grams": 20, "colour": "red"}}', "illegal"),
        ('"grams": 20, "bowls": [2]}}', "illegal"),
        ('"grams": 20, "bowls": [1, 1, 1]}}', "illegal"),
        ('"grams": 20, "note": "a\nb"}}', "illegal"),
        ('"grams": 20, "note": "\\ud800"}}', "illegal"),
        (f'"grams": 1, "note": "{"灯" * (MAX_STRING + 1)}"}}}}', "illegal"),
    ],
    ids=lambda value: value[:50],
)
def test_chat_call(rest, expected):
    check(chat_grammar([FEED]), OPENING + rest, expected)


@pytest.mark.parametrize("seed", range(40))
def test_every_legal_call_can_be_written(seed):
    rng, tools = random.Random(seed), random_tools(seed)
    chat, compact = chat_grammar(tools), compact_grammar(tools, None, max_calls=3)
    for _ in range(5):
        calls = [random_call(rng, rng.choice(tools)) for _ in range(rng.randint(1, 3))]
        assert verdict(chat, chat_text(calls[0])) == verdict(compact, compact_text(calls)) == "whole"
        assert chat.parse(chat_text(calls[0])) == calls[:1]
        assert compact.parse(compact_text(calls)) == calls


@pytest.mark.parametrize("names", ["abcde", "abcdef"])
def test_argument_orders(names):
    tool = Tool("t", "", tuple(Parameter(name, "boolean", name in "bd") for name in names))
    chat, compact = chat_grammar([tool]), compact_grammar([tool], None)
    for order in (order for count in range(len(names) + 1) for order in itertools.permutations(names, count)):
        call, optional = Call("t", dict.fromkeys(order, True)), [name for name in order if name not in "bd"]
        has_required = {"b", "d"} <= set(order)
        in_chat = has_required and (len(names) <= 5 or optional == sorted(optional))
        assert (verdict(chat, chat_text(call)) == "whole") == in_chat
        assert (verdict(compact, compact_text([call])) == "whole") == (has_required and list(order) == sorted(order))


def test_a_very_large_tool_set_keeps_the_declared_order():
    tools = [Tool(f"t{n}", "", tuple(Parameter(f"{name}{n}", "boolean") for name in "abcde")) for n in range(20)]
    check(chat_grammar(tools), chat_text(Call("t0", {"a0": True, "b0": True})), "whole")
    check(chat_grammar(tools), chat_text(Call("t0", {"b0": True, "a0": True})), "illegal")


def test_only_days_that_exist():
    grammar = chat_grammar([Tool("t", "", (Parameter("day", "string", format="date"),))])
    for year, month, day in itertools.product([1900, 2000, 2023, 2024], range(14), range(33)):
        exists = 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year, month)[1]
        assert (verdict(grammar, chat_text(Call("t", {"day": f"{year}-{month:02}-{day:02}"}))) == "whole") == exists


@pytest.fixture(scope="module")
def terminals(tmp_path_factory):
    path = tmp_path_factory.mktemp("grammar") / "terminals.lark"
    path.write_text(TERMINALS)
    return path


@pytest.mark.parametrize(
    ("terminal", "value", "expected"),
    [
        ("TARGET", "#a.lights#h", "whole"),
        ("TARGET", "#a#b#c#d", "illegal"),
        ("TARGET", "#z", "illegal"),
        ("TARGET", "", "illegal"),
        ("ITEM", "奶" * 1000, "whole"),
        ("ITEM", "奶" * 1001, "illegal"),
        ("STEP", "upper", "whole"),
        ("STEP", "down", "whole"),
    ],
    ids=lambda value: value[:12],
)
def test_a_string_takes_its_content_from_a_terminal(terminals, terminal, value, expected):
    grammar = compact_grammar([Tool("t", "", (Parameter("x", "string", terminal=terminal),))], terminals)
    check(grammar, compact_text([Call("t", {"x": value})]), expected)


@pytest.mark.parametrize("max_calls", [1, 2, 6])
def test_the_number_of_calls_is_bounded(max_calls):
    grammar = compact_grammar([Tool("stop")], None, max_calls)
    for count in range(max_calls + 2):
        check(grammar, compact_text([Call("stop", {})] * count), "whole" if 1 <= count <= max_calls else "illegal")


def test_forced_bytes_run_to_the_next_choice():
    grammar = chat_grammar([Tool("开", "", (Parameter("on", "boolean", True),)), Tool("录")])
    opening = b'{"name": "\xe5'  # the two names differ in their second byte
    assert grammar.forced(grammar.start) == opening
    assert grammar.forced(grammar.step(grammar.start, opening + b"\xbc")) == b'\x80", "arguments": {"on": '
    assert grammar.forced(grammar.step(grammar.start, chat_text(Call("录", {})).encode())) == b""


def test_a_tool_set_is_compiled_once():
    assert chat_grammar([FEED]) is chat_grammar((Tool("feed", "", FEED.parameters),))


def test_parse_errors_say_where():
    with pytest.raises(ParseError, match=r"character 40: 'many}}'"):
        chat_grammar([FEED]).parse(OPENING + '"grams": many}}')
    with pytest.raises(ParseError, match="unfinished"):
        chat_grammar([FEED]).parse(OPENING + '"grams": 2')


def test_bad_tool_sets_are_refused(terminals):
    with pytest.raises(ToolError, match="'feed' is defined more than once"):
        chat_grammar([FEED, FEED])
    with pytest.raises(GrammarError, match="at least one tool"):
        chat_grammar([])
    with pytest.raises(GrammarError, match="129 parameters in all; the limit is 128"):
        chat_grammar(Tool(f"t{n}", "", FEED.parameters) for n in range(43))
    with pytest.raises(GrammarError, match="1250 enum values in all; the limit is 1024"):
        chat_grammar(Tool(f"t{n}", "", (Parameter("x", "integer", enum=tuple(range(250))),)) for n in range(5))
    with pytest.raises(GrammarError, match="COLOUR"):
        compact_grammar([Tool("t", "", (Parameter("x", "string", terminal="COLOUR"),))], terminals)


def test_grammars_that_left_the_cache_do_not_pile_up():
    gc.disable()  # as if the next full collection were far off
    try:
        made = [weakref.ref(chat_grammar([Tool(f"passing_{number}")])) for number in range(3 * CACHED_TOOL_SETS)]
        assert sum(grammar() is not None for grammar in made) <= CACHED_TOOL_SETS + 1
    finally:
        gc.enable()
