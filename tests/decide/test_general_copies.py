"""Names, paths, long numbers and timestamps that must come through as they were said. No model."""

from datetime import date

import pytest

from appliance.decide.general.checks import review
from appliance.decide.general.clock import is_said_time
from appliance.decide.general.leftovers import named_in_passing, unfinished_list
from appliance.decide.general.paths import drops_a_port, invents_a_host
from appliance.decide.general.said import Said
from appliance.tools import Parameter, Tool

TODAY = date(2031, 1, 29)
TEXT = Parameter("value", "string")
FOLDER = Parameter("folder", "string")
TOWN = Parameter("city", "string", True)
COUNTRY = Parameter("country_code", "string", True, "Two-letter ISO country code.")


def checked(text, written, *parameters):
    return review(Tool("do", parameters=parameters), written, Said(text, TODAY), lambda *_: False, {}).arguments


@pytest.mark.parametrize(
    ("text", "written", "expected"),
    [
        ("tell Annika Thorssen", "Annika Thorsen", "Annika Thorssen"),
        ("write to ida.holm@example.org", "idaholm@example.org", "ida.holm@example.org"),
        ("restart cache-east now", "cache-eas", "cache-east"),
        ("ring +4755501234", "4755501234", "+4755501234"),
        ("close TASK-418", "TAS-418", "TASK-418"),
        ("mask it with ####", "######", "####"),
        ("read logs/boot.txt", "boot.txt", "logs/boot.txt"),
        ("trains to Chicaggo station", "Chicago station", "Chicago station"),
        ("talk about Norwegians today", "Norwegian", "Norwegian"),
        ("find dry-suits", "dry-suit", "dry-suit"),
        ("add 12+4755501234", "4755501234", "4755501234"),
    ],
)
def test_a_text_is_set_back_to_the_said_one(text, written, expected):
    assert checked(text, {"value": written}, TEXT) == {"value": expected}


@pytest.mark.parametrize("parameters", [(TEXT, FOLDER), (Parameter("value", "string", description="The name only."),)])
def test_a_folder_is_not_added_where_the_tool_takes_it_apart(parameters):
    assert checked("read logs/boot.txt", {"value": "boot.txt"}, *parameters) == {"value": "boot.txt"}


@pytest.mark.parametrize(
    ("arguments", "is_dropped"),
    [({"host": "nas.lan"}, True), ({"host": "nas.lan:8080"}, False), ({"host": "nas.lan", "port": 8080}, False)],
)
def test_a_host_without_its_port(arguments, is_dropped):
    assert drops_a_port(Tool("probe"), arguments, Said("probe nas.lan:8080", TODAY)) == is_dropped


@pytest.mark.parametrize(
    ("text", "description", "is_invented"),
    [
        ("open the marina's site", "", True),
        ("open Marina.example", "", False),
        ("open the tide page", "A page of https://marina.example.", False),
    ],
)
def test_a_url_on_a_host_that_nobody_gave(text, description, is_invented):
    tool = Tool("browse", parameters=(Parameter("url", "string", description=description),))
    assert invents_a_host(tool, {"url": "https://www.marina.example/"}, Said(text, TODAY)) == is_invented


@pytest.mark.parametrize(
    ("text", "written", "expected"),
    [
        ("pay 2,468,100.25", 246810.25, {"amount": 2468100.25}),
        ("借 40 万", 40000, {"amount": 400000}),
        ("pay 63,800", 63000, {"amount": 63800}),
        ("pay 63,800", 91000, {}),
        ("pay 63,800 or 63,700", 63000, {}),
        ("a radius of 2.5 × 10⁻⁴", 0.00025, {"amount": 0.00025}),
        ("a mass of 3 × 10⁶", 3000000, {"amount": 3000000}),
        ("save a quarter of a million", 250000, {"amount": 250000}),
    ],
)
def test_a_long_number(text, written, expected):
    assert checked(text, {"amount": written}, Parameter("amount", "number")) == expected


@pytest.mark.parametrize("stamp", ["2031-03-02T08:15:40Z", "2031-03-02T21:00:00+05:30", "2031-03-02T00:05"])
def test_a_typed_timestamp_stays(stamp):
    assert checked(f"hold it until {stamp}", {"value": stamp}, TEXT) == {"value": stamp}
    assert len(Said(f"hold it until {stamp}", TODAY).times) == 1


def test_an_example_in_the_description_shows_that_a_date_is_wanted():
    start = Parameter("begin", "string", description="Local, e.g. 2020-05-04T13:00:00.")
    assert checked("tomorrow 8am", {"begin": "2020-05-08T08:00:00"}, start) == {"begin": "2031-01-30T08:00:00"}


@pytest.mark.parametrize(
    ("text", "written", "expected"), [("at 2am", "2:00", "02:00"), ("9am to 11.30", "11:30", "11:30")]
)
def test_a_time_of_day(text, written, expected):
    assert checked(text, {"at": written}, Parameter("at", "string", description="HH:MM")) == {"at": expected}


@pytest.mark.parametrize(("written", "is_said"), [("14:30", True), ("02:30", False)])
def test_a_dotted_time_after_noon_has_one_reading(written, is_said):
    assert is_said_time(written, Said("from 10am to 14.30", TODAY)) == is_said


def test_a_misspelt_town_gives_way_to_the_said_one():
    assert checked("rain in Mombasa", {"city": "Mombra"}, TOWN) == {"city": "Mombasa"}


@pytest.mark.parametrize(
    ("text", "written", "country"),
    [
        ("rain in Mombasa", {"city": "Mombasa"}, "KE"),
        ("rain in Mombasa", {"city": "Mombasa", "country_code": "MO"}, "KE"),
        ("Mombasa, any rain ?", {"city": "Mombasa"}, "KE"),
        ("rain in Paris, Texas", {"city": "Paris"}, None),
        ("rain in Springfield", {"city": "Springfield"}, None),
    ],
)
def test_a_well_known_town_gives_a_required_country(text, written, country):
    assert checked(text, written, TOWN, COUNTRY).get("country_code") == country


def test_numbers_whose_units_fit_are_not_swapped():
    written = {"loan": 9000, "term_months": 36}
    parameters = Parameter("loan", "number"), Parameter("term_months", "integer")
    assert checked("monthly cost of a 9000 loan over 3 years", written, *parameters) == written


@pytest.mark.parametrize(("written", "expected"), [(0.042, 4.2), (4.2, 4.2), (-4.2, -4.2)])
def test_a_parameter_named_for_percent_takes_no_fraction(written, expected):
    change = Parameter("change_percent", "number", description="Negative for a loss.")
    assert checked("it moved 4.2%", {"change_percent": written}, change) == {"change_percent": expected}


@pytest.mark.parametrize(("text", "is_named"), [("put nails on my shed list", True), ("put nails on my list", False)])
def test_a_name_before_the_parameters_noun_is_worth_a_repair(text, is_named):
    tool = Tool("add", parameters=(Parameter("item", "string"), Parameter("list_name", "string")))
    assert bool(named_in_passing(tool, {"item": "nails"}, Said(text, TODAY))) == is_named


def test_a_list_that_stops_before_a_code_with_a_hyphen_is_unfinished():
    tool = Tool("enrol", parameters=(Parameter("ids", "array"),))
    assert unfinished_list(tool, {"ids": ["u-17"]}, Said("enrol u-17 and u-94", TODAY))


def test_the_items_of_a_list_are_set_back_too():
    paths, written = Parameter("paths", "array"), {"paths": ["shop", "docs/old"]}
    assert checked("purge /shop and docs/old", written, paths) == {"paths": ["/shop", "docs/old"]}
    relative = Parameter("paths", "array", description="Relative to the site.")
    assert checked("purge /shop and docs/old", written, relative) == written


@pytest.mark.parametrize(
    ("value", "is_kept"),
    [("pizza", False), ("外卖", False), ("A-1042", True), ("KXQPLM", True), ("latest", True)],
)
def test_a_plain_word_is_no_order_number(value, is_kept):
    order = Parameter("order_id", "string", description="From the receipt, or 'latest'.")
    assert bool(checked(f"where is my {value} order", {"order_id": value}, order)) == is_kept


@pytest.mark.parametrize(
    ("text", "goes_on"), [("rye and oats, eggs are in stock", False), ("rye and oats, and eggs", True)]
)
def test_a_list_ends_with_the_item_after_its_and(text, goes_on):
    tool = Tool("add", parameters=(Parameter("items", "array"),))
    assert bool(unfinished_list(tool, {"items": ["rye", "oats"]}, Said(text, TODAY))) == goes_on


@pytest.mark.parametrize(
    ("text", "value", "is_kept"),
    [("add some stuff", "stuff", False), ("加点东西", "东西", False), ("name it 'things'", "things", True)],
)
def test_a_vague_word_is_no_value_unless_it_is_quoted(text, value, is_kept):
    assert bool(checked(text, {"value": value}, TEXT)) == is_kept


def test_an_example_right_after_a_chinese_word_shows_that_a_code_is_wanted():
    currency = Parameter("to", "string", description="目标币种，如USD")
    assert checked("换成日元", {"to": "日元"}, currency) == {"to": "JPY"}
