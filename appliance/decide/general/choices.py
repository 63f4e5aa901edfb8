"""Finds which of a parameter's values a request names: its enum's, ISO codes, a year, or its description's."""

import re

from appliance.decide.general.coded import code_labels
from appliance.decide.general.iso_codes import named_codes
from appliance.decide.general.said import Said
from appliance.decide.general.words import stems
from appliance.decide.general.years import said_years
from appliance.language.text import fold, split_words
from appliance.tools import Parameter, Scalar

_OTHER_NAMES = {
    "celsius": "centigrade|[摄攝]氏度?|°c",
    "fahrenheit": "[华華]氏度?|°f",
    "kelvin": "开尔文|开氏度",
}
_SCALES = {name[0].upper(): name for name in _OTHER_NAMES}
_DENIAL = re.compile(
    r"(?:\b(?:not|no|never|without|except|than|instead of|(?:all|any\w*|every\w*)(?: \w+){0,3},? but)|n't)"
    r"(?: (?!but )\w+){0,2} $|[不别除非][^,。]{0,2}$"
)


def said_choices(parameter: Parameter, said: Said) -> dict[Scalar, str]:
    """Each named value, with the words that name it. A value that is denied ("not the red one") is not named."""
    if parameter.scalar_type == "integer":
        return _said_codes(parameter, said) or dict(said_years(parameter, said).items())
    named = named_choices(parameter, said)
    return {value: said.text[start:end] for value, (start, end) in named.items() if not is_denied(said, start)}


def named_choices(parameter: Parameter, said: Said) -> dict[Scalar, tuple[int, int]]:
    """Where the request has each of an enum's strings or of a standard's codes, be it wanted or denied."""
    spans: dict[Scalar, tuple[int, int]] = dict(named_codes(parameter, said).items())
    names = {value: value for value in parameter.enum if isinstance(value, str)}
    if len(names) > 1 and all(value.upper() in _SCALES for value in names):
        names = {value: _SCALES[value.upper()] for value in names}
    for value, name in names.items():
        if len(name) > 1 and stems(name) and (span := _find(name, said)):
            spans[value] = span
    return {
        value: (start, end)
        for value, (start, end) in spans.items()
        # "Dark blue" names one value, though "blue" is another.
        if not any(a <= start and end <= b and b - a > end - start for a, b in spans.values())
    }


def is_denied(said: Said, start: int) -> bool:
    return bool(_DENIAL.search(said.text, 0, start))


def _find(value: str, said: Said) -> tuple[int, int] | None:
    if value.lower() in _OTHER_NAMES and (match := re.search(_OTHER_NAMES[value.lower()], said.text)):
        return match.span()
    wanted = [word.stem for word in split_words(fold(value).text)]
    for start in range(len(said.split) - len(wanted) + 1):
        words = said.split[start : start + len(wanted)]
        if [word.stem for word in words] == wanted:
            return words[0].start, words[-1].end
    return None


def _said_codes(parameter: Parameter, said: Said) -> dict[Scalar, str]:
    """The code whose label was said in full, and the longest if several were."""
    labels = code_labels(parameter)
    if len(labels) < 2:
        return {}
    shared = set.intersection(*(set(stems(label)) for label in labels.values()))
    own = {code: set(stems(label)) - shared for code, label in labels.items() if code in (parameter.enum or labels)}
    named = {code: words for code, words in own.items() if words and words <= set(stems(said.text))}
    return {code: labels[code] for code, words in named.items() if not any(words < other for other in named.values())}
