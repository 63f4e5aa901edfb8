"""Notices an amount of money in another currency than the tool's own. Code knows no rate, so the user is asked."""

import re
from typing import Any

from appliance.decide.general.numbers import filled_amounts
from appliance.decide.general.said import Said
from appliance.decide.general.words import has_word, searchable_name
from appliance.tools import Tool

_NAMES = {
    "USD": r"dollars?|usd|\$|美[元金]",
    "EUR": "euros?|eur|€|欧元",
    "GBP": "gbp|£|sterling|quid|英镑",
    "CNY": "yuan|cny|rmb|人民币",
    "JPY": "yen|jpy|日元",
}
_TAKES_A_CURRENCY = re.compile("currenc|币种|货币")


def keeps_other_currency(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether the 20 of "20 dollars" goes to a tool that speaks of euros alone."""
    described = (f"{searchable_name(p.name)} {p.description} {p.enum}" for p in tool.parameters)
    about = " ".join([searchable_name(tool.name), tool.description, *described]).lower()
    own, named = _currencies(about), _currencies(said.text)
    is_other = len(own) == 1 and bool(named) and own.isdisjoint(named) and not _TAKES_A_CURRENCY.search(about)
    return is_other and bool(filled_amounts(tool, arguments))


def _currencies(text: str) -> set[str]:
    return {code for code, names in _NAMES.items() if has_word(names, text)}
