"""Integer codes that a description explains: "0 for off, 1 for eco"."""

import re
from functools import lru_cache

from appliance.decide.general.words import REMEMBERED
from appliance.tools import Parameter

_MEANS = r" (?:for|is|means|represents|indicates|denotes|stands for|corresponds to) | ?[=:(–] ?|\) | - |表示|代表"
# "0 for off, 1 for eco", "1=low, 2=high", and in a list "1 oak, 2 ash" or "1 corresponds to oak, 2 to ash"
_CODE = re.compile(
    rf"(?:(?P<listed>^|(?<=[:,;] )|(?<=, and ))|(?<![\w.]))['\"]?(?P<code>\d{{1,9}})['\"]?"
    rf"(?:{_MEANS}|(?(listed) (?:to )?|(?!)))(?P<label>[^\d,;.，；。]+)"
)
_MIN_LIST = 3  # two may be the ends of a scale


@lru_cache(REMEMBERED)
def code_labels(parameter: Parameter) -> dict[int, str]:
    return {int(code): label.removesuffix("and ").strip() for _, code, label in _CODE.findall(parameter.description)}


def lists_codes(parameter: Parameter) -> bool:
    """Codes are counted off. "0 for silent, 50 for half, 100 for full" only explains a scale."""
    codes = code_labels(parameter) if parameter.type == "integer" else {}
    return sum(code + 1 in codes for code in codes) + 1 >= _MIN_LIST
