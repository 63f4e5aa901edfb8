"""Towns and their regions, with no model."""

from datetime import date

import pytest

from appliance.decide.general.checks import review
from appliance.decide.general.notes import with_notes
from appliance.decide.general.places import misplaces_a_town
from appliance.decide.general.said import Said
from appliance.tools import Parameter, Tool

TODAY = date(2031, 1, 29)
EITHER = "As 'City, ST' or 'City, Country'."


def tool(description, *names):
    return Tool("do", parameters=tuple(Parameter(name, "string", True, description) for name in names or ["place"]))


def checked(text, description, written):
    return review(tool(description), {"place": written}, Said(text, TODAY), lambda *_: False, {}).arguments.get("place")


@pytest.mark.parametrize(
    ("description", "written", "value"),
    [
        ("Such as Reno, NV.", "Boulder, Colorado", "Boulder, CO"),
        (EITHER, "Santa Fe, New Mexico", "Santa Fe, NM"),
        (EITHER, "Lyon, France", "Lyon, France"),
        (EITHER, "Tbilisi, Georgia", "Tbilisi, Georgia"),
        (EITHER, "Kyoto, JP", "Kyoto, Japan"),
        (EITHER, "Munich, DE", "Munich, Germany"),
        (EITHER, "Dover, DE", "Dover, DE"),
        ("The town and its country code, like 'Porto,PT'.", "Graz,Austria", "Graz,AT"),
        ("As 'City, State', the state written out.", "Asheville, NC", "Asheville, North Carolina"),
        ("The town and state, such as 'Omaha, Nebraska' or 'Reno, NV'.", "Boulder, Colorado", "Boulder, Colorado"),
        ("The town and its state, not abbreviated.", "Boulder, Colorado", "Boulder, Colorado"),
        ("The town.", "Boulder, Colorado", "Boulder, Colorado"),
    ],
)
def test_a_region_is_spelt_as_the_tool_does(description, written, value):
    assert checked(f"in {written}", description, written) == value


@pytest.mark.parametrize(
    ("text", "written", "value"),
    [
        ("in Wichita", "Wichita", "Wichita, KS"),
        ("in Winnipeg", "Winnipeg", "Winnipeg, Canada"),
        ("in Valletta", "Valletta, Italy", "Valletta, Malta"),
        ("in Paris", "Paris, TX", "Paris, TX"),
        ("in Springfield", "Springfield", "Springfield"),
        ("in Portland Maine", "Portland", "Portland"),
        ("in Portland ME", "Portland", "Portland"),
        ("in Valletta, Italy", "Valletta, Italy", "Valletta, Italy"),
    ],
)
def test_code_gives_a_well_known_town_its_region_unless_the_user_gave_one(text, written, value):
    assert checked(text, EITHER, written) == value


@pytest.mark.parametrize("description", ["The city.", "The city only, never as 'City, Country'.", "Street, City, ST"])
def test_no_region_is_added_unless_the_tool_asks_for_one(description):
    assert checked("in Wichita", description, "Wichita") == "Wichita"


@pytest.mark.parametrize(
    ("text", "value", "is_doubted"),
    [
        ("in Biarritz", "Biarritz, Spain", True),
        ("in Biarritz", "Biarritz, France", False),
        ("in Biarritz in Spain", "Biarritz, ES", False),
        ("休斯敦的潮汐", "Seattle, WA", True),
        ("休斯敦的日照", "Houston, TX", False),
        ("洛阳的邮编", "洛阳市", False),
        ("in Nether Wallop", "Nether Wallop, Spain", False),
    ],
)
def test_another_town_or_a_region_with_no_such_town_is_asked_about(text, value, is_doubted):
    assert misplaces_a_town(tool(EITHER), {"place": value}, Said(text, TODAY)) == is_doubted


@pytest.mark.parametrize("written", ["Houston, TX", "Houston", "休斯敦", "休斯敦, TX"])
def test_a_chinese_name_gives_the_english_one(written):
    assert checked("休斯敦的潮汐", EITHER, written) == "Houston, TX"


@pytest.mark.parametrize("description", ["城市名称", "The city."])
def test_a_chinese_name_stays_unless_english_is_wanted(description):
    assert checked("休斯敦的潮汐", description, "休斯敦") == "休斯敦"
    assert with_notes(Said("休斯敦的潮汐", TODAY), [tool(description)]) == "休斯敦的潮汐"


def test_of_two_chinese_names_the_model_is_told_both():
    text = "从奥斯陆到墨尔本"
    notes = "(奥斯陆 = Oslo, Norway)\n(墨尔本 = Melbourne, Australia)"
    assert with_notes(Said(text, TODAY), [tool(EITHER)]) == f"{text}\n{notes}"


def test_a_word_that_is_also_a_town_does_not_replace_the_models():
    assert checked("比亚里茨的日照", EITHER, "Biarritz, France") is None
