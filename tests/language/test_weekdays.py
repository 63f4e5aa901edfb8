import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.language.text import fold
from appliance.language.weekdays import WEEK, find_weekdays, weekday_named


def days(text):
    return ["".join(map(str, sorted(said.days))) for said in find_weekdays(fold(text).text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("on weekdays", "01234"),
        ("at the weekend", "56"),
        ("every morning", "0123456"),
        ("Tuesdays and Fridays", "14"),
        ("Mon, Wed & Sat", "025"),
        ("Tues-Thurs", "123"),
        ("Friday through Monday", "0456"),
        ("weekdays and on Saturday", "012345"),
        ("every day from Monday to Friday", "01234"),
        ("every day except Saturday and Sunday", "01234"),
        ("weekdays, but not Friday", "0123"),
        ("except on Sundays", "012345"),
        ("工作日", "01234"),
        ("周一到周四", "0123"),
        ("星期一至五", "01234"),
        ("每周一三五", "024"),
        ("周一、三、五", "024"),
        ("礼拜二和礼拜天", "16"),
        ("周六日", "56"),
        ("周一三点", "0"),
        ("周三一起去", "2"),
        ("周一到五点", "0"),
        ("除了周五工作日", "0123"),
        ("除了周日以外每天", "012345"),
        ("每天，周六周日除外", "01234"),
    ],
)
def test_a_phrase_gives_its_days(text, expected):
    assert days(text) == [expected]


@pytest.mark.parametrize("text", ["when the sun sets", "I sat down", "a month", "每周三次", "这周天气", "friendly"])
def test_other_words_are_no_days(text):
    assert days(text) == []


def test_days_in_other_clauses_stay_apart():
    assert days("I am away on Sunday, so water on Monday and Tuesday") == ["6", "01"]


def test_a_tools_values_name_days():
    assert [weekday_named(name) for name in ("Tuesday", "tue", "TU", "周二", "T", "tuna")] == [1, 1, 1, 1, None, None]


PIECES = [
    "monday",
    "sat",
    "weekdays",
    "daily",
    " to ",
    " except ",
    "not",
    ",",
    " ",
    "周",
    "一",
    "日",
    "到",
    "除了",
    "除外",
]


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_days_within_it(text):
    for said in find_weekdays(text):
        assert 0 <= said.start < said.end <= len(text)
        assert frozenset() < said.days <= WEEK
