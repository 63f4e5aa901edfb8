"""The Chinese for an enum's values, from its description: "oak=橡木", "橡木(oak)", or all of them in order."""

import re
from functools import lru_cache

from appliance.decide.general.other_names import other_names
from appliance.decide.general.words import REMEMBERED
from appliance.language.text import fold, is_chinese
from appliance.tools import Parameter

_LABEL = r"(?:(?![或和])[一-鿿\d]){1,12}"
_MEANS = r"['\"]? ?(?:[=:(-]|表示|代表|[为是指])? ?"
_CLAUSE_END = re.compile(r"[，。；：（）,.;:()]")
_SEPARATOR = re.compile(r"[、/]|或者?")


@lru_cache(REMEMBERED)
def glosses(parameter: Parameter) -> dict[str, str]:
    """Folded. One character alone is left out, as it is a part of many other words."""
    values = [value for value in parameter.enum if isinstance(value, str) and not is_chinese(value)]
    if len(values) < max(2, len(parameter.enum)) or not is_chinese(parameter.description):
        return {}
    labels = _paired(values, fold(parameter.description).text) or _in_order(values, parameter.description)
    return {value: label for value, label in labels.items() if len(label) > 1 and is_chinese(label)}


def _paired(values: list[str], description: str) -> dict[str, str]:
    """Only if every value has one on the same side. Else it may be a remark, as in "oak 为默认值"."""
    for layout in (rf"({_LABEL}) ?[(=]['\"]?%s(?![a-z\d_])", rf"(?<![a-z\d_])%s{_MEANS}(?!\d)({_LABEL})"):
        matches = {value: re.search(layout % re.escape(value.lower()), description) for value in values}
        if all(matches.values()):
            return {value: match[1] for value, match in matches.items() if match}
    return {}


def _in_order(values: list[str], description: str) -> dict[str, str]:
    """The one list that is as long as the enum, unless a known word shows that its order is another."""
    lists = [[fold(item).text.strip() for item in _SEPARATOR.split(part)] for part in _CLAUSE_END.split(description)]
    fitting = [items for items in lists if len(items) == len(values) and all(map(is_chinese, items))]
    if len(fitting) != 1:
        return {}
    labels = dict(zip(values, fitting[0], strict=True))
    known = other_names(tuple(values))
    is_shuffled = any(re.search(names, description) and not re.search(names, labels[v]) for v, names in known.items())
    return {} if is_shuffled else labels
