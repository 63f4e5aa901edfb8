"""What else a listed value is called: a scale of temperature, a common action or period, a room or a colour."""

from appliance.language.lexicon import LEXICON, phrases
from appliance.language.text import is_chinese, spelling

SCALES = {
    "celsius": "centigrade|[摄攝]氏度?|°c",
    "fahrenheit": "[华華]氏度?|°f",
    "kelvin": "开尔文|开氏度",
}
_ACTIONS_AND_PERIODS = {
    "open": "打开",
    "close": r"\bshut\b(?! (?:it )?(?:off|down|up))|关[上闭]",
    "pause": "暂停",
    "resume": "继续|恢复",
    "next": "下一[首曲集]",
    "previous": "上一[首曲集]",
    "today": "今天",
    "yesterday": "昨天",
    "thisweek": "(?:本|这个?)(?:周|星期)(?![一二三四五六日天末])",
    "lastweek": "上个?(?:周|星期)(?![一二三四五六日天末])",
    "thismonth": "(?:本|这个?)月",
    "lastmonth": "(?<!上)上个?月",
    "thisyear": "今年",
    "lastyear": "去年",
}


def _in_chinese() -> dict[str, str]:
    patterns: dict[str, str] = {}
    for names in map(phrases, [*LEXICON.places.values(), *(colour.words for colour in LEXICON.colours.values())]):
        # One character alone is a part of many other words.
        if chinese := sorted((name for name in names if is_chinese(name) and len(name) > 1), key=len, reverse=True):
            patterns |= {spelling(name): "|".join(chinese) for name in names if not is_chinese(name)}
    return patterns


_IN_CHINESE = _in_chinese()


def other_names(value: str) -> str | None:
    """As a pattern."""
    return SCALES.get(value.lower()) or _ACTIONS_AND_PERIODS.get(spelling(value)) or _IN_CHINESE.get(spelling(value))
