from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.language.dates import find_dates

TODAY = date(2031, 1, 29)  # a Wednesday


def days(text, today=TODAY):
    return [said.day.isoformat() for said in find_dates(text, today)]


@pytest.mark.parametrize(
    ("day", "texts"),
    [
        ("2031-01-26", ["大前天", "3 days ago", "三天前", "last sunday", "上周日", "上个星期天"]),
        ("2031-01-27", ["the day before yesterday", "前天", "这周一", "monday this week"]),
        ("2031-01-28", ["yesterday", "last night", "昨晚", "last tuesday"]),
        ("2031-01-22", ["last wednesday", "a week ago", "上周三"]),
        ("2031-01-29", ["today", "tonight", "今天天气", "wednesday", "right now", "目前天气", "29 jan"]),
        ("2031-01-30", ["tomorrow", "明天天气", "明早", "on the 30th", "这个月30号"]),
        ("2031-01-31", ["the day after tomorrow", "后天", "friday", "this friday", "周五", "in two days", "两天后"]),
        ("2031-02-01", ["大后天", "this coming saturday", "the first of next month", "下个月一号", "2月1日"]),
        ("2031-02-03", ["monday", "next monday", "礼拜一", "下周一", "on the 3rd at noon", "friday, feb 3"]),
        ("2031-02-05", ["the coming wednesday", "in a week", "一周后", "a week from today"]),
        ("2031-02-06", ["a week from tomorrow", "thursday next week", "next week on thursday", "下星期四"]),
        ("2031-02-14", ["friday after next", "下下周五", "february the fourteenth", "二月十四号"]),
        ("2031-02-21", ["in twenty-three days", "the twenty-first of february"]),
        ("2031-02-28", ["in a month", "一个月以后", "the end of february", "the last day of next month"]),
        ("2031-02-01", ["sat morning", "sat at 9:30", "on sat", "the start of february", "beginning of next month"]),
        ("2031-01-31", ["by the end of the month", "this fri", "on fri 31 jan"]),
        ("2031-01-30", ["tommorow", "for 3 days from tomorrow"]),
        ("2030-07-01", ["since july 1"]),
        ("2031-01-05", ["january 5", "1月5日"]),
        ("2030-11-01", ["nov 1", "1 november last year"]),
        ("2031-10-30", ["oct 30"]),
        ("2032-01-05", ["january 5 next year", "明年1月5日"]),
        ("2029-06-16", ["this saturday, june 16, 2029"]),
        ("2032-02-29", ["feb 29th"]),
        ("2029-07-16", ["2029-07-16", "2029/7/16", "16.07.2029", "7/16/2029", "20290716", "2029-07-16t10:00"]),
        ("2029-07-16", ["july 16, 2029", "16th of jul 2029", "2029年7月16日", "二〇二九年七月十六号"]),
    ],
)
def test_days(day, texts):
    assert {text: days(text) for text in texts} == {text: [day] for text in texts}


@pytest.mark.parametrize(
    "text",
    [
        *("", "may i ask", "march 2029", "30 february", "03/04/2029", "on the 3rd floor", "in many days"),
        *("we sat down", "advice on sun cream", "the sun at 6pm", "on mon-fri", "the end of the road"),
        *("tomorrowland", "in 9999 years", "然后天气", "每周五", "一周三次", "13月5日", "order 120290716"),
    ],
)
def test_no_day(text):
    assert days(text) == []


def test_several_dates_come_in_order_with_their_words():
    text = "from tomorrow until 2031-03-02, or 查一下周五"
    found = [(text[said.start : said.end], said.relative) for said in find_dates(text, TODAY)]
    assert found == [("tomorrow", True), ("2031-03-02", False), ("周五", True)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("may 10-21", ["2031-05-10", "2031-05-21"]),
        ("may 10th to the 21st", ["2031-05-10", "2031-05-21"]),
        ("between 10 and 21 may", ["2031-05-10", "2031-05-21"]),
        ("五月十号到二十一号", ["2031-05-10", "2031-05-21"]),
        ("out on may 10, back on the 21st", ["2031-05-10", "2031-05-21"]),
        ("out on may 10, back two weeks later", ["2031-05-10", "2031-05-24"]),
        ("20 dec to 3 jan 2029", ["2028-12-20", "2029-01-03"]),
        ("2028年12月20日到1月3日", ["2028-12-20", "2029-01-03"]),
        ("20 oct to 10 nov", ["2031-10-20", "2031-11-10"]),
        ("rent it from 9 march to 2 march", ["2031-03-09", "2032-03-02"]),
        ("switch it on from 1 oct to 31 may", ["2031-10-01", "2032-05-31"]),
        ("move it from 9 march to 2 march", ["2031-03-09", "2031-03-02"]),
        ("move it from 28 dec 2031 to 3 jan", ["2031-12-28", "2032-01-03"]),
        ("move may 10 to 11:30", ["2031-05-10"]),
        ("send it on may 10 to 20 people", ["2031-05-10"]),
        ("between march 1 and april 30 last year", ["2030-03-01", "2030-04-30"]),
        ("the start of june to the end of august 2029", ["2029-06-01", "2029-08-31"]),
        ("这个月五号到二十号", ["2031-01-05", "2031-01-20"]),
        ("april 10 to 31", ["2031-04-10"]),
    ],
)
def test_one_date_completes_another(text, expected):
    assert days(text) == expected


def test_a_stated_today_is_believed():
    assert days("it's 28 feb 2020 today, so book tomorrow") == ["2020-02-29"]
    assert days("today's the 28th of feb 2020. yesterday, please") == ["2020-02-27"]
    assert days("tomorrow please, today is 2020-02-28") == ["2020-02-29"]
    assert days("今天是2020年2月28日，后天呢") == ["2020-03-01"]
    assert days("today is 2020-02-28") == ["2020-02-28"]


PIECES = [
    *("in", "next", "the", "of", "may", "31", "0", "9999", "th", "friday", "days", "years", "ago", "today is"),
    *("to", "later", "between", "and"),
    *"下周月号年后天十两-/.,",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, " "]) | st.text(max_size=2), max_size=12).map("".join), st.dates())
def test_any_text_gives_spans_in_order(text, today):
    edges = [edge for said in find_dates(text, today) for edge in (said.start, said.end)]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(text) for edge in edges)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("on valentine's day", ["2031-02-14"]),
        ("read on christmas eve", ["2030-12-24"]),
        ("new years day 2033", ["2033-01-01"]),
        ("明年元旦", ["2032-01-01"]),
        ("the christmas lights", []),
        ("turn on christmas lights", []),
    ],
)
def test_feasts_with_a_fixed_day(text, found):
    assert days(text) == found
