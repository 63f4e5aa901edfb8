"""A request that leans on the turn before. The model takes any remark for one, and forgets the last settings."""

import re
from typing import Any

from appliance.decide.general.decision import Turn
from appliance.decide.general.flags import is_turned_down
from appliance.decide.general.leftovers import unused_words
from appliance.decide.general.plain_answers import FILLERS
from appliance.decide.general.records import LAST, keys_of, records_of, words_of
from appliance.decide.general.results import recalled
from appliance.decide.general.said import Said
from appliance.decide.general.verbs import acting_verb, may_act
from appliance.decide.general.words import parameter_stems, stems, terms
from appliance.language.text import is_chinese
from appliance.tools import Tool

_AS_BEFORE = re.compile(
    r"\b(?:same|again|more(?! than)|instead(?! of)|make (?:it|that)|(?:what|how) about)\b"
    r"|再[来加]|一样|同样|[改换]成|呢\W*$"
)
_LINKS = frozenset(
    stems(
        """he him his she her hers them there those these now same again also too next another other up tell
        他 她 它 们 这 现 再 也 样 同 有 另 和 次 遍 久 么"""
    )
)
_NARROWING = re.compile(r"(?:\b(?:his|her|their|first|last) |[他她]的?)([a-z\d]+|[一-鿿])")
_SETTING = re.compile("set|turn|switch|toggle|control|adjust|change|move|dim")  # a second such call undoes the first
_AMENDING = re.compile(r"\b(?:make (?:it|that)|change|instead|actually)\b|改|换成")
_MORE_OR_LESS = re.compile(r"(?<![多少最至很不减])[多少](?![多少到至于为])[一-鿿]了?$")  # 少浇五分钟


def carried_over(tool: Tool, arguments: dict[str, Any], said: Said) -> dict[str, Any]:
    """The last call's optional settings that "the same for zone 3" lacks. Its texts may be about the last thing."""
    last = said.history[-1].call if said.history else None
    if not last or last.name != tool.name or not _AS_BEFORE.search(said.text):
        return {}
    settings = (p for p in tool.parameters if not p.required and (p.enum or p.scalar_type != "string"))
    return {
        p.name: last.arguments[p.name]
        for p in settings
        if p.name not in arguments
        and last.arguments.get(p.name, p.default) != p.default
        and not is_turned_down(p, said)
    }


def says_more_than_a_follow_up(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether an action rests on an earlier turn, and words are left over: "he only ate 40 grams", "call his boss"."""
    taken, last = recalled(tool, arguments, said), _turn_to_repeat(tool, said)
    about = f"{tool.name} {tool.description} {last.text if last else ''}"
    if not (taken or last) or (is_chinese(said.text) and not is_chinese(about)):  # then even its verb is a stranger
        return False
    units = (number.next_word or said.text[number.end : number.end + 1] for number in said.numbers if not number.unit)
    neutral = FILLERS.union(_LINKS, stems(" ".join(units)), *map(parameter_stems, tool.parameters))
    pointers = _pointers([arguments[parameter.name] for parameter in taken], said)
    left = unused_words(tool, arguments, said) - neutral.union(stems(about), pointers)
    if (terms(about) - neutral - terms(str(arguments))).isdisjoint(terms(said.text)):
        return bool(left)
    # It names the action, so only words that narrow a reference count.
    return bool(taken) and not left.isdisjoint(stems(" ".join(_NARROWING.findall(said.text))))


def amends_a_done_call(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether "make that 6" would book a second table, or 少浇五分钟 water for five minutes."""
    if not _turn_to_repeat(tool, said):
        return False
    if any(_MORE_OR_LESS.search(said.text, 0, number.start) for number in said.numbers):
        return True
    verb = acting_verb(tool)
    return bool(verb and not _SETTING.fullmatch(verb) and _AMENDING.search(said.text))


def _turn_to_repeat(tool: Tool, said: Said) -> Turn | None:
    """The last one, if it was a call of this action."""
    last = said.history[-1] if said.history else None
    return last if last and last.call and last.call.name == tool.name and may_act(tool) else None


def _pointers(values: list[Any], said: Said) -> set[str]:
    """The words that may point at values of the last result: their keys, and their record's place or own words."""
    result = said.history[-1].result
    places = [said.words(number) for number in said.numbers if number.unit == "ordinal"] + LAST.findall(said.text)
    keys = {stem for value in values for key in keys_of(value, result) for stem in key}
    holders = (record for record in records_of(result) or [result] if any(keys_of(value, record) for value in values))
    return keys.union(stems(" ".join(places)), *map(words_of, holders))
