import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.language.towns import Region, find_chinese_towns, town_named


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("Wichita", Region("US", "KS")),
        ("st. louis", None),
        ("Montréal", Region("CA", "QC")),
        ("PARIS", Region("FR")),
        ("雷克雅未克", Region("IS")),
        ("Springfield", None),
        ("Florida", None),
        ("Bali", None),
    ],
)
def test_a_name_means_one_town_only_if_that_is_well_known_and_far_the_largest(name, meant):
    assert town_named(name).meant == meant


@pytest.mark.parametrize("name", ["", "\n", "paris\tFR", "# Written", "Reykjav", "厨房"])
def test_other_text_is_no_town(name):
    assert town_named(name) is None


def test_chinese_names_in_either_script():
    found = find_chinese_towns("从紐約飞旧金山,再去重庆")
    assert [(town.start, town.end, town.town.english) for town in found] == [
        (1, 3, "New York"),
        (4, 7, "San Francisco"),
        (10, 12, "Chongqing"),
    ]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("北南京上海口旧金山 a"))
def test_towns_never_overlap(text):
    edges = [edge for town in find_chinese_towns(text) for edge in (town.start, town.end)]
    assert edges == sorted(edges)
