"""Reads an owner's TOML file into typed tables, and words its mistakes for that owner."""

import difflib
import os
import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct, inspect

Name = Annotated[str, Meta(pattern=r"\S", max_length=200)]
Sentence = Annotated[str, Meta(pattern=r"\S", max_length=500)]
Sentences = Annotated[tuple[Sentence, ...], Meta(min_length=1)]
Root = TypeVar("Root", bound="Table")
_TYPE_WORDS = {
    "str": "text in quotes", "int": "a whole number", "float": "a number", "bool": "true or false",
    "object": "a table", "array": "a list",
}  # fmt: skip


class ConfigError(Exception):
    """The configuration is wrong. The message names the key and the cause."""


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


def suggestion(word: str, valid: Iterable[str]) -> str:
    """The end of a message about a wrong word: the nearest valid one, or else all of them."""
    by_lower_case = {choice.lower(): choice for choice in sorted(valid)}
    if nearest := difflib.get_close_matches(word.lower(), by_lower_case, n=1, cutoff=0.5):
        return f"did you mean `{by_lower_case[nearest[0]]}`?"
    return f"use one of {', '.join(by_lower_case.values())}"


def read_file(path: Path, root: type[Root]) -> Root:
    """Raises ConfigError, whose message starts with the path."""
    try:
        return read_text(file_text(path), root, path.absolute().parent)
    except ConfigError as error:
        raise ConfigError(f"{path}: {error}") from None


def file_text(path: Path) -> str:
    """Raises ConfigError."""
    try:
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise ConfigError(error.strerror) from None
    except UnicodeDecodeError as error:
        raise ConfigError(f"byte {error.start} is not UTF-8; save the file as UTF-8") from None


def read_text(text: str, root: type[Root], folder: Path) -> Root:
    """Relative paths in the text start at `folder`. Raises ConfigError."""

    def to_path(_: type, value: object) -> Path:
        if not isinstance(value, str) or not value:
            raise TypeError("Expected a path in quotes")
        return folder / os.path.expanduser(value)  # noqa: PTH111 (Path.expanduser raises on an unknown user)

    try:
        tables = tomllib.loads(text)
        return msgspec.convert(tables, root, dec_hook=to_path)
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"not valid TOML: {error}{_syntax_hint(str(error), text)}") from None
    except msgspec.ValidationError as error:
        raise ConfigError(_explain(str(error), tables, root)) from None


def _syntax_hint(message: str, text: str) -> str:
    """For slips that are hard to see. It never quotes the line, which may hold a password."""
    place = re.search(r"at line (\d+), column (\d+)", message)
    if place is None:
        return ""
    found = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1]
    if found and found in "“”„‘’":
        return "; use straight quotes, where an editor has put curly ones"
    if found and not found.isascii() and not found.isalnum():
        return f"; it has the character {unicodedata.name(found, repr(found))} there"
    if message.startswith(("Unescaped", "Invalid hex")):
        return "; put text with a backslash in 'single quotes'"
    return "; text goes in quotes" if message.startswith("Invalid value") else ""


def _explain(message: str, tables: dict[str, Any], root: type[Table]) -> str:
    """Rewords msgspec's message, such as "Invalid enum value 'lamp' - at `$.devices[0].kind`", for an owner."""
    cause, _, where = message.partition(" - at `$.")
    where = where.removesuffix("`")
    expected = inspect.type_info(root)
    found: Any = tables
    entry = ""
    for step in re.findall(r"\w+", where):
        if isinstance(expected, inspect.StructType):
            expected, found = next(key.type for key in expected.fields if key.name == step), found[step]
        elif isinstance(expected, inspect.VarTupleType):
            expected, found = expected.item_type, found[int(step)]
            if isinstance(found, dict) and (label := found.get("id") or found.get("name")):
                entry = f" ({label})"
        if isinstance(expected, inspect.UnionType):
            fitting = (
                kind for kind in expected.types if isinstance(kind, inspect.VarTupleType) == (type(found) is list)
            )
            expected = next(fitting, expected.types[0])

    if isinstance(expected, inspect.StructType) and "unknown field" in cause:
        cause = _explain_unknown_key(found, expected, root)
    elif isinstance(expected, inspect.LiteralType):
        cause = f"{found!r} is not allowed; {suggestion(str(found), map(str, expected.values))}"
    elif isinstance(expected, inspect.VarTupleType) and isinstance(found, dict) and "." not in where:
        cause = f"write each entry under [[{where}]], with double brackets"
    elif "matching regex" in cause:
        cause = "must not be blank"
    else:
        cause = cause.replace("Object missing required field", "missing key").replace("Expected", "expected")
        if cause.startswith("expected"):
            cause = re.sub(r"`([a-z |]+)`", _in_words, cause)
    return f"{where}{entry}: {cause}" if where else cause


def _in_words(types: re.Match[str]) -> str:
    return " or ".join(_TYPE_WORDS.get(name, f"a {name}") for name in types[1].split(" | ") if name != "null")


def _explain_unknown_key(table: dict[str, Any], expected: inspect.StructType, root: type[Table]) -> str:
    valid = [key.name for key in expected.fields]
    unknown = next(key for key in table if key not in valid)
    # In TOML a key belongs to the header above it, so a good key easily lands in the wrong table.
    if unknown in root.__struct_fields__ and not isinstance(table[unknown], dict | list):
        return f"unknown key `{unknown}`; it belongs at the top of the file, before any [table]"
    strays = set(table) - set(valid)
    # Under a header, one stray key is more likely misspelt than a sign that its own header is missing.
    if expected.cls is root or len(strays) > 1:
        for header, keys in _headers(root):
            if strays <= keys:
                return f"unknown key `{unknown}`; it belongs under {header}"
    return f"unknown key `{unknown}`; {suggestion(unknown, valid)}"


def _headers(root: type[Table]) -> Iterator[tuple[str, set[str]]]:
    """Each table's header, with its keys."""
    root_type = inspect.type_info(root)
    assert isinstance(root_type, inspect.StructType)
    for key in root_type.fields:
        header, kind = f"[{key.name}]", key.type
        if isinstance(kind, inspect.UnionType):
            kind = kind.types[0]
        if isinstance(kind, inspect.VarTupleType):
            header, kind = f"[{header}]", kind.item_type
        if isinstance(kind, inspect.StructType):
            yield header, {field.name for field in kind.fields}
