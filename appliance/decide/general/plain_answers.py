"""Whether an answer says its values and no more. "20 tomorrow" and "it was 20" hold one, but do not ask for it."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from appliance.decide.general import days
from appliance.decide.general.choices import said_choices
from appliance.decide.general.clock import times_held
from appliance.decide.general.dimensions import dimension_of, dimension_of_unit
from appliance.decide.general.numbers import takes_amount
from appliance.decide.general.said import Said
from appliance.decide.general.sets import said_set
from appliance.decide.general.units import converted
from appliance.decide.general.words import stems
from appliance.language.hedges import is_hedged
from appliance.language.text import blanked, fold
from appliance.tools import Parameter, Tool

Span = tuple[int, int]

# What may stand around a value and leave it what it is. `stems` has dropped the commonest words already.
FILLERS = frozenset(
    stems(
        """yes yeah yep ok okay sure fine good right oh um uh well hmm so sorry oops actually meant mean said
        but though then instead rather make change set put use try take go let's lets i'd i'll it's that's like think
        guess maybe probably say says read called named should enough plenty around roughly approximately exactly just
        only one number mode option nice better somewhere alright write pls thanks thank them
        好 行 调 共 总 对 嗯 哦 但 可 以 就 那 要 改 换 成 为 用 来 给 只 大 概 约 左 右
        够 写 叫 还 谢 错 说 去 到 号 杯 份"""
    )
)
# A "no" that corrects, and a value that it turns down. Any other "no" may be about the value that is left.
_TURNED_DOWN = re.compile(
    r"\b(?:not|instead of|rather than)(?: the)? #|不[是要]#|不过"
    r"|(?:\b(?:no wait|wait no|no sorry)|不对)(?=.*#)|(?:\b(?:no|nope|wait)|不)(?=(?:,| make| i ).*#)"
)
_DELAY = re.compile(r"\b(?:in|after) #|#[之以]?后")
_CORRECTING = re.compile(r"(?:(?:no|sorry|oops|actually|i meant?|i said|不对?|是)\W*)+(?:make (?:it|that) )?#\W*")
_AT_AN_HOUR = re.compile(r"\bat \d\d?\W*$")
_NO_LEVEL = re.compile(r"\b(?:was|were|has|by|from) $")


def is_plain(tool: Tool, values: dict[str, Any], answer: Said, read: Sequence[Span] = ()) -> bool:
    """Whether an answer says nothing beside these values. `read` are further spans that are accounted for."""
    filled = [parameter for parameter in tool.parameters if parameter.name in values]
    spans = [*read, *(span for p in filled for span in _spans(p, values[p.name], answer))]
    marked = re.sub("#+", "#", blanked(answer.text, spans, "#"))
    rest = _TURNED_DOWN.sub(" ", marked)
    texts = [str(values[p.name]) for p in filled if p.scalar_type == "string"]
    about = [tool.name, tool.description, *(f"{p.name} {p.description}" for p in filled)]
    known = FILLERS.union(stems(" ".join([*about, *texts, *_units(filled, answer)])))
    return known.issuperset(stems(rest)) and not is_hedged(rest) and not _is_another_number(tool, marked, answer)


def _is_another_number(tool: Tool, marked: str, answer: Said) -> bool:
    """Whether it may be a report ("it was 20"), a delay, an hour ("at 6"), or for an earlier value ("I meant 4")."""
    if any(_NO_LEVEL.search(answer.text, 0, number.start) for number in answer.numbers) and not answer.times:
        return True
    if any(number.unit == "seconds" for number in answer.numbers) and _DELAY.search(marked):
        return True
    is_bare = any(number.is_bare for number in answer.numbers) and not answer.times
    may_correct = sum(map(takes_amount, tool.parameters)) > 1 and _CORRECTING.fullmatch(marked)
    return is_bare and bool(may_correct or _AT_AN_HOUR.search(answer.text))


def _spans(parameter: Parameter, value: Any, answer: Said) -> Iterator[Span]:
    """Where the answer has the value."""
    if found := said_set(parameter, answer):
        yield found.start, found.end
    if days.takes_date(parameter):
        yield from ((day.start, day.end) for day in answer.dates)
    for item in value if isinstance(value, list) else [value]:
        yield from ((time.start, time.end) for time in times_held(str(item), answer))
        yield from ((number.start, number.end) for number in answer.numbers if number.gives(parameter, item))
        span = answer.locate(said_choices(parameter, answer).get(item) or str(item))
        # A text that is copied as it stands is not hidden, since it may be no value: "what do you mean?"
        if span and (parameter.enum or answer.text[span[0] : span[1]] != fold(str(item)).text):
            yield span


def _units(filled: list[Parameter], answer: Said) -> list[str]:
    """The words after the numbers, but not the "pellets" of "2 pellets" for `grams`."""
    return [
        number.next_word
        for parameter in filled
        if parameter.scalar_type in ("integer", "number")
        for number in answer.numbers
        if dimension_of_unit(number.next_word)
        or converted(1, number.next_word, parameter)
        or (not dimension_of(parameter) and number.next_word.endswith(("s", "元", "块")))
    ]
