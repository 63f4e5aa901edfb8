"""Notices a call that has lost a said time, number or listed item, or has a value too often. The user is asked."""

import re
from collections import Counter
from itertools import pairwise
from typing import Any

from appliance.decide.general.choices import is_denied, said_choices
from appliance.decide.general.clock import minutes_of, times_held
from appliance.decide.general.days import read_date, takes_date, takes_time
from appliance.decide.general.defaults import is_default
from appliance.decide.general.hints import hinted_amounts
from appliance.decide.general.leftovers import unused_numbers, unused_words
from appliance.decide.general.numbers import DIGITS, Number, filled_amounts, takes_amount
from appliance.decide.general.parties import counts_people
from appliance.decide.general.said import Said
from appliance.decide.general.words import searchable_name, stems
from appliance.language.text import fold
from appliance.tools import Parameter, Tool

_MULTIPLYING = re.compile(
    r"\b(?:twice|square|twins|double|triple|both|each|all|another|again|pair|couple|same)\b|[再各都双倍]"
)
_MONEY_NAME = re.compile(r"\b(?:price|budget|cost|fee|salary) \S+$")
_NAMES_NUMBER = re.compile(r" \d{1,3}\b(?![./]\d)")  # a longer one may be a postcode
_AND = r"(?:,? (?:and|or|plus|then) |, ?|[、和跟与及]|还有)"
_ITEM_BETWEEN = re.compile(rf"['\"]?{_AND}['\"]?(?P<item>(?:[\w.-]+ )??(?P<noun>[\w.-]+))['\"]?{_AND}['\"]?")


def drops_a_time(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether "Friday at 3pm" became Friday, or its midnight, where the parameter takes the time too."""
    texts = [item for value in arguments.values() for item in _items(value) if isinstance(item, str)]
    if not said.times or any(times_held(text, said) for text in texts):
        return False
    values = (str(arguments.get(parameter.name, "")) for parameter in tool.parameters if takes_time(parameter))
    return any(read_date(value) and not minutes_of(value) for value in values)


def drops_a_number(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether one in digits is left over, and a parameter that could take it. One in words is more often talk."""
    empty = [p for p in tool.parameters if p.name not in arguments and takes_amount(p)]
    spare = (n for n in unused_numbers(tool, arguments, said) if DIGITS.search(said.words(n)))
    is_whole = all(p.name in arguments for p in tool.parameters if p.required)
    return is_whole and any(_may_fill(number, parameter) for number in spare for parameter in empty)


def cuts_off_a_number(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether a name has lost its number, which the call has nowhere: "Loft" for "Loft 2"."""
    names = (arguments.get(p.name) for p in tool.parameters if p.type == "string" and not p.enum)
    ends = {span[1] for name in names if name and name[-1].isalpha() and (span := said.locate(name))}
    spare = (n for n in unused_numbers(tool, arguments, said) if n.start - 1 in ends and not (n.unit or n.dimension))
    return any(_NAMES_NUMBER.match(said.text, number.start - 1) for number in spare)


def doubles_a_number(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether a number that was said once also fills an optional parameter."""
    chosen = [p for p in filled_amounts(tool, arguments) if not is_default(p, arguments[p.name])]
    for value in {arguments[p.name] for p in chosen} & {number.value for number in said.numbers}:
        holders = [p for p in chosen if arguments[p.name] == value and value not in hinted_amounts(p, said)]
        if len(holders) < 2 or all(p.required for p in holders):
            continue
        if sum(any(number.gives(p, value) for p in holders) for number in said.numbers) == 1:
            return not _MULTIPLYING.search(said.text)
    return False


def omits_a_choice(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether a list from an enum lacks a value that was named, and that no other argument has."""
    for parameter in (p for p in tool.parameters if p.enum and isinstance(arguments.get(p.name), list)):
        absent = (
            words for value, words in said_choices(parameter, said).items() if value not in arguments[parameter.name]
        )
        if any(set(stems(words)) <= unused_words(tool, arguments, said) for words in absent):
            return True
    return False


def repeats_an_item(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """A spare number may be a count: "two lattes" names the item once."""
    repeated = [
        (parameter, item, count)
        for parameter in tool.parameters
        for item, count in Counter(_items(arguments.get(parameter.name))).items()
        if count > 1 and not isinstance(item, bool)
    ]
    if not repeated or _MULTIPLYING.search(said.text) or unused_numbers(tool, arguments, said):
        return False
    return any(0 < _times_said(parameter, item, said) < count for parameter, item, count in repeated)


def doubles_a_text(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether a word that was said once fills two parameters. One day may well be a trip's first and its last."""
    filled = (p for p in tool.parameters if p.type == "string" and p.name in arguments and not takes_date(p))
    texts = Counter(fold(arguments[parameter.name]).text for parameter in filled)
    is_doubled = any(count > 1 and said.text.count(text) == 1 for text, count in texts.items() if len(text) > 1)
    return is_doubled and not _MULTIPLYING.search(said.text)


def skips_an_item(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether a list has "milk" and "bread" from "milk, eggs and bread", and no value has the eggs."""
    lists = (p for p in tool.parameters if isinstance(arguments.get(p.name), list))
    spans = (sorted(_spans(parameter, arguments[parameter.name], said)) for parameter in lists)
    gaps = (_ITEM_BETWEEN.fullmatch(said.text, a[1], b[0]) for found in spans for a, b in pairwise(found))
    skipped = [set(stems(gap["item"])) for gap in gaps if gap and not is_denied(said, gap.start("noun"))]
    return any(words and words <= unused_words(tool, arguments, said) for words in skipped)


def _may_fill(number: Number, parameter: Parameter) -> bool:
    """The 9 of "it broke after 9 years" is no price, and no count of people."""
    is_time = number.dimension == "time" or number.next_word in ("month", "months", "year", "years")
    is_timeless = counts_people(parameter) or _MONEY_NAME.search(searchable_name(parameter.name))
    return bool(number.values(parameter)) and not (is_time and is_timeless)


def _spans(parameter: Parameter, items: list[Any], said: Said) -> set[tuple[int, int]]:
    if parameter.items == "string":
        return set(filter(None, map(said.locate, items)))
    return {(n.start, n.end) for n in said.numbers if any(n.gives(parameter, item) for item in items)}


def _times_said(parameter: Parameter, item: str | float, said: Said) -> int:
    if isinstance(item, str):
        return min(map(stems(said.text).count, stems(item)), default=0)
    return sum(number.gives(parameter, item) for number in said.numbers)


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
