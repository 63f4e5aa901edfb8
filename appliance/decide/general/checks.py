"""Holds a legal call against what was said. It needs no model, only to be told whether a value is implied."""

import re
from collections.abc import Callable
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from appliance.decide.general import days
from appliance.decide.general.amounts import is_another_measure
from appliance.decide.general.choices import is_hinted_code, said_choices
from appliance.decide.general.clock import is_said_time
from appliance.decide.general.clock_forms import wants_more_than_a_time
from appliance.decide.general.copies import EMAIL_ADDRESS
from appliance.decide.general.dimensions import dimension_of
from appliance.decide.general.durations import is_typed_duration, said_duration
from appliance.decide.general.flags import flag_words, is_only_quoted, is_turned_down
from appliance.decide.general.hints import hinted_amounts
from appliance.decide.general.iso_codes import is_no_code, is_typed, named_codes
from appliance.decide.general.leftovers import unused_numbers
from appliance.decide.general.mending import mend
from appliance.decide.general.months import takes_month
from appliance.decide.general.numbers import Number, plain, takes_amount
from appliance.decide.general.periods import period_arguments
from appliance.decide.general.places import country_arguments
from appliance.decide.general.ranges import said_range
from appliance.decide.general.said import Said
from appliance.decide.general.sets import holds_set, said_set
from appliance.decide.general.spans import last_days
from appliance.decide.general.standards import standard_of
from appliance.decide.general.swaps import is_share, neighbours
from appliance.decide.general.switches import said_switching
from appliance.decide.general.units import converted
from appliance.decide.general.words import searchable_name, stems
from appliance.decide.general.years import takes_year
from appliance.decide.general.zones import is_no_zone, takes_zone, town_of, zone_words
from appliance.language.text import is_chinese
from appliance.tools import Parameter, Tool

# "said": the request or an earlier turn holds it. "unsaid": it may still be implied. "false": it cannot be right.
Standing = Literal["said", "unsaid", "false"]
Implied = Callable[[Parameter, dict[str, Any]], bool]  # is also given the arguments that have passed

_PHONE_NAME = re.compile(r"(?:phone|mobile|(?<![a-z])tel)[_ ]?(?:number|num|no)?s?$|电话|手机号")
_EMAIL_NAME = re.compile(r"e[-_]?mail[_ ]?(?:address)?s?$|邮箱")
_EMAIL = re.compile(EMAIL_ADDRESS, re.ASCII)
_REFERENCE_NAME = re.compile(
    r"\b(?:order|ticket|invoice|booking|reservation|tracking|transaction|confirmation|receipt|serial|flight)"
    r" (?:id|number|num|no|ref|reference)\b|单号"
)
_PLAIN_WORDS = re.compile(r"[A-Z]?[a-z]+(?: [A-Za-z]+)*|[^\W\dA-Za-z零一二三四五六七八九]+")
_VAGUE = re.compile(r"(?:some |a few )?(?:stuff|things)|some(?:one|body|where)|[一点些]*东西|某人|什么")
_QUOTED = re.compile(r"['\"“‘]([^'\"”’]+)['\"”’]")
_SERIAL = re.compile(r"\+?\(?\d[\d ()-]{3,}\d")
_FORBIDDING = re.compile(
    r"^(?:\w+,? ){0,2}?(?:(?:do not|don't|dont|(?<!can )never(?! (?:\w{2,}[^e]ed|came|got|had)\b))"
    r"(?! (?:(?:let me )?forget|know|remember|understand|mind|own|disturb)\b)|no need to)\b"
    r"|^\w{0,4}?(?:(?<![分特区类级性告识辨鉴判差个])别(?![忘人的墅])|不要(?!忘|超过)|不用|不许)"
)
_VERB_ENDING = re.compile(r"(?<=\w{4})(?:ed|ing)$")  # "lock it" names the value "locked"
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+|\w")  # of snake_case, camelCase or Chinese
_SAID_SHARE = 0.3  # of a string's words; "Lyon, France" for "Lyon" adds what the tool asks for


class Misreading(Struct, frozen=True):
    """Something was said that belongs in this parameter, and the call lacks it."""

    parameter: Parameter
    words: str
    certain: bool = True  # False for a number or a name that is only left over, and may be about something else


class Review(Struct, frozen=True):
    arguments: dict[str, Any]  # those that passed, as mended
    misread: list[Misreading]


def review(tool: Tool, written: dict[str, Any], said: Said, implied: Implied, settled: dict[str, Any]) -> Review:
    """`implied` tells whether the sentence makes a parameter's written value likely, though it does not hold it.

    `settled` are arguments that have passed before. They stay as they are.
    """
    fresh = replace(tool, parameters=tuple(p for p in tool.parameters if p.name not in settled))
    arguments = settled | mend(fresh, {name: value for name, value in written.items() if name not in settled}, said)
    country = country_arguments(fresh, arguments, said)
    arguments |= country
    standings = {p: standing(p, arguments[p.name], said) for p in fresh.parameters if p.name in arguments}
    standings |= {p: "unsaid" for p in standings if p.type == "boolean" and is_only_quoted(p, arguments, said)}
    derived = period_arguments(fresh, said) | country
    standings |= {p: "said" for p in standings if arguments[p.name] == derived.get(p.name)}
    kept = settled | {p.name: arguments[p.name] for p, found in standings.items() if found == "said"}
    spare = unused_numbers(tool, kept, said)
    misread = []
    for parameter in tool.parameters:
        if parameter.name in kept:
            continue
        if fault := _misreading(tool, parameter, parameter.name in arguments, kept, spare, said):
            misread.append(fault)
        elif standings.get(parameter) == "unsaid" and parameter.name in written and implied(parameter, dict(kept)):
            kept[parameter.name] = arguments[parameter.name]
    return Review({name: kept[name] for name in arguments if name in kept}, misread)


def is_forbidden(arguments: dict[str, Any], said: Said) -> bool:
    """Whether the request opens by forbidding something. The model reads past "do not", and makes the call."""
    opening = _FORBIDDING.match(said.text)
    spans = [said.locate(value) for value in arguments.values() if isinstance(value, str)]
    return bool(opening and not any(span and span[0] < opening.end() <= span[1] for span in spans))


def standing(parameter: Parameter, value: Any, said: Said) -> Standing:
    if (found := said_set(parameter, said)) and holds_set(value, found):
        return "said"
    if isinstance(value, list):
        ranged = said_range(parameter, said)
        standings = {"said" if item in ranged else standing(parameter, item, said) for item in value}
        return "false" if "false" in standings else "said" if standings == {"said"} else "unsaid"
    if isinstance(value, bool):
        is_named = said.share_said(" ".join(flag_words(parameter)))
        return "said" if is_named or said_switching(parameter, said) is value else "unsaid"
    choices = said_choices(parameter, said)
    if value in choices or (not choices and is_hinted_code(parameter, value, said)):
        return "said"
    if not isinstance(value, str):
        if is_another_measure(parameter, value, said):
            return "false"
        one = value == 1 and said.has_one(parameter.name)
        is_said = one or said.has_number(parameter, value) or value in hinted_amounts(parameter, said)
        return "said" if is_said else "unsaid"
    if (not parameter.enum and is_no_code(parameter, value, said)) or is_no_zone(parameter, value, said):
        return "false"
    if takes_zone(parameter) and said.zones:  # a zone that is named leaves no room for a guess
        return "said" if zone_words(parameter, value, said) or said.has_text(town_of(value)) else "false"
    if named := named_codes(parameter, said):  # another one, or this one is denied
        return "said" if is_typed(value, said) and value not in named else "unsaid"
    if parameter.enum:
        outranked = choices and parameter.type != "array"
        own = _distinctive(parameter, value)
        share = max(said.share_said(own), said.share_said(_VERB_ENDING.sub("", own)))
        return "said" if not outranked and (share >= 0.5 or said.has_code(value)) else "unsaid"
    if value == said_duration(parameter, value, said) or is_typed_duration(parameter, value, said):
        return "said"
    if days.short_layout(parameter) and (written := {days.write_date(parameter, day.day) for day in said.dates}):
        return "said" if value in written or said.has_text(value) else "false"
    time_said = is_said_time(value, said)
    if time_said is False or wants_more_than_a_time(parameter, value):
        return "false"
    if readings := days.read_date(value):
        # "In 2019" names no one day to the code, and the model's reading of it stands.
        in_said_year = not said.days and str(readings[0].year) in said.text
        is_said = any(said.has_day(day) or day in last_days(said) for day in readings)
        return "said" if in_said_year or is_said or said.has_text(value) else "false"
    return "said" if time_said else _string_standing(parameter, value, said)


def _distinctive(parameter: Parameter, value: str) -> str:
    """Less the words that every listed value has: "wash" does not say `cold_wash` rather than `hot_wash`."""
    common = set.intersection(*(set(stems(str(listed))) for listed in parameter.enum))
    if not common or len(parameter.enum) == 1:
        return value
    return " ".join(word for word in _WORD.findall(value) if not common.issuperset(stems(word)))


def _string_standing(parameter: Parameter, value: str, said: Said) -> Standing:
    name, digits = parameter.name.lower(), re.sub(r"\D", "", value)
    if not value.strip():
        return "unsaid" if value else "false"
    if _SERIAL.fullmatch(value) and len(digits) > 4 and not days.takes_date(parameter):
        return "said" if said.has_digits(digits) else "false"
    if any(not said.has_text(address) for address in _EMAIL.findall(value)):
        return "false"
    if (_PHONE_NAME.search(name) and not digits) or (_EMAIL_NAME.search(name) and not _EMAIL.match(value)):
        return "said" if "name" in parameter.description.lower() and said.has_text(value) else "false"
    # "My pizza order" has no number, and the model writes "pizza".
    if _REFERENCE_NAME.search(searchable_name(parameter.name)) and _PLAIN_WORDS.fullmatch(value):
        return "said" if f"'{value}'" in parameter.description else "false"
    if _VAGUE.fullmatch(value.lower()):
        return "said" if value in _QUOTED.findall(said.request) or said.request.strip() == value else "false"
    if stems(value) and stems(value) == stems(parameter.name):  # a placeholder: "city" for the city
        return "false"
    if said.has_text(value) or said.share_said(value) >= _SAID_SHARE or said.has_code(value):
        return "said"
    # What a Chinese sentence implies is a code or a translation. Other Chinese words are made up.
    return "false" if is_chinese(value) and is_chinese(said.text) else "unsaid"


def _misreading(
    tool: Tool, parameter: Parameter, written: bool, kept: dict[str, Any], spare: list[Number], said: Said
) -> Misreading | None:
    """A said value that no parameter took, where this one has none, or one that was not said."""
    if parameter.type == "array":
        return None
    taken = set(stems(" ".join(str(value) for value in [tool.name, *kept.values()])))
    # The words for such a value may be others than its own. A small code may be in the call by chance.
    is_derived = parameter.type == "string" or takes_year(parameter) or takes_month(parameter)
    choices = {
        value: words
        for value, words in said_choices(parameter, said).items()
        if not taken.issuperset(stems(words)) and not (is_derived and value in kept.values())
    }
    if choices:
        # Another code than the named one may be right: "the weather in Lyon, I am from Peru".
        return Misreading(parameter, ", ".join(choices.values()), certain=not (written and standard_of(parameter)))
    if parameter.type == "boolean" and not written:
        flag = flag_words(parameter)
        named = flag and taken.isdisjoint(flag) and set(flag) <= set(stems(f"{said.text} {said.request}"))
        # The model turns on a flag that it is asked about, even one that the user has turned down.
        return Misreading(parameter, "mentioned") if named and not is_turned_down(parameter, said) else None
    if not takes_amount(parameter):
        return None
    numbers = [n for n in spare if n.values(parameter) and (written or _is_labelled(n, parameter, said))]
    if written and not parameter.required:  # an optional number may be a default, which replaces nothing
        numbers = [number for number in numbers if _is_labelled(number, parameter, said) or len(spare) == 1]
    if not numbers:
        return None
    is_only_measure = len(numbers) == 1 and numbers[0].dimension and numbers[0].dimension == dimension_of(parameter)
    certain = bool(is_only_measure) or any(_is_labelled(number, parameter, said) for number in numbers)
    return Misreading(parameter, " or ".join(plain(number.values(parameter)[0]) for number in numbers), certain)


def _is_labelled(number: Number, parameter: Parameter, said: Said) -> bool:
    """Whether its unit, or a word beside it, points to the parameter."""
    if number.unit == "percent" and is_share(parameter):
        return True
    if parameter.required and converted(number.value, number.measure, parameter):
        return True
    before, after = neighbours(number, said)
    return not (before | after | set(stems(said.words(number))[1:])).isdisjoint(stems(parameter.name))
