"""Finds which of a parameter's values a request names: its enum's, ISO codes, a year, a month, or its description's."""

import re
from itertools import islice

from appliance.decide.general.glosses import glosses
from appliance.decide.general.iso_codes import named_codes
from appliance.decide.general.labels import hinting_words, said_codes
from appliance.decide.general.months import said_months
from appliance.decide.general.other_names import SCALES, other_names
from appliance.decide.general.said import Said
from appliance.decide.general.units import PHYSICAL_UNIT, names_unit
from appliance.decide.general.words import stems
from appliance.decide.general.years import said_years
from appliance.language.text import fold, split_words
from appliance.tools import Parameter, Scalar

MAX_CODES = 16  # that one request names for a parameter

_SCALES = {name[0].upper(): name for name in SCALES}
_UNIT = re.compile(PHYSICAL_UNIT, re.IGNORECASE)
_ORDINALS = {"first": "一", "second": "二", "third": "三"}
_RANK = re.compile("(?<=第).|(?<!月).[等级档号楼层类]")
_DENIAL = re.compile(
    r"(?:\b(?:not|no|never|without|except|than(?! \d)|instead of|(?:all|any\w*|every\w*)(?: \w+){0,3},? but)|n't)"
    r"(?: (?!but |so )\w+){0,2} $|[不别除非][^,。]{0,2}$"
)


def said_choices(parameter: Parameter, said: Said) -> dict[Scalar, str]:
    """Each named value, with the words that name it. A value that is denied ("not the red one") is not named."""
    if parameter.scalar_type == "integer":
        of_calendar = said_years(parameter, said) | said_months(parameter, said)
        return _wanted_codes(parameter, said) or dict(of_calendar.items())
    named = named_choices(parameter, said)
    wanted = {value: said.text[start:end] for value, (start, end) in named.items() if not is_denied(said, start)}
    return wanted if named else _wanted_codes(parameter, said)


def named_choices(parameter: Parameter, said: Said) -> dict[Scalar, tuple[int, int]]:
    """Where the request has each of an enum's strings or of a standard's codes, be it wanted or denied."""
    spans: dict[Scalar, tuple[int, int]] = dict(named_codes(parameter, said).items())
    names = {value: value for value in parameter.enum if isinstance(value, str)}
    if len(names) > 1 and all(value.upper() in _SCALES for value in names):
        names = {value: _SCALES[value.upper()] for value in names}
    by_other_names = _find_other_names(tuple(names.values()), said)
    for value, name in names.items():
        if span := by_other_names.get(name) or _find(name, said) or _find_unit(name, said):
            spans[value] = span
        elif (gloss := glosses(parameter).get(value)) and (start := said.text.find(gloss)) >= 0:
            spans[value] = start, start + len(gloss)
    return {
        value: (start, end)
        for value, (start, end) in spans.items()
        # "Dark blue" names one value, though "blue" is another.
        if not any(a <= start and end <= b and b - a > end - start for a, b in spans.values())
    }


def is_denied(said: Said, start: int) -> bool:
    return bool(_DENIAL.search(said.text, 0, start))


def is_hinted_code(parameter: Parameter, value: Scalar, said: Said) -> bool:
    return _are_wanted(hinting_words(parameter, value, said), said)


def _wanted_codes(parameter: Parameter, said: Said) -> dict[Scalar, str]:
    named = islice(said_codes(parameter, said).items(), MAX_CODES)
    return {code: label for code, label in named if _are_wanted(set(stems(label)), said)}


def _are_wanted(words: set[str], said: Said) -> bool:
    """Whether the first of them that the request has is not denied."""
    first = next((word for word in said.split if not words.isdisjoint(stems(word.stem))), None) if words else None
    return first is not None and not is_denied(said, first.start)


def _find_other_names(values: tuple[str, ...], said: Said) -> dict[str, tuple[int, int]]:
    """A word that fits two of the values names neither."""
    matches = {value: re.search(names, said.text) for value, names in other_names(values).items()}
    spans = {value: match.span() for value, match in matches.items() if match}
    return {value: span for value, span in spans.items() if list(spans.values()).count(span) == 1}


def _find(value: str, said: Said) -> tuple[int, int] | None:
    if len(value) < 2 or not stems(value):
        return None
    wanted = [word.stem for word in split_words(fold(value).text)]
    for start in range(len(said.split) - len(wanted) + 1):
        words = said.split[start : start + len(wanted)]
        if [word.stem for word in words] == wanted and not _is_only_a_count(value, words[0].start, said):
            return words[0].start, words[-1].end
    return None


def _is_only_a_count(value: str, start: int, said: Said) -> bool:
    """The 一 of 查一下 does not name `first`, nor the 二 of 二月 `second`."""
    return said.text[start] == _ORDINALS.get(value.lower()) and not _RANK.match(said.text, start)


def _find_unit(value: str, said: Said) -> tuple[int, int] | None:
    """A unit by another of its names: `ml` for 毫升, and `kg` for "kilos"."""
    spans = said.units if _UNIT.fullmatch(value) else []
    return next(((start, end) for start, end in spans if names_unit(value, said.text[start:end])), None)
