from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.language.periods import find_periods

TODAY = date(2031, 1, 29)  # a Wednesday


@pytest.mark.parametrize(
    ("first", "last", "texts"),
    [
        ("2031-01-27", "2031-02-02", ["this week", "本周", "这个星期"]),
        ("2031-01-20", "2031-01-26", ["last week", "上周的"]),
        (
            "2030-12-01",
            "2030-12-31",
            ["last month", "in december", "december's bill", "上个月", "十二月份", "去年12月"],
        ),
        ("2031-02-01", "2031-02-28", ["next month", "for feb", "下月"]),
        ("2028-02-01", "2028-02-29", ["february 2028", "2028年2月"]),
        ("2030-05-01", "2030-05-31", ["may last year", "in may of 2030"]),
        ("2030-10-01", "2030-12-31", ["last quarter", "q4 2030", "the fourth quarter of last year", "去年第四季度"]),
        ("2030-01-01", "2030-12-31", ["last year", "in 2030", "去年", "2030年"]),
    ],
)
def test_periods(first, last, texts):
    for text in texts:
        assert [(str(p.first), str(p.last)) for p in find_periods(text, TODAY)] == [(first, last)], text


@pytest.mark.parametrize(
    "text",
    ["it may rain", "in july", "q3", "over the last month", "this weekend", "月底", "下个月底", "年底", "三个月"],
)
def test_a_doubtful_period_is_none(text):
    assert find_periods(text, TODAY) == []


WORDS = ["last ", "next ", "month", "week", " in ", "may ", "q4 ", "2999", "年", "12月", "上", "下", "季度", "year"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(WORDS)).map("".join), st.dates())
def test_periods_run_forwards_and_never_overlap(text, today):
    found = find_periods(text, today)
    assert all(period.first < period.last for period in found)
    edges = [edge for period in found for edge in (period.start, period.end)]
    assert edges == sorted(edges)
