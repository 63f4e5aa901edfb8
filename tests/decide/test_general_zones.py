"""Time zones and hemispheres. No model."""

from datetime import date

import pytest

from appliance.decide.general.checks import review
from appliance.decide.general.notes import with_notes
from appliance.decide.general.said import Said
from appliance.decide.general.zones import takes_zone
from appliance.language.text import fold
from appliance.language.zones import find_zones
from appliance.tools import Parameter, Tool

TODAY = date(2031, 1, 29)
ZONE = Parameter("tz", "string", description="An IANA time zone.", required=True)
LATITUDE, LONGITUDE = Parameter("lat", "number"), Parameter("lng", "number")


def kept(text, arguments, *parameters):
    return review(Tool("do", parameters=parameters), arguments, Said(text, TODAY), lambda *_: False, {}).arguments


@pytest.mark.parametrize(
    ("text", "zones"),
    [
        ("from Dallas to São Paulo", ["America/Chicago", "America/Sao_Paulo"]),
        ("New York's time", ["America/New_York"]),
        ("in Japan", ["Asia/Tokyo"]),
        ("北京时间八点是伦敦几点", ["Asia/Shanghai", "Europe/London"]),
        ("6am central", ["America/Chicago"]),
        ("Pacific Standard Time", ["America/Los_Angeles"]),
        ("noon EST", ["America/New_York"]),
        ("美西时间", ["America/Los_Angeles"]),
        ("Central European Time", []),
        ("Australian Eastern time", []),
        ("6am central station", []),
        ("in Australia", []),  # it has several
        ("a van for sale", []),
        ("Dallas, Texas", ["America/Chicago"]),
        ("Birmingham, Alabama", []),
        ("Portland Maine", []),
        ("Paris, TX", []),
    ],
)
def test_a_zone_is_found_by_its_place_or_its_everyday_name(text, zones):
    assert [zone.name for zone in find_zones(fold(text).text)] == zones


@pytest.mark.parametrize(
    ("name", "description", "is_taken"),
    [
        ("zone", "Such as Europe/Oslo.", True),
        ("timeZone", "The IANA name.", True),
        ("zone", "The garden's zone.", False),
        ("timezone", "An IANA name or a UTC offset.", False),
        ("port", "An IANA port name.", False),
    ],
)
def test_only_a_parameter_that_asks_for_the_standard_takes_a_zone(name, description, is_taken):
    assert takes_zone(Parameter(name, "string", description=description)) == is_taken


@pytest.mark.parametrize(
    ("text", "written", "zone"),
    [
        ("in Tokyo", "Tokyo", "Asia/Tokyo"),
        ("in Dallas", "America/Dallas", "America/Chicago"),
        ("in Cairo", "Asia/Cairo", "Africa/Cairo"),
        ("悉尼几点", "悉尼", "Australia/Sydney"),
        ("at 9:00 Pacific", "Pacific", "America/Los_Angeles"),
        ("in Seattle", "America/Los_Angeles", "America/Los_Angeles"),
        ("in US/Eastern", "US/Eastern", "US/Eastern"),
        ("in UTC", "UTC", "UTC"),
        ("in Osaka", "Asia/Kolkata", None),
        ("in Lilliput", "Europe/Lilliput", None),
        ("in Osaka", "Europe/Munich", None),
    ],
)
def test_a_call_has_a_real_zone_that_was_said(text, written, zone):
    assert kept(text, {"tz": written}, ZONE).get("tz") == zone


def test_a_guess_never_stands_beside_a_named_zone():
    tool, said = Tool("do", parameters=(ZONE,)), Said("from Halifax to Paris", TODAY)
    for zone, stands in [("Europe/Paris", True), ("America/Halifax", True), ("Europe/Riga", False)]:
        assert bool(review(tool, {"tz": zone}, said, lambda *_: True, {}).arguments) == stands


def test_an_optional_zone_is_spelled_out_only_for_a_request_about_time():
    tools = [Tool("book", parameters=(Parameter("tz", "string", description=ZONE.description),))]
    assert with_notes(Said("a table in Munich", TODAY), tools) == "a table in Munich"
    assert with_notes(Said("at 8, Munich time", TODAY), tools) == "at 8, Munich time\n(munich = Europe/Berlin)"


@pytest.mark.parametrize(
    ("text", "written", "right"),
    [
        ("at 33.9° S, 18.4° E", (33.9, -18.4), (-33.9, 18.4)),
        ("53.5N 2.25W", (-53.5, 2.25), (53.5, -2.25)),
        ("12 degrees south, 77 west", (12, 77), (-12, -77)),
        ("南纬34.6 西经58.4", (34.6, 58.4), (-34.6, -58.4)),
        ("at -33.9, 18.4", (-33.9, 18.4), (-33.9, 18.4)),
    ],
)
def test_the_hemisphere_gives_the_sign(text, written, right):
    arguments = dict(zip(("lat", "lng"), written, strict=True))
    assert tuple(kept(text, arguments, LATITUDE, LONGITUDE).values()) == right


def test_a_point_in_one_value_gets_both_signs():
    text, pair = Parameter("latlng", "string"), Parameter("coordinates", "array", items="number")
    assert kept("17.8 S, 31.05 E", {"latlng": "17.8,-31.05"}, text) == {"latlng": "-17.8,31.05"}
    assert kept("17.8 S, 31.05 E", {"coordinates": [17.8, 31.05]}, pair) == {"coordinates": [-17.8, 31.05]}


def test_other_numbers_keep_their_sign():
    side = Parameter("side", "string", enum=("north", "south"))
    assert kept("46 south", {"lat": 46, "side": "south"}, LATITUDE, side) == {"lat": 46, "side": "south"}
    assert kept("a 60 W bulb", {"watts": 60}, Parameter("watts", "integer")) == {"watts": 60}
