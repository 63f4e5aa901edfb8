"""An enum's values by the Chinese that its description gives them. No model."""

from datetime import date

import pytest

from appliance.decide.general.checks import standing
from appliance.decide.general.choices import said_choices
from appliance.decide.general.glosses import glosses
from appliance.decide.general.notes import with_notes
from appliance.decide.general.said import Said
from appliance.tools import Parameter, Tool

TODAY = date(2031, 1, 29)
WOODS = {"oak": "橡木", "pine": "松木", "ash": "白蜡木"}


def wood(description):
    return Parameter("wood", "string", description=description, enum=tuple(WOODS))


@pytest.mark.parametrize(
    "description",
    [
        "木料：橡木、松木或白蜡木。",
        "橡木/松木/白蜡木",
        "pine=松木，oak=橡木，ash=白蜡木",
        "oak 橡木 pine 松木 ash 白蜡木",
        "'oak' 表示橡木，'pine' 表示松木，'ash' 表示白蜡木",
        "松木（pine）、橡木（oak）或白蜡木（ash）",
    ],
)
def test_each_value_gets_its_own_word(description):
    assert glosses(wood(description)) == WOODS


@pytest.mark.parametrize("description", ["木料", "橡木或松木", "oak 为默认值", "oak, pine or ash", "橡、松、蜡"])
def test_a_remark_or_a_list_of_another_length_gives_none(description):
    assert glosses(wood(description)) == {}


def test_a_list_that_is_known_to_have_another_order_gives_none():
    assert glosses(Parameter("room", "string", description="厨房或卧室", enum=("bedroom", "kitchen"))) == {}


def test_the_wanted_word_is_spelled_out_and_no_other_value_counts_as_said():
    parameter, said = wood("橡木、松木、白蜡木"), Said("不要松木，来点白蜡木", TODAY)
    assert with_notes(said, [Tool("order", parameters=(parameter,))]).endswith("\n(白蜡木 = ash)")
    assert [standing(parameter, value, said) for value in WOODS] == ["unsaid", "unsaid", "said"]


@pytest.mark.parametrize(("text", "named"), [("二等座", ["second"]), ("第三", ["third"]), ("查一下二月三号的票", [])])
def test_a_numeral_names_an_ordinal_only_as_a_rank(text, named):
    seat = Parameter("seat", "string", enum=("first", "second", "third"))
    assert list(said_choices(seat, Said(text, TODAY))) == named


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("上个月花了多少", ["last_month"]),
        ("上上个月", []),
        ("本周", ["thisWeek"]),
        ("本周五", []),
        ("shut it", ["close"]),
        ("shut it off", []),
    ],
)
def test_common_periods_and_actions_need_no_description(text, named):
    parameter = Parameter("what", "string", enum=("last_month", "thisWeek", "close"))
    assert list(said_choices(parameter, Said(text, TODAY))) == named
