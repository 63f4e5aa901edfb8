"""What plain code can set right in a call without asking: dates, codes, a percentage's scale, a copy's edges."""

import math
import re
from typing import Any

from appliance.decide.general import days
from appliance.decide.general.amounts import in_own_unit
from appliance.decide.general.bounds import settle_bounds
from appliance.decide.general.choices import said_choices
from appliance.decide.general.clock import settle_times
from appliance.decide.general.clock_forms import on_own_clock
from appliance.decide.general.coded import text_code_labels
from appliance.decide.general.copies import as_said
from appliance.decide.general.durations import said_duration
from appliance.decide.general.ends import settle_lone_end
from appliance.decide.general.hemispheres import settle_hemispheres
from appliance.decide.general.hours import settle_hours
from appliance.decide.general.iso_codes import settle_codes
from appliance.decide.general.long_numbers import settle_long_numbers
from appliance.decide.general.numbers import takes_amount
from appliance.decide.general.paths import settle_folders
from appliance.decide.general.periods import settle_period
from appliance.decide.general.pieces import settle_pieces
from appliance.decide.general.places import settle_towns
from appliance.decide.general.said import Said
from appliance.decide.general.sets import settle_sets
from appliance.decide.general.swaps import unswap
from appliance.decide.general.weekday_values import weekday_values
from appliance.decide.general.zones import settle_zones
from appliance.tools import Parameter, Scalar, Tool

_WANTS_FRACTION = re.compile(
    r"decimal(?! place)|fraction|(?:(?<![\d.])0(?:\.0)? (?:to|and)|(?:sum|up) to) 1(?:\.0)?(?!\.?\d)"
    r"|0\.\d+ [^.%]{0,40}\d%"
)
_WANTS_PERCENT = re.compile(r"percent|pct|%|\b100\b|百分")
_PERCENT_NAME = re.compile(r"(?<![a-z])(?:percent|pct)(?![a-z])")
_RATE_NAME = re.compile(r"(?<![a-z])(?:rate|ratio|probability|proportion|yield|return)(?![a-z])")
_PAID_NAME = re.compile(r"paid|pay|付")
_OFF_NAME = re.compile(r"(?<![a-z])off(?![a-z])|discount|reduction")


def mend(tool: Tool, written: dict[str, Any], said: Said) -> dict[str, Any]:
    arguments = written
    moments = (settle_sets, _settle_dates, settle_period, settle_times, settle_hours)
    for settle in (*moments, settle_codes, unswap, settle_lone_end, settle_bounds):
        arguments = settle(tool, arguments, said)
    for parameter in tool.parameters:
        value = arguments.get(parameter.name)
        if value is None or weekday_values(parameter):
            continue
        if (code := _said_code(parameter, arguments, said)) is not None:
            arguments[parameter.name] = code
        elif parameter.enum:
            continue
        elif takes_amount(parameter):
            number = in_own_unit(parameter, _as_share(parameter, value, said), written, said)
            if number % 1 == 0 or parameter.type == "number":
                arguments[parameter.name] = value if number == value else int(number) if number % 1 == 0 else number
        elif parameter.scalar_type == "number" and isinstance(value, list):
            arguments[parameter.name] = [_as_share(parameter, item, said) for item in value]
        elif parameter.scalar_type == "string" and isinstance(value, list):
            copies = ((as_said(parameter, item, said), item) for item in value)
            arguments[parameter.name] = [text if _fits(parameter, text) else item for text, item in copies]
        elif parameter.type == "string":
            duration = said_duration(parameter, value, said)
            text = duration or on_own_clock(parameter, as_said(parameter, value, said), said)
            arguments[parameter.name] = text if _fits(parameter, text) else value
    last = (settle_pieces, settle_long_numbers, settle_hemispheres, settle_towns, settle_zones, settle_folders)
    for settle in last:
        arguments = settle(tool, arguments, said)
    return arguments


def _said_code(parameter: Parameter, written: dict[str, Any], said: Said) -> Scalar | None:
    """The only one that was named. A value that was said itself stays."""
    value = written[parameter.name]
    if parameter.type == "integer":
        codes, stays = list(said_choices(parameter, said)), said.has_number(parameter, value)
    elif parameter.type == "string" and (labels := text_code_labels(parameter)):
        named = said_choices(parameter, said)
        codes = [code for code in named if code in labels and code not in written.values()]
        stays = value in named or (value in labels and value in said.request.split())
    else:
        return None
    return None if len(codes) != 1 else value if stays else codes[0]


def _settle_dates(tool: Tool, written: dict[str, Any], said: Said) -> dict[str, Any]:
    """A date that was not said gives way to one that was, in the order of the parameters."""
    arguments = dict(written)
    dated = [parameter for parameter in tool.parameters if parameter.type == "string" and days.takes_date(parameter)]
    readings = {parameter: days.read_date_for(parameter, written.get(parameter.name, "")) for parameter in dated}
    used = {day for found in readings.values() for day in found}
    # 03/04/2031 is one day throughout a call, whichever way the model has read it.
    meant = [next((day for day in options if day in used), options[0]) for options in said.days]
    spare = [day for day in meant if day not in used]
    for parameter, found in readings.items():
        value = written.get(parameter.name, "")
        day = next((day for day in found if said.has_day(day)), None)
        if day and said.has_text(value) and len(found) > 1:
            continue  # copied as it was said, and code knows no better which field is the month
        if not day and found and said.days:
            if len(spare) > len(dated):  # some are only talk, so their order says nothing
                spare.sort(key=lambda day: abs(day - found[0]))
            spare.sort(key=lambda day: (day.month, day.day) != (found[0].month, found[0].day))  # only its year is off
            # "From nine to five on Friday" has one day for both, but "three nights from Friday" has not.
            day = spare.pop(0) if spare else meant[-1] if days.has_time(value) else None
        elif len(dated) == len(spare) == 1:
            is_unread = value and days.short_layout(parameter) and not said.has_text(value)
            day = spare[0] if is_unread or (not value and parameter.format == "date") else day
        if (day := day or next(iter(found), None)) and _fits(parameter, text := days.write_date(parameter, day, value)):
            arguments[parameter.name] = text
    return arguments


def _as_share(parameter: Parameter, value: float, said: Said) -> float:
    """Where the tool says which it wants: 20% is 0.2 or 20, and 20% off is 80% paid."""
    sources = [number for number in said.numbers if number.gives(parameter, value)]
    if len(sources) != 1 or sources[0].unit != "percent":
        return value
    source, name = sources[0], parameter.name.lower()
    is_fraction = not (math.isclose(abs(value), abs(source.value)) or math.isclose(value, 100 - source.value))
    percent = value * 100 if is_fraction else value
    if source.paid is not None and _PAID_NAME.search(name):
        percent = source.paid
    elif source.paid is not None and _OFF_NAME.search(name):
        percent = 100 - source.paid
    if parameter.maximum in (1, 100):
        is_fraction = parameter.maximum == 1
    elif _WANTS_FRACTION.search(parameter.description.lower()):
        is_fraction = True
    elif _PERCENT_NAME.search(name):
        is_fraction = False
    elif parameter.scalar_type == "number" and _RATE_NAME.search(name) and not parameter.maximum:
        # A rate with no unit is a plain ratio.
        is_fraction |= not _WANTS_PERCENT.search(f"{name} {parameter.description.lower()}")
    return round(percent / 100 if is_fraction else percent, 12)


def _fits(parameter: Parameter, text: str) -> bool:
    return parameter.min_length <= len(text) <= parameter.max_length
