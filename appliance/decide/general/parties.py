"""Head counts that are said as their members: "me and three friends", 两大一小. The model copies one of the numbers."""

import re
from typing import Any

from msgspec import Struct

from appliance.decide.general.numbers import filled_amounts, takes_amount
from appliance.decide.general.said import Said
from appliance.decide.general.words import searchable_name
from appliance.language.quantities import numerals_to_digits
from appliance.tools import Parameter, Tool

_HEADS = re.compile(
    r"^(?:(?:num|number|no|total|n) (?:of )?)?(?:people|persons|guests?|passengers?|travell?ers?|diners|pax|party)"
    r"(?: (?:count|size))? \S+$|\bhead ?count\b|人数"
)
_OF_ONE_AGE = re.compile(r"adult|child|kid|infant|senior|成人|儿童")
_FEW = r"\d\d?|an?|one|two|three|four|five|six|seven|eight|nine|ten"
_PERSON = (
    "(?:wife|husband|partner|(?:girl|boy)?friend|brother|sister|mum|mom|mother|dad|father|son|daughter|colleague"
    "|coworker|mate|buddy|boss|cousin|adult|kid|child|other|guest)"
)
_RELATIVE = "老婆|老公|妻子|丈夫|[男女]朋友|爸爸?(?!妈)|妈妈?|儿子|女儿|哥哥?|姐姐?|弟弟?|妹妹?"
_CHINESE_FEW = r"\d\d?|[一二两三四五六七八九十]"
_MEMBER = re.compile(
    rf"\b(?:(?P<count>{_FEW}) (?:of my |other )?(?:{_PERSON}s?|children|buddies)|my {_PERSON}|me|myself|i)\b(?!')"
    rf"|(?P<pair>\bmy parents\b|我?(?:爸妈|父母))|我?(?:{_RELATIVE})|我(?![们的])"
    rf"|(?P<chinese_count>{_CHINESE_FEW})(?:[个位名](?:朋友|同事|同学|大人|成人|老人|小孩子?|孩子|儿童)|[大小](?![时桌份]))",
    re.ASCII,
)
_JOINT = re.compile(r",? (?:and|plus|&|\+) |, ?|[和跟与]|加上?|还有|带着?|")
_GOES_ON = re.compile(
    r",? (?:(?:and|plus|&|\+) )?(?:my|our|his|her|their|some|a few) |,? (?:plus|and the) |[和跟与带]|加上|还有"
)
_GOES_BACK = re.compile(r"(?:\b(?:her|him|them|you),|\w (?:and|plus|&)) $|[和跟与]$")
_WORD_AND_COMMA = re.compile(r"\b([a-z]+), $")
_AND_A_WORD = re.compile(r",? (?:and|&) ([a-z]{2,})")
_BEFORE_TOTAL = re.compile(r"(?:\b(?:(?:table|room|booth|book|booking) for|party of|that's|makes)) $|共$")
_AFTER_TOTAL = re.compile(r" (?:people|persons|guests|of us|in all|in total|tickets|seats)\b|[个位]?人|[位张]")


class Party(Struct, frozen=True):
    start: int
    end: int
    members: list[int]  # how many each of its parts is


def counts_people(parameter: Parameter) -> bool:
    """All of them, and not those of one age."""
    is_named = _HEADS.search(searchable_name(parameter.name)) or "人数" in parameter.description
    about = f"{parameter.name} {parameter.description}".lower()
    return bool(is_named) and takes_amount(parameter) and not _OF_ONE_AGE.search(about)


def party_sizes(parameter: Parameter, said: Said) -> dict[float, str]:
    """The size as the parameter would take it, with its words."""
    party = _find_party(said) if counts_people(parameter) else None
    return {sum(party.members): said.text[party.start : party.end]} if party else {}


def whole_parties(tool: Tool, arguments: dict[str, Any], said: Said) -> dict[str, Any]:
    """4 for the 3 of "me and three friends", unless another parameter counts some of them."""
    heads = [parameter for parameter in filled_amounts(tool, arguments) if counts_people(parameter)]
    if len(heads) != 1 or not (party := _find_party(said)):
        return {}
    value = arguments[heads[0].name]
    of_one_age = (p for p in filled_amounts(tool, arguments) if _OF_ONE_AGE.search(p.name.lower()))
    is_whole = sum(party.members) in (value, value + sum(arguments[p.name] for p in of_one_age))
    return {} if is_whole or value not in party.members else {heads[0].name: sum(party.members)}


def _find_party(said: Said) -> Party | None:
    """The only list of members, unless some cannot be counted, or the request gives a total of its own."""
    lists: list[Party] = []
    for member in _MEMBER.finditer(said.text):
        if lists and _JOINT.fullmatch(said.text, lists[-1].end, member.start()):
            lists[-1] = Party(lists[-1].start, member.end(), [*lists[-1].members, _size(member)])
        else:
            lists.append(Party(*member.span(), [_size(member)]))
    parties = [party for party in lists if len(party.members) > 1]
    if len(parties) != 1 or _has_others(parties[0], said):
        return None
    apart = (n for n in said.numbers if not n.unit and not parties[0].start <= n.start < parties[0].end)
    is_totalled = any(
        _BEFORE_TOTAL.search(said.text, 0, n.start) or _AFTER_TOTAL.match(said.text, n.end) for n in apart
    )
    return None if is_totalled else parties[0]


def _has_others(party: Party, said: Said) -> bool:
    """As in "Tom, my wife and me" or "me, my wife and her friends"."""
    beside = _WORD_AND_COMMA.search(said.text, 0, party.start), _AND_A_WORD.match(said.text, party.end)
    has_name = any(word and word[1].title() in said.request[1:] for word in beside)
    return bool(has_name or _GOES_BACK.search(said.text, 0, party.start) or _GOES_ON.match(said.text, party.end))


def _size(member: re.Match[str]) -> int:
    count = member["count"] or member["chinese_count"]
    if member["pair"]:
        return 2
    return int(digits) if count and (digits := numerals_to_digits(count)).isdecimal() else 1
