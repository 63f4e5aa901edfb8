"""Numbers that are read out in parts: "two forty" for 240, and "four oh nine". The parts may also be two numbers."""

import re
from typing import Any

from msgspec import Struct

from appliance.decide.general.dimensions import dimension_of
from appliance.decide.general.numbers import filled_amounts
from appliance.decide.general.said import Said
from appliance.language import numbers_en as en
from appliance.tools import Parameter, Tool

_DIGIT = "one|two|three|four|five|six|seven|eight|nine"
_TWO_DIGITS = rf"(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:[ -](?:{_DIGIT}))?|ten|eleven|twelve|[a-z]+teen"
_LAST_PART = rf"(?:{_TWO_DIGITS})(?: point(?: (?:{_DIGIT}))+)?"
# Before one of these, the last part belongs to another number, or is a size: "six eighteen inch foils".
_GOES_ON = rf"{_DIGIT}|point|hundred|thousand|million|dozen|percent|inch|foot|gram|litre|watt|ohm|volt"
_RUN = re.compile(
    rf"(?<!ty[ -])(?<!point )\b(?:(?P<first>{_DIGIT}) (?P<last>{_LAST_PART})|(?:{_DIGIT})(?: (?:oh|{_DIGIT})){{2,8}})"
    rf"\b(?![ -](?:{_GOES_ON})\b)"
)
_BEFORE_A_LEVEL = re.compile(r"(?:^|\b(?:to|at|is|it|that|of|for)|,) ?$")


class Run(Struct, frozen=True):
    start: int
    end: int
    value: float
    parts: list[float]


def find_runs(said: Said) -> list[Run]:
    """Not a time of day, nor a count of durations, as "two ten minute timers" is."""
    taken = [(time.start, time.end) for time in said.times] + [(day.start, day.end) for day in said.dates]
    taken += [(number.start, number.end) for number in said.numbers if number.unit == "seconds"]
    runs = []
    for match in _RUN.finditer(said.text):
        words = match.group("first", "last") if match["first"] else match[0].replace("oh", "zero").split()
        parts = [reading[0] for word in words if (reading := en.read_number(word, 0))]
        if len(parts) == len(words) and not any(a < match.end() and match.start() < b for a, b in taken):
            runs.append(Run(*match.span(), float("".join(f"{part:g}" for part in parts)), parts))
    return runs


def said_wholes(parameter: Parameter, said: Said) -> dict[float, str]:
    """Those that can hardly be two numbers, as "zone two twenty" can, with their words."""
    return {
        run.value: said.text[run.start : run.end]
        for run in find_runs(said)
        if len(run.parts) > 2 or (_BEFORE_A_LEVEL.search(said.text, 0, run.start) and not _may_have_a_point(parameter))
    }


def misreads_a_run(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether the call has only some of the parts, a part beside the whole, or a whole that may be 2.40 or 2:40."""
    filled = filled_amounts(tool, arguments)
    for run in find_runs(said):
        apart = [number.value for number in said.numbers if not run.start <= number.start < run.end]
        parts = {arguments[p.name] for p in filled} & set(run.parts) - set(apart)
        wholes = [p for p in filled if arguments[p.name] == run.value]
        if wholes and (parts or (len(run.parts) == 2 and any(map(_may_have_a_point, wholes)))):
            return True
        if not wholes and parts and not set(run.parts) <= {*parts, *apart} and not _has_text_of(run, arguments):
            return True
    return False


def _may_have_a_point(parameter: Parameter) -> bool:
    dimension = dimension_of(parameter)
    return dimension == "time" or (not dimension and parameter.type == "number")


def _has_text_of(run: Run, arguments: dict[str, Any]) -> bool:
    """A text may hold the other part: the 40 of "two forty watt bulbs"."""
    texts = " ".join(value for value in arguments.values() if isinstance(value, str))
    return any(f"{part:g}" in texts for part in run.parts)
