"""Sets right, or doubts, a string that the model has copied badly from the request."""

import json
import re
from difflib import get_close_matches
from operator import ne
from typing import Any

from anyascii import anyascii

from appliance.decide.general.said import Said
from appliance.decide.general.words import searchable_name
from appliance.language.text import is_chinese
from appliance.language.towns import town_named
from appliance.tools import Parameter, Tool

# A file, a host or a handle: letters, with a dot, a slash or an underscore inside.
_IDENTIFIER = re.compile(r"[a-z][a-z\d-]*(?:[._/]+[a-z\d-]+)+", re.ASCII | re.IGNORECASE)
_CODE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[A-Za-z\d-]{5,}")
_SLUG = re.compile(r"[a-z\d]+(?:[-_][a-z\d]+)+")
_RUN = re.compile(r"(\S)\1{2,}")
_PHONE_DIGITS = 7
EMAIL_ADDRESS = r"[\w.+-]{1,64}@[\w-]{1,64}(?:\.[\w-]{1,64})+"
_KEY = r"\b[A-Z]{2,10}-\d{1,9}\b"  # of a ticket, say
_NAME = re.compile(rf"{EMAIL_ADDRESS}|{_KEY}|(?<=[^.?!] )[A-Z][a-z]{{4,20}}\b", re.ASCII)
_NAME_OR_LESS = re.compile(rf"{EMAIL_ADDRESS}|{_KEY}|[A-Za-z]+", re.ASCII)
_EXACT_PARTS = re.compile(r"\d+|\.\w+$")
_ALIKE = 0.85
_LAST_BYTE = 0x3F  # the bits of a character that UTF-8 puts there
_PATH_NAME = re.compile(r"\b(?:paths?|dir|directory|folder)\b")
_NO_SLASH = re.compile(r"(?i)\b(?:relative|without|no leading)\b")
_DRIVE = re.compile(r"\b[A-Za-z]:\\")


def as_said(parameter: Parameter, value: str, said: Said) -> str:
    if parameter.format == "date" or not value:
        return value
    if path := _with_backslashes(value, said) or _with_root(parameter, value, said):
        return path
    if is_chinese(value) and not said.has_text(value) and (chinese := _with_right_characters(value, said)):
        return chinese
    # The model corrects the spelling of a file's name, and so names another file.
    if _IDENTIFIER.fullmatch(value) and not said.has_text(value) and value not in parameter.description:
        alike = [name for name in _IDENTIFIER.findall(said.request) if _may_be_respelt(name, value)]
        return next(iter(get_close_matches(value, alike, 1, _ALIKE)), value)
    if whole := _uncut(value, said) or _with_zeros(value, said) or _with_plus(value, said):
        return whole
    if whole := _with_lost_letters(parameter, value, said) or _with_said_run(value, said):
        return whole
    # A letter outside ASCII is a token of its own, and the model often stops short of it.
    if not said.has_text(value) and (word := re.search(rf"{re.escape(value)}[À-ɏ]\w?\b", said.request)):
        return word[0]
    # A name stays as the user spelt it, with no accents added.
    if not value.isascii() and not is_chinese(value) and value.lower() not in said.request.lower():
        plain = re.search(re.escape(anyascii(value)), said.request, re.IGNORECASE)
        return plain[0] if plain else value
    # The label is not part of the value: "order A17" for the parameter `order`.
    label = re.escape(parameter.name.partition("_")[0].lower())
    if (labelled := re.fullmatch(rf"{label} ([A-Z\d]\S*)", value)) and said.has_text(value):
        return labelled[1]
    # Where the tool's own example spells this place in full, that is the spelling it wants.
    example = re.search(rf"(?<!\w){re.escape(value)}, [A-Z]{{2}}(?!\w)", parameter.description)
    return example[0] if example and said.has_text(value) else value


def cuts_a_bracket(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether a copy ends inside brackets that the request closes. The model stops at a quotation mark in JSON."""
    texts = [value for value in arguments.values() if isinstance(value, str)]
    closed = [(a, b) for a, b in ("()", "[]", "{}") if 0 < said.request.count(a) == said.request.count(b)]
    return any(text.count(opening) > text.count(closing) for text in texts for opening, closing in closed)


def _may_be_respelt(name: str, value: str) -> bool:
    """Another number or extension is another file on purpose: clip.mp3 made from clip.mp4."""
    return abs(len(name) - len(value)) <= 1 and _EXACT_PARTS.findall(name) == _EXACT_PARTS.findall(value)


def _uncut(value: str, said: Said) -> str | None:
    """The model stops short of the end of a long code or a slug: f37b2d for f37b2d4, or db-pro for db-prod."""
    if not (_CODE.fullmatch(value) or _SLUG.fullmatch(value)):
        return None
    endings = set(re.findall(rf"(?<![A-Za-z\d]){re.escape(value)}([A-Za-z\d]*)", said.source))
    ending = endings.pop() if len(endings) == 1 else ""
    is_cut = (ending.isdigit() and len(ending) <= 2) or (_SLUG.fullmatch(value) and len(ending) == 1 and ending != "s")
    return value + ending if is_cut else None


def _with_plus(value: str, said: Said) -> str | None:
    """Of a phone number, which is another number without it."""
    is_phone = value.isdecimal() and len(value) >= _PHONE_DIGITS
    return f"+{value}" if is_phone and re.search(rf"(?<!\w)\+{value}(?!\d)", said.request, re.ASCII) else None


def _with_said_run(value: str, said: Said) -> str | None:
    """The model cannot count a repeated character: XXXXX for XXXX."""
    if not _RUN.search(value) or value.isdecimal() or said.has_text(value):
        return None
    words = (word.strip("'\".,") for word in said.request.split())
    alike = {word for word in words if _RUN.sub(r"\1\1\1", word) == _RUN.sub(r"\1\1\1", value)}
    return alike.pop() if len(alike) == 1 else None


def _with_lost_letters(parameter: Parameter, value: str, said: Said) -> str | None:
    """The model skips a character inside a rare name or an address: Elie for Elsie. A town may be a mended typo."""
    names = _NAME.findall(said.request)
    whole = {name[:cut] + name[cut + 1 :]: name for name in names for cut in range(1, len(name) - 1)}

    def is_cut(word: str) -> bool:
        return word in whole and not (said.has_text(word) or word in parameter.description or town_named(word))

    restored = _NAME_OR_LESS.sub(lambda word: whole[word[0]] if is_cut(word[0]) else word[0], value)
    return restored if restored != value else None


def _with_right_characters(value: str, said: Said) -> str | None:
    """A rare character is written in pieces, and the model may get its last byte wrong: 违 for 迟."""
    pattern = "".join(
        f"[{chr(ord(char) & ~_LAST_BYTE)}-{chr(ord(char) | _LAST_BYTE)}]" if is_chinese(char) else re.escape(char)
        for char in value
    )
    alike = (text for text in re.findall(pattern, said.request) if 2 * sum(map(ne, text, value)) <= len(value))
    return next(alike, None)


def _with_backslashes(value: str, said: Said) -> str | None:
    """The model copies a backslash without doubling it, so JSON reads a tab in a path, or one backslash for two."""
    spelt = json.dumps(value, ensure_ascii=False)[1:-1]
    if "\\" not in value and not _DRIVE.search(spelt):  # elsewhere the user may well mean a tab or a new line
        return None
    return next((text for text in (spelt, spelt.replace("\\\\", "\\")) if text in said.request), None)


def _with_root(parameter: Parameter, value: str, said: Said) -> str | None:
    """A path is another one without its leading slash."""
    is_path = _PATH_NAME.search(searchable_name(parameter.name)) and not _NO_SLASH.search(parameter.description)
    slashes = re.findall(rf"(?<![^\s'\"])(/?){re.escape(value)}(?![\w/-])", said.request) if is_path else []
    return f"/{value}" if slashes and all(slashes) else None


def _with_zeros(value: str, said: Said) -> str | None:
    """0472 for 472. A month or an hour is as good without its zero."""
    codes = {said.spelled(number) for number in said.numbers}
    padded = [code for code in codes if len(code) > 2 and code.isdecimal() and code.lstrip("0") == value]
    return padded[0] if len(padded) == 1 and value not in codes else None
