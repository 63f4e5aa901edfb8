"""Times of day, as people say them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.language.times import DAY, find_times


def read(text):
    return [" or ".join(f"{m // 60:02}:{m % 60:02}" for m in time.readings) for time in find_times(text)]


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("at 7am", ["07:00"]),
        ("4:05 p.m. sharp", ["16:05"]),
        ("12am or 12pm", ["00:00", "12:00"]),
        ("noon till midnight", ["12:00", "00:00"]),
        ("at midday", ["12:00"]),
        ("18:30", ["18:30"]),
        ("06:30", ["06:30"]),
        ("6:30", ["06:30 or 18:30"]),
        ("6:30 this evening", ["18:30"]),
        ("5:30 each morning", ["05:30"]),
        ("7:30 on friday evening", ["19:30"]),
        ("every evening at 7:30", ["19:30"]),
        ("每天早上都在5:30", ["05:30"]),
        ("move the morning run to 5:30", ["05:30 or 17:30"]),
        ("at six thirty in the morning", ["06:30"]),
        ("seven oh five pm", ["19:05"]),
        ("nine forty-five pm", ["21:45"]),
        ("at 11 tonight", ["23:00"]),
        ("at 2 at night", ["02:00"]),
        ("a quarter to one in the afternoon", ["12:45"]),
        ("twenty-five past eight am", ["08:25"]),
        ("half past six", ["06:30 or 18:30"]),
        ("ten to three pm", ["15:00 or 14:50"]),
        ("9-11am", ["09:00 or 21:00", "11:00"]),
        ("下午两点二十", ["14:20"]),
        ("明早六点半", ["06:30"]),
        ("晚上十二点", ["00:00"]),
        ("中午一点一刻", ["13:15"]),
        ("上午八点零五分", ["08:05"]),
        ("晚上8:15", ["20:15"]),
        ("下午三点差十分", ["15:00 or 14:50"]),
        ("at 7", []),
        ("for 20 minutes", []),
        ("调亮一点", []),
    ],
)
def test_times(text, times):
    assert read(text) == times


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"0129:.- 点半差十零分刻", "at ", "pm", " to ", " past ", "ten", "noon", "下午"])))
def test_any_text_gives_times_within_a_day(pieces):
    text = "".join(pieces)
    for time in find_times(text):
        assert 0 <= time.start < time.end <= len(text)
        assert time.readings
        assert all(0 <= minutes < DAY for minutes in time.readings)
