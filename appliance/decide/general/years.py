"""A year that is said by its distance from this one. The model does not know the date."""

import re

from appliance.decide.general.months import shifted_months
from appliance.decide.general.said import Said
from appliance.decide.general.words import name_words
from appliance.tools import Parameter

_DISTANCES = {
    "the year before last|(?<![大以之提目当])前年": -2,
    "last year|去年": -1,
    "this year|the current year|今年": 0,
    "next year|明年": 1,
    "the year after next|(?<![大以之然最])后年": 2,
}
# "In the last year" is a span, and "the next year" counts from another.
_ALONE = r"(?<![a-z])(?<!the )(?:{})(?![a-z龄轻级])"
_TYPED = re.compile(r"(?<!\w)(?:19|20)\d\d(?!\d)", re.ASCII)
_LOWEST_YEAR = 1000


def takes_year(parameter: Parameter) -> bool:
    """Not a count per year, nor a pupil's year at school, which its range gives away."""
    words = name_words(parameter.name)
    is_named = "年份" in parameter.name or (words[-1:] == ["year"] and "per" not in words)
    if parameter.type != "integer" or not is_named:
        return False
    return max(map(int, parameter.enum), default=parameter.maximum or _LOWEST_YEAR) >= _LOWEST_YEAR


def said_years(parameter: Parameter, said: Said) -> dict[int, str]:
    """Each year that the parameter could take, with its words."""
    if not takes_year(parameter):
        return {}
    found = {distance: re.search(_ALONE.format(words), said.text) for words, distance in _DISTANCES.items()}
    years = {said.today.year + distance: match[0] for distance, match in found.items() if match}
    if years or not parameter.required or _TYPED.search(said.text):  # beside an optional year, a month is often talk
        return years
    return {period.first.year: said.words(period) for period in shifted_months(said)}
