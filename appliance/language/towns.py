"""The world's towns by their English and Chinese names, with the countries and states that they are in."""

import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from anyascii import anyascii

_CHINESE = re.compile("[一-鿿]{2,}")
_LONGEST_CHINESE = 10  # characters


class Region(NamedTuple):
    country: str
    state: str = ""  # only in the United States and Canada


class Town(NamedTuple):
    """All towns of one name."""

    regions: tuple[Region, ...]
    meant: Region | None  # where one is well known, and far larger than the others
    english: str  # only of a Chinese name


class SaidTown(NamedTuple):
    start: int
    end: int
    town: Town


def name_key(name: str) -> str:
    return re.sub(r"^st ", "saint ", " ".join(re.findall(r"[a-z\d]+", anyascii(name).lower().replace("'", ""))))


def town_named(name: str) -> Town | None:
    table, key = _table(), name if _CHINESE.fullmatch(name) else name_key(name)
    if not key or (start := table.find(f"\n{key}\t".encode()) + 1) == 0:
        return None
    _, regions, meant, english, *_ = [*table[start : table.index(b"\n", start)].decode().split("\t"), "", ""]
    listed = tuple(Region(*region.split("-")) for region in regions.split())
    return Town(listed, Region(*meant.split("-")) if meant else None, english)


def find_chinese_towns(text: str) -> list[SaidTown]:
    """In order. The longest name wins."""
    found: list[SaidTown] = []
    for pair in re.finditer("(?=([一-鿿]{2}))", text):
        start = pair.start()
        if (found and start < found[-1].end) or f"\n{pair[1]}" not in _chinese_names():
            continue
        ends = range(min(start + _LONGEST_CHINESE, len(text)), start + 1, -1)
        end = next((end for end in ends if f"\n{text[start:end]}\t" in _chinese_names()), None)
        if end and (town := town_named(text[start:end])):
            found.append(SaidTown(start, end, town))
    return found


@cache  # searched as it is, since a dict of it would take far more memory
def _table() -> bytes:
    return files(__package__).joinpath("towns.tsv").read_bytes()


@cache
def _chinese_names() -> str:
    """Each after a line break and before a tab."""
    return b"".join(re.findall(rb"\n[\x80-\xff]+\t", _table())).decode()
