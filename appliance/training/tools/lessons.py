"""Groups requests behind one shared set of tools, since the tools are most of a prompt's tokens."""

from random import Random

from msgspec import Struct
from msgspec.structs import replace

from appliance.decide.general.decision import Turn
from appliance.tools import Parameter, Tool
from appliance.training.tools.toolsets import Entry, Family, Request

_ALONE_SHARE = 0.65
_STRANGER_SHARE = 0.25  # of lessons with a tool or a request on another subject
_SHUFFLED_SHARE = 0.4
_TRIMMED_SHARE = 0.15  # of the optional parameters that no request of the lesson uses
_LATER_SHARE = 0.1  # of requests, which follow a call that has nothing to do with them
_REQUESTS_A_TOOL = {1: 8, 2: 5, 3: 4}  # at most, by the number of tools
_NEAR_MISSES = 2
# A tool with one of these parameters may serve anything.
_OPEN_ENDED = {"query", "q", "question", "prompt", "command", "cmd", "text", "message"}


class Lesson(Struct, frozen=True):
    tools: list[Tool]
    requests: list[Request]


def plan_lessons(families: list[Family], seed: int) -> list[Lesson]:
    """Each tool is taught once, alone or beside others, and is shown a little differently for each seed."""
    random, lessons = Random(seed), []
    for family in families:
        waiting, names = random.sample(family, len(family)), {entry.tool.name for entry in family}
        while waiting:
            count = 1 if random.random() < _ALONE_SHARE or len(waiting) == 1 else random.choice([2, 2, 3])
            shown, waiting = waiting[:count], waiting[count:]
            while (stranger := random.choice(random.choice(families))).tool.name in names:
                pass
            lessons.append(_lesson(random, shown, [entry for entry in family if entry not in shown], stranger))
    random.shuffle(lessons)
    return lessons


def _lesson(random: Random, shown: list[Entry], hidden: list[Entry], stranger: Entry) -> Lesson:
    requests = [request for entry in shown for request in _some(random, entry.calls, _REQUESTS_A_TOOL[len(shown)])]
    requests += _some(random, _as_declined(hidden), _NEAR_MISSES)
    tools = [entry.tool for entry in shown]
    if len(shown) == 1:  # what one tool declines, another on its subject may serve
        requests += shown[0].declines
    if len(shown) == 1 and random.random() < _STRANGER_SHARE:
        tools.insert(random.randrange(2), stranger.tool)
        requests += _some(random, stranger.calls, 1)
    elif random.random() < _STRANGER_SHARE and not any(p.name in _OPEN_ENDED for t in tools for p in t.parameters):
        requests += _some(random, _as_declined([stranger]), 1)
    whole = [request for request in requests if request.call and not request.history and _is_whole(request, tools)]
    later = [_after_another(random, request, whole) if _is_whole(request, tools) else request for request in requests]
    return Lesson([_varied(random, tool, requests) for tool in tools], later)


def _some(random: Random, requests: list[Request], most: int) -> list[Request]:
    return random.sample(requests, min(most, len(requests)))


def _as_declined(entries: list[Entry]) -> list[Request]:
    return [replace(request, call=None) for entry in entries for request in entry.calls if not request.history]


def _is_whole(request: Request, tools: list[Tool]) -> bool:
    """Whether it lacks no value, which an earlier turn might then supply."""
    call = request.call
    return not call or all(
        p.name in call.arguments for t in tools if t.name == call.name for p in t.parameters if p.required
    )


def _after_another(random: Random, request: Request, calls: list[Request]) -> Request:
    """An earlier turn, or an owner's example, must neither lend its values nor make a remark a call."""
    others = [other for other in calls if other is not request]
    if request.history or not others or random.random() > _LATER_SHARE:
        return request
    earlier = _some(random, others, random.choice([1, 1, 2]))
    return replace(request, history=tuple(Turn(other.text, other.call) for other in earlier))


def _varied(random: Random, tool: Tool, requests: list[Request]) -> Tool:
    calls = [request.call for request in requests] + [turn.call for request in requests for turn in request.history]
    used = {name for call in filter(None, calls) for name in call.arguments}
    kept = [p for p in tool.parameters if p.required or p.name in used or random.random() > _TRIMMED_SHARE]
    if random.random() < _SHUFFLED_SHARE:
        kept = [_with_shuffled_enum(random, parameter) for parameter in random.sample(kept, len(kept))]
        if random.random() < 0.5:
            kept.sort(key=lambda parameter: not parameter.required)
    return replace(tool, parameters=tuple(kept))


def _with_shuffled_enum(random: Random, parameter: Parameter) -> Parameter:
    return replace(parameter, enum=tuple(random.sample(parameter.enum, len(parameter.enum))))
