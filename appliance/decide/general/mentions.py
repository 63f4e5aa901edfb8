"""Where a request has an argument's value, and where it has other values for that parameter which the call lacks."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from appliance.decide.general.choices import named_choices
from appliance.decide.general.clock import minutes_of, times_held, with_time
from appliance.decide.general.days import read_date, read_date_for, takes_date, write_date
from appliance.decide.general.leftovers import unused_numbers
from appliance.decide.general.numbers import DIGITS, Number, plain
from appliance.decide.general.said import Said
from appliance.tools import Parameter, Scalar, Tool

_NEAR = 30  # characters before a value in which its label or its "not" stands
_MAX_REPEATS = 4  # of one number, since each is held against every other
_LAST_WORD = re.compile(r"([a-z]+|[一-鿿]) ?$")
_NOT = re.compile(r"(?:\b(?:not|instead of|rather than)(?: (?:the|an?|to|at|for|on))? |(?:不是|不要|别)\w?)$")
_AT_PRESENT = re.compile(
    r"(?:(?:\bis|'s|\bwas)(?: only| now| still)? (?:at|down to) |剩下?|(?:现在|目前|当前)[是才有])$"
)
_STATE = re.compile("on|off|open|closed|locked|unlocked")
_ON = re.compile(r"(?:(?<=turn )|(?<=switch ))on\b|\bon(?=[,.;!?]|$)")  # elsewhere it names no value
BEFORE_A_STATE = r"\b(?:is|was|are|were)|'s|\bleft (?:it|them|(?:the|my|our)(?: \w+){1,2})"
_IS = re.compile(rf"(?:{BEFORE_A_STATE})(?: still| already)? $")
_GOAL = re.compile(r"\b(?:sure|ensure|so|until|that)\b")
_FROM = re.compile(r"(?:\bfrom (?:the )?|[从從由])$")
_LABELLED_MOVE = re.compile(r"\bfrom ([a-z]+) [\d.]+ to \1 $")
_TO = re.compile(r"(?: ?[a-z]+)? (?:(?:up|down|back) )?to (?:the )?|\w{0,3}[到至成为]")
_SPAN_OF_TIME = re.compile(r"\d\d?:\d\d-")  # which also reads as one time with its zone


class Mention(Struct, frozen=True):
    text: str  # the whole request, folded
    start: int
    end: int
    value: Scalar | None = None  # as the parameter would take it, if that is clear

    @property
    def label(self) -> str:
        """The word right before it."""
        return match[1] if (match := _LAST_WORD.search(self._before)) else ""

    @property
    def is_refused(self) -> bool:
        return bool(_NOT.search(self._before))

    @property
    def is_reported(self) -> bool:
        """As in "it is at 20" or "the pump is off", but not "make sure the pump is off"."""
        if isinstance(self.value, str) and _STATE.fullmatch(self.value.lower()):
            return bool(_IS.search(self._before)) and not (_GOAL.search(self.text, 0, self.start) or self._is_repeated)
        return bool(_AT_PRESENT.search(self._before))

    def leads_to(self, other: "Mention") -> bool:
        """As the first of "from 20 to 25" or "from floor 2 to floor 3" does."""
        if (move := _LABELLED_MOVE.search(self.text, 0, other.start)) and move.end(1) + 1 == self.start:
            return True
        return self.is_joined(_TO, other) and self.end <= other.start and bool(_FROM.search(self._before))

    def is_joined(self, words: re.Pattern[str], other: "Mention") -> bool:
        return bool(words.fullmatch(self.text, min(self.end, other.end), max(self.start, other.start)))

    @property
    def _is_repeated(self) -> bool:
        return bool(re.search(rf"\b{re.escape(self.text[self.start : self.end])}\b", self.text[self.end :]))

    @property
    def _before(self) -> str:
        return self.text[max(0, self.start - _NEAR) : self.start]


class Mentions(Struct, frozen=True):
    """Of one kind: numbers, days, times of day or listed values."""

    parameter: Parameter
    own: list[Mention]
    rivals: list[Mention]


def find_mentions(tool: Tool, arguments: dict[str, Any], said: Said) -> Iterator[Mentions]:
    """For each argument that is one value, and was said."""
    spare = unused_numbers(tool, arguments, said)
    for parameter in (p for p in tool.parameters if p.name in arguments):
        found = []
        if parameter.type in ("integer", "number"):
            found = [_numbers(parameter, arguments[parameter.name], spare, said)]
        elif parameter.type == "string":
            found = [find(parameter, arguments, said) for find in (_choices, _days, _times)]
            found.append(_codes(parameter, arguments[parameter.name], spare, said))
        yield from (mentions for mentions in found if mentions.own)


def _numbers(parameter: Parameter, value: float, spare: list[Number], said: Said) -> Mentions:
    own = [number for number in said.numbers if number.gives(parameter, value)][-_MAX_REPEATS:]
    rivals = [Mention(said.text, n.start, n.end, _read_like(own[-1], n, parameter, value, said)) for n in spare if own]
    return Mentions(parameter, [Mention(said.text, number.start, number.end) for number in own], rivals)


def _read_like(own: Number, rival: Number, parameter: Parameter, value: float, said: Said) -> float | None:
    """The rival, read as the call reads its own number: 30% is 0.3 where 20% was 0.2."""
    if rival.unit == "seconds" != own.unit:
        return None
    readings, others = own.values(parameter), rival.values(parameter)
    if rival.is_bare and not own.is_bare:  # code can lend the unit only where the call counts in it
        return others[0] if others and DIGITS.findall(said.words(own)) == [plain(value)] else None
    place = readings.index(value) if value in readings else 0
    return others[place] if len(others) == len(readings) > 0 else None


def _codes(parameter: Parameter, value: str, spare: list[Number], said: Said) -> Mentions:
    """Digits that are passed as text, such as a PIN."""
    own = [Mention(said.text, n.start, n.end) for n in said.numbers if said.words(n) == value and value.isdecimal()]
    rivals = [Mention(said.text, n.start, n.end, said.words(n)) for n in spare if said.words(n).isdecimal()]
    return Mentions(parameter, own[-_MAX_REPEATS:], rivals)


def _choices(parameter: Parameter, arguments: dict[str, Any], said: Said) -> Mentions:
    named = [Mention(said.text, *span, choice) for choice, span in named_choices(parameter, said).items()]
    if on := _ON.search(said.text):
        named += [Mention(said.text, *on.span(), choice) for choice in parameter.enum if choice in ("on", "ON")]
    own = [mention for mention in named if mention.value == arguments[parameter.name]]
    return Mentions(parameter, own, [mention for mention in named if mention.value not in arguments.values()])


def _days(parameter: Parameter, arguments: dict[str, Any], said: Said) -> Mentions:
    value, dates = arguments[parameter.name], said.dates if takes_date(parameter) else []
    used = {day for other in arguments.values() for day in read_date(str(other))}
    own = [Mention(said.text, date.start, date.end) for date in dates if date.day in read_date_for(parameter, value)]
    spare = (date for date in dates if date.day not in used)
    rivals = [Mention(said.text, date.start, date.end, write_date(parameter, date.day, value)) for date in spare]
    return Mentions(parameter, own, rivals)


def _times(parameter: Parameter, arguments: dict[str, Any], said: Said) -> Mentions:
    value = arguments[parameter.name]
    if minutes_of(value) is None or _SPAN_OF_TIME.match(value):
        return Mentions(parameter, [], [])
    used = [time for other in arguments.values() for time in times_held(str(other), said)]
    rivals = [Mention(said.text, t.start, t.end, with_time(value, t)) for t in said.times if t not in used]
    return Mentions(parameter, [Mention(said.text, time.start, time.end) for time in times_held(value, said)], rivals)
