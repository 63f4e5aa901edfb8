"""The model writes a call under the mask, and plain code holds it against what was said."""

import math
from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from types import MappingProxyType
from typing import Any

import msgspec
from msgspec.structs import replace

from appliance.decide.general import answers
from appliance.decide.general.agreement import agreement
from appliance.decide.general.attempt import Attempt, Draft
from appliance.decide.general.checks import is_forbidden
from appliance.decide.general.contradictions import is_not_asked_for, names_another_thing
from appliance.decide.general.decision import Examples, ToolDecision, Turn
from appliance.decide.general.evidence import ASKING_EVIDENCE, CALL_EVIDENCE, UNSURE_EVIDENCE, holds_value, weigh
from appliance.decide.general.leftovers import unused_words
from appliance.decide.general.notes import with_notes
from appliance.decide.general.plain_answers import is_plain
from appliance.decide.general.prompt import write_prompt
from appliance.decide.general.revisions import is_whole_request, revised
from appliance.decide.general.roles import with_roles_tested
from appliance.decide.general.said import Said
from appliance.decide.general.shortlist import (
    CLEAR_LEAD,
    contenders,
    is_foreign,
    match_scores,
    named_tool,
    tool_terms,
    with_head_start,
)
from appliance.decide.general.template import CALL_CLOSING, CALL_OPENING, Template, TunedTemplate
from appliance.decide.general.verdict import conclude, judge
from appliance.decide.general.words import terms
from appliance.decide.general.writer import Writer
from appliance.language.consent import is_yes
from appliance.language.text import fold
from appliance.model.adapter import Adapter, shipped
from appliance.model.runtime import Model
from appliance.tools import Call, InvalidCallError, Tool, validate

__all__ = ["ToolDecider", "ToolDecision", "Turn"]

MIN_WILLINGNESS = 0.5  # below it the model would rather decline
ASKING_WILLINGNESS = 0.2  # from which the adapter may still ask for a value, if the tool's whole name was said
SURE_CONFIDENCE = 0.55  # below it the adapter's call is asked about first; docs/tool-decisions.md has what that costs
SURE_WILLINGNESS = 0.9  # below it a tool that only nearly fits is likely, so the user is asked
_FULL_SENTENCE = 7  # words; a terse or a Chinese request lowers the willingness though the tool fits
_ALWAYS_SHOWN = 3  # so few tools need no shortlist
_TRANSLATED_CHARACTERS, _TRANSLATION_TOKENS = 60, 24

_NO_EXAMPLES: Examples = MappingProxyType({})
_Recount = Callable[[float], float]  # a call's fuller probability, given the one that would be enough


class ToolDecider:
    """Use it from one thread at a time. `adapter` stands in for the one that ships, which only the default base has."""

    def __init__(self, model: Model, adapter: Adapter | None = None) -> None:
        if model.fits_shipped_adapters:
            adapter = adapter or Adapter.load(shipped("tools"))
        self._stock_template = Template(model.tokenizer, model.chat)
        self._template = TunedTemplate(model.tokenizer) if adapter else self._stock_template
        self._writer = Writer(model, self._template, adapter)

    def decide(
        self,
        text: str,
        tools: Sequence[Tool],
        *,
        today: date,
        history: Sequence[Turn] = (),
        examples: Examples = _NO_EXAMPLES,
        must_call: bool = False,
        masked: bool = True,
    ) -> ToolDecision:
        """With `must_call` a tool is chosen whatever the sentence, but a missing value is still asked for.

        Raises ToolError for two shown tools of one name, and GrammarError for a tool with over 1,024 enum values.
        """
        said, declined = Said(text, today, history), ToolDecision("off_topic", text=text)
        if not tools:
            return declined
        if masked and (taught := _taught(said, tools, examples)):
            return taught
        scores, english = match_scores(text, tools, examples), None
        if len(tools) > _ALWAYS_SHOWN and max(scores) < CLEAR_LEAD and is_foreign(text, tools):
            english = self._translate(text)
            scores = match_scores(f"{text} {english}", tools, examples)
        ranked, limit = contenders(tools, with_head_start(scores, tools, history)), self._writer.context
        # The adapter never learnt the tokens that the mask forces.
        template = self._template if masked else self._stock_template
        prompt = write_prompt(template, limit, said, ranked, order=tools, history=history, examples=examples)
        if not prompt:
            return declined
        if not masked:
            self._writer.read(prompt.context + template.ask(prompt.request), stock=True)
            return _unmasked(declined, self._writer.write_freely(until=CALL_CLOSING), prompt.tools)

        attempt = Attempt(self._writer, self._template, prompt.context, prompt.request, said)
        willingness = 1.0 if must_call else attempt.willingness()
        draft = attempt.draft(prompt.tools, just_read=not must_call) if willingness >= MIN_WILLINGNESS else None
        declined = replace(declined, confidence=1 - willingness, output=draft.written.text if draft else "")
        is_trusted = must_call or self._writer.is_tuned
        evidence = -math.inf if not draft else math.inf if is_trusted else weigh(willingness, draft, said, examples)
        if draft and evidence >= CALL_EVIDENCE:
            draft = attempt.repair(draft, prompt.tools)
            if self._writer.is_tuned:
                draft = with_roles_tested(draft, said, attempt, partial(self._attempt_with, said, history, examples))
            return self._decision(draft, said, willingness, examples, partial(agreement, attempt, draft, prompt.tools))
        if draft and draft.is_whole:
            unsure = self._decision(replace(draft, doubtful=True), said, willingness, examples)
            return unsure if evidence >= UNSURE_EVIDENCE else declined
        if draft and evidence >= ASKING_EVIDENCE and holds_value(draft):
            return self._decision(draft, said, willingness, examples)
        if self._writer.is_tuned and willingness < ASKING_WILLINGNESS:
            return declined

        # The model is as slow to call when a value is missing as when no tool fits. The wording tells which it is.
        if english is None and is_foreign(text, prompt.tools):
            english = self._translate(text)
        wording = f"{text} {english or ''}"
        if self._writer.is_tuned:
            tool = next((tool for tool in prompt.tools if terms(tool.name) <= terms(wording)), None)
        else:
            tool = named_tool(wording, prompt.tools, examples, lenient=bool(draft))
        if tool and not (draft and draft.tool == tool):
            draft = attempt.draft([tool])
        return self._decision(draft, said, willingness, examples) if tool and draft and not draft.is_whole else declined

    def revise(self, pending: ToolDecision, answer: str, *, today: date) -> ToolDecision | None:
        """The decision with the values of an answer that holds nothing else, asked for or not. It needs no model."""
        tool, said = pending.tool, Said(answer, today)
        if not tool or not pending.call:
            return None
        values = revised(tool, pending.call.arguments, pending.parameter, said)
        if not values or (pending.outcome != "missing_value" and is_whole_request(tool, values, said)):
            return None
        return judge(pending, tool, pending.call.arguments | values, said)

    def complete(self, pending: ToolDecision, answer: str, *, today: date) -> ToolDecision | None:
        """The decision once the user has answered its question, or None if `answer` is about something else."""
        tool, parameter, said = pending.tool, pending.parameter, Said(answer, today)
        if not tool or not pending.call:
            return None
        if not parameter:
            return replace(pending, outcome="call") if pending.outcome == "unsure" and is_yes(answer) else None
        if answers.is_no_answer(parameter, said) or answers.has_no_fitting_number(parameter, said):
            return None
        known = {name: value for name, value in pending.call.arguments.items() if name != parameter.name}
        if (value := answers.read_value(parameter, said)) is not None:
            is_clear = isinstance(value, bool) or is_plain(tool, {parameter.name: value}, said)
            return _answered(pending, tool, known | {parameter.name: value}, said, is_clear=is_clear)

        template, said = self._template, Said(answer, today, [Turn(pending.text)])
        prompt = write_prompt(template, self._writer.context, said, [tool], order=[tool], history=(), examples={})
        if not prompt:
            return None
        asked = template.user(pending.text) + template.reply(answers.question(parameter))
        attempt = Attempt(self._writer, template, prompt.context + asked, with_notes(said, [tool]), said)
        draft = attempt.resume(tool, known, parameter)
        if not draft or parameter.name not in draft.arguments:
            return None
        unused = unused_words(tool, draft.arguments, said) - tool_terms(tool).keys()
        if not answers.is_answer(unused, draft.written.value_probability(parameter.name)):
            return None
        added = {name: value for name, value in draft.arguments.items() if name not in known}
        is_clear = parameter.type != "boolean" and is_plain(tool, added, said)  # code reads a clear yes or no
        return _answered(replace(pending, output=draft.written.text), tool, draft.arguments, said, is_clear=is_clear)

    def _attempt_with(self, said: Said, history: Sequence[Turn], examples: Examples, tool: Tool) -> Attempt | None:
        template, limit = self._template, self._writer.context
        prompt = write_prompt(template, limit, said, [tool], order=[tool], history=history, examples=examples)
        return Attempt(self._writer, template, prompt.context, prompt.request, said) if prompt else None

    def _decision(
        self, draft: Draft, said: Said, willingness: float, examples: Examples, recount: _Recount | None = None
    ) -> ToolDecision:
        output = "\n".join(filter(None, [draft.written.text, draft.repair]))
        lossy = self._writer.is_tuned and draft.has_lost_a_value  # another model fills whatever it is shown
        unwanted = is_forbidden(draft.arguments, said) or is_not_asked_for(draft.tool, draft.arguments, said)
        is_stray = names_another_thing(draft.tool, draft.arguments, said, examples.get(draft.tool.name, ()))
        doubtful = draft.doubtful or lossy or unwanted or is_stray
        confidence, repaired = willingness * draft.probability, bool(draft.repair)
        decision = ToolDecision("call", None, None, confidence, output, repaired, draft.tool, said.request, doubtful)
        decision = judge(decision, draft.tool, draft.arguments, said)
        # A question for a value names the tool, so only values that are already there could go unseen.
        has_values = draft.is_whole or bool(draft.arguments)
        return _with_hesitation(decision, willingness, recount) if self._writer.is_tuned and has_values else decision

    def _translate(self, text: str) -> str:
        """Rough English, to match tools by. No value is ever taken from it."""
        text, template = text[:_TRANSLATED_CHARACTERS], self._stock_template
        prompt = template.system([]) + template.ask(f"Translate into English: {text}", f'"{text}" means "')
        if len(prompt) >= self._writer.context:
            return ""
        self._writer.read(prompt, stock=True)
        return self._writer.write_freely(_TRANSLATION_TOKENS, until='"', english=True)


def _with_hesitation(decision: ToolDecision, willingness: float, recount: _Recount | None) -> ToolDecision:
    """A recount takes time, so it runs only where it may save a question."""
    is_reluctant = willingness < SURE_WILLINGNESS and len(decision.text.split()) >= _FULL_SENTENCE
    is_call = decision.outcome == "call"
    if recount and is_call and not is_reluctant and decision.confidence < SURE_CONFIDENCE <= willingness:
        decision = replace(decision, confidence=willingness * recount(SURE_CONFIDENCE / willingness))
    if is_reluctant or decision.confidence < SURE_CONFIDENCE:
        return replace(decision, outcome="unsure" if is_call else decision.outcome, doubtful=True)
    return decision


def _answered(pending: ToolDecision, tool: Tool, values: dict[str, Any], said: Said, *, is_clear: bool) -> ToolDecision:
    """An answer that says more than its values may mean "not now" or "not that", so the user must agree."""
    return judge(replace(pending, doubtful=pending.doubtful or not is_clear), tool, values, said)


def _taught(said: Said, tools: Sequence[Tool], examples: Examples) -> ToolDecision | None:
    """An example's own sentence needs no model. So an example also mends a sentence that the model misreads."""
    for tool in tools:
        for sentence, arguments in examples.get(tool.name, ()):
            if fold(sentence).text.strip(answers.EDGES) == said.text.strip(answers.EDGES):
                return conclude(ToolDecision("call", tool=tool, text=said.request), tool, dict(arguments))
    return None


def _unmasked(declined: ToolDecision, output: str, tools: Sequence[Tool]) -> ToolDecision:
    _, opening, body = output.partition(CALL_OPENING)
    if not opening:
        return replace(declined, output=output)
    try:
        call = msgspec.json.decode(body, type=Call)
        tool = next((tool for tool in tools if tool.name == call.name), tools[0])
        validate(tool, call)
    except (msgspec.DecodeError, InvalidCallError):
        return replace(declined, outcome="malformed", output=body.strip())
    return replace(declined, outcome="call", call=call, output=body.strip(), tool=tool)
