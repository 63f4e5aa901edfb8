"""Groups requests behind one shared set of tools, since the tools are most of a prompt's tokens."""

from random import Random

from msgspec import Struct
from msgspec.structs import replace

from appliance.tools import Tool
from appliance.training.tools.toolsets import Entry, Family, Request

_ALONE_SHARE = 0.55
_STRANGER_SHARE = 0.25  # of lone tools, beside which one on another subject is shown
_SHUFFLED_SHARE = 0.4
_REQUESTS_A_TOOL = {1: 8, 2: 4, 3: 3}  # at most, by the number of tools


class Lesson(Struct, frozen=True):
    tools: list[Tool]
    requests: list[Request]


def plan_lessons(families: list[Family], seed: int) -> list[Lesson]:
    """Each tool is taught once, alone or beside others, with its parameters in any order."""
    random, lessons = Random(seed), []
    for family in families:
        waiting = random.sample(family, len(family))
        while waiting:
            count = 1 if random.random() < _ALONE_SHARE or len(waiting) == 1 else random.choice([2, 2, 3])
            shown, waiting = waiting[:count], waiting[count:]
            strangers = random.choice([other for other in families if other is not family])
            lessons.append(_lesson(random, shown, [e for e in family if e not in shown], random.choice(strangers)))
    random.shuffle(lessons)
    return lessons


def _lesson(random: Random, shown: list[Entry], hidden: list[Entry], stranger: Entry) -> Lesson:
    requests = [request for entry in shown for request in _some(random, entry.calls, _REQUESTS_A_TOOL[len(shown)])]
    near_misses = [replace(request, call=None) for entry in hidden for request in entry.calls if not request.history]
    requests += _some(random, near_misses, 2)
    tools = [entry.tool for entry in shown]
    if len(shown) == 1:  # what one tool declines, another on its subject may serve
        requests += shown[0].declines
    if len(shown) == 1 and random.random() < _STRANGER_SHARE:
        tools.insert(random.randrange(2), stranger.tool)
        requests += _some(random, stranger.calls, 1)
    elif random.random() < _STRANGER_SHARE:
        requests += [replace(request, call=None) for request in _some(random, stranger.calls, 1)]
    return Lesson([_varied(random, tool) for tool in tools], requests)


def _some(random: Random, requests: list[Request], most: int) -> list[Request]:
    return random.sample(requests, min(most, len(requests)))


def _varied(random: Random, tool: Tool) -> Tool:
    if random.random() > _SHUFFLED_SHARE:
        return tool
    shuffled = random.sample(tool.parameters, len(tool.parameters))
    if random.random() < 0.5:
        shuffled.sort(key=lambda parameter: not parameter.required)
    return replace(tool, parameters=tuple(shuffled))
