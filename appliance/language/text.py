"""Text in one form, whatever its case, accents or Unicode form, and the words in it."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple

from anyascii import anyascii

from appliance.language.quantities import numerals_to_digits

Language = Literal["en", "zh"]

_HAN = "\u3400-\u9fff"
_EMOJI = "[\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]"
_HAS_HAN = re.compile(f"[{_HAN}]")
_LETTER = rf"[^\W\d_{_HAN}]"
_WORD = re.compile(rf"[一二三四五六七八九十]+|[{_HAN}]|{_EMOJI}|\d+|{_LETTER}+(?:'{_LETTER}+)*")
# Quotes and backslashes would need escaping when the model copies a list item.
_PLAIN = str.maketrans({"’": "'", "‘": "'", '"': " ", "“": " ", "”": " ", "\\": " ", "、": ",", "ł": "l", "ø": "o"})
# Sounds that many speakers of Mandarin, and so their keyboards, do not tell apart.
_MERGED_SOUNDS = re.compile(r"(?<=^[zcs])h|(?<=[ie]n)g$")
# Characters of two readings, where the words for things (空调, 音乐) have the one that anyascii does not give.
_OTHER_READINGS = {"调": "tiao", "乐": "yue"}


class Folded(NamedTuple):
    text: str
    origins: list[int]  # where each character, and the end, stands in the original


class Word(NamedTuple):
    start: int
    end: int
    stem: str
    plural: bool


def fold(original: str) -> Folded:
    """Lower case, with no accents, control characters or runs of spaces."""
    characters: list[str] = []
    origins: list[int] = []
    for position, character in enumerate(original):
        for part in unicodedata.normalize("NFKD", character).casefold().translate(_PLAIN):
            category = unicodedata.category(part)
            blank = category[0] in "ZC"
            if category in ("Mn", "Cf") or (blank and characters[-1:] in ([], [" "])):
                continue
            characters.append(" " if blank else part)
            origins.append(position)
    return Folded("".join(characters), [*origins, len(original)])


def split_words(folded: str) -> list[Word]:
    """Each Chinese character counts as a word, as nothing marks where its words end."""
    words = []
    for match in _WORD.finditer(folded):
        text = match[0].replace("'", "")
        singular = _singular(text)
        plural = singular != text and "'" not in match[0]
        words.append(Word(match.start(), match.end(), numerals_to_digits(singular), plural))
    return words


def _singular(word: str) -> str:
    if len(word) < 3 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 6:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("ches", "shes", "xes")) else word[:-1]


def spelling(text: str) -> str:
    """What all spellings of a phrase share: "Living-Rooms" and "livingroom" have the same."""
    return "".join(word.stem for word in split_words(fold(text).text))


def blanked(text: str, spans: Iterable[tuple[int, int]], mark: str = " ") -> str:
    """With `mark` in place of each character of the spans, which may overlap."""
    hidden = {place for span in spans for place in range(*span)}
    return "".join(mark if place in hidden else character for place, character in enumerate(text))


def without_emoji(text: str) -> str:
    return re.sub(_EMOJI, " ", text)


def is_chinese(text: str) -> bool:
    return bool(_HAS_HAN.search(text))


def sound(chinese: str) -> str:
    """Toneless pinyin, which a phrase shares with its homophones."""
    return " ".join(_MERGED_SOUNDS.sub("", _OTHER_READINGS.get(han) or anyascii(han).lower()) for han in chinese)


def one_slip_apart(typed: str, meant: str) -> bool:
    """Whether one letter was added, lost or changed, or two neighbours were swapped."""
    same = next((i for i, (a, b) in enumerate(zip(typed, meant, strict=False)) if a != b), min(len(typed), len(meant)))
    typed, meant = typed[same:], meant[same:]
    swapped = typed[:2] == meant[1::-1] and typed[2:] == meant[2:]
    return typed[1:] == meant[1:] or typed[1:] == meant or typed == meant[1:] or swapped
