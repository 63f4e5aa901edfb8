"""A time zone in a call. The model writes "Chicago", or makes a name up: America/Dallas, Asia/Cairo."""

import re
from collections.abc import Sequence
from typing import Any

from appliance.decide.general.said import Said
from appliance.language.text import fold
from appliance.language.zones import find_zones, is_zone
from appliance.tools import Parameter, Tool

_ZONE = re.compile(r"(?:Africa|America|Asia|Atlantic|Australia|Europe|Indian|Pacific)/[\w/-]+")
_OF_ZONES = re.compile(r"zone|(?<![a-z])tz|时区", re.IGNORECASE)
_NAMES_STANDARD = re.compile(r"\b(?:iana|olson|tz database)\b", re.IGNORECASE)
_OTHER_FORMS = re.compile(r"\bor\b[^.]{0,20}\b(?:offset|abbreviation|city|place)", re.IGNORECASE)
_UNIVERSAL = re.compile(r"(?:Etc/)?(?:UTC|GMT)(?:[+-][\d:]{1,5})?")
_UTC_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:]+Z")
_ABOUT_TIME = re.compile(r"(?<![a-z])(?:time|tz|zone|timezone)\b|时间|时区")


def takes_zone(parameter: Parameter) -> bool:
    about = f"{parameter.name} {parameter.description}"
    if parameter.type != "string" or parameter.enum or not _OF_ZONES.search(about) or _OTHER_FORMS.search(about):
        return False
    return bool(_NAMES_STANDARD.search(about) or _ZONE.search(f"{about} {parameter.default}"))


def zone_notes(tools: Sequence[Tool], said: Said) -> dict[str, str]:
    """A place may be named for its own sake, and an optional zone then stays out."""
    is_about_time = _ABOUT_TIME.search(said.text)
    is_wanted = any((p.required or is_about_time) and takes_zone(p) for tool in tools for p in tool.parameters)
    return {said.words(zone): zone.name for zone in said.zones} if is_wanted else {}


def settle_zones(tool: Tool, written: dict[str, Any], said: Said) -> dict[str, Any]:
    """What is no zone gives way to the zone of the place that it ends in."""
    arguments = dict(written)
    for parameter in tool.parameters:
        if parameter.name in written and is_no_zone(parameter, value := written[parameter.name], said):
            place = fold(town_of(value)).text
            named = [zone.name for zone in find_zones(place) if zone.end - zone.start == len(place)]
            arguments[parameter.name] = named[0] if named else value
    if not any(_ZONE.fullmatch(str(value)) for value in arguments.values()):
        return arguments
    # A time that comes with its zone's name is not in UTC, whatever the tool's example ends in.
    return {name: value[:-1] if _UTC_TIME.fullmatch(str(value)) else value for name, value in arguments.items()}


def is_no_zone(parameter: Parameter, value: str, said: Said) -> bool:
    """The table lacks old names, such as US/Eastern, so the tool or the user may vouch for one."""
    if not takes_zone(parameter) or is_zone(value) or _UNIVERSAL.fullmatch(value) or value == parameter.default:
        return False
    return value not in re.findall(r"[\w/+-]+", parameter.description) and not ("/" in value and said.has_text(value))


def town_of(zone: str) -> str:
    return zone.rpartition("/")[2].replace("_", " ")


def zone_words(parameter: Parameter, value: Any, said: Said) -> list[str]:
    """The words that name this zone."""
    return [said.words(zone) for zone in said.zones if zone.name == value] if takes_zone(parameter) else []
