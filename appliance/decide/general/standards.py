"""ISO codes in a call. The model knows few of them: it writes "Ghana" for GH, and "AC" for Australia."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from appliance.decide.general.said import Said
from appliance.decide.general.words import name_words, stems
from appliance.language.codes import Codes, Kind, find_named, look_up
from appliance.language.text import fold, split_words
from appliance.tools import MAX_PARAMETERS, Parameter, Tool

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
_EXAMPLE = re.compile(r"(?<=['\"])[A-Za-z]{2,3}(?=['\"])|\b(?!ISO)[A-Z]{2,3}\b")
_PLACE_NAME = re.compile("city|town|location|address|place|城市|地")
# These are codes only in capitals.
_ALSO_WORDS = re.compile("a[mst]|b[ey]|do|hi|i[dnst]|m[ey]|no|so|to|us|all|and|are|can|cup|per|top|try")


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
    about = f"{parameter.name} {parameter.description}".lower()
    mentions = {found.start(): kind for kind, words in _KINDS.items() if (found := re.search(words, about))}
    if parameter.scalar_type != "string" or not mentions:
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


def named_codes(parameter: Parameter, said: Said) -> dict[str, tuple[int, int]]:
    """The code of each thing that the request names, with where it does."""
    if not (standard := standard_of(parameter)):
        return {}
    spans = {standard.write(named.codes): (named.start, named.end) for named in find_named(standard.kind, said.split)}
    return {code: span for code, span in spans.items() if code in (parameter.enum or spans)}


def is_typed(code: str, said: Said) -> bool:
    """Whether the user or an earlier turn gave the code itself."""
    in_capitals = re.search(rf"(?<![A-Za-z]){re.escape(code.upper())}(?![A-Za-z])", said.source)
    return bool(in_capitals) or (said.has_text(code) and not _ALSO_WORDS.fullmatch(code.lower()))


def is_no_code(parameter: Parameter, value: str, said: Said) -> bool:
    """The table lacks some that tools take, such as BTC or "auto", so the tool or the user may vouch for one."""
    standard = standard_of(parameter)
    if not standard or not value.replace(" ", "").isalpha() or _is_shown(parameter, value):
        return False
    if len(value) != standard.letters:
        return True
    return standard.kind != "currency" and not look_up(standard.kind, value) and not is_typed(value, said)


def settle_codes(tool: Tool, written: dict[str, Any], said: Said) -> dict[str, Any]:
    """A name gives way to its code, and a guess at a said name's code to the true one."""
    arguments = dict(written)
    standards = {p: found for p in tool.parameters if p.name in written and not p.enum and (found := standard_of(p))}
    values = {p: written[p.name] if p.type == "array" else [written[p.name]] for p in standards}
    has_place = any(_PLACE_NAME.search(name.lower()) for name in written)
    for parameter, standard in standards.items():
        used = {standard.write(look_up(standard.kind, item)) for items in values.values() for item in items}
        named = named_codes(parameter, said)
        # A guess has the first letter of the code or of the name right.
        initials = {code: (code[0].lower(), said.text[start]) for code, (start, _) in named.items() if code not in used}
        settled = []
        for item in values[parameter]:
            code = item if _is_shown(parameter, item) else standard.write(look_up(standard.kind, item))
            may_be_implied = code and has_place and standard.kind == "country"  # as FR is by Lyon
            if code not in named and item.isalpha() and not (is_typed(item, said) or may_be_implied):
                meant = [other for other, letters in initials.items() if item[0].lower() in letters]
                code = meant[0] if len(meant) == 1 else code
            settled.append(code or item)
        arguments[parameter.name] = settled if parameter.type == "array" else settled[0]
    return arguments


def doubles_a_code(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether "from Peru to Chile" became Peru twice."""
    coded = [p for p in tool.parameters if p.name in arguments and p.type == "string" and standard_of(p)]
    codes = [arguments[parameter.name] for parameter in coded]
    return any(codes.count(arguments[p.name]) > 1 and named_codes(p, said).keys() - set(codes) for p in coded)


def _is_shown(parameter: Parameter, value: str) -> bool:
    return value == parameter.default or value in re.findall(r"\w+", parameter.description)
