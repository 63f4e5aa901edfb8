"""A call of a request's own tool, put in the form that the client's schema takes."""

import re
from contextlib import suppress
from typing import Any

import msgspec

from appliance.language.quantities import find_quantities
from appliance.language.text import fold
from appliance.tools import Call, Parameter, Tool, validate

_ISO_DURATION = re.compile(r"P(?=T?\d)(\d+[YMWD])*(T(\d+(\.\d+)?[HMS])+)?", re.ASCII)


class NoDurationError(Exception):
    """The schema takes a duration, and the value is none."""


def in_clients_form(tool: Tool, call: Call) -> Call:
    arguments = dict(call.arguments)
    for parameter in tool.parameters:
        if (value := arguments.get(parameter.name)) is not None:
            is_array = parameter.type == "array"
            arguments[parameter.name] = [_value(parameter, v) for v in value] if is_array else _value(parameter, value)
        elif parameter.null_if_unsaid:
            arguments[parameter.name] = None
    return Call(call.name, arguments)


def _value(parameter: Parameter, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if parameter.format == "duration" and not parameter.enum:
        return _iso_duration(value)
    for member in parameter.stands_for:
        with suppress(ValueError, msgspec.DecodeError):
            plain = msgspec.json.decode(value)
            validate(Tool("member", parameters=(member,)), Call("member", {member.name: plain}))
            if str(plain) == value:  # "1.10" stays text, lest it lose a digit
                return plain
    return value


def _iso_duration(value: str) -> str:
    """The model copies a duration as it was said. Anything more or less than one, such as a bare "10", is a guess."""
    if _ISO_DURATION.fullmatch(value):
        return value
    text = fold(value).text.strip()
    found = find_quantities(text)
    if not found or (found[0].unit, found[0].start, found[0].end) != ("seconds", 0, len(text)):
        raise NoDurationError
    if found[0].value < 0 or not found[0].value.is_integer():
        raise NoDurationError
    minutes, seconds = divmod(int(found[0].value), 60)
    hours, minutes = divmod(minutes, 60)
    parts = [f"{count}{unit}" for count, unit in ((hours, "H"), (minutes, "M"), (seconds, "S")) if count]
    return "PT" + ("".join(parts) or "0S")
