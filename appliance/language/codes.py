"""Countries, currencies, languages and North America's states by their names, with their codes."""

from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

import msgspec

from appliance.language.text import Word, fold, split_words

Kind = Literal["country", "currency", "language", "state"]
Codes = tuple[str, ...]  # of one thing, in capitals: a country has one of two letters and one of three


class Named(NamedTuple):
    start: int
    end: int
    codes: Codes


class _Table(NamedTuple):
    by_name: dict[str, Codes]
    by_code: dict[str, Codes]
    english: dict[Codes, str]
    longest: dict[str, int]  # the most words in a name, by its first


def find_named(kind: Kind, words: list[Word]) -> list[Named]:
    """The longest name wins, so that 印度尼西亚 is not India."""
    (by_name, _, _, longest), found, start = _table(kind), [], 0
    while start < len(words):
        ends = range(min(start + longest.get(words[start].stem, 0), len(words)), start, -1)
        end = next((end for end in ends if _key(words[start:end]) in by_name), None)
        if end and not (start and words[start - 1].stem == "new"):  # New Mexico is not in Mexico
            found.append(Named(words[start].start, words[end - 1].end, by_name[_key(words[start:end])]))
        start = end or start + 1
    return found


def look_up(kind: Kind, code_or_name: str) -> Codes:
    """Empty if it is neither."""
    table = _table(kind)
    return table.by_code.get(code_or_name.upper()) or table.by_name.get(_name_key(code_or_name), ())


def english_name(kind: Kind, code: str) -> str | None:
    return _table(kind).english.get(look_up(kind, code))


@cache  # read only once a tool asks for a code
def _table(kind: Kind) -> _Table:
    listed = msgspec.toml.decode(files(__package__).joinpath("codes.toml").read_bytes())[kind]
    table = _Table({}, {}, {}, {})
    for key, names in listed.items():
        codes = tuple(key.upper().split())
        table.english[codes] = names[0]
        table.by_code.update(dict.fromkeys(codes, codes))
        table.by_name.update(dict.fromkeys(map(_name_key, names), codes))
    for words in sorted(map(str.split, table.by_name), key=len):
        table.longest[words[0]] = len(words)
    return table


def _name_key(name: str) -> str:
    return _key(split_words(fold(name).text))


def _key(words: list[Word]) -> str:
    return " ".join(word.stem for word in words)
