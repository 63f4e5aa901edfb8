"""What a request says that a call does not use."""

import re
from typing import Any

from appliance.decide.general.choices import said_choices
from appliance.decide.general.days import takes_date
from appliance.decide.general.definitions import to_json
from appliance.decide.general.hints import hinted_amounts
from appliance.decide.general.numbers import Number
from appliance.decide.general.parties import party_sizes
from appliance.decide.general.said import Said
from appliance.decide.general.sets import holds_set, said_set
from appliance.decide.general.words import name_words, stems
from appliance.decide.general.zones import zone_words
from appliance.language.text import is_chinese
from appliance.tools import Parameter, Tool

_NAME = re.compile(r"(?<=[^.?!] )[A-Z]\w+|(?<!\w)['\"“‘][^'\"”’]+")
_BEFORE_LAST = re.compile(r"(?:\band |[和跟与及])$")
_NEW_CLAUSE = re.compile(r",(?! ?(?:and|plus|also|还有|再))")
_AND_MORE = re.compile(r"['\"]?(?:,? (?:and|or|plus|as well as) |, ?|[和跟与及]|还有)((?:[\w-]+ ?){1,3})")


def unused_words(tool: Tool, arguments: dict[str, Any], said: Said) -> set[str]:
    """Words that code has turned into a value, such as "tomorrow", count as used."""
    used = [tool.name, tool.description, to_json(arguments)]
    for parameter in (parameter for parameter in tool.parameters if parameter.name in arguments):
        value = arguments[parameter.name]
        used += [words for choice, words in said_choices(parameter, said).items() if choice == value]
        used += zone_words(parameter, value, said)
        if (found := said_set(parameter, said)) and holds_set(value, found):
            used.append(said.text[found.start : found.end])
        elif takes_date(parameter):
            used += map(said.words, said.dates)
        elif isinstance(value, str) and (span := said.locate(value)):
            used.append(said.text[span[0] : span[1]])
        elif isinstance(value, int | float):
            sources = (number for number in said.numbers if number.gives(parameter, value))
            used += [said.words(number).removesuffix(number.next_word) for number in sources]
            used.append(hinted_amounts(parameter, said).get(value, ""))
    return set(stems(said.text)) - set(stems(" ".join(used)))


def unused_numbers(tool: Tool, arguments: dict[str, Any], said: Said) -> list[Number]:
    """A number in words that the tool's own name or description has, as in "three-way switch", is no value."""

    def holds(parameter: Parameter, number: Number) -> bool:
        value, words = arguments[parameter.name], said.words(number)
        if takes_date(parameter) and any(day.start <= number.start < day.end for day in said.dates):
            return True
        items = [item for item in (value if isinstance(value, list) else [value]) if not isinstance(item, bool)]
        return any(number.gives(parameter, item) or (isinstance(item, str) and words in item.lower()) for item in items)

    own = set(stems(f"{tool.name} {tool.description}"))
    given = [parameter for parameter in tool.parameters if parameter.name in arguments]
    counts = ((p, value) for p in given if isinstance(value := arguments[p.name], int))
    parties = [party_sizes(parameter, said).get(value, "") for parameter, value in counts]
    return [
        number
        for number in said.numbers
        if not any(holds(parameter, number) for parameter in given)
        and not any(said.words(number) in party for party in parties)
        and not (said.words(number).isalpha() and own.issuperset(stems(said.words(number))))
    ]


def is_taken(tool: Tool, arguments: dict[str, Any], parameter: Parameter, value: Any, said: Said) -> bool:
    """Whether a further value only repeats another, or the words that name the tool. A URL may repeat any value."""
    others = {name: other for name, other in arguments.items() if "://" not in str(other)}
    if any(str(value) in str(other) or str(other) in str(value) for other in others.values()):
        return True
    is_text = parameter.type == "string" and not parameter.enum and not takes_date(parameter)
    span = said.locate(value) if is_text else None
    return span is not None and unused_words(tool, others, said).isdisjoint(stems(said.text[span[0] : span[1]]))


def has_no_place(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether a date or a number was said that the call does not hold."""
    dropped_date = said.days and not any(takes_date(parameter) for parameter in tool.parameters)
    return bool(dropped_date or unused_numbers(tool, arguments, said))


def may_take_more(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether a number, a date, a name or a quotation is left, and a parameter that could take it."""
    absent = {p.scalar_type for p in tool.parameters if p.name not in arguments and not p.enum}
    if absent & {"integer", "number"} and unused_numbers(tool, arguments, said):
        return True
    dated = [parameter.name in arguments for parameter in tool.parameters if takes_date(parameter)]
    if said.days and dated and not any(dated):
        return True
    unused = unused_words(tool, arguments, said)
    # Nothing marks a name in Chinese.
    names = [word for word in unused if is_chinese(word)] + _NAME.findall(said.request)
    return "string" in absent and not unused.isdisjoint(stems(" ".join(names)))


def named_in_passing(tool: Tool, arguments: dict[str, Any], said: Said) -> Parameter | None:
    """An empty text whose noun follows a word that the call lacks: `list_name` for "my hardware list"."""
    for parameter in tool.parameters:
        nouns = [word for word in name_words(parameter.name) if word != "name"]
        if parameter.type != "string" or parameter.enum or parameter.name in arguments or len(nouns) != 1:
            continue
        named = re.search(rf"\b(?:in|on|to|from|at) (?:the|my|our) ([\w/.-]+) {nouns[0]}\b", said.text)
        if named and not unused_words(tool, arguments, said).isdisjoint(stems(named[1])):
            return parameter
    return None


def unfinished_list(tool: Tool, arguments: dict[str, Any], said: Said) -> Parameter | None:
    """A list that stops short of where the request's own list does."""
    unused = unused_words(tool, arguments, said)
    for parameter in tool.parameters:
        items = arguments.get(parameter.name)
        if not isinstance(items, list) or not 0 < len(items) < parameter.max_items:
            continue
        if any(choice not in items for choice in said_choices(parameter, said)):
            return parameter
        last = said.locate(str(items[-1]))
        more = last and not _is_closed(*last, said) and _AND_MORE.match(said.text, last[1])
        if more and parameter.items == "string" and not unused.isdisjoint(stems(more[1])):
            return parameter
        if more and any(n.start == more.start(1) for n in unused_numbers(tool, arguments, said)):
            return parameter
    return None


def _is_closed(start: int, end: int, said: Said) -> bool:
    """Whether this is the last item of "milk and eggs, we have bread"."""
    return bool(_BEFORE_LAST.search(said.text, 0, start) and _NEW_CLAUSE.match(said.text, end))
