"""Chinese numerals before measure words that no home needs: 八圈, 六楼, 两吨. Elsewhere one may be only a syllable."""

import re

from appliance.language import numbers_zh as zh
from appliance.language.quantities import Quantity

COUNTER = (
    "[把根颗粒個張桌班圈对對片步组盘帧笔副则节枝棵种筐卷撮排局顿趟场项款句头束罐串支]"
    "|道(?!口)|期(?!间)|部(?!分)|轮(?![定车])"
)
# Before these even 一 is a number, and no article.
_MEASURE = "[楼樓层層栋区室寸吨亩伏瓦]|安(?![全静装排保])|年级|立方|平[方米]|公顷|海里|[汤茶]匙|居室|分以[上下]|星半"
_NUMERAL = "(?:[二三四五六七八九]?十[一二三四五六七八九]?|[二两兩三四五六七八九])"
_DIGIT = "[一二三四五六七八九十零]"
_PLACES = (
    f"(?<![周週期拜唯统同])(?<!{_DIGIT})(?:{_NUMERAL}(?={COUNTER})|(?:{_NUMERAL}|一)(?={_MEASURE}))",
    f"(?:{_NUMERAL}|一)(?=比{_DIGIT})|(?<={_DIGIT}比)(?:{_NUMERAL}|[一零])",  # a score
    f"(?<=[打给住])(?:{_NUMERAL}|一)(?=星(?![期手电]))",  # a rating, though 三星 is also a brand
    f"(?<=一家){_NUMERAL}(?=口)",
    f"(?<=[名的]前){_NUMERAL}|(?<=前){_NUMERAL}(?=[大行])",  # the top few
)
_COUNTED = re.compile("|".join(_PLACES))


def find_counts(text: str) -> list[Quantity]:
    found = _COUNTED.finditer(text)
    return [Quantity(*match.span(), reading[0], None) for match in found if (reading := zh.read_number(match[0], 0))]
