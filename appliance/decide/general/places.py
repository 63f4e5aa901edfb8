"""A town with its region, in the form that the tool asks for: "Boulder, CO" for the user's "Boulder, Colorado"."""

import re

from appliance.language.codes import Kind, look_up
from appliance.tools import Parameter

_PLACE = re.compile(r"(?P<town>[^,\d]+, ?)(?P<region>[^,\d]{3,})")
_EXAMPLE = re.compile(r"[A-Z][\w.]+, ?(?P<region>[A-Z]\w+(?: [A-Z]\w+)?)")
_SHORT_STATE = re.compile(
    r"city, st\b|state code|(?:two|2)[- ]letter state|abbr\w+ state|state[^.]* (?:abbr|short form)"
)
_SHORT_COUNTRY = re.compile(r"country code|code of the country")
_IN_FULL = re.compile(r"(?:no|not|nothing|without|never) abbr|spel(?:led|t) out|in full")


def with_short_region(parameter: Parameter, value: str) -> str:
    place = _PLACE.fullmatch(value)
    if not place or not (kind := _shortened(parameter)):
        return value
    # Georgia is a state and a country, and only the town tells which.
    is_ambiguous = look_up("state", place["region"]) and look_up("country", place["region"])
    codes = look_up(kind, place["region"])
    return place["town"] + codes[0] if codes and not is_ambiguous else value


def _shortened(parameter: Parameter) -> Kind | None:
    """Which part the description shortens, in words or in its examples."""
    about = parameter.description.lower()
    examples = _EXAMPLE.findall(parameter.description)
    if _SHORT_COUNTRY.search(about) and "state" not in about and any(len(region) == 2 for region in examples):
        return "country"
    states = [region for region in examples if look_up("state", region)]
    if _IN_FULL.search(about) or any(len(region) > 2 for region in states):
        return None
    return "state" if states or _SHORT_STATE.search(about) else None
