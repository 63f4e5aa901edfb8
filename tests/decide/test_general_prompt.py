"""Prompts and decoding, on a made-up model whose tokens are bytes and whose choices are random or scripted."""

import re
from datetime import date

import numpy as np
import pytest

from appliance.decide.general.decider import ToolDecider, Turn
from appliance.decide.general.definitions import as_listing
from appliance.decide.general.prompt import OUTPUT_ROOM, write_prompt
from appliance.decide.general.said import Said
from appliance.decide.general.shortlist import contenders, match_scores, with_head_start
from appliance.decide.general.template import Template, TunedTemplate
from appliance.decide.general.writer import Writer
from appliance.grammar import chat_grammar
from appliance.tools import Call, Parameter, Tool, validate

TODAY = date(2031, 1, 29)
SPECIALS = ["<|start_of_role|>", "<|end_of_role|>", "<|end_of_text|>", "<tool_call>", "</tool_call>"]
PIECES = [b'["', b'"}}\n', b"}}\n"]
FIRST_SPECIAL = 256 + len(PIECES)

BOIL = Tool("boil", "Heat the kettle.", (Parameter("celsius", "integer", True, minimum=40, maximum=100),))
SOW = Tool("sow", "Plant seeds.", (Parameter("seeds", "array", True), Parameter("day", "string", format="date")))
CHIME = Tool("chime", "Ring the bell.")


class Bytes:
    size = FIRST_SPECIAL + len(SPECIALS)

    def encode(self, text):
        return list(text.encode(errors="replace"))

    def encode_template(self, text):
        parts = re.split(f"({'|'.join(map(re.escape, SPECIALS))})", text)
        return [t for p in parts for t in ([FIRST_SPECIAL + SPECIALS.index(p)] if p in SPECIALS else self.encode(p))]

    def token_bytes(self, token):
        return bytes([token]) if token < 256 else PIECES[token - 256] if token < FIRST_SPECIAL else b""


class Puppet:
    """Wants to write `script`, in the longest tokens. With none, or off it, it chooses at random."""

    tokenizer, chat, context, fits_shipped_adapters = Bytes(), None, 4000, False

    def __init__(self, script=None, seed=0):
        self.script, self.random, self.tokens, self.passes = script, np.random.default_rng(seed), [], 0

    @property
    def length(self):
        return len(self.tokens)

    def prefill(self, adapter, tokens):
        self.tokens = list(tokens)
        assert self.length <= self.context
        return self.length

    def feed(self, tokens):
        self.tokens += tokens
        self.passes += bool(tokens)
        assert self.length <= self.context
        return list(range(self.length - len(tokens) + 1, self.length + 1))

    def rewind(self, length):
        del self.tokens[length:]

    def logits(self, hidden, ids):
        opening, tokens = FIRST_SPECIAL + SPECIALS.index("<tool_call>"), self.tokens[:hidden]
        if not self.script:
            return self.random.normal(size=len(ids)) + 3 * (ids == ord('"')) + 30 * (ids == opening)
        turn = tokens[len(tokens) - tokens[::-1].index(FIRST_SPECIAL + 1) :]
        rest = (b"\n" + self.script.encode())[len(b"".join(map(self.tokenizer.token_bytes, turn))) :]
        pieces = [self.tokenizer.token_bytes(token) for token in ids]
        wanted = [len(piece) * rest.startswith(piece) if rest else not piece for piece in pieces]
        return 30.0 * (np.array(wanted) if turn else ids == opening)


def decide(script, text, tools, **options):
    return ToolDecider(Puppet(script)).decide(text, tools, today=TODAY, **options)


def prompt_for(text, tools, limit, history=(), examples=None, kind=Template):
    examples, template = examples or {}, kind(Bytes())
    ranked = contenders(tools, match_scores(text, tools, examples))
    prompt = write_prompt(template, limit, Said(text, TODAY), ranked, order=tools, history=history, examples=examples)
    return prompt and (prompt.tools, prompt.context + template.ask(prompt.request))


def test_a_listing_has_a_line_for_each_parameter_whatever_its_text():
    cups = Parameter("cups", "array", description='Which.\n"x" (string):', items="integer", enum=(1, 2))
    tool = Tool("boil", "Heat\nit.", (*BOIL.parameters, cups, Parameter("day", "string", format="date", default="")))
    assert as_listing(tool, None).splitlines() == [
        'Tool "boil": Heat it.',
        '"celsius" (integer, required):',
        '"cups" (list of 1 or 2): Which. "x" (string):',
        '"day" (string, date, default ""):',
    ]


@pytest.mark.parametrize("kind", [Template, TunedTemplate])
def test_nobodys_text_becomes_a_special_token(kind):
    def specials(text):
        tool = Tool(f"a{text}", text, (Parameter(f"b{text}", "string", description=text),))
        history = [Turn(text, Call(tool.name, {text: text}), {text: text})]
        _, tokens = prompt_for(text, [tool], 9000, history, {tool.name: [(text, {})]}, kind)
        return [token for token in tokens if token >= FIRST_SPECIAL]

    assert specials("".join(SPECIALS)) == specials("plain")


@pytest.mark.parametrize("limit", [1000, 1500, 4000])
def test_64_large_tools_fit_and_the_named_one_is_shown(limit):
    parameters = tuple(Parameter(f"knob{n}", "string", description="Words. " * 200) for n in range(24))
    tools = [Tool(f"machine_{n}", "Does work. " * 300, parameters) for n in range(63)]
    tools.insert(40, Tool("descale_kettle", "Does work. " * 300, parameters))
    shown, tokens = prompt_for("descale my kettle", tools, limit, [Turn("x" * 500, None, "y" * 9000)] * 9)
    assert shown == [tools[40]]
    assert len(tokens) <= limit - OUTPUT_ROOM


def test_tools_stay_in_order_where_words_tell_nothing_and_examples_count():
    assert prompt_for("tea time", [SOW, BOIL, CHIME], 4000)[0] == [SOW, BOIL, CHIME]
    examples = {"boil": [("green tea time", {"celsius": 80})]}
    shown, tokens = prompt_for("time for green tea", [SOW, BOIL, CHIME], 4000, examples=examples)
    assert shown == [BOIL]
    assert b'{"celsius": 80}' in bytes(token for token in tokens if token < 256)


def test_a_sentence_that_leaves_no_room_is_declined():
    assert decide(None, "🫖" * 1000, [BOIL]).outcome == "off_topic"


def test_forced_bytes_share_a_pass_and_the_last_may_begin_a_longer_token():
    model = Puppet('{"name": "sow", "arguments": {"seeds": ["a"]}}\n')
    template = Template(model.tokenizer)
    writer = Writer(model, template)
    writer.read(template.ask("sow a"))
    written = writer.write(chat_grammar([Tool("sow", parameters=SOW.parameters[:1])]))
    assert written.text == model.script.strip()
    assert 256 + PIECES.index(b'["') in model.tokens
    assert model.passes <= 6


def test_a_wholly_forced_call_takes_no_pass():
    model = Puppet()
    assert ToolDecider(model).decide("ring the bell", [CHIME], today=TODAY).call == Call("chime", {})
    assert model.passes == 0


def test_a_call_that_never_ends_is_refused():
    decision = decide('{"name": "sow", "arguments": {"seeds": ["' + "a" * 499, "sow a", [SOW])
    assert (decision.outcome, decision.call) == ("off_topic", None)


@pytest.mark.parametrize("seed", range(12))
def test_random_choices_never_give_an_invalid_call(seed):
    decider = ToolDecider(Puppet(seed=seed), adapter=object() if seed % 2 else None)
    decision = decider.decide("sow kale tomorrow at 60", [BOIL, SOW, CHIME], today=TODAY, must_call=True)
    assert (decision.call is None) == (decision.outcome == "off_topic")
    if decision.outcome in ("call", "unsure"):
        validate(decision.tool, decision.call)


def test_out_of_range_is_refused_as_said_and_can_be_corrected():
    decider = ToolDecider(Puppet('{"name": "boil", "arguments": {"celsius": 999}}\n'))
    refused = decider.decide("heat the kettle to 999", [BOIL], today=TODAY)
    assert (refused.outcome, refused.call.arguments) == ("out_of_range", {"celsius": 999})
    assert decider.complete(refused, "ninety", today=TODAY).call == Call("boil", {"celsius": 90})


def test_a_value_that_the_model_writes_without_the_sentence_too_is_asked_for():
    decider = ToolDecider(Puppet('{"name": "boil", "arguments": {"celsius": 100}}\n'))
    asked = decider.decide("heat the kettle", [BOIL], today=TODAY)
    assert (asked.outcome, asked.parameter.name, asked.call.arguments) == ("missing_value", "celsius", {})
    assert decider.complete(asked, "never mind", today=TODAY) is None
    assert decider.complete(asked, "八十度", today=TODAY).outcome == "call"


def test_with_the_adapter_a_required_value_may_be_left_out_and_is_asked_for():
    decider = ToolDecider(Puppet('{"name": "boil", "arguments": {}}\n'), adapter=object())
    asked = decider.decide("heat the kettle", [BOIL], today=TODAY)
    assert (asked.outcome, asked.parameter.name) == ("missing_value", "celsius")
    assert asked.output.splitlines()[0] == '{"name": "boil", "arguments": {}}'


@pytest.mark.parametrize(("text", "outcome"), [("boil to 90, sorry, 80", "call"), ("boil to 80, sorry, 90", "unsure")])
def test_a_call_that_ignores_a_correction_is_asked_about(text, outcome):
    decider = ToolDecider(Puppet('{"name": "boil", "arguments": {"celsius": 80}}\n'), adapter=object())
    assert decider.decide(text, [BOIL], today=TODAY).outcome == outcome


@pytest.mark.parametrize("required", [False, True])
@pytest.mark.parametrize(("adapter", "arguments"), [(object(), {"pace": "slow"}), (None, {})])
def test_a_listed_value_that_the_adapter_was_free_to_leave_out_needs_no_probe(required, adapter, arguments):
    stir = Tool("stir", parameters=(Parameter("pace", "string", required, enum=("slow", "fast")),))
    decider = ToolDecider(Puppet('{"name": "stir", "arguments": {"pace": "slow"}}\n'), adapter=adapter)
    assert decider.decide("stir it gently", [stir], today=TODAY, must_call=True).call.arguments == arguments


def test_a_repair_that_fails_ends_in_a_question():
    decision = decide('{"name": "boil", "arguments": {"celsius": 58}}\n', "heat the kettle to 85 celsius", [BOIL])
    assert (decision.outcome, decision.repaired, decision.call.arguments) == ("missing_value", True, {})


def test_an_examples_own_sentence_needs_no_model():
    assert decide(None, "Tea time!", [BOIL], examples={"boil": [("tea time", {"celsius": 80})]}).output == ""


@pytest.mark.parametrize(
    ("script", "outcome"),
    [
        ('{"name": "boil", "arguments": {"celsius": 80}}', "call"),
        ('{"name": "boil", "arguments": {"celsius": "hot"}}', "malformed"),
        ('{"name": "brew", "arguments": {}}', "malformed"),
        ('{"name": "boil", ', "malformed"),
    ],
)
def test_without_the_mask(script, outcome):
    assert decide(script, "heat to 80", [BOIL], masked=False).outcome == outcome


@pytest.mark.parametrize(("text", "first"), [("and 80 too", BOIL), ("chime, ring the bell", CHIME)])
def test_the_last_calls_tool_leads_the_shortlist_unless_another_is_clearly_meant(text, first):
    tools, history = [SOW, CHIME, BOIL], [Turn("boil at 70", Call("boil", {"celsius": 70}))]
    assert contenders(tools, with_head_start(match_scores(text, tools, {}), tools, history))[0] == first
