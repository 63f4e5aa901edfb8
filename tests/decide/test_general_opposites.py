"""Calls that mean the opposite of the words, or another file. No model."""

from datetime import date

import pytest

from appliance.decide.general.decision import ToolDecision
from appliance.decide.general.said import Said
from appliance.decide.general.verdict import judge
from appliance.tools import Parameter, Tool


def is_doubted(text, parameters, arguments):
    tool = Tool("do", parameters=tuple(parameters))
    return judge(ToolDecision("call"), tool, arguments, Said(text, date(2031, 1, 29))).outcome == "unsure"


@pytest.mark.parametrize(
    ("text", "listed", "doubted"),
    [
        ("7 or more", ("exact", "at_most", "at_least"), ["at_most"]),
        ("rows under 7", (">", "<", ">="), [">", ">="]),
        ("no more than 7", ("gt", "lte"), ["gt"]),
        ("不低于7的", ("GTE", "LT"), ["LT"]),
        ("around 7", ("above", "below"), []),
        ("over 7", ("lte", "fibre"), []),
    ],
)
def test_a_comparison_goes_the_said_way(text, listed, doubted):
    parameters = [Parameter("how", "string", enum=listed), Parameter("value", "integer")]
    assert [how for how in listed if is_doubted(text, parameters, {"how": how, "value": 7})] == doubted


@pytest.mark.parametrize(
    ("text", "flag", "doubted"),
    [
        ("I want it framed", "unframed", True),
        ("one with a cord", "cordless", True),
        ("with onions please", "no_onions", True),
        ("I want it unframed", "unframed", False),
        ("it needn't be framed", "unframed", False),
        ("hold the onions", "no_onions", False),
        ("a line below it", "underline", False),
    ],
)
def test_a_negative_flag_is_not_on_for_what_was_asked(text, flag, doubted):
    assert is_doubted(text, [Parameter(flag, "boolean")], {flag: True}) == doubted
    assert not is_doubted(text, [Parameter(flag, "boolean")], {flag: False})


@pytest.mark.parametrize(
    ("text", "arguments", "doubted"),
    [
        ("read inbox/scan.tif", {"file": "scan.tif"}, True),
        ("read D:\\inbox\\scan.tif", {"file": "scan.tif"}, True),
        ("read inbox/scan.tif", {"file": "inbox/scan.tif"}, False),
        ("read inbox/scan.tif", {"file": "scan.tif", "folder": "inbox"}, False),
        ("save inbox/scan.tif as scan.tif", {"file": "scan.tif"}, False),
    ],
)
def test_a_file_keeps_its_folder(text, arguments, doubted):
    assert is_doubted(text, [Parameter("file", "string"), Parameter("folder", "string")], arguments) == doubted
