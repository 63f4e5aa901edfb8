"""A town with its region. The model guesses at both: "Biarritz, Spain", and Seattle for 休斯敦."""

import re
from collections.abc import Sequence
from typing import Any

from appliance.decide.general.iso_codes import is_typed
from appliance.decide.general.said import Said
from appliance.decide.general.standards import standard_of
from appliance.decide.general.town_forms import TownForm, town_form
from appliance.language.codes import Codes, english_name, find_named, look_up
from appliance.language.text import is_chinese
from appliance.language.towns import Region, Town, town_named
from appliance.tools import Tool

_PLACE = re.compile(r"(?P<town>[^,(\d]+)(?:(?P<comma>, ?)(?P<region>[^,\d]+))?")
_OWN_COUNTRY = re.compile(r"country_?(?:code|iso)?", re.IGNORECASE)  # and not a passport's
_SAME_START = 3  # letters


def town_notes(tools: Sequence[Tool], said: Said) -> dict[str, str]:
    """The English for each Chinese name, if a tool wants that."""
    forms = (town_form(parameter) for tool in tools for parameter in tool.parameters if said.towns)
    form = next((form for form in forms if form and form.is_english), None)
    return {said.words(found): _with_region(found.town.english, form, said) for found in said.towns} if form else {}


def settle_towns(tool: Tool, written: dict[str, Any], said: Said) -> dict[str, Any]:
    forms = {p.name: form for p in tool.parameters if p.name in written and (form := town_form(p))}
    spelt = {name: _as_spelt(written[name], said) for name in forms}
    values = {name: _in_english(spelt[name], said) if f.is_english else spelt[name] for name, f in forms.items()}
    return written | {name: _with_region(value, forms[name], said) for name, value in values.items()}


def country_arguments(tool: Tool, written: dict[str, Any], said: Said) -> dict[str, str]:
    """A required country's code, from the call's only town, if that is well known and no region was named."""
    coded = {p: s for p in tool.parameters if p.type == "string" and (s := standard_of(p)) and s.kind == "country"}
    if len(coded) != 1:
        return {}
    ((parameter, standard),) = coded.items()
    is_given = parameter.name in written and is_typed(written[parameter.name], said)
    if is_given or not parameter.required or parameter.enum or not _OWN_COUNTRY.fullmatch(parameter.name):
        return {}
    towns = [written[p.name] for p in tool.parameters if p.name in written and town_form(p)]
    if len(towns) != 1 or not said.has_text(towns[0]) or _named_regions(said):
        return {}
    region = (town := _town(towns[0], said)) and _meant_region(town, said)
    return {parameter.name: standard.write(look_up("country", region.country))} if region else {}


def misplaces_a_town(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether the model has added a region that has no such town, or put an unsaid town for one named in Chinese.

    Code does not put the named one in its place: 日照 is a city, but also sunshine.
    """
    values = (arguments[p.name] for p in tool.parameters if p.name in arguments and town_form(p))
    places = list(filter(None, map(_PLACE.fullmatch, values)))
    spans = [said.locate(place["town"]) for place in places]
    is_left_over = any((found.start, found.end) not in spans for found in said.towns)
    if is_left_over and not all(is_chinese(place["town"]) or said.has_text(place["town"]) for place in places):
        return True
    return any(_is_made_up(place["region"], _town(place["town"], said), said) for place in places)


def _as_spelt(value: str, said: Said) -> str:
    """Lahore for Lahar: the said town that begins as the written one does, if that was not said."""
    name, comma, region = value.partition(",")
    if len(name) <= _SAME_START or not name.isalpha() or said.has_text(name) or _is_well_known(name):
        return value
    alike = set(filter(town_named, re.findall(rf"\b{name[:_SAME_START]}[a-z]+\b", said.request)))
    return alike.pop() + comma + region if len(alike) == 1 else value


def _is_well_known(name: str) -> bool:
    return bool((town := town_named(name)) and town.meant)


def _in_english(value: str, said: Said) -> str:
    name, comma, region = value.partition(",")
    english = next((found.town.english for found in said.towns if said.words(found) == name), name)
    return value if is_chinese(region) else english + comma + region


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
    named = [codes[0] for codes in _named_regions(said)]
    typed = [code for code in re.findall(r"\b[A-Z]{2}\b", said.request) if look_up("state", code)]
    return town.meant if town.meant and {*named, *typed} <= set(town.meant) else None


def _is_made_up(region: str | None, town: Town | None, said: Said) -> bool:
    if not region or not town:
        return False
    states, countries = look_up("state", region), look_up("country", region)
    if not (states or countries) or any(known.state in states or known.country in countries for known in town.regions):
        return False
    named = _named_regions(said)
    return not (is_typed(region, said) or states in named or countries in named)


def _named_regions(said: Said) -> list[Codes]:
    return [found.codes for kind in ("state", "country") for found in find_named(kind, said.split)]
