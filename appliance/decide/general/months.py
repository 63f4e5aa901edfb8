"""A month as its number. The sentence has only its name, so the number would count as made up."""

import re

from appliance.decide.general.said import Said
from appliance.decide.general.words import name_words
from appliance.language.dates import MONTH, ZH_SHIFT, month_number
from appliance.language.periods import SaidPeriod
from appliance.tools import Parameter

_NAMED = re.compile(rf"(?<![a-z]){MONTH}")
_IN_CHINESE = re.compile(r"(?<![十\d个])(?P<month>1[0-2]|0?[1-9]|十[一二]?|[一二三四五六七八九]) ?月(?!天)份?")
_ALSO_WORDS = re.compile(r"(?:may|march|mar|jan)\b(?! \d{4})")
_BEFORE_A_MONTH = re.compile(r"\b(?:in|for|of|during|about|last|next|this|until|from|since) $")
_SHIFTED = re.compile(rf"\w+ month|{ZH_SHIFT}月")
_NO_MONTH = {"per", "of", "each", "every"}  # as in `day_of_month`


def takes_month(parameter: Parameter) -> bool:
    """From 1 to 12. A count from 0 shows in the range or in the description."""
    words = name_words(parameter.name)
    is_named = "月份" in parameter.name or (words[-1:] == ["month"] and _NO_MONTH.isdisjoint(words))
    from_zero = parameter.minimum == 0 or 0 in parameter.enum or re.search(r"\b0\b|zero", parameter.description)
    return parameter.type == "integer" and is_named and parameter.maximum in (None, 12) and not from_zero


def shifted_months(said: Said) -> list[SaidPeriod]:
    """Such as "last month" and 下个月."""
    return [period for period in said.periods if period.is_month and _SHIFTED.fullmatch(said.words(period))]


def said_months(parameter: Parameter, said: Said) -> dict[int, str]:
    """Each month that is named by itself, and not in a date, with its words."""
    if not takes_month(parameter):
        return {}
    found = (
        match
        for match in (*_NAMED.finditer(said.text), *_IN_CHINESE.finditer(said.text))
        if not any(day.start <= match.start() < day.end for day in said.dates)
        and (not _ALSO_WORDS.match(said.text, match.start()) or _BEFORE_A_MONTH.search(said.text, 0, match.start()))
    )
    months = {month_number(match["month"]): match[0].rstrip(".") for match in found}
    months = {period.first.month: said.words(period) for period in shifted_months(said)} | months
    return {month: words for month, words in months.items() if month in (parameter.enum or months)}
