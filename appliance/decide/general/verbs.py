"""What the verb in a tool's name says of it: whether it acts or only reads, and what its opposite is."""

import re

from appliance.decide.general.words import name_words
from appliance.tools import Tool

# A tool whose name begins with a verb of one side is not for the words of the other.
OPPOSITES = (
    ("open|打开|开门", "close|shut|关[上闭掉门了]"),
    ("start|begin|resume|启动|开始", "stop|cancel|pause|shut|halt|abort|停|取消|关[闭掉了]"),
    ("enable|activate|on|开启|打开|启用", "disable|deactivate|off|关[闭掉了]|禁用"),
    ("lock|锁上|上锁", "unlock|解锁|开锁"),
    ("arm|布防", "disarm|撤防"),
    ("extend|展开", "retract|收[起回]"),
    ("add|create|添加|加入", "remove|delete|删|移除"),
    ("raise|increase|调高|升", "lower|decrease|调低|降"),
    ("mute|静音", "unmute"),
    ("connect|连接", "disconnect|断开"),
)
ACTING = "|".join(
    [
        "set|turn|switch|toggle|control|adjust|change|move|dim|run|reset|restart|reboot|wake|install|uninstall|deploy|clear",
        "feed|water|irrigate|spray|mow|brew|boil|bake|cook|heat|preheat|cool|defrost|wash|dry|clean|vacuum|mop|flush",
        "fill|refill|drain|pour|dispense|charge|play|ring|print|send|dial|buy|sell|pay|refund|transfer|book|reserve",
        "order|renew|approve|reject|block|unblock|ban|revoke|publish|submit",
        *(verb for pair in OPPOSITES for side in pair for verb in side.split("|") if verb not in ("on", "off")),
    ]
)
RECORDING = "add|create|log|record|note|save|report|mark|update|submit"

_READING = frozenset(
    {"get", "query", "check", "status", "state", "level", "history", "log", "report", "hours", "search", "info"}
)
_FINDING = "search|find|list|get|query|browse|discover|look|lookup|fetch|retrieve|show|export"
# In `book_author` and `print_progress` the first word is a noun, which only the description shows.
_DESCRIBES_READING = re.compile(
    r"(?i)(?:get|return|retrieve|fetch|find|look|list|show|tell|calculate|compute|estimate)s? |(?:\w+ ){1,2}of "
    r"|查询|获取|计算"
)
_IRREGULAR_PAST = {
    "begin": "began|begun",
    "buy": "bought",
    "control": "turned|switched",
    "feed": "fed",
    "pay": "paid",
    "reset": "reset",
    "ring": "rang|rung",
    "run": "ran",
    "sell": "sold",
    "send": "sent",
    "set": "set",
    "shut": "shut",
    "wake": "woke|woken",
}


def acting_verb(tool: Tool) -> str | None:
    """The verb of a tool that changes something: the first word of its name, or of its description."""
    words = name_words(tool.name)
    verbs = words[:1] + [word for word in words if re.match(rf"{word}(?:e?s| an?| the) ", tool.description.lower())]
    if described := re.match(rf"({ACTING})e?s (?:an?|the|on|off) ", tool.description.lower()):
        verbs.append(described[1])
    return None if _reads(tool) else next((verb for verb in verbs if re.fullmatch(ACTING, verb)), None)


def is_look_up(tool: Tool) -> bool:
    """Whether the name, or the description's first word, shows that calling the tool only finds something."""
    described = re.match(rf"(?:{_FINDING})(?:e?s)?\b|查[询找]|搜索", tool.description.lower())
    words = name_words(tool.name)
    acts = any(re.fullmatch(f"{ACTING}|{RECORDING}", word) for word in words)
    return bool(described) or (not acts and any(re.fullmatch(_FINDING, word) for word in words))


def may_act(tool: Tool) -> bool:
    """Whether nothing shows that it only finds or works out something."""
    return not is_look_up(tool) and not _reads(tool)


def _reads(tool: Tool) -> bool:
    words = name_words(tool.name)
    names_a_reading = not _READING.isdisjoint(words) and words[0] != "set"
    return names_a_reading or bool(_DESCRIBES_READING.match(tool.description))


def past_forms(verb: str) -> str:
    """As a pattern."""
    return _IRREGULAR_PAST.get(verb) or f"{verb}{verb[-1]}?e?d|{verb[:-1]}ied"
