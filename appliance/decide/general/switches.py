"""A required flag that is its tool's state, such as `enabled` or `locked`. Requests say "off" or "unlock" for it."""

import re
from typing import Any

from appliance.decide.general.choices import is_denied
from appliance.decide.general.mentions import BEFORE_A_STATE
from appliance.decide.general.said import Said
from appliance.decide.general.words import name_words
from appliance.tools import Parameter, Tool

_ON = (
    r"\b(?:enable|activate|start|(?:turn|switch|power) on)\b|(?<= )on(?= ?$|[,.;!?]| (?:please|now|again)\b)"
    r"|打开|开启|启[动用]|(?<![离分公展隔断])开(?=一下|[开上下到灯了吧,。!]|$)|^开(?![关着])"
)
_OFF = (
    r"\b(?:disable|deactivate|stop|(?:shut|power) down|off)\b"
    r"|(?<![开相玄网有无])关(?![于系键注着])|停(?![车着])|禁用|熄"
)
_OPEN, _CLOSE = r"\bopen\b|打开|[拉升]开", r"\b(?:close|shut)\b|关[上闭掉了]|[合拉]上"
# The words for true and for false, by the flag's name.
_STATES = {
    "(?:(?:turn|switch|power) )?(?:on|enabled?|active|running|state|status|power|switch)|开关": (_ON, _OFF),
    "open(?:ed)?": (_OPEN, _CLOSE),
    "closed?|shut": (_CLOSE, _OPEN),
    "lock(?:ed)?": (r"(?<!the )\block\b|锁[上好住]|上锁", r"\bunlock\b|[解开]锁"),
    "muted?|silent": (r"\b(?:mute|silence)\b|静音", r"\bunmute\b|(?:取消|解除)静音"),
    "arm(?:ed)?": (r"\barm\b|[布设]防", r"\bdisarm\b|撤防"),
    "block(?:ed)?": (r"\bblock\b", r"\bunblock\b"),
    "paused?": (r"\bpause\b|暂停", r"\b(?:resume|unpause)\b|继续|恢复"),
}
# "Take it off mute" and 关掉静音 undo what their last word would do.
_UNDOING = re.compile(r"(?:\b(?:off|cancel|undo|remove|release|lift|end)(?: the)? |(?<!开)关[掉闭]?|取消|解除)$")
_REPORTING = re.compile(rf"(?:{BEFORE_A_STATE}|\b(?:been|went|came))(?: still| already| back| turned| switched| on)? $")


def said_switching(parameter: Parameter, said: Said) -> bool | None:
    """None unless just one way is asked for. An optional flag may be about something else than the words are."""
    if parameter.type != "boolean" or not parameter.required:
        return None
    name = " ".join(name_words(parameter.name)).removeprefix("is ") or parameter.name
    wordings = next((words for names, words in _STATES.items() if re.fullmatch(names, name)), ())
    ways = [way for way, words in zip((True, False), wordings, strict=False) if _is_wished(words, said)]
    return ways[0] if len(ways) == 1 else None


def switches_the_other_way(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    return any(said_switching(p, said) is (not arguments[p.name]) for p in tool.parameters if p.name in arguments)


def _is_wished(words: str, said: Said) -> bool:
    starts = (match.start() for match in re.finditer(words, said.text))
    return any(
        not (is_denied(said, start) or _REPORTING.search(said.text, 0, start) or _UNDOING.search(said.text, 0, start))
        for start in starts
    )
