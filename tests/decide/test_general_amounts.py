"""Units, fractions and changes held against their sentences, with no model."""

from datetime import date

import pytest

from appliance.decide.general.amounts import changes_as_levels, copies_a_count, drops_a_part, keeps_other_unit
from appliance.decide.general.checks import review
from appliance.decide.general.said import Said
from appliance.tools import Parameter, Tool

TODAY = date(2031, 1, 29)

CELSIUS = Parameter("temp_c", "integer", True)
FAHRENHEIT = Parameter("target", "number", description="In degrees Fahrenheit.")
KILOS = Parameter("weight", "number", description="The weight in kilograms.")
CM = Parameter("cm", "number")
ML = Parameter("ml", "integer", True)
LEVEL = Parameter("level", "integer", True)
WAN = Parameter("budget", "number", description="预算，单位：万元")


def tool(*parameters, name="set_it", description=""):
    return Tool(name, description, parameters)


def reviewed(text, parameters, written):
    return review(tool(*parameters), written, Said(text, TODAY), lambda *_: False, {})


@pytest.mark.parametrize(
    ("text", "parameter", "written", "value"),
    [
        ("350 fahrenheit", CELSIUS, 350, 177),
        ("华氏35度", CELSIUS, 35, 2),
        ("180°C", CELSIUS, 180, 180),
        ("180 degrees", CELSIUS, 180, 180),
        ("-40°F", CELSIUS, -40, -40),
        ("28 celsius", FAHRENHEIT, 28, 82.4),
        ("9°F", Parameter("offset_celsius", "integer"), 9, 5),
        ("165 pounds", KILOS, 165, 74.84),
        ("165 pounds", KILOS, 74.8, 74.8),
        ("1234 g", KILOS, 1234, 1.234),
        ("三磅", KILOS, 3, 1.36),
        ("12 lb", Parameter("weight", "number", description="Weight in kg (or lb)."), 12, 12),
        ("30 miles", Parameter("speed", "number", description="In km per hour."), 30, 30),
        ("s=2 km=1", Parameter("s", "number", description="Substrate in mM."), 2, 2),
        ("40 inches", CM, 40, 101.6),
        ("950 mm", CM, 950, 95),
        ("half a metre", CM, 0.5, 50),
        ("three quarters of a litre", ML, 750, 750),
        ("a litre and a half", ML, 1500, 1500),
        ("2 litres and a half", ML, 2500, 2500),
        ("a litre of water", ML, 1, 1000),
        ("半升", ML, 500, 500),
        ("一升半", ML, 1500, 1500),
        ("3.3 kΩ", Parameter("ohms", "number"), 3.3, 3300),
        ("2 MΩ", Parameter("ohms", "number"), 2, 2e6),
        ("4.7 pF", Parameter("farads", "number"), 4.7, 4.7e-12),
        ("68 µF", Parameter("c", "number", description="Capacitance in farads."), 68, 6.8e-5),
        ("两厘米", Parameter("depth", "number", description="深度（毫米）"), 2, 20),
        ("预算65万", WAN, 650000, 65),
        ("预算5000元", WAN, 5000, 0.5),
        ("预算65", WAN, 65, 65),
        ("预算30000元", Parameter("budget", "number", description="预算，不超过5万元"), 30000, 30000),
        ("sales of $2.5 billion", Parameter("sales", "number", description="In millions of dollars."), 2.5e9, 2500),
    ],
)
def test_an_amount_ends_in_the_parameters_unit(text, parameter, written, value):
    arguments = reviewed(text, [parameter], {parameter.name: written}).arguments
    assert arguments == {parameter.name: value}
    assert not keeps_other_unit(tool(parameter), arguments, Said(text, TODAY))


def test_an_amount_stays_if_the_call_passes_its_unit():
    parameters, written = [KILOS, Parameter("unit", "string", enum=("kg", "lb"))], {"weight": 12, "unit": "lb"}
    assert reviewed("12 lb", parameters, written).arguments == written
    assert not keeps_other_unit(tool(*parameters), written, Said("12 lb", TODAY))


def test_a_required_amount_that_was_left_out_goes_to_the_repair():
    assert [fault.words for fault in reviewed("half a litre", [ML], {}).misread] == ["500"]


@pytest.mark.parametrize(("text", "values"), [("2 euros a kilo", [2]), ("half a kilo", [0.5]), ("read a meter", [])])
def test_an_article_is_not_always_one(text, values):
    assert [number.value for number in Said(text, TODAY).numbers] == values


@pytest.mark.parametrize(("text", "parameter"), [("1 cup", ML), ("1 lb", Parameter("kg", "integer"))])
def test_a_copy_that_code_cannot_convert_is_doubted(text, parameter):
    arguments = reviewed(text, [parameter], {parameter.name: 1}).arguments
    assert keeps_other_unit(tool(parameter), arguments, Said(text, TODAY))


def test_one_part_of_an_amount_is_doubted():
    both = tool(Parameter("feet", "integer"), Parameter("inches", "integer"))
    assert drops_a_part(tool(CM), {"cm": 152.4}, Said("5 feet 10", TODAY))
    assert not drops_a_part(both, {"feet": 5, "inches": 10}, Said("5 feet 10 inches", TODAY))
    assert not drops_a_part(tool(CM), {"cm": 5}, Said("5 cm 10 times", TODAY))


def is_change(text, of=None):
    return bool(changes_as_levels(of or tool(LEVEL), {"level": 5}, Said(text, TODAY)))


@pytest.mark.parametrize(
    "text",
    ["raise the desk by 5 cm", "lower it 5", "turn the oven up 5", "5 degrees warmer", "调高五度", "降低5"],
)
def test_a_change_is_no_level(text):
    assert is_change(text)
    assert not is_change(text, tool(LEVEL, name="adjustLevel"))
    assert not is_change(text, tool(LEVEL, Parameter("way", "string", enum=("up", "down"))))


@pytest.mark.parametrize(
    "text",
    ["raise it to 5", "turn it up to 5", "5 or more", "done by 5", "调高到五度", "up by 2, to 5", "no more than 5"],
)
def test_a_level_is_no_change(text):
    assert not is_change(text)


@pytest.mark.parametrize(
    ("text", "months"),
    [("a 30-year loan", 360), ("a year and a half", 18), ("half a year", 6), ("五年", 60), ("两年半", 30), ("半年", 6)],
)
def test_years_are_read_as_months(text, months):
    (number,) = Said(text, TODAY).numbers
    assert number.values(Parameter("term_months", "integer")) == [months]


@pytest.mark.parametrize(("text", "values"), [("住两晚", [2]), ("四星以上", [4]), ("三星的电视", []), ("上半年", [])])
def test_a_chinese_numeral_is_a_number_before_its_counter(text, values):
    assert [number.value for number in Said(text, TODAY).numbers] == values


GRAMS = Parameter("grams", "integer", True)
MINUTES = Parameter("minutes", "integer", True)


@pytest.mark.parametrize(
    ("text", "parameter", "value"),
    [
        ("for 45 minutes", CELSIUS, 45),
        ("烤40分钟", CELSIUS, 40),
        ("at 80 percent", MINUTES, 80),
        ("at 2000 rpm", MINUTES, 2000),
        ("for 100 km", Parameter("percent", "integer"), 100),
        ("10 ml", KILOS, 10),
        ("3勺", GRAMS, 3),
    ],
)
def test_a_number_that_measures_something_else_is_never_used(text, parameter, value):
    found = review(tool(parameter), {parameter.name: value}, Said(text, TODAY), lambda *_: True, {})
    assert (found.arguments, found.misread) == ({}, [])


def test_the_repair_is_told_the_number_that_fits():
    (fault,) = reviewed("25 minutes at 190 degrees", [CELSIUS], {"temp_c": 25}).misread
    assert (fault.parameter, fault.words) == (CELSIUS, "190")


@pytest.mark.parametrize(
    ("text", "parameter", "value"),
    [
        ("within 800m", Parameter("radius", "integer", description="In metres."), 800),
        ("r=3.5 h=10", CM, 3.5),
        ("20度电", Parameter("kwh", "integer"), 20),
        ("20 km", Parameter("km_per_litre", "integer"), 20),
        ("45 minutes", LEVEL, 45),
    ],
)
def test_an_unclear_measure_refuses_no_number(text, parameter, value):
    assert reviewed(text, [parameter], {parameter.name: value}).arguments == {parameter.name: value}


@pytest.mark.parametrize(
    ("name", "parameter", "amount", "count"),
    [
        ("feed_fish", GRAMS, "give them 5", "give them 5 pellets"),
        ("feed_fish", GRAMS, "5 grams for the fish", "feed the 5 fish"),
        ("feed_fish", GRAMS, "5 in tank 2", "the fish in tank 5"),
        ("feed_fish", GRAMS, "喂5克", "喂5次"),
        ("run_pump", MINUTES, "run it for 5", "run it until 5"),
        ("run_pump", MINUTES, "pump 5", "pump 5 for 12 minutes"),
    ],
)
def test_a_count_or_a_name_is_no_amount(name, parameter, amount, count):
    assert not copies_a_count(tool(parameter, name=name), {parameter.name: 5}, Said(amount, TODAY))
    assert copies_a_count(tool(parameter, name=name), {parameter.name: 5}, Said(count, TODAY))


@pytest.mark.parametrize(
    ("text", "written", "code"),
    [
        ("code 0472", "472", "0472"),
        ("改成零八三五", "835", "0835"),
        ("month 03", "3", "3"),
        ("472 or 0472", "472", "472"),
    ],
)
def test_a_code_keeps_its_leading_zeros(text, written, code):
    assert reviewed(text, [Parameter("code", "string")], {"code": written}).arguments == {"code": code}
