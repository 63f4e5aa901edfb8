"""Listed values that a request gives as a set: "on weekdays", "every room but the hall". The model picks only a few."""

import re
from typing import Any

from msgspec import Struct

from appliance.decide.general.choices import is_denied, named_choices
from appliance.decide.general.days import takes_date
from appliance.decide.general.said import Said
from appliance.decide.general.weekday_values import weekday_values
from appliance.decide.general.words import name_words
from appliance.language.weekdays import WEEK, Days
from appliance.tools import Parameter, Scalar, Tool

_ALL_BUT = re.compile(
    r"\b(?:all|every[a-z]*)(?: [a-z]+){0,3}?,? (?:except(?: for)?|but(?: not)?|apart from|other than|excluding) "
)
_LIST_GAP = re.compile(r"(?:[ ,]|and|or|the|in|my)*")
_LIST_END = re.compile(r"(?: please)?(?:[.!?]|$)|,? (?:at|for|with|on|now|please)\b")
_EXCEPTION = re.compile(r"\b(?:except|but not|apart from|other than|excluding)\b|除了|除外|以外")
# Such a parameter holds what is left out or spared, so the exception may be just what it wants.
_LEAVES_OUT = re.compile(
    r"\b(?:skip|exclu|except|omit|ignor|remov|avoid|without|leave out|free (?:from|of)|allerg|closed|off\b"
    r"|allow|permit|keep|spare|exempt|white ?list)|排除|跳过|保留"
)


class SaidSet(Struct, frozen=True):
    """`text[start:end]` gives these of a parameter's listed values."""

    start: int
    end: int
    values: list[Scalar]


def said_set(parameter: Parameter, said: Said) -> SaidSet | None:
    """None unless the request leaves no doubt."""
    found = _said_weekdays(parameter, said) or _all_but(parameter, said)
    if not found or (_leaves_out(parameter) and _has_exception(said)):
        return None
    least, most = (parameter.min_items, parameter.max_items) if parameter.type == "array" else (1, 1)
    return found if max(least, 1) <= len(found.values) <= most else None


def value_of(parameter: Parameter, found: SaidSet) -> Any:
    return found.values if parameter.type == "array" else found.values[0]


def settle_sets(tool: Tool, written: dict[str, Any], said: Said) -> dict[str, Any]:
    """The said set, if only one parameter could take it. The model's order stays where its values are right."""
    sets = {p: found for p in tool.parameters if (found := said_set(p, said))}
    if len(sets) != 1:
        return written
    ((parameter, found),) = sets.items()
    value = written.get(parameter.name)
    # "On Friday too" adds to the days of an earlier turn.
    extends = isinstance(value, list) and any(said.has_earlier(str(item)) for item in set(value) - set(found.values))
    if holds_set(value, found) or extends or _is_taken(tool, parameter, found, written, said):
        return written
    return written | {parameter.name: value_of(parameter, found)}


def holds_set(value: Any, found: SaidSet) -> bool:
    items = value if isinstance(value, list) else [value]
    return len(items) == len(found.values) and set(items) == set(found.values)


def misreads_set(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether a list that code could not settle has other weekdays than were said, or a value that was denied."""
    for parameter in tool.parameters:
        items = arguments.get(parameter.name)
        if not isinstance(items, list) or _leaves_out(parameter):
            continue
        if (found := said_set(parameter, said)) and holds_set(items, found):
            continue
        if (week := weekday_values(parameter)) and said.weekdays:
            phrases = [WEEK - p.days if is_denied(said, p.start) else p.days for p in said.weekdays]
            if {day for day, value in week.items() if value in items} not in [*phrases, frozenset().union(*phrases)]:
                return True
        elif any(value in items and is_denied(said, span[0]) for value, span in named_choices(parameter, said).items()):
            return True
    return False


def _said_weekdays(parameter: Parameter, said: Said) -> SaidSet | None:
    if not (week := weekday_values(parameter)):
        return None
    phrases: list[tuple[int, int, Days]] = [(phrase.start, phrase.end, phrase.days) for phrase in said.weekdays]
    if not phrases and parameter.type != "array":  # "from tomorrow" does not say on which days a thing repeats
        phrases = [(date.start, date.end, frozenset({date.day.weekday()})) for date in said.dates]
    if len(phrases) != 1:
        return None
    ((start, end, days),) = phrases
    if is_denied(said, start) or not (days <= week.keys() or days == WEEK):
        return None
    return SaidSet(start, end, [value for day, value in week.items() if day in days])


def _all_but(parameter: Parameter, said: Said) -> SaidSet | None:
    """Every listed value but those that follow, if nothing else does."""
    if parameter.type != "array" or not (opening := _ALL_BUT.search(said.text)):
        return None
    named, end = named_choices(parameter, said), opening.end()
    for start, stop in sorted(named.values()):
        if start < end or not _LIST_GAP.fullmatch(said.text, end, start):
            return None
        end = stop
    if not named or not _LIST_END.match(said.text, end):
        return None
    return SaidSet(opening.start(), end, [value for value in parameter.enum if value not in named])


def _is_taken(tool: Tool, parameter: Parameter, found: SaidSet, written: dict[str, Any], said: Said) -> bool:
    """Whether the words may belong to another argument: a date, or a text such as "Friday drinks"."""
    others = [p for p in tool.parameters if p != parameter]
    is_date = any(date.start < found.end and found.start < date.end for date in said.dates)
    if is_date and (any(map(takes_date, others)) or not (parameter.required or parameter.name in written)):
        return True
    spans = [said.locate(text) for p in others if isinstance(text := written.get(p.name), str)]
    return parameter.name not in written and any(s and s[0] <= found.start and found.end <= s[1] for s in spans)


def _has_exception(said: Said) -> bool:
    return bool(_EXCEPTION.search(said.text) or _ALL_BUT.search(said.text))


def _leaves_out(parameter: Parameter) -> bool:
    return bool(_LEAVES_OUT.search(" ".join([*name_words(parameter.name), parameter.description.lower()])))
