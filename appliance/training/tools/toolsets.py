"""Reads the tools in sets/, with the requests that they serve and those that they must decline."""

import zlib
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from appliance.decide.general.decision import Turn
from appliance.tools import Call, Tool, parse_tool

_HELD_OUT = 16  # one family in this many

Arguments = dict[str, Any]


class Request(Struct, frozen=True):
    text: str
    today: date
    call: Call | None  # which lacks a required value that was not said
    history: tuple[Turn, ...] = ()


class Entry(Struct, frozen=True):
    tool: Tool
    calls: list[Request]
    declines: list[Request]


Family = list[Entry]  # tools on one subject that do different jobs


class _Tool(Struct, forbid_unknown_fields=True):
    name: str
    description: str
    calls: list[tuple[str, Arguments]]
    declines: list[str]
    required: list[str] = []
    properties: dict[str, Any] = {}
    follow_ups: list[tuple[str, str, Arguments, str, str, Arguments]] = []  # an earlier turn, then a call


class _Family(Struct, forbid_unknown_fields=True):
    tools: list[_Tool]


class _File(Struct, forbid_unknown_fields=True):
    today: date
    families: list[_Family]


def read_families(group: str = "*", *, validation: bool = False) -> list[Family]:
    """A group is a folder of sets/."""
    files = map(_read, sorted(Path(__file__).parent.glob(f"sets/{group}/*.toml")))
    return [
        [_entry(tool, file.today) for tool in family.tools]
        for file in files
        for family in file.families
        if (zlib.crc32(family.tools[0].name.encode()) % _HELD_OUT == 0) == validation
    ]


@cache
def _read(path: Path) -> _File:
    return msgspec.toml.decode(path.read_bytes(), type=_File)


def _entry(given: _Tool, today: date) -> Entry:
    schema = {"type": "object", "properties": given.properties, "required": given.required}
    tool = parse_tool({"name": given.name, "description": given.description, "parameters": schema})
    calls = [Request(text, today, Call(tool.name, arguments)) for text, arguments in given.calls]
    calls += [
        Request(text, today, Call(tool.name, arguments), (Turn(before, Call(name, earlier), result),))
        for before, name, earlier, result, text, arguments in given.follow_ups
    ]
    return Entry(tool, calls, [Request(text, today, None) for text in given.declines])
