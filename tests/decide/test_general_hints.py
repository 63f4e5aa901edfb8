"""Amounts that are said with no digits: Chinese counts, spans, hours, months and numbers in parts. No model."""

from datetime import date

import pytest

from appliance.decide.general.checks import review
from appliance.decide.general.choices import said_choices
from appliance.decide.general.decision import ToolDecision
from appliance.decide.general.hints import hinted_amounts
from appliance.decide.general.notes import with_notes
from appliance.decide.general.said import Said
from appliance.decide.general.verdict import judge
from appliance.tools import Parameter, Tool

TODAY = date(2031, 1, 29)


def integers(*names):
    return tuple(Parameter(name, "integer") for name in names)


def checked(text, parameters, written):
    return review(Tool("do", parameters=parameters), written, Said(text, TODAY), lambda *_: False, {}).arguments


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("再转八圈", [8]),
        ("送到十二楼", [12]),
        ("一区浇两桶", [1, 2]),
        ("限流两安", [2]),
        ("运三吨半沙子", [3.5]),
        ("结果是三比零", [3, 0]),
        ("给这家店打四星", [4]),
        ("我们一家五口", [5]),
        ("长四米二宽三米", [4.2, 3]),
        ("去五道口买三文鱼和三星手机", []),
        ("周三把门打开", []),
        ("做个四轮定位", []),
        ("扫一下二维码", []),
        ("五四节骑三轮车", []),
    ],
)
def test_a_chinese_numeral_counts_before_a_measure_word(text, numbers):
    assert [number.value for number in Said(text, TODAY).numbers] == numbers


@pytest.mark.parametrize(
    ("text", "name", "amounts"),
    [
        ("errors in the past hour", "minutes", [60]),
        ("pause it for a fortnight", "days", [14]),
        ("heat it, hour and a half", "minutes", [90]),
        ("hire it for a year", "months", [12]),
        ("over the last decade", "years", [10]),
        ("check it hourly", "interval_minutes", [60]),
        ("ring twice", "times", [2]),
        ("鸡蛋来两打", "count", [24]),
        ("来一份", "quantity", [1]),
        ("heat it to two fifteen", "celsius", [215]),
        ("open locker four oh nine", "locker", [409]),
        ("half an hour", "minutes", []),
        ("a year and a half", "months", []),
        ("twice a week", "days", []),
        ("it pays 20 an hour", "minutes", []),
        ("the last day of the week", "days", []),
        ("run it every hour", "minutes", []),
        ("water it twice", "zone", []),
        ("ring twice", "grams", []),
        ("来一份", "table", []),
        ("zone two twenty", "litres", []),
        ("make it two ten minute rounds", "rounds", []),
    ],
)
def test_words_hint_at_an_amount(text, name, amounts):
    (parameter,) = integers(name)
    assert list(hinted_amounts(parameter, Said(text, TODAY))) == amounts


def test_a_hint_bears_a_value_out_and_is_spelled_out_but_sets_nothing():
    days, text = integers("days"), "pause it for a fortnight"
    assert [checked(text, days, written) for written in ({"days": 14}, {"days": 4}, {})] == [{"days": 14}, {}, {}]
    assert with_notes(Said(text, TODAY), [Tool("do", parameters=days)]) == f"{text}\n(fortnight = 14)"


@pytest.mark.parametrize(
    ("text", "parameters", "written", "hour"),
    [
        ("start at 6 pm", integers("start_hour"), 6, 18),
        ("晚上八点开始", integers("hour"), 8, 20),
        ("start at 6 am", integers("hour"), 6, 6),
        ("start at 6:30", integers("hour"), 6, 6),
        ("start at 6 pm", (Parameter("hour", "integer", maximum=12),), 6, 6),
        ("start at 6 pm", (*integers("hour"), Parameter("half", "string", enum=("AM", "PM"))), 6, 6),
    ],
)
def test_an_hour_is_in_the_said_half_of_the_day(text, parameters, written, hour):
    name = parameters[0].name
    assert checked(text, parameters, {name: written}) == {name: hour}


@pytest.mark.parametrize(
    ("text", "parameter", "month"),
    [
        ("rainfall in October", Parameter("month", "integer"), 10),
        ("十一月份的账单", Parameter("month", "integer"), 11),
        ("the bill for May", Parameter("month", "integer"), 5),
        ("may I see the bill", Parameter("month", "integer"), None),
        ("rainfall in October", Parameter("month", "integer", description="0 is January"), None),
        ("rainfall in October", Parameter("day_of_month", "integer"), None),
    ],
)
def test_code_sets_a_named_month(text, parameter, month):
    assert checked(text, (parameter,), {parameter.name: 3}).get(parameter.name) == month


@pytest.mark.parametrize(
    ("text", "parameters", "arguments", "outcome"),
    [
        ("oven to two forty", integers("celsius"), {"celsius": 240}, "call"),
        ("oven to two forty", integers("celsius"), {"celsius": 40}, "unsure"),
        ("zone two forty", integers("zone", "litres"), {"zone": 2, "litres": 40}, "call"),
        ("zone two forty", integers("zone", "litres"), {"zone": 2, "litres": 240}, "unsure"),
        ("charge seven fifty", (Parameter("amount", "number"),), {"amount": 750}, "unsure"),
        ("move to one forty two point five", (Parameter("mm", "number"),), {"mm": 142.5}, "call"),
        ("move to one forty two point five", (Parameter("mm", "number"),), {"mm": 42.5}, "unsure"),
    ],
)
def test_a_number_in_parts_is_taken_whole_or_in_all_its_parts(text, parameters, arguments, outcome):
    tool = Tool("do", parameters=parameters)
    assert judge(ToolDecision("call"), tool, arguments, Said(text, TODAY)).outcome == outcome


@pytest.mark.parametrize(
    ("text", "name", "written", "value"),
    [
        ("limit it to 350 mA", "current_amps", 350, 0.35),
        ("charge at 7 kW", "watts", 7, 7000),
        ("限制在2千瓦", "power_w", 2, 2000),
        ("tune to 1.5 MHz", "frequency_khz", 1.5, 1500),
        ("cap it at 512 kbps", "down_mbps", 512, 0.512),
        ("pump it to 2 bar", "pressure_kpa", 2, 200),
    ],
)
def test_electrical_units_and_pressures_are_converted(text, name, written, value):
    assert checked(text, (Parameter(name, "number"),), {name: written}) == {name: value}


@pytest.mark.parametrize(
    ("text", "name", "amounts"),
    [
        ("from 1pm to 3:30pm", "duration_minutes", [150]),
        ("from 11pm until 2am", "hours", [3]),
        ("12 to 15 may", "nights", [3]),
        ("at 1pm or 3pm", "duration_minutes", []),
        ("from 1pm to 3pm", "reminder_minutes", []),
        ("12 to 15 may", "days", []),
    ],
)
def test_a_spans_ends_give_its_length(text, name, amounts):
    assert list(hinted_amounts(Parameter(name, "integer"), Said(text, TODAY))) == amounts


@pytest.mark.parametrize(("last", "is_kept"), [("2031-05-15", True), ("2031-05-16", False)])
def test_nights_give_a_stays_last_day(last, is_kept):
    days = tuple(Parameter(name, "string", format="date") for name in ("first", "last"))
    assert ("last" in checked("three nights from 12 may", days, {"first": "2031-05-12", "last": last})) == is_kept


def test_last_month_gives_a_month_and_its_year():
    parameters = Parameter("year", "integer", True), Parameter("month", "integer", True)
    assert checked("last month's bill", parameters, {"year": 2031, "month": 5}) == {"year": 2030, "month": 12}


@pytest.mark.parametrize(("written", "expected"), [(60, {"days": 60}), (24, {})])
def test_a_month_is_thirty_days(written, expected):
    assert checked("enough for two months", integers("days"), {"days": written}) == expected


@pytest.mark.parametrize(
    ("text", "listed", "named"),
    [
        ("打扫客厅", ("hallway", "living_room"), ["living_room"]),
        ("打扫主卧室", ("bedroom", "master_bedroom"), ["master_bedroom"]),
        ("调成天蓝色", ("blue", "sky blue"), ["sky blue"]),
        ("发个红包", ("red", "green"), []),
        ("查一下车票", ("first", "economy"), []),
        ("要一等座", ("first", "economy"), ["first"]),
    ],
)
def test_a_listed_value_by_its_chinese_name(text, listed, named):
    assert list(said_choices(Parameter("choice", "string", enum=listed), Said(text, TODAY))) == named


def test_weekdays_beside_any():
    day = Parameter("day", "string", True, enum=("any", "mon", "tue", "wed", "thu", "fri", "sat", "sun"))
    assert checked("周日有课吗", (day,), {"day": "wed"}) == {"day": "sun"}


@pytest.mark.parametrize(("name", "outcome"), [("list_events", "call"), ("set_events", "missing_value")])
def test_more_of_a_look_ups_results_is_no_change(name, outcome):
    tool = Tool(name, parameters=(Parameter("limit", "integer", True),))
    assert judge(ToolDecision("call"), tool, {"limit": 50}, Said("50 more events", TODAY)).outcome == outcome


@pytest.mark.parametrize(
    ("text", "is_certain"), [("park for an hour and 20 minutes", True), ("park, 80 please", False)]
)
def test_the_only_duration_certainly_belongs_to_a_miswritten_one(text, is_certain):
    tool = Tool("park", parameters=(Parameter("stay", "integer", description="In minutes."),))
    found = review(tool, {"stay": 35}, Said(text, TODAY), lambda *_: False, {})
    assert [(fault.words, fault.certain) for fault in found.misread] == [("80", is_certain)]


@pytest.mark.parametrize(
    ("text", "parameter", "amounts"),
    [
        ("fan to max", Parameter("speed", "integer", minimum=1, maximum=6), [6]),
        ("调到最小", Parameter("speed", "integer", minimum=1, maximum=6), [1]),
        ("all the way up", Parameter("percent", "integer"), [100]),
        ("on its lowest setting", Parameter("brightness", "integer", minimum=0, maximum=100), []),
        ("at max 4", Parameter("speed", "integer", maximum=6), []),
        ("full speed", Parameter("speed", "integer"), []),
        ("full speed", Parameter("minutes", "integer", maximum=90), []),
    ],
)
def test_a_levels_ends_come_from_its_range(text, parameter, amounts):
    assert list(hinted_amounts(parameter, Said(text, TODAY))) == amounts
