"""What else a listed value is called: a scale of temperature, or a room or a colour in Chinese."""

from appliance.language.lexicon import LEXICON, phrases
from appliance.language.text import is_chinese, spelling

SCALES = {
    "celsius": "centigrade|[摄攝]氏度?|°c",
    "fahrenheit": "[华華]氏度?|°f",
    "kelvin": "开尔文|开氏度",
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
    return SCALES.get(value.lower()) or _IN_CHINESE.get(spelling(value))
