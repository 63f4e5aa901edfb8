"""Finds sets of weekdays, in English and Chinese: "Monday to Thursday", "every day except Sunday", 周末."""

import re
from collections.abc import Iterator

from msgspec import Struct

Days = frozenset[int]  # Monday is 0

NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
SHORT_NAME = "mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun"
WEEK: Days = frozenset(range(7))

_ZH_DAYS = {name: day for day, name in enumerate("一二三四五六日")} | {"天": 6}
_ZH_WEEK = "(?:[周週]|星期|[礼禮]拜)"
_NOT_A_COUNT = "(?![点时號号楼十次个:]|(?<=天)[气氣])"  # 周一三点 is Monday at three, and 每周三次 is thrice a week
_NAME = rf"(?:{'|'.join(NAMES)})s?|{SHORT_NAME}"
_GROUPS = {
    "weekdays?|work(?:ing)? ?days?|工作日|周中": frozenset(range(5)),
    "weekends?|[周週]末|双休日": frozenset({5, 6}),
    "(?:every|each) ?(?:day|morning|evening|night)(?: of the week)?|daily|all week|每[天日晚]|天天": WEEK,
}
_MENTION = re.compile(
    r"(?<![a-z])(?:"
    rf"(?P<first>{_NAME}|{_ZH_WEEK}[一二三四五六日天])"
    rf" ?(?:to|through|thru|till|until|[-–~到至]) ?(?P<last>{_NAME}|{_ZH_WEEK}?[一二三四五六日天]{_NOT_A_COUNT})"
    rf"|{_ZH_WEEK}(?P<chinese>(?:一三五|二四六?|六日|[一二三四五六日天](?:[,和][二三四五六日])*){_NOT_A_COUNT})"
    rf"|(?P<name>{_NAME})|(?P<group>{'|'.join(_GROUPS)})"
    r")(?![a-z])"
)
_EXCEPT = r"except(?: for)?|but|not|apart from|other than|excluding|除了?"
_LINK = re.compile(rf"(?:[ ,/&和跟与及的每]|以?外|and|plus|on|at|the|from|every|(?P<exception>{_EXCEPT}))*")
_EXCEPT_BEFORE = re.compile(r"(?:\b(?:except(?: for)?|apart from|other than|excluding)(?: on| at)?(?: the)? |除了?)$")
_EXCEPT_AFTER = "除外"
_OTHER_WORDS = ("sat", "sun", "wed", "weds")  # alone, they are no days


class SaidWeekdays(Struct, frozen=True):
    """`text[start:end]` names `days`."""

    start: int
    end: int
    days: Days


def find_weekdays(text: str) -> list[SaidWeekdays]:
    """One for each unbroken phrase of folded text, in order. Never raises."""
    phrases = (phrase for phrase in _phrases(text) if len(phrase) > 1 or phrase[0][0] not in _OTHER_WORDS)
    return [said for phrase in phrases if (said := _read(phrase, text)).days]


def weekday_named(name: str) -> int | None:
    """The day that a tool's value stands for: "Tuesday", "tue", "TU" or 周二."""
    if chinese := re.fullmatch(f"{_ZH_WEEK}(.)", name):
        return _ZH_DAYS.get(chinese[1])
    return next((day for day, whole in enumerate(NAMES) if len(name) > 1 and whole.startswith(name.lower())), None)


def _phrases(text: str) -> Iterator[list[re.Match[str]]]:
    phrase: list[re.Match[str]] = []
    for mention in _MENTION.finditer(text):
        if phrase and not _LINK.fullmatch(text, phrase[-1].end(), mention.start()):
            yield phrase
            phrase = []
        phrase.append(mention)
    if phrase:
        yield phrase


def _read(phrase: list[re.Match[str]], text: str) -> SaidWeekdays:
    start, end, mentions = phrase[0].start(), phrase[-1].end(), [_days(mention) for mention in phrase]
    if (before := _EXCEPT_BEFORE.search(text, 0, start)) or text.startswith(_EXCEPT_AFTER, end):
        # In 除了周五工作日, the mention that holds the others is what they are taken from.
        widest = max(mentions, key=len)
        rest = frozenset().union(*(days for days in mentions if days != widest))
        days = widest - rest if rest and rest < widest else WEEK - widest - rest
        return SaidWeekdays(before.start(), end, days) if before else SaidWeekdays(start, end + 2, days)
    links = [_LINK.fullmatch(text, phrase[place - 1].end(), phrase[place].start()) for place in range(1, len(phrase))]
    kept = next((place for place, link in enumerate(links, 1) if link and link["exception"]), len(phrase))
    # "Every day from Monday to Friday" is five days.
    days = frozenset().union(*(days for days in mentions[:kept] if days != WEEK)) or WEEK
    return SaidWeekdays(start, end, days.difference(*mentions[kept:]))


def _days(mention: re.Match[str]) -> Days:
    if group := mention["group"]:
        return next(days for words, days in _GROUPS.items() if re.fullmatch(words, group))
    if chinese := mention["chinese"]:
        return frozenset(_ZH_DAYS[name] for name in chinese if name in _ZH_DAYS)
    first, last = (_day(mention[end] or mention["name"]) for end in ("first", "last"))
    return frozenset((first + step) % 7 for step in range((last - first) % 7 + 1))


def _day(name: str) -> int:
    return _ZH_DAYS[name[-1]] if name[-1] in _ZH_DAYS else [whole[:3] for whole in NAMES].index(name[:3])
