"""Flags held against their sentences, with no model."""

from datetime import date

import pytest

from appliance.decide.general.checks import review
from appliance.decide.general.decision import ToolDecision
from appliance.decide.general.said import Said
from appliance.decide.general.verdict import judge
from appliance.tools import Parameter, Tool

TODAY = date(2031, 1, 29)
TITLE = Parameter("title", "string")


def outcome(text, name, arguments, default=None):
    tool = Tool("do", parameters=(Parameter(name, "boolean", default=default), TITLE))
    return judge(ToolDecision("call"), tool, arguments, Said(text, TODAY)).outcome


@pytest.mark.parametrize(
    ("name", "wanted", "refused"),
    [
        ("use_spin", "spin, then off", "wool, spin off"),
        ("add_sugar", "tea, and don't forget the sugar", "tea, hold the sugar"),
        ("sugar", "no milk, sugar please", "tea without any sugar"),
        ("extra_rinse", "no extra soap, but an extra rinse", "skip the extra rinse"),
        ("clearance", "with clearance stock", "hide the clearance stock"),
        ("assignPublicIp", "public ip: yes", "public ip: no"),
        ("signature_required", "a signature is needed", "a signature is not needed"),
        ("加冰", "别忘了加冰", "不要加冰"),
        ("是否烘干", "洗完烘干", "烘干就不用了"),
    ],
)
def test_a_refused_flag_that_is_on_is_asked_about(name, wanted, refused):
    assert outcome(wanted, name, {name: True}) == "call"
    assert outcome(refused, name, {name: False}) == "call"
    assert outcome(refused, name, {}) == "call"
    assert outcome(refused, name, {name: True}) == "unsure"
    assert outcome(refused, name, {}, default=True) == "unsure"


@pytest.mark.parametrize(("name", "text"), [("avoid_tolls", "no tolls"), ("skipIntro", "skip the intro")])
def test_a_denial_says_nothing_of_a_flag_with_a_negative_name(name, text):
    assert outcome(text, name, {name: True}) == "call"


def test_a_refusal_inside_a_text_is_not_the_flags():
    assert outcome("post 'no sound today'", "sound", {"title": "no sound today"}, default=True) == "call"


def test_a_flag_that_only_another_value_names_was_not_said():
    tool = Tool("print", parameters=(TITLE, Parameter("color", "boolean")))
    written = {"title": "color_notes.pdf", "color": True}

    def kept(text):
        return review(tool, written, Said(text, TODAY), lambda *_: False, {}).arguments

    assert kept("print color_notes.pdf") == {"title": "color_notes.pdf"}
    assert kept("print color_notes.pdf in color") == written
