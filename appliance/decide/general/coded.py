"""Codes that a description explains: "0 for off, 1 for eco", or "WH1 north yard, WH2 south yard"."""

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
_TEXT_CODE = re.compile(
    r"(?:(?P<listed>^|(?<=[:,;.] )|(?<=, and )|(?<=, or ))|(?<![\w'\"]))"
    r"(?P<quote>['\"]?)(?P<code>(?<=['\"])[\w-]{1,12}|\d{0,2}[A-Z][A-Z\d]{0,7})(?P=quote)"
    rf"(?:{_MEANS}|(?(listed) |(?!)))(?P<label>(?:(?! (?:or|and) ['\"A-Z])[^,;.，；。'\"])+)"
)
_EXAMPLES = re.compile(r"e\.g|such as|example|例如|比如")
_MIN_LIST = 3  # two may be the ends of a scale


@lru_cache(REMEMBERED)
def code_labels(parameter: Parameter) -> dict[int, str]:
    return {int(code): label.removesuffix("and ").strip() for _, code, label in _CODE.findall(parameter.description)}


@lru_cache(REMEMBERED)
def text_code_labels(parameter: Parameter) -> dict[str, str]:
    """With no enum, fewer than three may be any capitals ("A place in town"), or only examples."""
    labels = {match["code"]: match["label"].strip() for match in _TEXT_CODE.finditer(parameter.description)}
    listed = {code: label for code, label in labels.items() if code in (parameter.enum or labels)}
    is_list = bool(parameter.enum) or (len(listed) >= _MIN_LIST and not _EXAMPLES.search(parameter.description))
    return listed if parameter.scalar_type == "string" and is_list else {}


def lists_codes(parameter: Parameter) -> bool:
    """Codes are counted off. "0 for silent, 50 for half, 100 for full" only explains a scale."""
    codes = code_labels(parameter) if parameter.type == "integer" else {}
    return sum(code + 1 in codes for code in codes) + 1 >= _MIN_LIST
