"""A call of a request's own tool, put in the form that the client's schema takes."""

import re
from collections import OrderedDict
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from appliance.assistant.messages import Request, Response
from appliance.language.quantities import find_quantities
from appliance.language.replies import Replies, language_of
from appliance.language.text import Language, fold
from appliance.tools import Call, Parameter, Tool, parse_tool, validate

MAX_SESSIONS = 256
_ISO_DURATION = re.compile(r"P(?=T?\d)(\d+[YMWD])*(T(\d+(\.\d+)?[HMS])+)?", re.ASCII)


class _NoDurationError(Exception):
    pass


def for_client(request: Request, response: Response, default: Language) -> Response:
    if response.status != "call" or not request.tools:
        return response
    tools = {tool.name: tool for tool in map(parse_tool, request.tools)}
    try:
        return replace(response, calls=[_call(tools[call.name], call) for call in response.calls])
    except _NoDurationError:
        text = Replies(language_of(request.text, request.language, default)).say("unsupported")
        return replace(response, status="declined", reason="unsupported", text=text, calls=[])


class OfferedTools:
    """Over MQTT, the answer to a question need not bring the tools again. Only the worker's thread changes this."""

    def __init__(self) -> None:
        self._by_session: OrderedDict[str, bytes] = OrderedDict()  # as JSON, which is far smaller

    def restore(self, request: Request, response: Response) -> Request:
        """The request, with the tools that its call belongs to."""
        if (session := request.session) is None:
            return request
        if request.tools and response.status in ("question", "declined") and not request.dry_run:
            self._by_session[session] = msgspec.json.encode(request.tools)
            self._by_session.move_to_end(session)
            if len(self._by_session) > MAX_SESSIONS:
                self._by_session.popitem(last=False)
        elif request.tools is None and response.status == "call" and session in self._by_session:
            return replace(request, tools=msgspec.json.decode(self._by_session[session]))
        return request


def _call(tool: Tool, call: Call) -> Call:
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
        raise _NoDurationError
    if found[0].value < 0 or not found[0].value.is_integer():
        raise _NoDurationError
    minutes, seconds = divmod(int(found[0].value), 60)
    hours, minutes = divmod(minutes, 60)
    parts = [f"{count}{unit}" for count, unit in ((hours, "H"), (minutes, "M"), (seconds, "S")) if count]
    return "PT" + ("".join(parts) or "0S")
