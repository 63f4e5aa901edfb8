"""Values that are said by other words than their own: a code by its label, a unit by another name. No model."""

from datetime import date

import pytest

from appliance.decide.general.checks import review
from appliance.decide.general.choices import said_choices
from appliance.decide.general.coded import text_code_labels
from appliance.decide.general.leftovers import is_taken
from appliance.decide.general.said import Said
from appliance.tools import Parameter, Tool

TODAY = date(2031, 1, 29)
YARD = Parameter("yard", "string", description="Y1 north field, Y2 orchard, Y3 kitchen garden.")
CYCLE = Parameter("cycle", "integer", description="1 quick rinse, 2 heavy pans, 3 delicate glass.")


def checked(text, parameters, written):
    return review(Tool("do", parameters=parameters), written, Said(text, TODAY), lambda *_: False, {}).arguments


@pytest.mark.parametrize(
    ("description", "enum", "labels"),
    [
        ("'d' for daily or 'w' for weekly", ("d", "w"), {"d": "daily", "w": "weekly"}),
        ("Supply: 1P single, 3P triple, NG gas.", (), {"1P": "single", "3P": "triple", "NG": "gas"}),
        ("A place in town, GPS optional.", (), {}),
        ("A code, e.g. AA first, BB second, CC third.", (), {}),
    ],
)
def test_a_description_lists_its_codes(description, enum, labels):
    assert text_code_labels(Parameter("code", "string", description=description, enum=enum)) == labels


@pytest.mark.parametrize(
    ("text", "parameter", "written", "value"),
    [
        ("water the orchard", YARD, "Y1", "Y2"),
        ("water the orchard", YARD, "orchard", "Y2"),
        ("water Y1 and skip the orchard", YARD, "Y1", "Y1"),
        ("water the garden", YARD, "Y3", "Y3"),
        ("water the garden", YARD, "Y1", None),
        ("anywhere but the orchard", YARD, "Y2", None),
        ("wash the pans", CYCLE, 2, 2),
        ("wash the pans and the glass", CYCLE, 2, None),
        ("no pans today", CYCLE, 2, None),
        ("not heavy pans", CYCLE, 2, None),
    ],
)
def test_a_whole_label_sets_its_code_and_a_word_of_it_bears_the_code_out(text, parameter, written, value):
    assert checked(text, (parameter,), {parameter.name: written}).get(parameter.name) == value


def test_an_iso_code_never_takes_the_place_of_the_tools_own():
    country = Parameter("country", "string", description="Country code: A Austria, CH Switzerland, H Hungary.")
    assert checked("for Austria", (country,), {"country": "Austria"}).get("country") != "AT"


def test_a_named_code_does_not_go_to_two_parameters():
    both = (YARD, Parameter("to", "string", description=YARD.description))
    assert checked("over to the orchard", both, {"yard": "Y1", "to": "Y2"}) == {"to": "Y2"}


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("喝了300毫升", ["ml"]),
        ("I lifted 90 kilos", ["kg"]),
        ("more than 20 feet", ["ft"]),
        ("十二盎司是多少公斤", ["kg", "oz"]),
        ("my feet hurt", []),
        ("not in kilos", []),
    ],
)
def test_a_listed_unit_is_known_by_its_other_names(text, units):
    parameter = Parameter("unit", "string", enum=("ml", "kg", "oz", "ft"))
    assert list(said_choices(parameter, Said(text, TODAY))) == units


@pytest.mark.parametrize(("value", "taken"), [("spare", True), ("a pair", True), ("the shed", False)])
def test_a_forgotten_text_is_not_filled_with_words_that_are_used(value, taken):
    lock = Parameter("lock", "string", True)
    tool = Tool("cut_spare_keys", parameters=(lock, Parameter("count", "integer")))
    assert is_taken(tool, {"count": 2}, lock, value, Said("cut a pair of spare keys for the shed", TODAY)) == taken
