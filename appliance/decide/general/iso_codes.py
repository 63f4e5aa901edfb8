"""ISO codes in a call. The model knows few of them: it writes "Ghana" for GH, and "AC" for Australia."""

import re
from typing import Any

from appliance.decide.general.said import Said
from appliance.decide.general.standards import standard_of
from appliance.language.codes import find_named, look_up
from appliance.tools import Parameter, Tool

_PLACE_NAME = re.compile("city|town|location|address|place|城市|地")
# These are codes only in capitals.
_ALSO_WORDS = re.compile("a[mst]|b[ey]|do|hi|i[dnst]|m[ey]|no|so|to|us|all|and|are|can|cup|per|top|try")


def named_codes(parameter: Parameter, said: Said) -> dict[str, tuple[int, int]]:
    """The code of each thing that the request names, with where it does."""
    if not (standard := standard_of(parameter)):
        return {}
    spans = {standard.write(named.codes): (named.start, named.end) for named in find_named(standard.kind, said.split)}
    return {code: span for code, span in spans.items() if code in (parameter.enum or spans)}


def is_typed(code: str, said: Said) -> bool:
    """Whether the user or an earlier turn gave the code itself."""
    in_capitals = re.search(rf"(?<![A-Za-z]){re.escape(code.upper())}(?![A-Za-z])", said.source)
    return bool(in_capitals) or (said.has_text(code) and not _ALSO_WORDS.fullmatch(code.lower()))


def is_no_code(parameter: Parameter, value: str, said: Said) -> bool:
    """The table lacks some that tools take, such as BTC or "auto", so the tool or the user may vouch for one."""
    standard = standard_of(parameter)
    if not standard or not value.replace(" ", "").isalpha() or _is_shown(parameter, value):
        return False
    if len(value) != standard.letters:
        return True
    return standard.kind != "currency" and not look_up(standard.kind, value) and not is_typed(value, said)


def settle_codes(tool: Tool, written: dict[str, Any], said: Said) -> dict[str, Any]:
    """A name gives way to its code, and a guess at a said name's code to the true one."""
    arguments = dict(written)
    standards = {p: found for p in tool.parameters if p.name in written and not p.enum and (found := standard_of(p))}
    values = {p: written[p.name] if p.type == "array" else [written[p.name]] for p in standards}
    has_place = any(_PLACE_NAME.search(name.lower()) for name in written)
    for parameter, standard in standards.items():
        used = {standard.write(look_up(standard.kind, item)) for items in values.values() for item in items}
        named = named_codes(parameter, said)
        # A guess has the first letter of the code or of the name right.
        initials = {code: (code[0].lower(), said.text[start]) for code, (start, _) in named.items() if code not in used}
        settled = []
        for item in values[parameter]:
            code = item if _is_shown(parameter, item) else standard.write(look_up(standard.kind, item))
            may_be_implied = code and has_place and standard.kind == "country"  # as FR is by Lyon
            if code not in named and item.isalpha() and not (is_typed(item, said) or may_be_implied):
                meant = [other for other, letters in initials.items() if item[0].lower() in letters]
                code = meant[0] if len(meant) == 1 else code
            settled.append(code or item)
        arguments[parameter.name] = settled if parameter.type == "array" else settled[0]
    return arguments


def doubles_a_code(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether "from Peru to Chile" became Peru twice."""
    coded = [p for p in tool.parameters if p.name in arguments and p.type == "string" and standard_of(p)]
    codes = [arguments[parameter.name] for parameter in coded]
    return any(codes.count(arguments[p.name]) > 1 and named_codes(p, said).keys() - set(codes) for p in coded)


def _is_shown(parameter: Parameter, value: str) -> bool:
    return value == parameter.default or value in re.findall(r"\w+", parameter.description)
