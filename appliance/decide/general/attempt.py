"""One request's dealings with the model: a call, the probes that test its values, and one repair."""

import json
import math
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from appliance.decide.general.checks import Misreading, review, standing
from appliance.decide.general.days import takes_date
from appliance.decide.general.defaults import is_default
from appliance.decide.general.definitions import to_json
from appliance.decide.general.guesses import without_guesses
from appliance.decide.general.leftovers import (
    has_no_place,
    is_taken,
    may_take_more,
    named_in_passing,
    unfinished_list,
    unused_numbers,
    unused_words,
)
from appliance.decide.general.numbers import takes_amount
from appliance.decide.general.said import Said
from appliance.decide.general.template import Template, call_text
from appliance.decide.general.words import stems
from appliance.decide.general.writer import Prefix, Writer, Written
from appliance.language.text import is_chinese
from appliance.tools import Call, Parameter, Tool

LIKELY_REQUIRED = 0.85  # the least probability of a value that was not said
LIKELY_AMOUNT = 0.97  # the model is fond of round numbers
LIKELY_OPTIONAL = 0.5
CLEAR_OPTIONAL = 0.8  # of a listed value, a flag or an integer, together with the choice to write it at all
CLEAR_REQUIRED = 0.9
IMPLIED_ODDS = 4  # how much the sentence must raise a value's odds
SURE = 0.97  # of a tool's name or a call's end; below it, something unused is worth a second try
SURE_DESPITE_NUMBER = 0.995
LIKELY_ADDITION = 0.5
LIKELY_OMISSION = 0.7
MIN_ROOM = 16  # tokens


class Draft(Struct, frozen=True):
    tool: Tool
    arguments: dict[str, Any]  # those that passed the checks
    misread: list[Misreading]
    written: Written
    repair: str = ""  # what the model wrote the second time
    doubtful: bool = False

    @property
    def probability(self) -> float:
        """Of the written call, apart from the values that code has set. One that was dropped is a sign of trouble."""
        wrote = json.loads(self.written.text)["arguments"]
        changed = [name for name, value in wrote.items() if self.arguments.get(name, value) != value]
        return min(self.written.probability() / math.prod(map(self.written.value_probability, changed)), 1.0)

    @property
    def has_lost_a_value(self) -> bool:
        """Whether the checks dropped an optional one. The model seldom writes one that nothing asks for."""
        wrote = json.loads(self.written.text)["arguments"]
        lost = [p for p in self.tool.parameters if p.name in wrote and not p.required and p.name not in self.arguments]
        changes = {p: wrote[p.name] for p in lost if not is_default(p, wrote[p.name])}
        # False or 0 asks for something only where the default is another.
        return any(value not in self.arguments.values() if value else p.default for p, value in changes.items())

    @property
    def is_whole(self) -> bool:
        return all(parameter.name in self.arguments for parameter in self.tool.parameters if parameter.required)


class Attempt:
    """`context` is the prompt up to the request. It stays in the model's cache, so each further step is short."""

    def __init__(self, writer: Writer, template: Template, context: list[int], request: str, said: Said) -> None:
        self._writer, self._template = writer, template
        self._context, self._request, self._said = context, request, said

    def willingness(self) -> float:
        return self._writer.willingness() if self._read(self._request) else 0.0

    def draft(self, tools: list[Tool], *, just_read: bool = False, start: Prefix | None = None) -> Draft | None:
        """None if the tokens ran out. `just_read` saves a pass, if nothing has run since `willingness`."""
        if not (just_read or self._read(self._request)):
            return None
        grammar = self._writer.grammar(tools)
        written = self._writer.write_from(grammar, start) if start else self._writer.write(grammar)
        if not written.whole:
            return None
        call = grammar.parse(written.text)[0]
        return self._checked(next(tool for tool in tools if tool.name == call.name), call.arguments, written)

    def resume(self, tool: Tool, known: dict[str, Any], parameter: Parameter, reason: str = "") -> Draft | None:
        """The call as the model goes on with it after the known arguments, beginning with `parameter`."""
        return self._go_on(tool, known, to_json(parameter.name), reason, first=parameter)

    def repair(self, draft: Draft, tools: list[Tool]) -> Draft:
        """Goes back to the model once, if something that was said is not in the call."""
        if draft.misread:
            return self._reread(draft)
        others = [tool for tool in tools if tool != draft.tool]
        if others and draft.written.name_probability() < SURE and has_no_place(draft.tool, draft.arguments, self._said):
            return self._try_others(draft, others)
        return self._extend(draft) if draft.is_whole else self._fill(draft)

    def lead(self, own: Call, other: Call) -> float:
        """How much rather the model would begin with one call's arguments than with the other's, in log-odds."""
        prompt = self._context + self._template.ask(self._request)
        # Both go on, as a call with further arguments would.
        return self._writer.lead(prompt, *(f'{call_text(call)[:-2]}, "' for call in (own, other)))

    def _fill(self, draft: Draft) -> Draft:
        """Makes the model write a required value that it left out. That stands only if it was said."""
        skipped = [p for p in draft.tool.parameters if p.required and not draft.written.span(p.name)[1]]
        if len(skipped) != 1 or not (second := self.resume(draft.tool, draft.arguments, skipped[0])):
            return draft
        (parameter,), draft = skipped, replace(draft, repair=second.written.text)
        value = second.arguments.get(parameter.name)
        if value is None or is_taken(draft.tool, draft.arguments, parameter, value, self._said):
            return draft
        if standing(parameter, value, self._said) != "said":
            return draft
        if parameter.type in ("integer", "number") and not self._are_spare([value], parameter, draft):
            return draft
        is_likely = second.written.value_probability(parameter.name) >= LIKELY_OMISSION
        return replace(draft, arguments=draft.arguments | {parameter.name: value}) if is_likely else draft

    def _reread(self, draft: Draft) -> Draft:
        """What passed stays as it is, so a number that was said is never replaced."""
        reason = "; ".join(f"{fault.parameter.name} is {fault.words}" for fault in draft.misread[:3])
        second = self.resume(draft.tool, draft.arguments, draft.misread[0].parameter, f"Note: {reason}.")
        if not second:
            return replace(draft, doubtful=True)
        # The model was asked about these alone, and tends to fill the rest with what it was told.
        names = {fault.parameter.name for fault in draft.misread}
        names |= {parameter.name for parameter in draft.tool.parameters if parameter.required}
        arguments = draft.arguments | {name: value for name, value in second.arguments.items() if name in names}
        guessed = any(not fault.certain and fault.parameter.name in arguments for fault in draft.misread)
        lost = any(fault.certain and fault.parameter.name not in arguments for fault in draft.misread)
        return replace(draft, arguments=arguments, repair=second.written.text, doubtful=guessed or lost)

    def _try_others(self, draft: Draft, others: list[Tool]) -> Draft:
        second = self.draft(others)
        if second and second.is_whole and not has_no_place(second.tool, second.arguments, self._said):
            return replace(second, written=draft.written, repair=second.written.text)
        return replace(draft, repair=second.written.text) if second else draft

    def _extend(self, draft: Draft) -> Draft:
        """Makes the model go on with a list or a call that it may have ended too soon. It may add only unused words."""
        tool, known, reason = draft.tool, draft.arguments, "Note: leave out no detail."
        ending = draft.written.probability(len(draft.written.text) - len("}}"))
        sure = SURE_DESPITE_NUMBER if unused_numbers(tool, known, self._said) else SURE
        hesitated = ending < sure or _lost_any(draft)
        if unfinished := unfinished_list(tool, known, self._said):
            others = {name: value for name, value in known.items() if name != unfinished.name}
            start = f"{to_json(unfinished.name)}: {to_json(known[unfinished.name])[:-1]},"
            second = self._go_on(tool, others, start, reason, first=unfinished)
        elif named := named_in_passing(tool, known, self._said):
            second = self._go_on(tool, known, to_json(named.name), reason, first=named)
        elif hesitated and may_take_more(tool, known, self._said):
            second = self._go_on(tool, known, "", reason)
        else:
            return draft
        if not second:
            return draft
        added = {p.name: second.arguments[p.name] for p in tool.parameters if self._adds(p, draft, second)}
        return replace(draft, arguments=known | added, repair=second.written.text)

    def _adds(self, parameter: Parameter, first: Draft, second: Draft) -> bool:
        before, value = first.arguments.get(parameter.name), second.arguments.get(parameter.name)
        if value is None or value == before or parameter.scalar_type == "boolean":
            return False
        items = value[len(before or ()) :] if isinstance(value, list) else [value]
        if takes_date(parameter):
            fresh = not any(takes_date(p) and p.name in first.arguments for p in first.tool.parameters)
        elif parameter.scalar_type == "string":
            unused = unused_words(first.tool, first.arguments, self._said)
            fresh = all(2 * len(unused & words) > len(words) for words in (set(stems(item)) for item in items))
        else:
            fresh = self._are_spare(items, parameter, first)
        likely = second.written.value_probability(parameter.name) >= LIKELY_ADDITION
        return fresh and likely and standing(parameter, items, self._said) == "said"

    def _are_spare(self, values: list[Any], parameter: Parameter, draft: Draft) -> bool:
        """Whether each is a said number that the draft has not used."""
        spare = unused_numbers(draft.tool, draft.arguments, self._said)
        return all(any(number.gives(parameter, value) for number in spare) for value in values)

    def _go_on(
        self, tool: Tool, known: dict[str, Any], start: str, reason: str, first: Parameter | None = None
    ) -> Draft | None:
        """`start` is how the next argument begins. With none, the model chooses one."""
        second = self._write_on(f"{self._request}\n{reason}".strip(), tool, known, start, first)
        return self._checked(tool, *second, known) if second else None

    def _write_on(
        self, request: str, tool: Tool, known: dict[str, Any], start: str, first: Parameter | None
    ) -> tuple[dict[str, Any], Written] | None:
        parameters = {parameter.name: parameter for parameter in tool.parameters}
        order = dict.fromkeys([*known, *([first.name] if first else []), *parameters])
        # A grammar may hold a long list of parameters to its order, so the known ones are put first.
        grammar = self._writer.grammar([replace(tool, parameters=tuple(parameters[name] for name in order))])
        begun = call_text(Call(tool.name, known))[:-2] + (", " if known else "") + (start or '"')
        if grammar.step(grammar.start, begun.encode()) is None:  # code set a value that the mask cannot spell
            return None
        written = self._writer.write(grammar, begun) if self._read(request) else None
        return (grammar.parse(written.text)[0].arguments, written) if written and written.whole else None

    def _checked(
        self, tool: Tool, arguments: dict[str, Any], written: Written, known: dict[str, Any] | None = None
    ) -> Draft:
        def implied(parameter: Parameter, passed: dict[str, Any]) -> bool:
            return self._is_implied(tool, parameter, arguments[parameter.name], written, passed)

        if not known:
            arguments = without_guesses(tool, arguments, self._said, written.argument_probability)
        found = review(tool, arguments, self._said, implied, settled=known or {})
        return Draft(tool, found.arguments, found.misread, written)

    def _is_implied(
        self, tool: Tool, parameter: Parameter, value: Any, written: Written, passed: dict[str, Any]
    ) -> bool:
        """A value that the model writes as readily without the sentence is its habit, and not the user's wish."""
        chance = written.value_probability(parameter.name)
        if is_default(parameter, value):  # which an optional parameter has without being told
            return parameter.required
        least = LIKELY_AMOUNT if takes_amount(parameter) and parameter.required else LIKELY_OPTIONAL
        if parameter.required and not self._writer.is_tuned:  # it had no way to leave the value out
            least = max(least, LIKELY_REQUIRED)
        if value == [] or chance < least or not unused_words(tool, passed, self._said):
            return False
        is_closed = parameter.enum or parameter.type in ("integer", "boolean")
        is_clear = (
            chance >= CLEAR_REQUIRED
            if parameter.required
            else written.argument_probability(parameter.name) >= CLEAR_OPTIONAL
        )
        # The probe forces the parameter on the model, so it cannot see that the adapter chose to write it.
        if is_closed and self._writer.is_tuned and is_clear:
            return True
        request = f"请调用 {tool.name}。" if is_chinese(self._request) else f"Call {tool.name}."
        narrow = replace(tool, parameters=(*(p for p in tool.parameters if p.name in passed), parameter))
        probe = self._write_on(request, narrow, passed, to_json(parameter.name), parameter)
        if not probe:
            return False
        usual, blind = probe[0][parameter.name], probe[1]
        if usual != value:
            return not (isinstance(value, str) and not parameter.enum and set(stems(value)) & set(stems(str(usual))))
        habit = blind.value_probability(parameter.name)
        return chance * (1 - habit) > IMPLIED_ODDS * habit * (1 - chance)

    def _read(self, request: str) -> bool:
        prompt = self._context + self._template.ask(request)
        if fits := len(prompt) + MIN_ROOM <= self._writer.context:
            self._writer.read(prompt, self._said.source)
        return fits


def _lost_any(draft: Draft) -> bool:
    """Whether a made-up string stood where a said one may belong."""
    strings = (p.name for p in draft.tool.parameters if p.type == "string" and not p.enum)
    return any(draft.written.span(name)[1] and name not in draft.arguments for name in strings)
