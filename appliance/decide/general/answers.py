"""Reads the reply to "what is the ...?" as a value, where plain code can."""

import re
from typing import Any

from appliance.decide.general import days
from appliance.decide.general.choices import said_choices
from appliance.decide.general.clock_forms import on_own_clock
from appliance.decide.general.dimensions import dimension_of
from appliance.decide.general.numbers import Number, takes_amount
from appliance.decide.general.said import Said
from appliance.decide.general.sets import said_set, value_of
from appliance.decide.general.words import stems
from appliance.language.dates import find_dates
from appliance.language.text import is_chinese
from appliance.tools import Parameter

_YES = re.compile(r"(?:yes|yeah|yep|sure|ok|okay|true|please do)(?: please)?|是的?|对的?|好的?|要|可以|需要")
_NO = re.compile(r"(?:no|nope|false|don't)(?:,? thanks?(?: you)?)?|不是?|不要|不用了?|不需要|否")
_STATE = re.compile(r"(?:(?:turn|switch) it )?(?:(?P<on>on|打?开启?)|off|关[闭掉]?)(?:,? please|吧)?")
_GIVING_UP = re.compile(
    r"(?:(?:oh|no|actually|just),? )*(?:never ?mind|cancel(?: it| that)?|forget (?:about )?(?:it|that)|stop|nothing"
    r"|skip it|nobody|no one|(?:i )?(?:don't|do not) know|no idea|not sure)"
    r"|我?(?:算了|取消|不知道|不清楚|没事了?)[吧了]?"
)
_BARE_DAY = re.compile(r"(?:the )?(\d\d?)(?:st|nd|rd|th)|(\d\d?) ?[号日]", re.ASCII)
EDGES = " .,!?。"
_SPARE_WORDS = 2  # beside the value: "make it 20 grams" answers, and "set a timer for 20 minutes now" does not
_LIKELY_ANSWER = 0.5
_WORDS_A_CHARACTER = 0.6


def question(parameter: Parameter) -> str:
    """As the model is told that it was asked. The user gets the assistant's own wording."""
    return f"What is the {parameter.name.replace('_', ' ')}?"


def is_answer(unused: set[str], chance: float) -> bool:
    """The model finds a value in any sentence. In an answer it is sure of it, and little else is left over."""
    words = sum(_WORDS_A_CHARACTER if is_chinese(word) else 1 for word in unused)
    return not unused or (words <= _SPARE_WORDS and chance >= _LIKELY_ANSWER)


def is_no_answer(parameter: Parameter, answer: Said) -> bool:
    text = answer.text.strip(EDGES)
    yes_or_no = parameter.type != "boolean" and (_YES.fullmatch(text) or _NO.fullmatch(text))
    return bool(not text or yes_or_no or _GIVING_UP.fullmatch(text))


def has_no_fitting_number(parameter: Parameter, answer: Said) -> bool:
    """As "2.5" and "2 litres" for whole minutes. The model would cut such a number to fit."""
    return takes_amount(parameter) and bool(answer.numbers) and not any(n.values(parameter) for n in answer.numbers)


def read_yes_or_no(answer: Said) -> bool | None:
    text = answer.text.strip(EDGES)
    return True if _YES.fullmatch(text) else False if _NO.fullmatch(text) else None


def read_value(parameter: Parameter, answer: Said) -> Any | None:
    """The one date, time, choice, number, yes or no that a short answer holds. Anything else is for the model."""
    text = answer.text.strip(EDGES)
    if parameter.type == "boolean":
        return bool(state["on"]) if (state := _STATE.fullmatch(text)) else read_yes_or_no(answer)
    found: list[tuple[Any, str]] = []  # each value, and its words
    if parameter.type == "string" and days.takes_date(parameter):
        found = [(days.write_date(parameter, day.day), text[day.start : day.end]) for day in answer.dates]
        if bare := _BARE_DAY.fullmatch(text):  # only the question makes a date of it
            found = [
                (days.write_date(parameter, day.day), text)
                for day in find_dates(f"on the {bare[1] or bare[2]}th", answer.today)
            ]
    elif whole := said_set(parameter, answer):
        found = [(value_of(parameter, whole), text[whole.start : whole.end])]
    elif parameter.type != "array":
        found = list(said_choices(parameter, answer).items())
    if parameter.type == "string" and not found and not days.takes_date(parameter):
        times = (text[time.start : time.end] for time in answer.times)
        found = [(value, words) for words in times if (value := on_own_clock(parameter, words, answer)) != words]
    if parameter.type in ("integer", "number") and not found:
        for number in answer.numbers:
            found += [(value, text[number.start : number.end]) for value in amounts(number, parameter)]
    if len(found) != 1 or len(stems(text)) - len(stems(found[0][1])) > _SPARE_WORDS:
        return None
    return found[0][0]


def amounts(number: Number, parameter: Parameter) -> list[float]:
    """What a number in an answer may be. To a parameter in percent, 80% is only 80."""
    values = number.values(parameter)
    return values[:1] if dimension_of(parameter) == "share" else values
