"""What a tool's result holds: its fields, and its records if it lists several."""

import re
from collections.abc import Iterator
from typing import Any

from appliance.decide.general.said import Said
from appliance.decide.general.words import stems

LAST = re.compile(r"\blast\b|最后一?")


def fields(result: Any, key: str = "") -> Iterator[tuple[list[str], Any]]:
    """Each plain value, with the stems of its key."""
    if isinstance(result, dict):
        for name, value in result.items():
            yield from fields(value, str(name))
    elif isinstance(result, list):
        for item in result:
            yield from fields(item, key)
    elif result is not None:
        yield stems(key), result


def keys_of(value: Any, result: Any) -> list[list[str]]:
    """Of the fields that hold the value, however it is spaced."""
    return [key for key, held in fields(result) if _letters(held) == _letters(value)]


def records_of(result: Any) -> list[Any]:
    """The result itself or its first list, if that offers a choice."""
    lists = result.values() if isinstance(result, dict) else [result]
    return next((found for found in lists if isinstance(found, list) and len(found) > 1), [])


def named_record(records: list[Any], said: Said) -> Any | None:
    """By its place, as "the second", or by a word that no other record has."""
    if places := [int(number.value) for number in said.numbers if number.unit == "ordinal"]:
        return records[places[0] - 1] if 0 < places[0] <= len(records) else None
    if LAST.search(said.text):
        return records[-1]
    asked = set(stems(said.text))
    matches = [len(asked & words_of(record)) for record in records]
    return records[matches.index(max(matches))] if matches.count(max(matches)) == 1 else None


def words_of(record: Any) -> set[str]:
    """Numbers are left out: the 1 of "that one" names no record."""
    return {stem for _, value in fields(record) for stem in stems(str(value)) if not stem.isdigit()}


def _letters(value: Any) -> str:
    return re.sub(r"[^\w.]", "", str(value).casefold())
