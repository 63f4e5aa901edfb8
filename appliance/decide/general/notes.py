"""Spells out for the model what it reads poorly: relative dates, numbers in words, and other names for a choice."""

from collections.abc import Sequence
from itertools import islice

from appliance.decide.general.choices import said_choices
from appliance.decide.general.days import takes_date
from appliance.decide.general.hints import hinted_amounts
from appliance.decide.general.numbers import plain
from appliance.decide.general.periods import period_arguments
from appliance.decide.general.places import town_notes
from appliance.decide.general.said import Said
from appliance.decide.general.zones import zone_notes
from appliance.language.text import is_chinese
from appliance.tools import Tool

MAX_NOTES = 8


def with_notes(said: Said, tools: Sequence[Tool]) -> str:
    """The notes follow the request, since within it they would be copied into strings."""
    parameters = [parameter for tool in tools for parameter in tool.parameters]
    notes: dict[str, str] = {}
    # Where dates were said in full for all that take one, a relative one is only talk.
    wanted = max((sum(map(takes_date, tool.parameters)) for tool in tools), default=0)
    if wanted > sum(not day.relative for day in said.dates):
        notes |= {said.words(day): day.day.isoformat() for day in said.dates if day.relative}
    for given in filter(None, (period_arguments(tool, said) for tool in tools)):
        notes[said.words(said.periods[0])] = " to ".join(given.values())
    for number in said.numbers:
        if (is_chinese(said.words(number)) and number.unit != "seconds") or said.has_scale_word(number):
            notes[said.words(number)] = said.spelled(number) + ("%" if number.unit == "percent" else "")
    for parameter in parameters:
        notes |= {words: plain(amount) for amount, words in hinted_amounts(parameter, said).items() if amount != 1}
        choices = said_choices(parameter, said).items()
        notes |= {words: str(value) for value, words in choices if is_chinese(words) and not is_chinese(str(value))}
    # A town's note has a comma, so the model would copy on into the next one if they shared their brackets.
    places = town_notes(tools, said) | zone_notes(tools, said)
    groups = [notes, *({words: place} for words, place in places.items())]
    lines = (", ".join(f"{words} = {meaning}" for words, meaning in islice(g.items(), MAX_NOTES)) for g in groups)
    return "\n".join([said.request, *(f"({line})" for line in lines if line)])
