"""The two ends of a journey or of a span of time. The model fills them in the order that they were said."""

import re
from datetime import date
from itertools import product
from typing import Any

from appliance.decide.general.clock import minutes_of, times_held
from appliance.decide.general.days import read_date, read_date_for
from appliance.decide.general.iso_codes import named_codes
from appliance.decide.general.said import Said
from appliance.decide.general.words import has_word, name_words, searchable_name
from appliance.language.times import DAY
from appliance.tools import Parameter, Tool

_ORIGIN_NAME = re.compile(r"\b(?:from|origin|source|start|begin|since|departure|pickup)\b|出发|开始")
_GOAL_NAME = re.compile(r"\b(?:to|destination|target|end|stop|finish|until|arrival|dropoff|return)\b|目的|到达|结束")
_EITHER_MOMENT = re.compile(r"\b(?:arrival|dropoff)\b|到达")  # a flight ends with one, and a stay begins with it
# "From" and "to" are left out: a booking may move to an earlier day.
_EARLIER_NAME = re.compile(r"\b(?:start|begin|since|departure|pickup|check ?in)\b|开始|入住")
_LATER_NAME = re.compile(r"\b(?:end|stop|finish|until|return|check ?out)\b|结束|退房")

_BEFORE_ORIGIN = re.compile(r"(?:\b(?:from|since|(?:start|beginn?)(?:s|ing)?(?: at| on)?) (?:the )?|[从從由] ?)$")
_AFTER_ORIGIN = re.compile(r"市?(?:出发|起飞|开始|[到至去飞](?!机))")
_BEFORE_GOAL = re.compile(
    r"(?:\b(?:to|into|until|till|(?:end|stopp?|finish)(?:e?s|ing)?(?: at| on)?) (?:the )?|[到至去飞往回成] ?)$"
)
_BEFORE_LAST_MOMENT = re.compile(r"\bthrough (?:the )?$")  # a place that is passed through is no goal
_UNTIL = re.compile(r"(?:\b(?:until|till?) (?:the |next |this )?|[直截][到至止])$")
_PUTTING_OFF = re.compile(
    r"\b(?:postpone|delay|defer|push|put off|wait|start|begin|from)|\bnot\b|n't\b|推迟|延|开始|才"
)
_AFTER_GOAL = re.compile("结束|为止|截止")
# These are no start and end, since quiet hours start when the lights go off.
_SWITCHINGS = {"on": "on|opens?|开(?!始)", "off": "off|closes?|关"}


def are_crossed(one: Parameter, other: Parameter, a: str, b: str, said: Said) -> bool:
    """Whether the words beside `a`, which `one` holds, point to `other`, and those beside `b` to `one`."""
    roles = _role_of_parameter(one, a), _role_of_parameter(other, b)
    if _shape(one) != _shape(other):
        return False
    if set(roles) != {"origin", "goal"}:
        roles = _switching_of_parameter(one), _switching_of_parameter(other)
        return set(roles) == set(_SWITCHINGS) and roles == (_switching_at(b, said), _switching_at(a, said))
    return roles == (_role_of_value(other, b, said), _role_of_value(one, a, said))


def settle_lone_end(tool: Tool, written: dict[str, Any], said: Said) -> dict[str, Any]:
    """Moves the Friday of "until Friday" from `start_date` to an empty `end_date`, unless a start is put off."""
    texts = {p: written[p.name] for p in tool.parameters if p.type == "string" and p.name in written}
    starts = [p for p, value in texts.items() if _is_moment(value) and _role_of_parameter(p, value) == "origin"]
    if len(starts) != 1 or _PUTTING_OFF.search(said.text):
        return written
    start, value = starts[0], texts[starts[0]]
    ends = [p for p in tool.parameters if p.name not in written and _is_other_end(p, start)]
    spans = _spans(start, value, said)
    is_last = all(_UNTIL.search(said.text, 0, a) or _AFTER_GOAL.match(said.text, b) for a, b in spans)
    if len(ends) != 1 or not spans or not is_last:
        return written
    return {ends[0].name if name == start.name else name: value for name, value in written.items()}


def runs_backwards(tool: Tool, arguments: dict[str, Any]) -> bool:
    """Whether a dated span ends before it starts. Code cannot tell a swap from a wrong week or year, so it asks."""
    starts, ends = (
        [
            moments
            for p in tool.parameters
            if pattern.search(searchable_name(p.name)) and (moments := _moments(p, arguments))
        ]
        for pattern in (_EARLIER_NAME, _LATER_NAME)
    )
    return len(starts) == len(ends) == 1 and min(starts[0]) > max(ends[0])


def _moments(parameter: Parameter, arguments: dict[str, Any]) -> list[tuple[date, int]]:
    """The days that an argument may be, with its minutes after midnight. A bare day has both its edges."""
    value = str(arguments.get(parameter.name, ""))
    times = (0, DAY) if (minutes := minutes_of(value)) is None else (minutes,)
    return [(day, time) for day in read_date_for(parameter, value) for time in times]


def _shape(parameter: Parameter) -> tuple[object, ...]:
    return parameter.enum, parameter.format, parameter.min_length, parameter.max_length


def _is_other_end(end: Parameter, start: Parameter) -> bool:
    end_name, start_name = (" ".join(name_words(parameter.name)) for parameter in (end, start))
    rest, is_goal = _GOAL_NAME.subn("", end_name)
    is_alike = end.type == start.type and _shape(end) == _shape(start)
    return bool(is_goal) and is_alike and rest == _ORIGIN_NAME.sub("", start_name)


def _is_moment(value: str) -> bool:
    return bool(read_date(value)) or minutes_of(value) is not None


def _role_of_parameter(parameter: Parameter, value: str) -> str | None:
    name = searchable_name(parameter.name)
    if _is_moment(value) and _EITHER_MOMENT.search(name):
        return None
    return "origin" if _ORIGIN_NAME.search(name) else "goal" if _GOAL_NAME.search(name) else None


def _role_of_value(parameter: Parameter, value: str, said: Said) -> str | None:
    roles = (_role_at(*span, said.text, _is_moment(value)) for span in _spans(parameter, value, said))
    return next(filter(None, roles), None)


def _spans(parameter: Parameter, value: str, said: Said) -> list[tuple[int, int]]:
    spans = [span] if (span := named_codes(parameter, said).get(value) or said.locate(value)) else []
    spans += [(time.start, time.end) for time in times_held(value, said)]
    spans += [(day.start, day.end) for day in said.dates if day.day in read_date_for(parameter, value)]
    return spans


def _role_at(start: int, end: int, text: str, is_moment: bool) -> str | None:
    if _BEFORE_ORIGIN.search(text, 0, start):
        return "origin"
    if _BEFORE_GOAL.search(text, 0, start) or (is_moment and _BEFORE_LAST_MOMENT.search(text, 0, start)):
        return "goal"
    return "origin" if _AFTER_ORIGIN.match(text, end) else "goal" if _AFTER_GOAL.match(text, end) else None


def _switching_of_parameter(parameter: Parameter) -> str | None:
    name = searchable_name(parameter.name)
    return next((way for way, words in _SWITCHINGS.items() if has_word(words, name)), None)


def _switching_at(value: str, said: Said) -> str | None:
    """What happens at a time: "off at 10pm", "22:00 off" or 十点关."""
    for time, (way, words) in product(times_held(value, said), _SWITCHINGS.items()):
        is_before = re.search(rf"\b(?:{words}) at $", said.text[: time.start])
        if is_before or re.match(rf" ?(?:{words})(?! ?[a-z\d])", said.text[time.end :]):
            return way
    return None
