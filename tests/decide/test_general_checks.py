"""Calls held against their sentences, with no model."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from appliance.decide.general import answers, leftovers
from appliance.decide.general.attempt import Attempt, Draft
from appliance.decide.general.checks import is_forbidden, review, standing
from appliance.decide.general.corrections import ignores_correction
from appliance.decide.general.decision import Turn
from appliance.decide.general.guesses import without_guesses
from appliance.decide.general.notes import with_notes
from appliance.decide.general.said import Said
from appliance.decide.general.template import call_text
from appliance.decide.general.writer import Written
from appliance.tools import Call, InvalidCallError, Parameter, Tool, validate

TODAY = date(2031, 1, 29)  # a Wednesday

GRAMS = Parameter("grams", "integer", required=True, description="How many grams.")
DAY = Parameter("day", "string", required=True, format="date")
PLACE = Parameter("place", "string", required=True)
PHONE = Parameter("phone", "string", required=True)
MAIL = Parameter("email", "string", required=True)
COIN = Parameter("coin", "string", required=True)
SCALE = Parameter("scale", "string", enum=("celsius", "fahrenheit"))
PAINT = Parameter("paint", "string", enum=("blue", "dark_blue", "red"))
CYCLE = Parameter("cycle", "integer", required=True, description="1 for a cotton wash, 2 for a wool wash.")
SHARE = Parameter("share", "number", maximum=100, description="A percentage.")
STEAM = Parameter("use_steam", "boolean")
SEEDS = Parameter("seeds", "array", required=True)


def tool(*parameters):
    return Tool("do", parameters=parameters)


def check(text, parameters, written, *, implied=False, history=()):
    return review(tool(*parameters), written, Said(text, TODAY, history), lambda *_: implied, {})


def kept(text, parameter, value, **options):
    return check(text, [parameter], {parameter.name: value}, **options).arguments.get(parameter.name)


@pytest.mark.parametrize(
    ("text", "parameter", "value"),
    [
        ("称四百二十克", GRAMS, 420),
        ("weigh forty-two grams", GRAMS, 42),
        ("weigh 2 kg", GRAMS, 2000),
        ("for an hour and a half", Parameter("minutes", "integer"), 90),
        ("for the next week", Parameter("weeks", "integer"), 1),
        ("a dose of 3e-4", Parameter("dose", "number"), 0.0003),
        ("六五折", SHARE, 65),
        ("take 15% off", SHARE, 85),
        ("ring 0161 496 0000", PHONE, "01614960000"),
        ("打给幺三九零零零零幺二三四", PHONE, "+86 13900001234"),
        ("write to ana@example.org", MAIL, "ana@example.org"),
        ("tides at Brest", PLACE, "Brest, France"),
        ("青岛的潮汐", PLACE, "Qingdao"),
        ("pay in New Zealand dollars", COIN, "NZD"),
        ("用华氏", SCALE, "fahrenheit"),
        ("sow beans and kale", SEEDS, ["beans", "kale"]),
    ],
)
def test_a_said_value_passes(text, parameter, value):
    assert kept(text, parameter, value) == value


@pytest.mark.parametrize(
    ("text", "parameter", "value"),
    [
        ("ring Ana", PHONE, "555-0100"),
        ("ring Ana", PHONE, "Ana"),
        ("ring 0161 496 0000", PHONE, "01614960001"),
        ("write to Ana", MAIL, "ana@example.org"),
        ("tides at that place", PLACE, "place"),
        ("查潮汐", PLACE, "青岛"),
        ("tides at Brest", DAY, "2031-01-29"),
        ("tides", PLACE, ""),
        ("weigh 999 grams", GRAMS, 99),
        ("weigh 500 grams", GRAMS, 5),
    ],
)
def test_a_made_up_value_never_passes(text, parameter, value):
    assert kept(text, parameter, value, implied=True) is None


@pytest.mark.parametrize(("parameter", "value"), [(COIN, "CHF"), (GRAMS, 10), (SCALE, "celsius"), (STEAM, True)])
def test_an_unsaid_value_passes_only_if_it_is_implied(parameter, value):
    assert kept("as in Zurich", parameter, value) is None
    assert kept("as in Zurich", parameter, value, implied=True) == value


def test_an_earlier_result_grounds_a_value():
    history = [Turn("find Ana", Call("find", {"name": "Ana"}), {"phone": "0161 496 0000", "due": "2031-05-06"})]
    assert kept("ring her", PHONE, "0161-496-0000", history=history) == "0161-496-0000"
    assert kept("book that day", DAY, "2031-05-06", history=history) == "2031-05-06"
    assert kept("ring her", PHONE, "0161-496-1111", history=history) is None


@pytest.mark.parametrize(
    ("text", "parameter", "written", "mended"),
    [
        ("下周二", DAY, "2023-10-10", "2031-02-04"),
        ("tomorrow", Parameter("date", "string", description="As DD/MM/YYYY."), "2031-01-30", "30/01/2031"),
        ("in May 2030", Parameter("date", "string", description="As mm-yyyy."), "2030-05-01", "05-2030"),
        ("tomorrow", Parameter("date", "string"), "2031-01-30T00:00:00Z", "2031-01-30"),
        ("tomorrow at 9", Parameter("at", "string", format="date-time"), "2023-01-01T09:00:00", "2031-01-30T09:00:00"),
        ("on 03/04/2031", DAY, "2031-04-03", "2031-04-03"),
        ("wash my wool socks", CYCLE, 1, 2),
        ("at 35%", Parameter("duty", "number", maximum=1), 35, 0.35),
        ("at 35%", SHARE, 0.35, 35),
        ("it is 15% off", Parameter("share_paid", "integer"), 15, 85),
        ("六折", Parameter("discount", "number"), 0.6, 0.4),
        ("tides at Malmö", PLACE, "Malm", "Malmö"),
        ("open locker B7", Parameter("locker", "string"), "locker B7", "B7"),
    ],
)
def test_code_mends(text, parameter, written, mended):
    assert kept(text, parameter, written) == mended


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("rows 4 columns 9", {"rows": 4, "columns": 9}),
        ("9 columns and 4 rows", {"rows": 4, "columns": 9}),
        ("a ferry to Cork from Brest", {"origin": "Brest", "destination": "Cork"}),
        ("去烟台，从大连走", {"origin": "Dalian", "destination": "烟台"}),
        ("大连到烟台的船", {"origin": "大连", "destination": "烟台"}),
    ],
)
def test_swapped_values_are_put_back_and_right_ones_stay(text, right):
    parameters = [Parameter(name, "string" if isinstance(value, str) else "integer") for name, value in right.items()]
    swapped = dict(zip(right, reversed(right.values()), strict=True))
    assert check(text, parameters, swapped).arguments == check(text, parameters, right).arguments == right


@pytest.mark.parametrize(
    ("text", "parameter", "written", "expected"),
    [
        ("weigh 380 grams", GRAMS, {"grams": 308}, [("380", True)]),
        ("weigh it on scale 7", GRAMS, {"grams": 100}, [("7", False)]),
        ("at 35%", SHARE, {}, [("35", True)]),
        ("用华氏", SCALE, {"scale": "celsius"}, [("华氏", True)]),
        ("make it dark blue", PAINT, {}, [("dark blue", True)]),
        ("anything but red", PAINT, {}, []),
        ("iron with steam", STEAM, {}, [("mentioned", True)]),
        ("iron without steam", STEAM, {}, []),
    ],
)
def test_misread_and_dropped_values_are_noticed(text, parameter, written, expected):
    assert [(fault.words, fault.certain) for fault in check(text, [parameter], written).misread] == expected


def test_settled_arguments_are_not_changed():
    found = review(
        tool(GRAMS, DAY), {"grams": 5, "day": "2020-01-01"}, Said("today", TODAY), lambda *_: False, {"grams": 20}
    )
    assert found.arguments == {"grams": 20, "day": "2031-01-29"}


def test_a_request_that_forbids():
    for text in ("Please don't boil it", "never mow on Sundays", "今天别浇水", "不要开门"):
        assert is_forbidden({}, Said(text, TODAY))
    for text in ("don't forget the kale", "boil it, but do not pour", "别忘了浇水", "分别浇水", "tell Ana don't wait"):
        assert not is_forbidden({"message": "don't wait"}, Said(text, TODAY))


def test_a_complaint_forbids_nothing():
    assert not is_forbidden({}, Said("order 12 never arrived, refund it", TODAY))
    assert is_forbidden({}, Said("never feed the fish twice", TODAY))


@pytest.mark.parametrize(
    ("text", "count", "part", "value"),
    [("on 9 March", "guests", "day", 9), ("tomorrow", "hours", "month", 1), ("at 6:30 pm", "minutes", "minute", 30)],
)
def test_the_digits_of_a_date_or_a_time_fill_only_a_part_of_one(text, count, part, value):
    assert kept(text, Parameter(part, "integer"), value) == value
    assert kept(text, Parameter(count, "integer"), value) is None


def test_leftovers():
    said, sow = Said("sow beans and kale in Bed Two", TODAY), tool(SEEDS, Parameter("bed", "string"))
    assert leftovers.unfinished_list(sow, {"seeds": ["beans"]}, said) == SEEDS
    assert leftovers.unfinished_list(sow, {"seeds": ["beans", "kale"]}, said) is None
    assert leftovers.may_take_more(sow, {"seeds": ["beans", "kale"]}, said)
    assert not leftovers.may_take_more(sow, {"seeds": ["kale"]}, Said("Sow some kale", TODAY))
    assert leftovers.has_no_place(sow, {"seeds": ["kale"]}, Said("sow kale on friday", TODAY))
    assert not leftovers.has_no_place(tool(DAY), {"day": "2031-02-01"}, Said("in 3 days", TODAY))


def test_notes_spell_out_only_what_the_tools_can_take():
    said = Said("后天称四百二十克，用华氏", TODAY)
    assert with_notes(said, [tool(DAY, SCALE)]).endswith("\n(后天 = 2031-01-31, 四百二十 = 420, 华氏 = fahrenheit)")
    assert with_notes(Said("tomorrow, 5 grams", TODAY), [tool(GRAMS)]) == "tomorrow, 5 grams"


@pytest.mark.parametrize(
    ("parameter", "answer", "value"),
    [
        (GRAMS, "make it twenty grams", 20),
        (GRAMS, "三十克", 30),
        (GRAMS, "20 or 30", None),
        (GRAMS, "set the hall lamp to 20", None),
        (DAY, "明天吧", "2031-01-30"),
        (PAINT, "Dark blue.", "dark_blue"),
        (CYCLE, "wool", 2),
        (STEAM, "no thanks", False),
    ],
)
def test_answers_that_code_reads(parameter, answer, value):
    assert answers.read_value(parameter, Said(answer, TODAY)) == value


@pytest.mark.parametrize("answer", ["never mind", "I don't know", "算了", "yes", "?"])
def test_no_answer(answer):
    assert answers.is_no_answer(PLACE, Said(answer, TODAY))


PIECES = [
    "9" * 400,
    "1e99",
    "-3",
    "0.5",
    "七折",
    "明天",
    "35%",
    "2031-02-30",
    "from",
    "to",
    "wool",
    "red",
    "²",
    "٣",
    " ",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map("".join)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(TEXTS, TEXTS, st.integers(-(10**17), 10**17), st.floats(-1e99, 100), st.dates(date(1000, 1, 1)))
def test_what_passes_has_the_right_types(text, string, integer, number, day):
    parameters = [GRAMS, DAY, PLACE, SHARE, Parameter("date", "string"), PAINT]
    written = {"grams": integer, "day": day.isoformat(), "place": string[:500], "share": number, "date": string[:500]}
    arguments = check(text, parameters, written, implied=True, history=[Turn(string, None, text)]).arguments
    try:
        validate(tool(*parameters), Call("do", arguments))
    except InvalidCallError as error:
        assert error.fault in ("missing", "out_of_range")


@pytest.mark.parametrize(
    ("parameter", "written", "value"),
    [
        (Parameter("loss_rate", "number", description="The yearly loss."), 4, 0.04),
        (Parameter("loss_rate", "number", description="The yearly loss, in percent."), 4, 4),
        (Parameter("loss_rate", "integer"), 4, 4),
        (Parameter("volume", "number"), 4, 4),
        (Parameter("parts", "array", items="number", description="They add up to 1."), [4, 6], [0.04, 0.06]),
    ],
)
def test_a_rate_with_no_unit_is_a_ratio(parameter, written, value):
    assert kept("4% and 6%", parameter, written) == value


def test_a_name_keeps_the_users_spelling():
    assert kept("tides at Malmo", PLACE, "Malmö") == "Malmo"
    assert kept("tides at Malmö", PLACE, "Malmö") == "Malmö"


def test_a_layout_with_no_time_gets_none():
    since = Parameter("start_date", "string", description="As DD.MM.YYYY.")
    assert kept("from 3 May 2031 at 16:00", since, "2031-05-03 16:00") == "03.05.2031"


def test_a_relative_date_gets_no_note_beside_a_full_one():
    said = Said("tomorrow, 3 May 2031", TODAY)
    assert with_notes(said, [tool(DAY)]) == said.request
    assert "2031-01-30" in with_notes(said, [tool(DAY, Parameter("until", "string", format="date"))])


@pytest.mark.parametrize(
    ("text", "written", "chance", "stays"),
    [
        ("a wool wash", {"cycle": 2, "label": "wool wash"}, 0.4, False),
        ("a wool wash", {"cycle": 2, "label": "wool wash"}, 0.9, True),
        ("a wool wash called wool wash", {"cycle": 2, "label": "wool wash"}, 0.4, True),
        ("a wool wash for my new socks", {"cycle": 2, "label": "new_load"}, 0.1, False),
        ("a wool wash for my new socks", {"cycle": 2, "label": "new socks"}, 0.1, True),
    ],
)
def test_a_doubted_optional_value_needs_words_of_its_own(text, written, chance, stays):
    found = without_guesses(tool(CYCLE, Parameter("label", "string")), written, Said(text, TODAY), lambda _: chance)
    assert found == (written if stays else {"cycle": 2})


@pytest.mark.parametrize(("name", "value"), [("minutes", 120), ("seconds", 7200), ("hours", 2), ("length", 2)])
def test_a_duration_is_in_the_parameters_unit(name, value):
    assert kept("for 2 hours", Parameter(name, "integer"), 2) == value


def test_a_range_of_days_shares_its_month():
    days = [Parameter(name, "string", format="date") for name in ("first", "last")]
    written = {"first": "2031-05-10", "last": "2031-05-21"}
    assert check("away 10 to 21 May 2031", days, written).arguments == written


@pytest.mark.parametrize(("zone", "ending"), [("Europe/Oslo", ""), ("UTC", "Z")])
def test_a_time_in_a_named_zone_is_not_utc(zone, ending):
    parameters = [Parameter("time", "string"), Parameter("zone", "string")]
    found = check(f"3 May 2031 at 16:00 {zone}", parameters, {"time": "2031-05-03T16:00:00Z", "zone": zone})
    assert found.arguments["time"] == f"2031-05-03T16:00:00{ending}"


@pytest.mark.parametrize("day", ["2031-04-05", "2031-05-04"])
def test_a_date_with_two_readings_is_one_day_throughout_a_call(day):
    times = [Parameter(name, "string", format="date-time") for name in ("start", "end")]
    found = check("on 04/05/2031 from 9:00 to 11:00", times, {"start": f"{day}T09:00", "end": "2031-04-11T11:00"})
    assert found.arguments == {"start": f"{day}T09:00", "end": f"{day}T11:00"}


def test_among_more_dates_than_parameters_the_nearest_to_the_written_one_is_meant():
    assert kept("I leave tomorrow, so book it for 20 June 2031", DAY, "2031-06-21") == "2031-06-20"


def test_a_day_that_was_said_for_one_end_is_not_used_for_the_other():
    days = [Parameter(name, "string", format="date") for name in ("first", "last")]
    found = check("three nights from 10 May 2031", days, {"first": "2031-05-10", "last": "2031-05-19"})
    assert found.arguments == {"first": "2031-05-10"}


def test_a_written_date_is_read_in_the_parameters_layout():
    assert kept("am 9. Januar 2031", Parameter("day", "string", description="DD/MM/YYYY"), "09/01/2031") == "09/01/2031"


@pytest.mark.parametrize(
    ("text", "name", "written", "value"),
    [
        ("cut it to four centimetres", "height_mm", 4, 40),
        ("割到五厘米", "heightMm", 50, 50),
        ("两斤排骨", "grams", 2, 1000),
        ("add $20", "amount_cents", 20, 2000),
        ("give it 2 GB", "memory_mb", 2048, 2048),
        ("for 3 years", "term_months", 3, 36),
        ("at 4 mM", "km", 4, 4),
        ("30 km an hour", "metres_per_hour", 30, 30),
        ("打车花了八十六块五，报一下", "amount", 86.5, 86.5),
        ("身高一米七五", "height_cm", 1.75, 175),
    ],
)
def test_an_amount_is_in_the_unit_that_the_parameter_names(text, name, written, value):
    assert kept(text, Parameter(name, "number"), written) == value


@pytest.mark.parametrize(
    "description",
    ["1 oak, 2 ash", "Wood: 1 (oak) or 2 (ash).", "1 corresponds to oak, 2 to ash.", "1 - oak; 2 - ash"],
)
def test_codes_are_found_however_they_are_listed(description):
    assert kept("a shelf of ash", Parameter("wood", "integer", description=description), 1) == 2


@pytest.mark.parametrize(("arguments", "probability"), [({"grams": 5}, 0.5), ({"grams": 7}, 1.0), ({}, 0.5)])
def test_doubt_about_a_value_counts_unless_code_has_set_it(arguments, probability):
    text = '{"name": "do", "arguments": {"grams": 5}}'
    written = Written(text, True, [(text.index("5"), text.index("5") + 1, 0.5)])
    assert Draft(tool(GRAMS), arguments, [], written).probability == probability


@pytest.mark.parametrize(
    ("text", "written", "value"),
    [
        ("wake me at 7am", "07:00", "07:00"),
        ("wake me at 7", "07:00", "07:00"),
        ("晚上八点叫我", "20:00", "20:00"),
        ("ring at 4pm", "04:00", "16:00"),
        ("ring at 4pm", "4:00 AM", "4:00 PM"),
        ("ring at quarter to three this afternoon", "15:15:00", "14:45:00"),
        ("ring tomorrow at 9:20 pm", "2031-01-30T09:00:00+01:00", "2031-01-30T21:20:00+01:00"),
        ("from 3pm for an hour", "16:00", "16:00"),
        ("all of tomorrow, I land at 6pm", "2031-01-30 00:00", "2031-01-30 00:00"),
        ("from 3pm for an hour", "17:30", None),
        ("ring at 7:30", "09:00", None),
        ("ring between 2 and 3:40pm", "14:40", None),
        ("ring at 8am or 9am", "10:30", None),
    ],
)
def test_a_time_of_day_is_the_said_one(text, written, value):
    assert kept(text, Parameter("time", "string"), written) == value


def test_a_time_that_another_parameter_holds_mends_nothing():
    parameters = [Parameter("opens", "string"), Parameter("closes", "string")]
    found = check("we open at 8am", parameters, {"opens": "08:00", "closes": "17:00"}, implied=True)
    assert found.arguments == {"opens": "08:00"}


@pytest.mark.parametrize(
    ("text", "written", "value"),
    [
        (r"open E:\notes", "E:\notes", r"E:\notes"),
        (r"open E:\notes", r"E:\notes", r"E:\notes"),
        (r"open E:\notes\old", "E:\notes\\old", r"E:\notes\old"),
        (r"open \\nas", r"\nas", r"\\nas"),
        (r"write one \n two", "one \n two", "one \n two"),
        (r"match a\\b twice", r"a\b", r"a\\b"),
        ("open recieve.txt", "receive.txt", "recieve.txt"),
        ("convert holiday.mp4 to audio", "holiday.mp3", "holiday.mp3"),
        ("copy report1.txt to the next number", "report2.txt", "report2.txt"),
        (f"say {'a_' * 60}a!", f"{'a_' * 60}a!", f"{'a_' * 60}a!"),
        ("convert recieve.txt", "recieve.pdf", "recieve.pdf"),
    ],
)
def test_a_copy_is_exact(text, written, value):
    assert kept(text, Parameter("file", "string"), written) == value


def test_a_verb_names_its_state():
    assert kept("lock the hatch", Parameter("mode", "string", enum=("open", "locked")), "locked") == "locked"


@pytest.mark.parametrize(
    ("text", "parameter", "first", "second"),
    [
        ("weigh 40 grams, sorry, 45", GRAMS, 40, 45),
        ("weigh 40 grams, or no, 45", GRAMS, 40, 45),
        ("weigh 40 grams. Better make that 45", GRAMS, 40, 45),
        ("称40克，不对，45克", GRAMS, 40, 45),
        ("称40克，还是45克吧", GRAMS, 40, 45),
        ("come on 3 March, no, 5 March", DAY, "2031-03-03", "2031-03-05"),
        ("tides at Brest, I mean Roscoff", PLACE, "Brest", "Roscoff"),
    ],
)
def test_a_call_that_ignores_a_correction_is_noticed(text, parameter, first, second):
    said = Said(text, TODAY)
    assert ignores_correction(tool(parameter), {parameter.name: first}, said)
    assert not ignores_correction(tool(parameter), {parameter.name: second}, said)


@pytest.mark.parametrize(
    "text",
    ["Sorry, tides at Brest", "tides at Brest, sorry", "tides at Brest, no hurry", "tides at Brest, make it quick"],
)
def test_an_apology_is_no_correction(text):
    assert not ignores_correction(tool(PLACE), {"place": "Brest"}, Said(text, TODAY))


@pytest.mark.parametrize(("text", "is_kept"), [("four rows of 6", True), ("six of them", False)])
def test_the_repair_fills_a_number_only_from_those_left_over(text, is_kept, monkeypatch):
    hall = tool(Parameter("label", "string", required=True), Parameter("seats", "integer", required=True))

    def draft(**arguments):
        return Draft(hall, arguments, [], Written(call_text(Call("do", arguments)), True, []))

    label = text.split()[0]
    attempt = Attempt(None, None, [], text, Said(text, TODAY))
    monkeypatch.setattr(attempt, "resume", lambda *_: draft(label=label, seats=6))
    assert ("seats" in attempt.repair(draft(label=label), [hall]).arguments) == is_kept


@pytest.mark.parametrize(
    ("written", "value"), [("发送延违", "发送延迟"), ("发送延迟了", "发送延迟了"), ("发送延误", "发送延误")]
)
def test_a_character_that_is_wrong_in_its_last_byte_is_set_back(written, value):
    assert kept("发布“发送延迟”", PLACE, written) == value


@pytest.mark.parametrize(("text", "value"), [("at f37b2d4", "f37b2d4"), ("f37b2d or f37b2d4", "f37b2d")])
def test_a_code_gets_its_last_digit_back(text, value):
    assert kept(text, PLACE, "f37b2d") == value


@pytest.mark.parametrize(("layout", "value"), [("DD/MM", "04/03"), ("MM-DD", "03-04"), ("DD.MM.YY", "04.03.31")])
@pytest.mark.parametrize("written", ["2031-03-04", "03/04"])
def test_a_date_with_no_year_or_half_of_one(layout, value, written):
    assert kept("on the 4th of March", Parameter("born", "string", description=f"As {layout}."), written) == value


def test_a_temperature_scale_as_a_letter():
    found = check("用华氏度", [Parameter("scale", "string", enum=("C", "F"))], {"scale": "F"})
    assert found.arguments == {"scale": "F"}


def test_kilograms_as_tonnes():
    assert kept("load 400 kg", Parameter("tonnes", "number"), 400) == 0.4


def test_a_short_date_that_was_typed_stays_beside_another_day():
    assert kept("note today: born 25/03", Parameter("born", "string", description="As DD/MM."), "25/03") == "25/03"


@pytest.mark.parametrize(
    ("values", "text", "found"),
    [
        (("cold_wash", "hot_wash"), "wash the towels", "unsaid"),
        (("cold_wash", "hot_wash"), "do the towels cold", "said"),
        (("粗磨", "细磨"), "帮我磨面粉", "unsaid"),
        (("粗磨", "细磨"), "磨粗一点", "said"),
    ],
)
def test_a_word_that_all_listed_values_share_names_none(values, text, found):
    assert standing(Parameter("kind", "string", True, enum=values), values[0], Said(text, TODAY)) == found
