"""Starts, ends, durations and corrected times held against their sentences, with no model."""

from datetime import date

import pytest

from appliance.decide.general.checks import review
from appliance.decide.general.corrections import ignores_correction
from appliance.decide.general.ends import runs_backwards
from appliance.decide.general.said import Said
from appliance.tools import Parameter, Tool

TODAY = date(2031, 1, 29)


def tool(names, description=""):
    return Tool("do", parameters=tuple(Parameter(name, "string", description=description) for name in names))


def checked(text, written, description=""):
    return review(tool(written, description), written, Said(text, TODAY), lambda *_: False, {}).arguments


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("until 7am, starting at 10pm", {"start_time": "22:00", "end_time": "07:00"}),
        ("stop at 4pm and begin at 1pm", {"startTime": "13:00", "stopTime": "16:00"}),
        ("早上八点结束，晚上九点开始", {"开始时间": "21:00", "结束时间": "08:00"}),
        ("off at 10pm, on at 8am", {"on_time": "08:00", "off_time": "22:00"}),
        ("18:00 close, 07:00 open", {"opens_at": "07:00", "closes_at": "18:00"}),
        ("晚上十点关，早上八点开", {"on_time": "08:00", "off_time": "22:00"}),
        ("till 20 April from 3 April", {"start_date": "2031-04-03", "end_date": "2031-04-20"}),
        ("through Friday, beginning tomorrow", {"date_from": "2031-01-30", "date_to": "2031-01-31"}),
        ("move it from 9 March to 2 March", {"from_date": "2031-03-09", "to_date": "2031-03-02"}),
        ("tomorrow until 5pm from 3pm", {"start": "2031-01-30T15:00", "end": "2031-01-30T17:00"}),
    ],
)
def test_swapped_ends_are_put_back_and_right_ones_stay(text, right):
    swapped = dict(zip(right, reversed(right.values()), strict=True))
    assert checked(text, swapped) == checked(text, right) == right


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("a room from 3 May to 6 May", {"arrival_date": "2031-05-03", "departure_date": "2031-05-06"}),
        ("from 2031-05-03 to 2031-05-06", {"arrival_date": "2031-05-03", "departure_date": "2031-05-06"}),
        ("mind the dog from 9am to 5pm", {"dropoff_time": "09:00", "pickup_time": "17:00"}),
        ("from Brest through Cork", {"origin": "Cork", "stop": "Brest"}),
        ("off at 10am, on at 8am", {"start_time": "10:00", "end_time": "08:00"}),
    ],
)
def test_ends_stay_where_the_names_or_the_words_leave_it_open(text, written):
    assert checked(text, written) == written


def test_a_date_in_the_wrong_year_keeps_its_place():
    written = {"check_in_date": "2021-02-10", "check_out_date": "2021-02-14"}
    assert list(checked("out on Feb 14, in on Feb 10", written).values()) == ["2031-02-10", "2031-02-14"]


@pytest.mark.parametrize(
    ("arguments", "backwards"),
    [
        ({"start_date": "2031-05-12", "end_date": "2031-05-04"}, True),
        ({"checkIn": "2031-05-12", "checkOut": "2031-05-04"}, True),
        ({"start": "2031-05-04T22:00", "end": "2031-05-04T02:00"}, True),
        ({"start": "2031-05-04T22:00", "end": "2031-05-04"}, False),
        ({"start_date": "2031-05-04", "end_date": "2031-05-04"}, False),
        ({"start_date": "2031-05-04", "end_date": "2031-05-12"}, False),
        ({"start_date": "03/04/2031", "end_date": "20/03/2031"}, False),
        ({"from_date": "2031-05-12", "to_date": "2031-05-04"}, False),
        ({"start_time": "22:00", "end_time": "07:00"}, False),
        ({"start_date": "2031-05-12"}, False),
    ],
)
def test_a_span_that_ends_before_it_starts_is_noticed(arguments, backwards):
    assert runs_backwards(tool(arguments), arguments) == backwards


@pytest.mark.parametrize(
    ("text", "description", "written", "value"),
    [
        ("for 45 minutes", "How long, as HH:MM:SS.", "45:00:00", "00:45:00"),
        ("for 90 minutes", "How long, as HH:MM:SS.", "00:90:00", "01:30:00"),
        ("for 1 hour 15", "A duration (H:MM).", "01:15:00", "1:15"),
        ("I ran it in 22:45", "A duration (H:MM:SS).", "0:22:45", "0:22:45"),
        ("skip to 4:10", "The position, as HH:MM:SS.", "00:04:10", "00:04:10"),
        ("jump to 12 minutes 30", "The position, as HH:MM:SS.", "12:30", "00:12:30"),
        ("跳到三分二十秒", "The offset, as mm:ss.", "3:20:00", "03:20"),
        ("skip to 45 seconds", "The offset, as mm:ss.", "45", "00:45"),
        ("the first 20 seconds, from 00:00", "The position, as mm:ss.", "00:00", "00:00"),
        ("at 3am for 3 minutes", "The time of day, as HH:MM.", "03:00", "03:00"),
    ],
)
def test_a_duration_stands_in_the_right_fields(text, description, written, value):
    assert checked(text, {"value": written}, description) == {"value": value}


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("at 8am, no, 10am", "08:00", "10:00"),
        ("at 5pm, I mean 5am", "5pm", "5am"),
        ("from 10pm, sorry, 11pm, to 7am", "22:00", "23:00"),
        ("tomorrow at 3pm, sorry, tomorrow at 4pm", "2031-01-30T15:00", "2031-01-30T16:00"),
        ("早上七点，不对，早上八点", "7:00", "8:00"),
    ],
)
def test_an_ignored_correction_of_a_time_is_noticed(text, first, second):
    said = Said(text, TODAY)
    assert ignores_correction(tool(["date"]), {"date": first}, said)
    assert not ignores_correction(tool(["date"]), {"date": second}, said)


@pytest.mark.parametrize(
    ("text", "names", "filled"),
    [
        ("pause it until 9 March", ["start_date", "end_date"], "end_date"),
        ("暂停到3月9日为止", ["from", "to"], "to"),
        ("pause it on 9 March", ["start_date", "end_date"], "start_date"),
        ("postpone the pause until 9 March", ["start_date", "end_date"], "start_date"),
        ("pause it until 9 March", ["start_date", "destination"], "start_date"),
    ],
)
def test_a_lone_day_after_until_is_the_end(text, names, filled):
    assert review(tool(names), {names[0]: "2031-03-09"}, Said(text, TODAY), lambda *_: False, {}).arguments == {
        filled: "2031-03-09"
    }
