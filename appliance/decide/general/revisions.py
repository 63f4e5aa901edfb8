"""Gives each value in a reply to its own parameter, which need not be the one that was asked for."""

import re
from collections.abc import Iterator
from typing import Any, TypeVar

from msgspec import Struct

from appliance.decide.general.answers import amounts
from appliance.decide.general.choices import named_choices
from appliance.decide.general.clock import minutes_of, with_time
from appliance.decide.general.corrections import correction_start
from appliance.decide.general.days import takes_date, write_date
from appliance.decide.general.dimensions import dimension_of
from appliance.decide.general.mentions import Mention
from appliance.decide.general.numbers import Number, takes_amount
from appliance.decide.general.plain_answers import is_plain
from appliance.decide.general.said import Said
from appliance.decide.general.words import name_words, parameter_stems, stems, terms
from appliance.language.text import is_chinese
from appliance.tools import Parameter, Tool

_PLACES = {"first|1st|第[一1]": 0, "second|2nd|第[二2]": 1, "third|3rd|第[三3]": 2, "last|最后一?": -1}
_T = TypeVar("_T")


class _Given(Struct, frozen=True):
    parameter: Parameter
    mention: Mention


def revised(tool: Tool, arguments: dict[str, Any], asked: Parameter | None, said: Said) -> dict[str, Any] | None:
    """The values of "no, zone 4", "two lattes" or "make it 7pm". None unless the reply holds values alone."""
    if asked and not (takes_amount(asked) or asked.enum or takes_date(asked)):  # any words may be a text's own
        return None
    found = sorted(_find(tool, arguments, asked, said), key=lambda given: given.mention.start)
    corrected = correction_start(said)
    changed = {given.parameter for given in found if given.mention.start >= corrected and not given.mention.is_refused}
    kept = [
        given
        for given in found
        if not given.mention.is_refused and (given.mention.start >= corrected or given.parameter not in changed)
    ]
    values = {given.parameter.name: given.mention.value for given in kept}
    if not values or len(values) < len(kept) or None in values.values():
        return None
    spans = [(given.mention.start, given.mention.end) for given in found]
    return values if is_plain(tool, values, said, spans) else None


def is_whole_request(tool: Tool, values: dict[str, Any], said: Said) -> bool:
    """Whether a reply says what to do and has every required value, so that it needs nothing of the last call."""
    wording = terms(f"{tool.name} {tool.description}").difference(*map(parameter_stems, tool.parameters))
    return all(p.name in values for p in tool.parameters if p.required) and not wording.isdisjoint(terms(said.text))


def _find(tool: Tool, arguments: dict[str, Any], asked: Parameter | None, said: Said) -> list[_Given]:
    found = [*_choices(tool, asked, said), *_days(tool, arguments, asked, said), *_times(tool, arguments, said)]
    found += _flags(tool, said)
    for number in said.numbers:
        is_taken = any(given.mention.start < number.end and number.start < given.mention.end for given in found)
        if not is_taken and (parameter := _taker(number, tool, asked, found, said)):
            values = amounts(number, parameter)
            found.append(_Given(parameter, Mention(said.text, number.start, number.end, _only(values))))
    return found


def _choices(tool: Tool, asked: Parameter | None, said: Said) -> Iterator[_Given]:
    listed = [p for p in tool.parameters if p.type == "string" and p.enum]
    named = {parameter: named_choices(parameter, said) for parameter in listed}
    for parameter in listed:
        for value, span in named[parameter].items():
            holders = [other for other in listed if value in named[other]]
            if parameter == _chosen(holders, asked):
                yield _Given(parameter, Mention(said.text, *span, value))
    if asked in listed and not named[asked]:  # the question has listed them
        for words, place in _PLACES.items():
            match = re.fullmatch(rf"(?:the |就?要?)(?:{words})(?: one|个吧?)?\W*", said.text)
            if match and place < len(asked.enum):
                yield _Given(asked, Mention(said.text, *match.span(), asked.enum[place]))


def _flags(tool: Tool, said: Said) -> Iterator[_Given]:
    """As in "with sugar" and "no sugar"."""
    for parameter in (p for p in tool.parameters if p.type == "boolean"):
        name = re.escape(" ".join(name_words(parameter.name)) or parameter.name)
        if match := re.search(
            rf"(?:(?P<off>\b(?:without|no) |不[加要])|\bwith |[加要])(?:the )?{name}(?![a-z])", said.text
        ):
            yield _Given(parameter, Mention(said.text, *match.span(), not match["off"]))


def _days(tool: Tool, arguments: dict[str, Any], asked: Parameter | None, said: Said) -> Iterator[_Given]:
    if parameter := _chosen([p for p in tool.parameters if p.type == "string" and takes_date(p)], asked):
        for date in said.dates:
            value = write_date(parameter, date.day, arguments.get(parameter.name, ""))
            yield _Given(parameter, Mention(said.text, date.start, date.end, value))


def _times(tool: Tool, arguments: dict[str, Any], said: Said) -> Iterator[_Given]:
    """Only in place of a time that the call has, since that shows the layout."""
    timed = [p for p in tool.parameters if minutes_of(str(arguments.get(p.name))) is not None]
    if parameter := _only(timed):
        for time in said.times:
            value = with_time(arguments[parameter.name], time)
            yield _Given(parameter, Mention(said.text, time.start, time.end, value))


def _taker(number: Number, tool: Tool, asked: Parameter | None, others: list[_Given], said: Said) -> Parameter | None:
    """By the word beside the number, or by its unit. A bare one is for what was asked."""
    numeric = [parameter for parameter in tool.parameters if takes_amount(parameter)]
    before, after = Mention(said.text, number.start, number.end).label, said.text[number.end :].lstrip()
    measured = [p for p in numeric if number.dimension and dimension_of(p) == number.dimension]
    labelled = [p for p in numeric if _is_named(p, before) or _is_named(p, number.next_word or after[:1])]
    if measured or (labelled and not number.unit):
        return _chosen(measured or labelled, asked)
    if said.text.endswith((" and ", "和"), 0, number.start):  # as in "zones 3 and 4"
        return None
    counts_a_choice = any(0 <= other.mention.start - number.end <= 1 for other in others)
    if asked and not counts_a_choice:
        return asked if asked in numeric else None
    return _only(numeric)


def _is_named(parameter: Parameter, word: str) -> bool:
    own = parameter_stems(parameter) if is_chinese(word) else stems(parameter.name)
    return any(stem in own for stem in stems(word))


def _chosen(parameters: list[Parameter], asked: Parameter | None) -> Parameter | None:
    return asked if asked in parameters else _only(parameters)


def _only(items: list[_T]) -> _T | None:
    return items[0] if len(items) == 1 else None
