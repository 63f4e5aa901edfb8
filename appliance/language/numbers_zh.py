"""Chinese numerals, and the words for units. Each reader looks at one position of the text."""

import re

Reading = tuple[float, int]  # a value, and where its characters end

DIGITS = "零一二三四五六七八九"
_VALUES = {char: value for value, char in enumerate(DIGITS)} | {"〇": 0, "幺": 1, "两": 2, "兩": 2, "俩": 2}
SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8}

_ANY_DIGIT = "[零〇幺一二三四五六七八九]"
_DIGIT = "(?:[二两兩三四五六七八九]|一(?![下会些起直样共定]))"
_ARABIC = r"\d{1,9}(?:\.\d{1,9})?"
_BELOW_100 = f"(?:{_DIGIT}?十(?:(?![两兩]){_DIGIT}(?!十))?|{_DIGIT})"
# 百 may begin 百分之, and 千 a unit such as 千克.
_BELOW_1000 = rf"(?:(?:{_DIGIT}|\d)百(?!分之|叶)(?:零?(?:{_BELOW_100}|\d\d?(?!\d)))?|{_BELOW_100})"
_BELOW_10000 = rf"(?:(?:{_DIGIT}|{_ARABIC})千(?![克米瓦卡万])(?:零?(?:{_BELOW_1000}|\d{{1,3}}(?!\d)))?|{_BELOW_1000})"
_GROUP = f"(?:{_DIGIT}千(?=万)|{_BELOW_10000}|{_ARABIC})"
# Neighbouring digits give a rough amount (三四度, 三五分钟); any others are read out one by one (二七零零).
NEIGHBOURS = "二三|三[四五]|四五|五六|六七|七八|八九"
_ROUGH = f"(?:一.|{NEIGHBOURS}|.一[下会些起直样共定点个])"
_SPELLED = f"{_ANY_DIGIT}{{3,}}(?![十百千])|(?!{_ROUGH}){_ANY_DIGIT}{{2}}(?![十百千])"
_WHOLE = re.compile(f"{_SPELLED}|(?:{_GROUP}[万萬亿]零?){{1,2}}{_GROUP}?|{_BELOW_10000}|[零〇一俩]")
# 二十五六度 is read as 25 degrees, not as 25 and then 6 degrees.
_ROUGH_ENDING = re.compile(f"(?:{'|'.join(f'(?<=十{DIGITS[n]}){DIGITS[n + 1]}' for n in range(1, 9))})(?=度|分钟)")
_TOKEN = re.compile(f"{_ARABIC}|.")
_DECIMALS = re.compile(rf"[点點]({_ANY_DIGIT}+|\d+)(?![\d十百千])")

_CLAUSE_END = r"(?:[吧啊呀了啦呢吗哦嘛哈]|就|左右|好[吗么不]|可以|谢谢|然后|[^\w]|$)"

SIGN = "(?:零下|负) ?"
ORDINAL_PREFIX = "第 ?"
ORDINAL_COUNTER = re.compile("(?: ?[个個])?")
ORDINAL_SUFFIX = re.compile(" ?[号號]")
PERCENT_PREFIX = re.compile("百分之? ?")
WHOLE_PERCENT = re.compile("百分之?百")
TENTHS = re.compile(rf"([一二两三四五六七八九十]|10|\d)成(?![不功员本为都])(半|[一二三四五六七八九](?={_CLAUSE_END}))?")
SCALE_PREFIX = re.compile("(?:(摄氏|攝氏)|华氏|華氏)(?:温?度)? ?")
HALF = re.compile("半")  # counts only before a unit
AND_A_HALF = re.compile("[个個]半")
HALF_AFTER_UNIT = re.compile("半(?![个個]?(?:小时|钟头|分|天|夜))钟?")
TENTH_AFTER_DEGREES = re.compile(rf"[一二三四五六七八九1-9](?={_CLAUSE_END})(?![.:%°]\d?)")

UNITS = {
    "percent": "个?百分点",
    "celsius": "度?[摄攝]氏度?|度c(?![a-z])",
    "fahrenheit": "度?[华華]氏度?|度f(?![a-z])",
    "kelvin": rf"开尔文|開爾文|开氏度|(?:(?<=00)|(?<=[千百]))开(?={_CLAUSE_END}|的)",
    "degrees": "个?度",
}
SECONDS = {
    1: "秒[钟鐘]?",
    # Without 钟, 分 is more often something else: 十分 "very", 三分之一, 分贝.
    60: rf"多?分[钟鐘]|分(?=半|[之以]?后|内|的?倒?[计定]时|[\d零一二三四五六七八九十]+秒|{_CLAUSE_END})",
    900: "刻[钟鐘]",
    3600: "[个個]?多?(?:小[时時]|钟头|鐘頭)",
    86400: "天(?![气花台窗然猫])",
    604800: "个?(?:星期|礼拜)|周",
}
SHORT_MINUTES = "分(?![之贝])"

_PERIOD = "(?:凌晨|清晨|早上|早晨|上午|中午|下午|傍晚|晚上|夜里|半夜|今晚|明早|明晚) ?"
_HOUR = r"(?:二十[一二三四]?|十[一二三四五六七八九]?|[零一二两三四五六七八九]|2[0-4]|[01]?\d) ?[点點]"
_TWO_DIGIT_MINUTES = r"(?:[二三四五]?十[一二三四五六七八九]?|零[一二三四五六七八九]|[0-5]\d)"
_PAST_THE_HOUR = (
    rf"(?:[钟鐘整]|半(?!个?小时)钟?|[一三]刻|(?:{_TWO_DIGIT_MINUTES}|[\d一二三四五六七八九])分(?![钟之])"
    rf"|{_TWO_DIGIT_MINUTES}(?![\d一二三四五六七八九百千分秒度%个小摄华]))"
)
# With nothing after it, 一点 is "a little" and 调高五点 is five points; with one digit after it, 点 is a decimal point.
CLOCK = (
    rf"(?:{_PERIOD})?{_HOUR}{_PAST_THE_HOUR}|{_PERIOD}(?:{_HOUR}(?![点也都儿])|\d\d?:[0-5]\d)"
    rf"|(?<![高低大小加减亮暗之])(?![一1] ?[点點]){_HOUR}(?!点|(?:{_ANY_DIGIT}|\d)(?![楼号十]))"
)

# Weekdays, and words that end in 一: the general rule looks only at what follows a numeral.
SET_PHRASE = "(?:星期|礼拜|周)[一二三四五六](?!十)|[万唯统之同单逐专初]一(?!点[五5]|[度号分秒小个刻半百千])"

_FRACTION = re.compile(r"([二三四五六八十]|10|[2-8])分之([一二两三四五六七八九]|\d)(?![\d十])|一半|半(?=开)")
_ENDS_CLAUSE = re.compile(_CLAUSE_END)
_MEASURE = re.compile(
    "[档挡级格克斤磅升米元岁倍]|公[斤里分]|毫[升米]|厘米|千[克米瓦]|英[寸尺里]|盎司|美元|年(?![级轻龄])"
)
# 三星 alone is a brand.
_COUNTER = re.compile("[个盏台杯瓶份次遍首张位人件盒袋包条只块本勺间晚页辆套双支篇封名箱桶碗]|星(?:级|以[上下]|好?评)")
_SETTING_WORD = re.compile("[到成为至高低大小加减于过是]")
_NEXT_CLAUSE = re.compile("[再并和把的后点]|以[上下]|同时|还有|之间|[到至][二三四五六七八九十]")


def _add_up(numeral: str) -> float:
    if all(char in _VALUES for char in numeral):
        return float("".join(str(_VALUES[char]) for char in numeral))
    total = group = pending = 0.0
    tokens = _TOKEN.findall(numeral)
    for token in tokens:
        scale = SCALES.get(token)
        if scale is None:
            pending = _VALUES[token] if token in _VALUES else float(token)
        elif scale < 10**4:
            group, pending = group + (pending or 1) * scale, 0
        else:
            total, group, pending = total + (group + pending) * scale, 0, 0
    if len(tokens) > 2 and len(tokens[-1]) == 1 and tokens[-2] in SCALES:
        pending *= SCALES[tokens[-2]] / 10  # 四千五 is short for 四千五百
    return total + group + pending


def value_of_digit(digit: str) -> float:
    """Of one character of either script, 十 or "10"."""
    return float(digit) if digit.isdecimal() else _add_up(digit)


def read_number(text: str, start: int) -> Reading | None:
    """Also reads digits with a Chinese scale, such as 2千."""
    match = _WHOLE.match(text, start)
    if not match:
        return None
    rough = _ROUGH_ENDING.match(text, match.end())
    return read_rest(text, _add_up(match[0]), (rough or match).end())


def read_rest(text: str, value: float, end: int) -> Reading:
    """Carries a whole number on through its decimals: 二十五|点五."""
    if decimals := _DECIMALS.match(text, end):
        return value + float("0." + "".join(str(_VALUES.get(char, char)) for char in decimals[1])), decimals.end()
    return value, end


def read_fraction(text: str, start: int) -> Reading | None:
    match = _FRACTION.match(text, start)
    if not match:
        return None
    return (value_of_digit(match[2]) / value_of_digit(match[1]) if match[1] else 0.5), match.end()


def is_part_of_word(text: str, start: int, end: int) -> bool:
    """Whether a number with no unit is only a syllable, as in 一下 and 三明治. Only a short numeral can be."""
    numeral = text[start:end]
    if len(numeral) > 2 or not all(char in _VALUES or numeral == "十" for char in numeral):
        return False
    if _ENDS_CLAUSE.match(text, end) or _MEASURE.match(text, end):
        return False
    if numeral == "一":  # before a counter it is the indefinite article
        return True
    after_setting_word = start > 0 and _SETTING_WORD.match(text, start - 1)
    return not (_COUNTER.match(text, end) or (after_setting_word and _NEXT_CLAUSE.match(text, end)))
