"""What else a listed value is called: a scale of temperature, or the Chinese for a common word."""

from functools import lru_cache
from importlib.resources import files

import msgspec

from appliance.decide.general.words import REMEMBERED, name_words
from appliance.language.lexicon import LEXICON, phrases
from appliance.language.text import is_chinese, spelling

SCALES = {
    "celsius": "centigrade|[摄攝]氏度?|°c",
    "fahrenheit": "[华華]氏度?|°f",
    "kelvin": "开尔文|开氏度",
}
_IN_ENGLISH = {"close": r"\bshut\b(?! (?:it )?(?:off|down|up))"}

# What is absent, ended or left behind is not the wanted value: 没过期, 把制冷关了 or 制冷改成通风.
_WANTED = (
    "(?<![没未无免从])(?<!没有|关掉|关闭|取消|退出|停止|停掉)(?:%s)"
    "(?!(?:模式|功能)?[先给就也]?(?:[改换切关停]|取消|退出|不要|不用))"
)


def _in_chinese() -> dict[str, str]:
    glossary = files("appliance.language").joinpath("glossary.toml").read_bytes()
    groups = msgspec.toml.decode(glossary, type=dict[str, dict[str, str]]).values()
    entries = (entry for group in groups for entry in group.items())
    patterns = {spelling(name): _WANTED % words for key, words in entries for name in phrases(key)}
    for names in map(phrases, [*LEXICON.places.values(), *(colour.words for colour in LEXICON.colours.values())]):
        # One character alone is a part of many other words.
        if chinese := sorted((name for name in names if is_chinese(name) and len(name) > 1), key=len, reverse=True):
            patterns = {spelling(name): "|".join(chinese) for name in names if not is_chinese(name)} | patterns
    return patterns


_IN_CHINESE = _in_chinese()


@lru_cache(REMEMBERED)
def other_names(values: tuple[str, ...]) -> dict[str, str]:
    """A pattern for each of an enum's values that has one."""
    unknown = [set(name_words(value)) for value in values if spelling(value) not in _IN_CHINESE]
    patterns = {}
    for value in values:
        key, own = spelling(value), set(name_words(value))
        # 退款 is also in the Chinese for `partial_refund`, so beside that it does not name `refund`.
        is_part = key in _IN_CHINESE and any(own < words for words in unknown)
        names = [SCALES.get(key), _IN_ENGLISH.get(key), None if is_part else _IN_CHINESE.get(key)]
        if any(names):
            patterns[value] = "|".join(filter(None, names))
    return patterns
