"""A value that the user gave in place of the call's. The model takes the first that was said, even the old one."""

import re
from typing import Any

from appliance.decide.general.corrections import correction_start
from appliance.decide.general.mentions import Mention, Mentions, find_mentions
from appliance.decide.general.said import Said
from appliance.decide.general.verbs import RECORDING, acting_verb, is_look_up
from appliance.decide.general.words import searchable_name
from appliance.tools import Parameter, Tool

_MOVING = re.compile(r"\b(?:change|move|shift|push|reschedule|switch)\b|[改调挪换]")
_OLD_NAME = re.compile(r"\b(?:from|old|current|start|source|origin|previous|min|first)\b|原|当前|开始")


def replacements(tool: Tool, arguments: dict[str, Any], said: Said) -> dict[str, Any]:
    """25 for the 20 of "not 20, 25", "from 20 to 25", "it is at 20, make it 25" or "20, sorry, 25".

    The old value stays where code cannot work out the new one.
    """
    found = list(find_mentions(tool, arguments, said))
    changes = {m.parameter.name: new for m in found if (new := _successor(tool, m, said))} | _corrected(found, said)
    return {name: arguments[name] if new.value is None else new.value for name, new in changes.items()}


def _successor(tool: Tool, mentions: Mentions, said: Said) -> Mention | None:
    wanted = [rival for rival in mentions.rivals if not rival.is_refused]
    if len(wanted) == 1 and all(own.is_refused for own in mentions.own):
        return wanted[0]
    if is_look_up(tool) or not _takes_new_value(mentions.parameter, said):
        return None
    verb, is_text = acting_verb(tool), mentions.parameter.type == "string" and not mentions.parameter.enum
    # A tool named `garage_door` has no verb, but another listed value in the request is then the wanted one.
    acts = not re.fullmatch(RECORDING, verb) if verb else bool(mentions.parameter.enum and wanted)
    if acts and not is_text and all(own.is_reported for own in mentions.own):
        return wanted[0] if len(wanted) == 1 else mentions.own[0]
    return next(filter(mentions.own[-1].leads_to, wanted), None)


def _takes_new_value(parameter: Parameter, said: Said) -> bool:
    """Two days or times are the ends of a span, unless something is moved from one to the other."""
    is_moment = parameter.type == "string" and not parameter.enum
    return not _OLD_NAME.search(searchable_name(parameter.name)) and (not is_moment or bool(_MOVING.search(said.text)))


def _corrected(found: list[Mentions], said: Said) -> dict[str, Mention]:
    """The first value after a second thought replaces the one with the same label, or else the last one."""
    start = correction_start(said)
    later = (m for mentions in found for m in mentions.own + mentions.rivals if m.start >= start and not m.is_refused)
    first = min((mention.start for mention in later), default=0)
    pairs = [
        (mentions.parameter.name, mentions.own[-1], rival)
        for mentions in found
        for rival in mentions.rivals
        if mentions.own[-1].start < start and rival.start == first
    ]
    pairs.sort(key=lambda pair: (pair[1].label == pair[2].label, pair[1].start))
    return {name: rival for name, _, rival in pairs[-1:]}
