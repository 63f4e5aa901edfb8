"""Words as they are compared between a sentence, a tool's definition and a value."""

import re
from functools import lru_cache

from appliance.language.text import fold, is_chinese, split_words
from appliance.tools import Parameter

# Parameters whose descriptions stay read. Each is held against every number of a request, many times over.
REMEMBERED = 64

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_STEM_LETTERS = 5  # enough to tell words apart, and few enough that "convert" meets "conversion"
_GLUE = frozenset(
    """a about an and any are as at be by can could do doe for from get give given has have how i if in is it its me my
    of on or please that the their this to want was what whats when where which who will with would you your
    的 了 吗 呢 吧 啊 我 你 请 帮 把 是 在 个 下""".split()  # noqa: SIM905
)


def stems(text: str) -> list[str]:
    """The stems of the words that carry meaning. A Chinese character is a word."""
    words = split_words(fold(_CAMEL_HUMP.sub(" ", text)).text)
    return [word.stem if word.stem.isdigit() else word.stem[:_STEM_LETTERS] for word in words if word.stem not in _GLUE]


@lru_cache(REMEMBERED)
def parameter_stems(parameter: Parameter) -> frozenset[str]:
    return frozenset(stems(f"{parameter.name} {parameter.description}"))


def name_words(name: str) -> list[str]:
    return re.findall("[a-z]+", _CAMEL_HUMP.sub(" ", name).lower())


def searchable_name(name: str) -> str:
    """Its English words apart, and then itself, since a Chinese name is searched whole."""
    return " ".join([*name_words(name), name])


def has_word(words: str, text: str) -> bool:
    """Whether the text has one of a pattern's words, and not inside a Latin word."""
    return bool(re.search(f"(?<![a-z])(?:{words})(?![a-z])", text))


def terms(text: str) -> set[str]:
    """What a search matches: stems without numbers, and pairs of Chinese characters, which are most of its words."""
    found = [stem for stem in stems(text) if not stem.isdigit()]
    pairs = {a + b for a, b in zip(found, found[1:], strict=False) if is_chinese(a) and is_chinese(b)}  # noqa: RUF007
    return {stem for stem in found if len(stem) > 1 or is_chinese(stem)} | pairs
