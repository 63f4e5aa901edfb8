"""How a parameter wants a town written: "Boulder, CO", "Lyon, France", or only in English."""

import re
from typing import Literal

from msgspec import Struct

from appliance.decide.general.words import name_words
from appliance.language.codes import english_name, look_up
from appliance.language.text import is_chinese
from appliance.language.towns import Region
from appliance.tools import Parameter

Spelling = Literal["code", "name"]

_TOWN = re.compile(r"\b(?:city|town)\b")
_MORE_THAN_A_TOWN = re.compile(r"\b(?:street|address|district|neighbou?rhood|iana|slug)\b")
_EXAMPLE = re.compile(r"[A-Z][\w.]+, ?(?P<region>[A-Z]\w+(?: [A-Z]\w+)?)")
_WITH = r"\b(?:city|town)>?(?:, ?<?| (?:and|followed by|plus) (?:its |the )?)"
_WITH_STATE, _WITH_COUNTRY = re.compile(rf"{_WITH}(?:state|st)\b"), re.compile(rf"{_WITH}country\b")
_SHORT_STATE = re.compile(
    r"city, st\b|state code|(?:two|2)[- ]letter state|abbr\w+ state|state[^.]{0,80}[ (](?:abbr|short form)"
)
_SHORT_COUNTRY = re.compile(r"country code|code of the country")
_IN_FULL = re.compile(r"(?:no|not|nothing|without|never) abbr|(?:spel(?:led|t)|written) out|in full")
_OTHER_PARTS = re.compile(r"\b(?:alone|only|bare|just|by itself|without)\b|city, \w+, country")
_OWN_WORDS = re.compile(r"as (?:it was |the \w+ )?(?:said|wrote|written|names)|own words")


class TownForm(Struct, frozen=True):
    """None where the description does not show that part."""

    state: Spelling | None
    country: Spelling | None
    needs_region: bool
    is_english: bool
    has_provinces: bool

    def write(self, region: Region) -> str | None:
        if region.state and self.state and (region.country == "US" or self.has_provinces):
            return region.state if self.state == "code" else english_name("state", region.state)
        if self.country:
            return region.country if self.country == "code" else english_name("country", region.country)
        return None


def town_form(parameter: Parameter) -> TownForm | None:
    """None unless the parameter takes a town."""
    about = " ".join([*name_words(parameter.name), parameter.description.lower()])
    shown = _EXAMPLE.findall(parameter.description)
    states = [region for region in shown if look_up("state", region)]
    countries = [region for region in shown if look_up("country", region) and region not in states]
    if parameter.type != "string" or parameter.enum or not (states or countries or _TOWN.search(about)):
        return None
    with_state, with_country = _WITH_STATE.search(about), _WITH_COUNTRY.search(about)
    state: Spelling | None = None
    country: Spelling | None = "name" if countries or with_country else None
    if _SHORT_COUNTRY.search(about) and "state" not in about and any(len(region) == 2 for region in shown):
        country = "code"
    elif (with_state or states) and (_IN_FULL.search(about) or (states and all(len(s) > 2 for s in states))):
        state = "name"
    elif (states or _SHORT_STATE.search(about)) and not _IN_FULL.search(about) and all(len(s) == 2 for s in states):
        state = "code"
    is_plain = not _MORE_THAN_A_TOWN.search(about)
    needs_region = is_plain and bool(with_state or with_country) and not _OTHER_PARTS.search(about)
    is_english = bool(state or country or "english" in about) and not _OWN_WORDS.search(about)
    has_provinces = not country or bool(re.search("province|canad", about))
    return TownForm(state, country, needs_region, is_plain and is_english and not is_chinese(about), has_provinces)
