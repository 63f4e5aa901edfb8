"""Chooses the tools that the model is shown, and shortens their definitions until they fit."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from appliance.decide.general.decision import Example, Turn
from appliance.decide.general.words import terms
from appliance.grammar.layouts import MAX_SET_ENUM_VALUES
from appliance.language.text import is_chinese
from appliance.tools import Tool

MAX_SHOWN = 5  # with at most 24 parameters each, they fit one grammar
CLEAR_LEAD = 5.0  # about two words of a name or three of a description
RIVAL_SHARE = 0.4
_NAME_WEIGHT, _DESCRIPTION_WEIGHT, _PARAMETER_WEIGHT = 3, 2, 1
_WIDTHS = (240, 120, 60, 30, 0)  # characters that are kept of each description and enum, as room runs out

Encode = Callable[[Tool, int | None], list[int]]


def match_scores(text: str, tools: Sequence[Tool], examples: Mapping[str, Sequence[Example]]) -> list[float]:
    """How much of the sentence's wording each tool shares. A word counts for less the more tools have it."""
    said = terms(text)
    shared = []
    for tool in tools:
        shown = {term: _DESCRIPTION_WEIGHT for sentence, _ in examples.get(tool.name, ()) for term in terms(sentence)}
        weights = shown | tool_terms(tool)
        shared.append({term: weights[term] for term in said & weights.keys()})
    holders = Counter(term for weights in shared for term in weights)
    return [math.fsum(weight / math.sqrt(holders[term]) for term, weight in weights.items()) for weights in shared]


@lru_cache(128)
def tool_terms(tool: Tool) -> dict[str, int]:
    parameters = " ".join(f"{p.name} {p.description} {' '.join(map(str, p.enum))}" for p in tool.parameters)
    parts = ((parameters, _PARAMETER_WEIGHT), (tool.description, _DESCRIPTION_WEIGHT), (tool.name, _NAME_WEIGHT))
    return {term: weight for text, weight in parts for term in terms(text)}


def with_head_start(scores: Sequence[float], tools: Sequence[Tool], history: Sequence[Turn]) -> list[float]:
    """Unless another is clearly meant, the last call's tool counts as named: "and 12 too" has no word of it."""
    last = history[-1].call if history and max(scores) < CLEAR_LEAD else None
    return [
        score + _NAME_WEIGHT * bool(last and last.name == tool.name) for score, tool in zip(scores, tools, strict=True)
    ]


def contenders(tools: Sequence[Tool], scores: Sequence[float]) -> list[Tool]:
    """Best first, without those that are far behind. Where words tell little, all stay."""
    best = max(scores)
    ranked = sorted(zip(scores, tools, strict=True), key=lambda pair: -pair[0])
    return [tool for score, tool in ranked if best - score < CLEAR_LEAD or score >= RIVAL_SHARE * best]


def named_tool(
    text: str, tools: Sequence[Tool], examples: Mapping[str, Sequence[Example]], *, lenient: bool
) -> Tool | None:
    """The tool that the wording points to: by a word of its name, or two of its description, or if `lenient` one."""
    scores = match_scores(text, tools, examples)
    return (
        tools[scores.index(max(scores))] if max(scores) >= (_DESCRIPTION_WEIGHT if lenient else _NAME_WEIGHT) else None
    )


def fit(ranked: Sequence[Tool], room: int, encode: Encode) -> dict[Tool, list[int]]:
    """The first tools, with definitions of at most `room` tokens in all. The very first is always among them."""
    tools, values = [ranked[0]], _enum_values(ranked[0])
    for tool in ranked[1:MAX_SHOWN]:
        values += _enum_values(tool)
        if values <= MAX_SET_ENUM_VALUES:
            tools.append(tool)
    # Three tools in brief serve better than one in full, and one in full better than many bare names.
    attempts: list[tuple[int, int | None]] = [(count, None) for count in range(len(tools), min(len(tools), 3) - 1, -1)]
    attempts += [(count, width) for count in (3, 2) if count <= len(tools) for width in _WIDTHS[:3]]
    attempts += [(1, width) for width in (None, *_WIDTHS)]
    definition = lru_cache(None)(encode)
    for count, width in attempts:
        shown = {tool: definition(tool, width) for tool in tools[:count]}
        if sum(map(len, shown.values())) <= room:
            return shown
    return {tools[0]: definition(tools[0], 0)[:room]}  # the mask still knows all of it


def _enum_values(tool: Tool) -> int:
    return sum(len(parameter.enum) for parameter in tool.parameters)


def is_foreign(text: str, tools: Sequence[Tool]) -> bool:
    return is_chinese(text) and not all(is_chinese(tool.description) for tool in tools)
