"""Time zones by their IANA names, found by a town, a country or an everyday name such as "Pacific time"."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from appliance.language.codes import Kind, find_named, look_up
from appliance.language.text import split_words
from appliance.language.towns import find_chinese_towns, name_key, town_named

_AMERICAN = {
    "America/New_York": ("eastern", "e[sd]t", "美东|美国东部"),
    "America/Chicago": ("central", "cdt", "美中|美国中部"),  # CST is China's too
    "America/Denver": ("mountain", "m[sd]t", "美国山地"),
    "America/Los_Angeles": ("pacific", "p[sd]t", "美西|美国西部|太平洋"),
}
_EVERYDAY = {
    zone: re.compile(
        rf"(?:(?<=[\d ][ap]m )|(?<=:\d\d )|(?<=\bus )|^){word}(?=$|[,.?!])|\b(?<!australian )(?<!european ){word}"
        rf"(?: standard| daylight)? time|\b{short}\b(?!\.? ?\d)|(?:{chinese})时间"
    )
    for zone, (word, short, chinese) in _AMERICAN.items()
}
_LATIN_WORD = re.compile(r"[a-z]+(?:'(?!s\b)[a-z]+)?")
_REGION = re.compile(r",? ?(?P<first>[a-z]+)(?: [a-z]+){0,2}")
_REGIONS: tuple[Kind, ...] = ("state", "country")
_LONGEST_TOWN = 3  # words


class SaidZone(NamedTuple):
    start: int
    end: int
    name: str


def is_zone(name: str) -> bool:
    return name in _zones()


def find_zones(folded: str) -> list[SaidZone]:
    """In order. The longest name wins."""
    found = [SaidZone(*match.span(), zone) for zone, words in _EVERYDAY.items() for match in words.finditer(folded)]
    for start, end, key in _places(folded):
        if (zone := _by_place().get(key)) and not _may_be_a_namesake(key, folded[end:]):
            found.append(SaidZone(start, end, zone))
    apart: list[SaidZone] = []
    for named in sorted(found, key=lambda named: (named.start, -named.end)):
        if not apart or apart[-1].end <= named.start:
            apart.append(named)
    return apart


def _places(folded: str) -> Iterator[tuple[int, int, str]]:
    """Whatever may be one, with its key in the table."""
    words = list(_LATIN_WORD.finditer(folded))
    for index, first in enumerate(words):
        for last in words[index : index + _LONGEST_TOWN]:
            yield first.start(), last.end(), name_key(folded[first.start() : last.end()])
    for start, end, town in find_chinese_towns(folded):
        if town.meant:
            yield start, end, name_key(town.english)
    for start, end, codes in find_named("country", split_words(folded)):
        yield start, end, codes[0]


def _may_be_a_namesake(key: str, after: str) -> bool:
    """Whether a town is followed by a state or a country that is not the well-known one's: "Portland, Maine"."""
    if not (town := town_named(key)) or not (region := _REGION.match(after)):
        return False
    words = split_words(region[0])
    named = [n.codes for kind in _REGIONS for n in find_named(kind, words) if n.start == words[0].start]
    if region[0].startswith(","):  # elsewhere a code is a plain word
        named += filter(None, [look_up("state", region["first"])])
    return bool(named) and not any(code in (town.meant or ()) for codes in named for code in codes)


@cache  # read only once a tool asks for a zone
def _zones() -> dict[str, list[str]]:
    lines = files(__package__).joinpath("zones.tsv").read_text().splitlines()
    return {zone: places for zone, *places in (line.split("\t") for line in lines if not line.startswith("#"))}


@cache
def _by_place() -> dict[str, str]:
    return {place: zone for zone, places in _zones().items() for place in places}
