import math
import random
import unicodedata

import pytest

from appliance.language.quantities import find_quantities, numerals_to_digits
from appliance.training.home.spoken import say_duration, say_number, spell

# For each unit, the texts that are one whole quantity, and their values.
WHOLE = {
    None: {
        "21.5": 21.5, "19,5": 19.5, "2,700": 2700, "1,234,567.5": 1234567.5, "-5": -5, "minus five": -5, ".5": 0.5,
        "12345678901234567890": 12345678901234567890.0, "21½": 21.5, "21 1/2": 21.5, "21 point 5": 21.5, "one": 1,
        "zero": 0, "seventeen": 17, "sixty": 60, "twenty-one and a half": 21.5, "twenty one point five": 21.5,
        "point five": 0.5, "one point oh five": 1.05, "two point twenty five": 2.25, "a hundred": 100, "hundred": 100,
        "a hundred and five": 105, "twenty seven hundred": 2700, "2 thousand": 2000, "a dozen": 12,
        "two hundred fifty thousand": 250000, "one million two hundred thousand and six": 1200006, "1.5 million": 1.5e6,
        "二十五点五": 25.5, "二十点五": 20.5, "25点5": 25.5, "零点五": 0.5, "四千五": 4500, "两千七": 2700, "一百": 100,
        "一百零五": 105, "一百五": 150, "三百八十": 380, "2千": 2000, "2千7": 2700, "1.5万": 15000, "一万二": 12000,
        "三千万": 3e7, "一亿两千万": 1.2e8, "二七零零": 2700, "负三": -3, "十": 10, "五": 5, "５０": 50,
        "half a dozen": 6, "half a million": 500000,
    },
    "percent": {
        "50%": 50, "50 %": 50, "50 per cent": 50, "a hundred percent": 100, "one percent": 1, "1/2": 50, "¾": 75,
        "half": 50, "halfway": 50, "half way": 50, "a quarter": 25, "three quarters": 75, "a third": 33.33,
        "two-thirds": 66.67, "百分之三十": 30, "百分之30": 30, "百分之百": 100, "百分百": 100, "百分之一百": 100,
        "百分之一": 1, "百分之十二点五": 12.5, "一半": 50, "三成": 30, "七成半": 75, "三分之一": 33.33, "十分之三": 30,
        "十个百分点": 10, "五十%": 50, "thirty%": 30,
    },
    "degrees": {
        "30°": 30, "twenty-one and a half degrees": 21.5, "21 degrees and a half": 21.5, "a degree": 1,
        "a couple of degrees": 2, "half a degree": 0.5, "a degree and a half": 1.5, "two more degrees": 2,
        "5 degrees below zero": -5, "零下五度": -5, "零下五度半": -5.5, "二十五度半": 25.5, "二十五度五": 25.5,
        "两度": 2, "半度": 0.5, "一度": 1, "一点五度": 1.5, "二十二点五度": 22.5, "19,5度": 19.5, "二六度": 26,
        "twenty度": 20,
    },
    "celsius": {"21℃": 21, "21c": 21, "-3 °C": -3, "20 degrees centigrade": 20, "摄氏二十度": 20, "二十摄氏度": 20},
    "fahrenheit": {"70f": 70, "70 degrees f": 70, "70℉": 70, "华氏七十度": 70, "华氏70": 70, "70华氏度": 70},
    "kelvin": {
        "2700k": 2700, "2.7k": 2700, "2,700 K": 2700, "three thousand kelvin": 3000, "四千开尔文": 4000, "4000开": 4000,
        "两千七k": 2700, "500k": 500,
    },
    "seconds": {
        "ten minutes": 600, "10 min": 600, "5-minute": 300, "an hour and a half": 5400, "half an hour": 1800,
        "a half hour": 1800, "a quarter of an hour": 900, "three quarters of an hour": 2700, "1 hour 30 minutes": 5400,
        "one and a half hours": 5400, "2 hours, 5 minutes and 3 seconds": 7503, "1h30m": 5400, "1h30": 5400, "90s": 90,
        "a minute": 60, "one second": 1, "twenty second": 20, "1/2 hour": 1800, "1.5 hours": 5400, "two days": 172800,
        "半小时": 1800, "半个小时": 1800, "一个半小时": 5400, "一刻钟": 900, "十分钟": 600, "两个钟头": 7200,
        "一分半": 90, "一分半钟": 90, "1小时20分": 4800, "一小时零五分钟": 3900, "两分三十秒": 150, "三天": 259200,
        "一点五小时": 5400,
    },
    "ordinal": {
        "first": 1, "second": 2, "2nd": 2, "twenty-first": 21, "twentieth": 20, "number two": 2, "number one": 1,
        "no. 2": 2, "#3": 3, "第二": 2, "第二个": 2, "第一个": 1, "第12个": 12, "二号": 2, "2号": 2,
    },
    "clock": dict.fromkeys(
        [
            "7pm", "7 p.m.", "7:30", "19:30", "7:30 am", "7.30pm", "seven o'clock", "seven thirty pm", "half past six",
            "a quarter to eight", "七点", "七点半", "两点", "晚上十点", "下午一点", "一点钟", "8点15分", "七点三十",
            "六点一刻",
        ],
        0,
    ),
}  # fmt: skip

SENTENCES = {
    "set a 5-minute timer": [("5-minute", 300, "seconds")],
    "wait a second": [("a second", 1, "seconds")],
    "start a second timer": [("second", 2, "ordinal")],
    "the second one": [("second", 2, "ordinal")],
    "lamp 2 second floor": [("2", 2, None), ("second", 2, "ordinal")],
    "set the fan to one": [("one", 1, None)],
    "make that one half way": [("half way", 50, "percent")],
    "that one one degree up": [("one degree", 1, "degrees")],
    "no. 20 percent": [("20 percent", 20, "percent")],
    "20-25": [("20", 20, None), ("25", 25, None)],
    "zones 1,2,3": [("1", 1, None), ("2", 2, None), ("3", 3, None)],
    "one hundred and two hundred": [("one hundred", 100, None), ("two hundred", 200, None)],
    "5 minutes and 10 minutes": [("5 minutes", 300, "seconds"), ("10 minutes", 600, "seconds")],
    "to 20 and half an hour later off": [("20", 20, None), ("half an hour", 1800, "seconds")],
    "at ten fifteen minutes": [("ten", 10, None), ("fifteen minutes", 900, "seconds")],
    "off in 5m": [("5m", 300, "seconds")],
    "a 5m cable and 500ml": [("5", 5, None), ("500", 500, None)],
    "at seven in the morning": [("seven in the morning", 0, "clock")],
    "until midnight": [("midnight", 0, "clock")],
    "if co2 is over 900": [("900", 900, None)],
    "把light调到fifty percent吧": [("fifty percent", 50, "percent")],
    "亮度50，20分钟后关": [("50", 50, None), ("20分钟", 1200, "seconds")],
    "调亮一点十分钟后关": [("十分钟", 600, "seconds")],
    "高一点二十六度": [("二十六度", 26, "degrees")],
    "二十六度半小时后关": [("二十六度", 26, "degrees"), ("半小时", 1800, "seconds")],
    "灯二百分之五十": [("百分之五十", 50, "percent")],
    "风速调到三吧": [("三", 3, None)],
    "调到五再关窗": [("五", 5, None)],
    "调高五点": [("五", 5, None)],
    "开一档": [("一", 1, None)],
    "两千克": [("两", 2, None)],
    "五分后": [("五分", 300, "seconds")],
    "周三七点": [("七点", 0, "clock")],
    "二十五六度": [("二十五六度", 25, "degrees")],
    "lamp 1 half": [("1", 1, None), ("half", 50, "percent")],
    "the zone one valve": [("one", 1, None)],
    "up by 10 c'mon": [("10", 10, None)],
    "第二天": [("第二", 2, "ordinal")],
}

NO_QUANTITY = [
    "", "that one", "the left one", "the living room one", "which one", "no one", "someone often", "one of them",
    "pm2.5", "co2", "mp3", "3d printer", "0x00158d", "a lamp", "a couple of lamps", "twice a day", "a c battery",
    "tennis", "开一下", "调高一点", "亮一点点", "大一些", "一起", "一直", "等一会", "一样", "一共", "上一首", "下一曲",
    "下一个", "加一个", "一杯", "一盏", "十分冷", "千万别", "万一", "星期三", "周三天气", "添加零食", "百叶窗",
    "加三明治", "换成五花肉", "百度", "乱七八糟", "一模一样", "晚上一点也不冷", "二氧化碳", "半夜", "统一",
]  # fmt: skip


def read(text):
    text = unicodedata.normalize("NFKC", text).lower()
    return [(text[found.start : found.end], found.value, found.unit) for found in find_quantities(text)]


@pytest.mark.parametrize(
    ("text", "value", "unit"), [(text, value, unit) for unit, cases in WHOLE.items() for text, value in cases.items()]
)
def test_whole_quantity(text, value, unit):
    assert read(text) == [(unicodedata.normalize("NFKC", text).lower(), value, unit)]


@pytest.mark.parametrize("text", SENTENCES)
def test_quantities_in_a_sentence(text):
    assert read(text) == SENTENCES[text]


@pytest.mark.parametrize("text", NO_QUANTITY)
def test_no_quantity(text):
    assert read(text) == []


def test_numerals_become_digits():
    words = {"three": "3", "二": "2", "十二": "12", "first": "1", "1st": "1", "twenty-one": "21", "两": "2"}
    assert {word: numerals_to_digits(word) for word in words} == words


@pytest.mark.parametrize("word", ["", "lamp", "007", "2.5", "tent", "一下", "三明治", "half", "a", "百", "二点五"])
def test_other_words_stay(word):
    assert numerals_to_digits(word) == word


@pytest.mark.parametrize("language", ["en", "zh"])
def test_spelled_numbers_keep_their_value(language):
    rng = random.Random(1)
    tenths = [rng.randrange(1000) / 10 for _ in range(200)]
    for value in [*range(130), *rng.sample(range(100_000), 500), *tenths]:
        words = spell(value, language)
        assert read(words) == [(words, value, None)]


def read_in_sentence(said, language):
    """The one quantity in `said`, which must read the same alone and between other words."""
    ((words, value, unit),) = read(said)
    assert words == said
    assert read(f"make it {said} please" if language == "en" else f"调到{said}吧") == [(said, value, unit)]
    return value, unit


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    ("sort", "units", "low", "high"),
    [
        ("percent", {"percent", None}, 2, 100),
        ("degrees", {"degrees", "celsius", "fahrenheit", None}, 16, 80),
        ("kelvin", {"kelvin", None}, 2000, 6500),
        ("plain", {None}, 2, 100),
        ("ordinal", {"ordinal"}, 1, 5),
    ],
)
def test_said_numbers_read_back(language, sort, units, low, high):
    rng = random.Random(2)
    readings = [read_in_sentence(say_number(rng, language, sort), language) for _ in range(400)]
    assert {unit for _, unit in readings} == units
    assert all(low <= value <= high for value, _ in readings)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_said_durations_read_back(language):
    rng = random.Random(3)
    for _ in range(500):
        value, unit = read_in_sentence(say_duration(rng, language), language)
        assert unit == "seconds"
        assert 5 <= value <= 12 * 3600


def test_malformed_runs_give_ordered_finite_quantities():
    rng = random.Random(4)
    pieces = [
        *"零一二两五十百千万亿点半分之成度第号个秒负0159٣.,:/⁄-% \nkhs", "百分之", "小时", "华氏", "one ", "twenty ",
        "hundred ", "thousand ", "point ", "and ", "a ", "half ", "second ", "minus ", "hour ", "third ",
    ]  # fmt: skip
    texts = ["".join(rng.choices(pieces, k=rng.randint(1, 12))) for _ in range(3000)]
    texts += [(piece * 500)[:500] for piece in pieces] + ["9" * 490 + " hours", "九" * 490 + "度", "1," * 250]
    for text in texts:
        assert isinstance(numerals_to_digits(text), str)
        position = 0
        for found in find_quantities(text):
            assert position <= found.start < found.end <= len(text), text
            assert math.isfinite(found.value), text
            position = found.end
