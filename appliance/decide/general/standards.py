"""Reads from a parameter's definition which ISO code it takes, if any."""

import re
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from appliance.decide.general.words import name_words, stems
from appliance.language.codes import Codes, Kind, find_named, look_up
from appliance.language.text import fold, split_words
from appliance.tools import MAX_PARAMETERS, Parameter

_KINDS: dict[Kind, str] = {
    "country": "3166|countr|国家",
    "currency": "4217|currenc|ccy|币",
    "language": r"639|language|(?<![a-z])lang(?![a-z])|语言|语种",
}
_NAMES_STANDARD = re.compile(r"(?<![a-z])(?:iso|alpha-?[23]|(?:two|three|2|3)[- ]letter)(?![a-z])")
# The code is only a part of the value, one of its forms, or no ISO code.
_WANTS_OTHER = re.compile(
    r"commas?\b|hyphen|slash|underscore|joined|followed by|locale|bcp|3166-2|state or\b|\bor state|\+\d"
    r"|\b(?:ioc|fifa|iata)\b"
    r"|names?\b[^.]* or\b|\bor\b[^.]* names?\b|(?:\bnot?|n't|never|than|instead)\b[^.;,]{0,30} codes?\b"
)
# These have codes of their own, but may be only the setting: "the ISO code of the phone's country".
_HAS_OWN_CODES = re.compile(
    r"\b(?:city,|(?<!united )states?\b|dial(?:l?ing)?\b|calling|(?:tele)?phone|postal|zip|airport|ticker)"
    r"|programming|source code|snippet"
)
_GLOSS = re.compile(
    r"['\"]?(?<![A-Za-z])(?P<code>[A-Za-z]{2,3})['\"]?(?: for | ?[(=] ?| ?(?:表示|代表))"
    r"(?P<name>(?:(?! or | and )[^,;.()，。、]){1,40})"
)
_COMPOUND = re.compile(r"\b[A-Za-z]{2,4}[-_/][A-Z]{2,4}\b|[A-Z]{6}|\w,\s?[A-Z]{2}'")
_THREE_LETTERS = re.compile(r"alpha-?3|iso-?3\b|639-[23]|(?:three|3)[- ]letter|三位|三个?字母")
_FOR_EXAMPLE = re.compile(r"e\.g|such as|like|example|instance|如")
_EXAMPLE = re.compile(r"(?<=['\"])[A-Za-z]{2,3}(?=['\"])|\b(?!ISO)[A-Z]{2,3}\b", re.ASCII)


class Standard(NamedTuple):
    kind: Kind
    letters: int
    is_lower: bool

    def write(self, codes: Codes) -> str:
        """Empty if the thing has no code of this length."""
        code = next((code for code in codes if len(code) == self.letters), "")
        return code.lower() if self.is_lower else code


@lru_cache(MAX_PARAMETERS)  # many checks ask it of each parameter
def standard_of(parameter: Parameter) -> Standard | None:
    """The code that a parameter takes, by its description or by the values that it lists."""
    if parameter.scalar_type != "string":
        return None
    about = f"{parameter.name} {parameter.description}".lower()
    mentions = {found.start(): kind for kind, words in _KINDS.items() if (found := re.search(words, about))}
    if not mentions:
        return None
    kind = mentions[min(mentions)]
    parameter = replace(parameter, description=_without_glosses(parameter.description, kind))
    shown = [str(value) for value in parameter.enum] or _EXAMPLE.findall(parameter.description)
    example = next((code for code in shown if len(code) <= 3 and code.upper() in look_up(kind, code)), "")
    if not (example if parameter.enum else _describes_code(parameter, kind, example)):
        return None
    letters = 3 if kind == "currency" or _THREE_LETTERS.search(about) else len(example) or 2
    is_lower = example.islower() if example else "lower" in about or (kind == "language" and "upper" not in about)
    return None if (kind, letters) == ("language", 3) else Standard(kind, letters, is_lower)


def _without_glosses(description: str, kind: Kind) -> str:
    """The name in "NO for Norway" only explains an example, and is no value that the tool takes."""

    def bare(gloss: re.Match[str]) -> str:
        named = find_named(kind, split_words(fold(gloss["name"]).text))
        return f"e.g. '{gloss['code']}'" if any(gloss["code"].upper() in thing.codes for thing in named) else gloss[0]

    return _GLOSS.sub(bare, description)


def _describes_code(parameter: Parameter, kind: Kind, example: str) -> bool:
    description = fold(parameter.description).text
    if (
        "name" in name_words(parameter.name)
        or _WANTS_OTHER.search(description)
        or _COMPOUND.search(parameter.description)
    ):
        return False
    name, word = parameter.name.lower(), _KINDS[kind]
    names_standard = bool(_NAMES_STANDARD.search(f"{name} {description}"))
    if _HAS_OWN_CODES.search(description):
        return names_standard and bool(re.search(word, name))
    if names_standard or (example and _has_only_codes_as_examples(description, kind)):
        return True
    # A stock or a program has a code too, so that word must belong to the kind's.
    coded = rf"(?:{word})[a-z种家]*[ _]?(?:code|[代编]码)|code (?:of|for) (?:the |an? )?(?:{word})"
    return bool(re.search(coded, f"{name} | {description}") or (re.search(word, name) and "code" in stems(description)))


def _has_only_codes_as_examples(description: str, kind: Kind) -> bool:
    return bool(_FOR_EXAMPLE.search(description)) and not find_named(kind, split_words(description))
