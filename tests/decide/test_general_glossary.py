"""English values of an enum by their common Chinese names. No model."""

import re
import tomllib
from datetime import date
from importlib.resources import files

import pytest

from appliance.decide.general.checks import review
from appliance.decide.general.choices import said_choices
from appliance.decide.general.notes import with_notes
from appliance.decide.general.said import Said
from appliance.language.lexicon import phrases
from appliance.language.text import spelling
from appliance.tools import Parameter, Tool

TODAY = date(2031, 1, 29)
MODE = Parameter("mode", "string", enum=("cool", "heat", "dry"), required=True)
CLIMATE = Tool("climate", parameters=(MODE,))


@pytest.mark.parametrize(
    ("text", "values", "named"),
    [
        ("风扇调到高", "low medium high", "high"),
        ("按价格从高到低排", "ASC DESC", "DESC"),
        ("还有哪些账单未支付", "paid unpaid", "unpaid"),
        ("刷信用卡", "cash creditCard", "creditCard"),
        ("不要制冷，要除湿", "cool heat dry", "dry"),
        ("来个超大杯", "small large extra_large", "extra_large"),
        ("来个超大杯", "small large", ""),
        ("三点左右转过去", "left right", ""),
        ("买个热狗", "cat dog", ""),
        ("把制冷关了", "off cool heat", ""),
        ("退出睡眠模式", "sleep regular", ""),
        ("制冷改成通风", "cool vent", ""),
        ("还没过期的券", "valid expired", ""),
        ("要普通的", "normal regular express", ""),
        ("办个部分退款", "refund partial_refund", ""),
    ],
)
def test_a_value_is_named_only_where_the_word_leaves_no_doubt(text, values, named):
    parameter = Parameter("choice", "string", enum=tuple(values.split()))
    assert list(said_choices(parameter, Said(text, TODAY))) == named.split()


def test_the_model_is_told_the_value():
    assert with_notes(Said("空调改成除湿", TODAY), [CLIMATE]) == "空调改成除湿\n(除湿 = dry)"


def test_another_value_is_never_kept_however_likely_the_model_finds_it():
    found = review(CLIMATE, {"mode": "cool"}, Said("空调改成除湿", TODAY), lambda *_: True, {})
    assert (found.arguments, [fault.words for fault in found.misread]) == ({}, ["除湿"])


def test_each_word_has_one_entry_which_needs_some_text_to_match():
    groups = tomllib.loads(files("appliance.language").joinpath("glossary.toml").read_text("utf-8")).values()
    entries = [(spelling(name), words) for group in groups for key, words in group.items() for name in phrases(key)]
    assert len(dict(entries)) == len(entries)
    assert not [name for name, words in entries if re.search(words, "")]
