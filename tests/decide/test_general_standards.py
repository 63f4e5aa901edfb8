"""ISO codes held against their sentences, with no model."""

from datetime import date

import pytest
from msgspec.structs import replace

from appliance.decide.general.answers import read_value
from appliance.decide.general.checks import review
from appliance.decide.general.decision import ToolDecision
from appliance.decide.general.said import Said
from appliance.decide.general.standards import standard_of
from appliance.decide.general.verdict import judge
from appliance.tools import Parameter, Tool

TODAY = date(2031, 1, 29)

COUNTRY = Parameter("country", "string", required=True, description="Two-letter ISO code.")
LONG = Parameter("to", "string", required=True, description="ISO 3166-1 alpha-3.")
CURRENCY = Parameter("currency", "string", required=True, description="In lower case, such as 'nok'.")
LANGUAGE = Parameter("target", "string", required=True, description="ISO 639-1 code, or 'auto'.")
LISTED = Parameter("country", "string", required=True, enum=("DE", "AT", "CH"))


def checked(text, parameters, written, *, implied=False):
    return review(Tool("do", parameters=parameters), written, Said(text, TODAY), lambda *_: implied, {})


@pytest.mark.parametrize(
    ("text", "parameter", "written", "value"),
    [
        ("post it to Ghana", COUNTRY, "Ghana", "GH"),
        ("post it to Australia", COUNTRY, "AC", "AU"),
        ("post it to Australia", COUNTRY, "AT", "AU"),
        ("post it to Ireland", COUNTRY, "IT", "IE"),
        ("post it to the UK", COUNTRY, "UK", "GB"),
        ("post it to Côte d'Ivoire", COUNTRY, "ci", "CI"),
        ("寄到印度尼西亚", COUNTRY, "IN", "ID"),
        ("寄到紐西蘭", LONG, "NZ", "NZL"),
        ("to Germany", LONG, "GER", "DEU"),
        ("300 quid", CURRENCY, "GBP", "gbp"),
        ("五十瑞士法郎", CURRENCY, "瑞士法郎", "chf"),
        ("say it in Greek", LANGUAGE, "Greek", "el"),
        ("auto", LANGUAGE, "auto", "auto"),
        ("in BTC", replace(CURRENCY, description="A currency code."), "BTC", "BTC"),
        ("to Switzerland", LISTED, "CH", "CH"),
        ("Spain and Sweden", replace(COUNTRY, type="array"), ["Spain", "SW"], ["ES", "SE"]),
    ],
)
def test_code_sets_the_code_of_what_was_named(text, parameter, written, value):
    assert checked(text, (parameter,), {parameter.name: written}).arguments == {parameter.name: value}


@pytest.mark.parametrize(("text", "written"), [("to Lyon", "Lyon"), ("to Lyon", "XQ"), ("to New Mexico", "ZZ")])
def test_what_is_no_code_is_never_used(text, written):
    assert checked(text, (COUNTRY,), {"country": written}, implied=True).arguments == {}


def test_a_code_may_be_implied_where_nothing_is_named():
    assert checked("to Lyon", (COUNTRY,), {"country": "FR"}, implied=True).arguments == {"country": "FR"}


@pytest.mark.parametrize("parameter", [COUNTRY, LISTED])
def test_another_code_than_the_named_one_goes_back_to_the_model(parameter):
    found = checked("to Switzerland", (parameter,), {"country": "DE"}, implied=True)
    assert (found.arguments, [fault.parameter for fault in found.misread]) == ({}, [parameter])


def test_a_towns_country_is_not_replaced_by_another_that_is_named():
    found = checked(
        "Lyon, I am from Finland", (Parameter("city", "string"), COUNTRY), {"city": "Lyon", "country": "FR"}
    )
    assert (found.arguments, [fault.certain for fault in found.misread]) == ({"city": "Lyon"}, [False])


def test_swapped_codes_are_put_back():
    ends = (replace(COUNTRY, name="from_country"), replace(COUNTRY, name="to_country"))
    found = checked("to Chile from Peru", ends, {"from_country": "CL", "to_country": "PE"})
    assert found.arguments == {"from_country": "PE", "to_country": "CL"}


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("from Peru to Chile", {"country": "PE", "other_country": "CL"}, {"country": "PE", "other_country": "PE"}),
        ("to Peru, sorry, Chile", {"country": "CL"}, {"country": "PE"}),
        ("to Lyon, not Peru", {"country": "FR"}, {"country": "PE"}),
    ],
)
def test_a_doubled_corrected_or_denied_code_is_asked_about(text, right, wrong):
    tool = Tool("do", parameters=(COUNTRY, replace(COUNTRY, name="other_country", required=False)))
    outcomes = [judge(ToolDecision("call"), tool, call, Said(text, TODAY)).outcome for call in (right, wrong)]
    assert outcomes == ["call", "unsure"]


def test_one_name_fills_one_parameter():
    source = replace(LANGUAGE, name="source", required=False)
    found = checked("say it in Greek", (source, LANGUAGE), {"target": "el"})
    assert (found.arguments, found.misread) == ({"target": "el"}, [])


def test_a_name_answers_the_question_for_a_code():
    assert read_value(LONG, Said("the Netherlands", TODAY)) == "NLD"


@pytest.mark.parametrize(
    ("name", "description", "standard"),
    [
        ("country", "ISO 3166-1 alpha-2; the United States by default.", ("country", 2, False)),
        ("country", "'NO' for Norway or 'US' for the United States.", ("country", 2, False)),
        ("country", "Such as KEN (Kenya).", ("country", 3, False)),
        ("currency", "nok = Norwegian krone", ("currency", 3, True)),
        ("language", "语言，zh 表示中文，en 表示英语", ("language", 2, True)),
        ("language", "The code of the command or the dialogue.", ("language", 2, True)),
        ("market", "The country code of the real estate.", ("country", 2, False)),
        ("country", "The ISO code of the phone's country.", ("country", 2, False)),
    ],
)
def test_explained_examples_and_talk_of_other_things_hide_no_standard(name, description, standard):
    assert standard_of(Parameter(name, "string", description=description)) == standard


@pytest.mark.parametrize(
    ("name", "description"),
    [
        ("country", "The country, such as 'France' or 'US'."),
        ("country", "Its English name, and not a code."),
        ("country", "The name or the ISO code."),
        ("country_code", "For dialling, such as +44."),
        ("place", "The city and its country code, as in 'Riga, LV'."),
        ("language", "A code such as en-GB."),
        ("language", "The programming language of the code."),
        ("language", "A three-letter code."),
        ("pair", "Two currency codes, such as NZD/SEK."),
        ("code", "The code to run, in any language."),
        ("stock", "The stock's code. Prices are in its own currency."),
        ("origin", "Three-letter IATA code, in any country."),
        ("currency", "As it was said; don't turn it into a code."),
        ("country_name", "As in ISO 3166."),
        ("day", "An ISO 8601 date."),
        ("country", "Such as 'NO' for Norway, or 'Sweden'."),
        ("country", "Such as 'UK' for the United Kingdom."),
        ("country", "A two-letter state or country code."),
        ("country_code", "Of the telephone number."),
        ("region", "The two-letter code of a state in the country."),
        ("languages", "ISO codes, with commas between."),
    ],
)
def test_other_parameters_are_left_alone(name, description):
    assert standard_of(Parameter(name, "string", description=description)) is None
