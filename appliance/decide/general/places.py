"""A town with its region. The model guesses at both: "Biarritz, Spain", and Seattle for 休斯敦."""

import re
from collections.abc import Sequence
from typing import Any

from appliance.decide.general.iso_codes import is_typed
from appliance.decide.general.said import Said
from appliance.decide.general.town_forms import TownForm, town_form
from appliance.language.codes import english_name, find_named, look_up
from appliance.language.text import is_chinese
from appliance.language.towns import Region, SaidTown, Town, town_named
from appliance.tools import Tool

_PLACE = re.compile(r"(?P<town>[^,\d]+)(?:(?P<comma>, ?)(?P<region>[^,\d]+))?")


def town_notes(tools: Sequence[Tool], said: Said) -> dict[str, str]:
    """The English for each Chinese name, if a tool wants that."""
    forms = (town_form(parameter) for tool in tools for parameter in tool.parameters if said.towns)
    form = next((form for form in forms if form and form.is_english), None)
    return {said.words(found): _in_english(found, form, said) for found in said.towns} if form else {}


def settle_towns(tool: Tool, written: dict[str, Any], said: Said) -> dict[str, Any]:
    forms = {p.name: form for p in tool.parameters if p.name in written and (form := town_form(p))}
    arguments = written | _translated(forms, written, said)
    return arguments | {name: _with_region(arguments[name], form, said) for name, form in forms.items()}


def misplaces_a_town(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether the model has added a state or a country in which no such town is known."""
    places = (_PLACE.fullmatch(str(arguments.get(p.name, ""))) for p in tool.parameters if town_form(p))
    return any(_is_made_up(place["region"], _town(place["town"], said), said) for place in places if place)


def _translated(forms: dict[str, TownForm], written: dict[str, Any], said: Said) -> dict[str, str]:
    """A Chinese name gives way to the English one. So does an unsaid town, if one is wrong and one left over."""
    spans = {name: said.locate(written[name].partition(",")[0]) for name in forms}
    wrong = [name for name, span in spans.items() if not span and not said.has_text(written[name])]
    spare = [found for found in said.towns if (found.start, found.end) not in spans.values()]
    meant = {wrong[0]: spare[0]} if len(wrong) == len(spare) == 1 else {}
    named = {said.words(found): found for found in said.towns}
    meant |= {name: named[town] for name in forms if (town := written[name].partition(",")[0]) in named}
    return {name: _in_english(found, forms[name], said) for name, found in meant.items() if forms[name].is_english}


def _in_english(found: SaidTown, form: TownForm, said: Said) -> str:
    return _with_region(found.town.english, form, said)


def _with_region(value: str, form: TownForm, said: Said) -> str:
    """Code adds or replaces a region only for a well-known town, and never one that the user gave."""
    if not (place := _PLACE.fullmatch(value)) or is_chinese(value):
        return value
    given, town = place["region"], _town(place["town"], said)
    is_wanted = _is_made_up(given, town, said) if given else form.needs_region and said.has_text(value)
    meant = _meant_region(town, said) if town and is_wanted else None
    if given and town and form.country == "name" and Region(given) in town.regions:  # "Munich, DE" is not in Delaware
        meant = None if any(known.state == given for known in town.regions) else Region(given)
    region = (meant and form.write(meant)) or (given and _respelt(given, form))
    return f"{place['town']}{place['comma'] or ', '}{region}" if region else value


def _respelt(region: str, form: TownForm) -> str:
    state, country = look_up("state", region), look_up("country", region)
    if form.country == "code":
        return country[0] if country and not state and len(region) > 2 else region
    # Georgia is a state and a country, and CA the code of either.
    if not state or not form.state or (country and (form.country or form.state == "code")):
        return region
    return state[0] if form.state == "code" else english_name("state", state[0]) or region


def _town(name: str, said: Said) -> Town | None:
    """A Chinese name tells more than its English one: 苏州 and 宿州 are both Suzhou."""
    span = said.locate(name)
    return next((found.town for found in said.towns if (found.start, found.end) == span), None) or town_named(name)


def _meant_region(town: Town, said: Said) -> Region | None:
    """None if the request has some other region, as "Portland Maine" has."""
    named = [found.codes[0] for kind in ("state", "country") for found in find_named(kind, said.split)]
    typed = [code for code in re.findall(r"\b[A-Z]{2}\b", said.request) if look_up("state", code)]
    return town.meant if town.meant and {*named, *typed} <= set(town.meant) else None


def _is_made_up(region: str | None, town: Town | None, said: Said) -> bool:
    if not region or not town:
        return False
    states, countries = look_up("state", region), look_up("country", region)
    if not (states or countries) or any(known.state in states or known.country in countries for known in town.regions):
        return False
    named = [found.codes for kind in ("state", "country") for found in find_named(kind, said.split)]
    return not (is_typed(region, said) or states in named or countries in named)
