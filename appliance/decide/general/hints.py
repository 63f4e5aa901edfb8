"""Amounts that words imply: "a fortnight", "twice", 一打. They may be only talk, so they are never left over.

A hint bears out a value that the model chose, and is spelled out for it. Code sets none.
"""

import re
from collections.abc import Iterator

from appliance.decide.general.counts import COUNTER
from appliance.decide.general.dimensions import dimension_of
from appliance.decide.general.extremes import extreme_wordings
from appliance.decide.general.hours import said_hours
from appliance.decide.general.numbers import takes_amount, time_units
from appliance.decide.general.parties import counts_people, party_sizes
from appliance.decide.general.runs import said_wholes
from appliance.decide.general.said import Said
from appliance.decide.general.spans import span_lengths
from appliance.decide.general.units import converted
from appliance.decide.general.words import name_words
from appliance.tools import Parameter

_HOUR, _DAY = 3600, 86400
# "A week" is no span in "twice a week" or "40 a week".
_ONE = r"(?:past|the (?:last|next|coming)|a (?:full|whole)|(?<!once )(?<!twice )(?<!times )(?<!\d )an?)"
_SPANS = {
    rf"{_ONE} minute": 60,
    rf"{_ONE} hour|(?:next|within the) hour": _HOUR,
    "hour and a half": 1.5 * _HOUR,
    "(?:past|a full|a whole) day|一整天": _DAY,
    rf"{_ONE} week": 7 * _DAY,
    "fortnight": 14 * _DAY,
}
# These say how often, so they are not for a parameter that says how long.
_INTERVALS = {
    "(?:each|every) hour|(?<!-)hourly|每个?小时": _HOUR,
    "(?:each|every) week|weekly|每周(?![一二三四五六日天])": 7 * _DAY,
    "fortnightly": 14 * _DAY,
}
_TAKES_INTERVAL = re.compile(r"every|interval|period|frequen|how often|between|间隔|周期")
_YEARS = {rf"{_ONE} year|一整年": 1, rf"{_ONE} decade": 10, rf"{_ONE} century": 100}
_COUNTS = {
    r"twice|a pair of|a couple of|[咱我]们?俩": 2,
    "thrice|[咱我]们?仨": 3,
    "半打": 6,
    "一打(?![半开])": 12,
    "一打半": 18,
    "[两兩]打": 24,
}
_ONE_PIECE = rf"一(?:{COUNTER}|[份杯瓶盒袋包张件条只台本套双])"  # 个 and 次 are as often an article
_QUANTITY_NAMES = {"count", "quantity", "qty", "copies", "portions", "servings", "pieces", "n"}


def hinted_amounts(parameter: Parameter, said: Said) -> dict[float, str]:
    """Each amount, as the parameter would take it, with its words."""
    if not takes_amount(parameter):
        return {}
    found = {amount: words for pattern, amount in _wordings(parameter) if (words := _find(pattern, said))}
    found |= said_wholes(parameter, said) | said_hours(parameter, said) | span_lengths(parameter, said)
    found |= party_sizes(parameter, said)
    return {amount: words for amount, words in found.items() if amount % 1 == 0 or parameter.type == "number"}


def _find(pattern: str, said: Said) -> str | None:
    """Not inside an amount that was read already, as the "an hour" of "half an hour" is."""
    matches = re.finditer(rf"(?<![a-z])(?:{pattern})(?![a-z]| of the| and a)", said.text)
    return next((m[0] for m in matches if not any(n.start <= m.start() < n.end for n in said.numbers)), None)


def _wordings(parameter: Parameter) -> Iterator[tuple[str, float]]:
    names = name_words(parameter.name)
    yield from extreme_wordings(parameter)
    if len(units := time_units(parameter)) == 1:
        is_interval = _TAKES_INTERVAL.search(f"{parameter.name} {parameter.description}".lower())
        spans = _SPANS | (_INTERVALS if is_interval else {})
        yield from ((words, seconds / units[0]) for words, seconds in spans.items() if seconds >= units[0])
    elif in_a_year := converted(1, "year", parameter):
        if names[-1:] not in (["year"], ["month"]):  # which are parts of a date
            yield from ((words, years * in_a_year[0]) for words, years in _YEARS.items())
    elif dimension_of(parameter):
        return
    elif not _QUANTITY_NAMES.isdisjoint(names):
        yield from (_COUNTS | {_ONE_PIECE: 1}).items()
    elif any(word.endswith("s") or word == "repeat" for word in names) or counts_people(parameter):
        yield from _COUNTS.items()
