"""Holds a boolean against the words. The model turns on a flag whose name it hears, even after "no"."""

import re
from typing import Any

from appliance.decide.general.choices import is_denied
from appliance.decide.general.said import Said
from appliance.decide.general.words import searchable_name, stems
from appliance.tools import Parameter, Tool

_FILLERS = frozenset(stems("include with use show enable enabled return add need assign allow allowed required 是否"))
# "No tolls" turns `avoid_tolls` on, so a denial says nothing of such a flag.
_NEGATIVE = re.compile(
    r"\b(?:no|not|non|never|dont|zero|without|avoid|skip|exclude|ignore|omit|hide|disable|mute|free|only"
    r"|drop|waive|bypass|decline|refuse|forbid|suppress|strip|remove)\b|[不免无禁]"
)
_REFUSED_BEFORE = re.compile(
    r"\b(?:skip|ditch|drop|hide|hold|omit|exclud(?:e|ing)|disable|forget(?: about)?|pass on|leave (?:out|off)"
    r"|(?:turn|switch|keep \w+) off) (?:(?:the|any|my) )?$"
)
_REFUSED_AFTER = re.compile(
    r"(?:(?::| ?=) ?(?:no|false)| off(?! (?!and|but|for|please|this)[a-z])| disabled"
    r"| (?:is )?(?:not|isn't) (?:needed|required))\b|[就也都]?(?:不[用要必]了|免了|算了)"
)
_REFUSING = re.compile(
    r"n't|\b(?:cant|cannot|none|nothing|nobody|off|out|hold|stop|leave|rather|instead|(?:un|non)[a-z-]+|[a-z]+less)\b"
)
_STILL_WANTED = re.compile(r"(?:n't|not|never) (?:forget|skip|drop|omit|leave)|别忘|不要忘")
_CLAUSE_END = re.compile(r"[,.;!?。]")


def flag_words(parameter: Parameter) -> list[str]:
    return [word for word in stems(parameter.name) if word not in _FILLERS]


def is_turned_down(parameter: Parameter, said: Said) -> bool:
    """Whether the flag is named after a refusal or before one: "hold the sugar", "spin off", 不要加冰."""
    return any(_is_refused(said, *span) for span in _mentions(parameter, said))


def is_only_quoted(parameter: Parameter, arguments: dict[str, Any], said: Said) -> bool:
    """Whether the flag's name is only a part of another value, as `color` is of "color_notes.pdf"."""
    mentions = _mentions(parameter, said)
    texts = [said.locate(value) for value in arguments.values() if isinstance(value, str)]
    return bool(mentions) and all(
        any(text and text[0] <= start and end <= text[1] and text != (start, end) for text in texts)
        for start, end in mentions
    )


def keeps_refused_flag(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether a flag that was turned down is on, be it written or by its default."""
    return any(
        arguments.get(parameter.name, parameter.default) is True
        and not _NEGATIVE.search(searchable_name(parameter.name))
        and is_turned_down(parameter, said)
        and not is_only_quoted(parameter, arguments, said)
        for parameter in tool.parameters
    )


def denies_anything(said: Said) -> bool:
    return bool(_NEGATIVE.search(said.text) or _REFUSING.search(said.text))


def _mentions(parameter: Parameter, said: Said) -> list[tuple[int, int]]:
    """Each run of the flag's words that ends in its last one, which is its noun."""
    words, spans, start = flag_words(parameter), [], None
    for word in said.split:
        stem = next(iter(stems(word.stem)), None)
        start = None if stem not in words else word.start if start is None else start
        if start is not None and stem == words[-1]:
            spans.append((start, word.end))
    return spans


def _is_refused(said: Said, start: int, end: int) -> bool:
    if _STILL_WANTED.search(_CLAUSE_END.split(said.text[:start])[-1]):
        return False
    return bool(
        is_denied(said, start) or _REFUSED_BEFORE.search(said.text, 0, start) or _REFUSED_AFTER.match(said.text, end)
    )
