"""A request to show what a call would do. Without its flag, the call does it."""

import re
from typing import Any

from appliance.decide.general.said import Said
from appliance.decide.general.words import name_words
from appliance.tools import Tool

_FLAG = re.compile(
    r"(?:is |only )?(?:dry ?run|simulate|simulation|what ?if|preview|validate only|check only)(?: only)?"
)
_ASKED = re.compile(
    r"\b(?:(?:dry|trial|test)[ -]run|simulat\w+|preview|what(?:'d| would) (?:happen|go|change)"
    r"|(?:don'?t|do not|without) (?:actually|really|(?:do|apply|sav|commit|post)\w*(?: it| them| anything| yet|\W*$)))"
    r"|[别不]要?真|预览|模拟|试运行|演练"
)
_FOR_REAL = re.compile(
    r"\bfor real\b|\b(?:no|not an?|skip the|without an?) (?:dry|trial|test|preview|simul)|不[是用要](?:预览|模拟)"
)


def rehearsal_flags(tool: Tool, arguments: dict[str, Any], said: Said) -> dict[str, bool]:
    """Those that are off, though only a rehearsal was asked for."""
    flags = [p for p in tool.parameters if p.type == "boolean" and _FLAG.fullmatch(" ".join(name_words(p.name)))]
    if not flags or not _ASKED.search(said.text) or _FOR_REAL.search(said.text):
        return {}
    return {p.name: True for p in flags if arguments.get(p.name, p.default) is not True}
