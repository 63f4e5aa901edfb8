"""A lower and an upper bound. The model takes the first that the tool lists: `min_price` for "under 400"."""

import re
from typing import Any, Literal

from appliance.decide.general.numbers import Number
from appliance.decide.general.said import Said
from appliance.decide.general.verbs import is_look_up
from appliance.decide.general.words import name_words
from appliance.tools import Parameter, Tool

Side = Literal["lower", "upper"]

_NAMES: dict[str, Side] = {"min": "lower", "minimum": "lower", "max": "upper", "maximum": "upper"}
# These name a bound only as a pair.
_PAIRED: dict[str, Side] = _NAMES | {
    "first": "lower",
    "earliest": "lower",
    "from": "lower",
    "last": "upper",
    "latest": "upper",
    "to": "upper",
}
_ABOVE = "over|above|(?:more|higher|greater|bigger|larger|longer|heavier|later) than|超过|高于|大于|多于"
_BELOW = "under|below|(?:less|fewer|lower|cheaper|smaller|shorter|lighter|earlier) than|低于|小于|少于"
_COMPARISON = re.compile(rf"(?<![a-z])(?:(?P<above>{_ABOVE})|{_BELOW}) ?[$€£¥]?$")
_NEGATION = re.compile(
    r"\b(?:no|not|nothing|never|none|without|cannot|cant|dont|wont|skip\w*|hid\w+|exclud\w+|ignor\w+|leave out)\b"
    r"|n't|[不别]"
)
_BEFORE: dict[Side, str] = {
    "lower": "at least|since|minimum(?: of)?|至少|最[低少]",
    "upper": "at most|up to|until|within|max(?:imum)?(?: of)?|不到|最[高多]",
}
_AFTER: dict[Side, str] = {
    "lower": r"(?:or|and) (?:more|higher|above|over|up|better|later)\b|onwards?\b|[及或]?以上",
    "upper": r"(?:or|and) (?:less|fewer|lower|below|under|earlier)\b|at most|tops\b|[及或]?(?:以[下内]|之内)",
}
_FIRST_YEAR = 1000
_CLAUSE_END = re.compile(r"[,;!?。]|\. |\b(?:and|but)\b")
# "Warn me above 30" and "heat when it is below 18" name the other side of the bound that they set.
_CONDITION = re.compile(
    r"\b(?:if|when|whenever|once|unless|alert|alarm|warn\w*|notify|threshold)|[就时]|报警|告警|提醒"
)


def settle_bounds(tool: Tool, written: dict[str, Any], said: Said) -> dict[str, Any]:
    """Moves a search's bound to the side that was said. Elsewhere a limit may be named by what lies past it."""
    if not is_look_up(tool):
        return written
    crossed = _crossed(tool, written, said)
    twins = {parameter.name: twin for parameter in crossed if (twin := _twin(tool, parameter))}
    moves = {name: twin.name for name, twin in twins.items() if twin.name not in written or twin in crossed}
    return {moves.get(name, name): value for name, value in written.items()}


def crosses_a_bound(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether a bound is on the other side than was said, or the lower one is above the upper."""
    lower = [p for p in tool.parameters if p.name in arguments and _side_of(tool, p) == "lower"]
    lower = [p for p in lower if "from" not in name_words(p.name)]  # a lift may go from floor 5 to floor 2
    pairs = [(arguments[p.name], arguments.get(twin.name)) for p in lower if (twin := _twin(tool, p))]
    return any(most is not None and least > most for least, most in pairs) or bool(_crossed(tool, arguments, said))


def _crossed(tool: Tool, arguments: dict[str, Any], said: Said) -> list[Parameter]:
    if _CONDITION.search(f"{said.text} {' '.join(name_words(tool.name))}"):
        return []
    return [
        parameter
        for parameter in tool.parameters
        if parameter.name in arguments
        and (side := _side_of(tool, parameter))
        and (sides := {said_side(n, said) for n in said.numbers if n.gives(parameter, arguments[parameter.name])})
        and sides.isdisjoint({side, None})
    ]


def _side_of(tool: Tool, parameter: Parameter) -> Side | None:
    """At the end of a name "min" may be minutes, so there it needs a "max" beside it."""
    if parameter.type not in ("integer", "number"):
        return None
    words = name_words(parameter.name)
    names, counted = (_PAIRED, words) if _twin(tool, parameter) else (_NAMES, words[:1] if len(words) > 1 else [])
    return next((names[word] for word in counted if word in names), None)


def _twin(tool: Tool, parameter: Parameter) -> Parameter | None:
    """The other bound of the same thing."""
    words = name_words(parameter.name)
    for other in (p for p in tool.parameters if p.type == parameter.type):
        if {_PAIRED.get(word) for word in set(words) ^ set(name_words(other.name))} == {"lower", "upper"}:
            return other
    return None


def said_side(number: Number, said: Said) -> Side | None:
    clause = _CLAUSE_END.split(said.text[: number.start])[-1]
    if number.value < _FIRST_YEAR:  # "older than" is above an age, and below a year
        clause = clause.replace("older than", "more than").replace("younger than", "less than")
    is_denied = bool(_NEGATION.search(clause.removesuffix("不到")))
    if comparison := _COMPARISON.search(clause):
        if not is_denied:
            return "lower" if comparison["above"] else "upper"
        # Only a denial right before it is sure to turn it round: "no more than", but "no pets over".
        is_turned = re.search(r"(?:\b(?:no|not|nothing) |不要?|别)$", clause[: comparison.start()])
        return None if not is_turned else "upper" if comparison["above"] else "lower"
    for side, words in _BEFORE.items():
        follows = re.match(rf" ?(?:{re.escape(number.next_word)})? ?(?:{_AFTER[side]})", said.text[number.end :])
        if not is_denied and (follows or re.search(rf"(?<![a-z])(?:{words}) ?[$€£¥]?$", clause)):
            return side
    return None
