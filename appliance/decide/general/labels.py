"""Finds which code a request names by its label: 2 for "wool", where the description has "2 for wool"."""

import re
from functools import lru_cache
from typing import Any

from appliance.decide.general.coded import code_labels, lists_codes, text_code_labels
from appliance.decide.general.said import Said
from appliance.decide.general.standards import standard_of
from appliance.decide.general.words import REMEMBERED, stems
from appliance.tools import Parameter, Scalar, Tool


def said_codes(parameter: Parameter, said: Said) -> dict[Scalar, str]:
    """The code whose label was said in full, and the longest if several were."""
    own = _own_words(parameter)
    heard = set(stems(said.text)) if own else set()
    named = {code: words for code, words in own.items() if words and words <= heard}
    longest = (code for code, words in named.items() if not any(words < other for other in named.values()))
    labels = _labels(parameter)
    return {code: labels[code] for code in longest}


def hinting_words(parameter: Parameter, value: Scalar, said: Said) -> set[str]:
    """The said words of a code's label, unless they point to another as well: "fjords" for "Norwegian fjords"."""
    own = _own_words(parameter)
    if value not in own or (parameter.type == "integer" and not (parameter.enum or lists_codes(parameter))):
        return set()
    wording = set(stems(said.text))
    heard = {code: words & wording for code, words in own.items()}
    others = [words for code, words in heard.items() if code != value]
    if parameter.type == "array":
        return heard[value].difference(*others)
    return heard[value] if all(words < heard[value] for words in others) else set()


def sets_unlisted_code(tool: Tool, arguments: dict[str, Any], _: Said) -> bool:
    """Whether a said number stands where the description lists codes: 10 for "2 for ten days"."""
    coded = (p for p in tool.parameters if p.name in arguments and not p.enum and lists_codes(p))
    return any(abs(arguments[p.name]) > max(map(int, re.findall(r"\d{1,9}", p.description))) for p in coded)


def _labels(parameter: Parameter) -> dict[Scalar, str]:
    if parameter.scalar_type == "integer":
        return dict(code_labels(parameter).items())
    return {} if standard_of(parameter) else dict(text_code_labels(parameter).items())


@lru_cache(REMEMBERED)
def _own_words(parameter: Parameter) -> dict[Scalar, set[str]]:
    """Of each label, less those that all have."""
    labels = {code: set(stems(label)) for code, label in _labels(parameter).items()}
    if len(labels) < 2:
        return {}
    shared = set.intersection(*labels.values())
    return {code: words - shared for code, words in labels.items() if code in (parameter.enum or labels)}
