"""A duration in a clock's layout. The model writes "45 minutes" as 45:00:00, whatever the fields stand for."""

import re

from appliance.decide.general.said import Said
from appliance.tools import Parameter

_LAYOUT = re.compile(r"\b(?:hh?:mm:ss|hh?:mm|mm?:ss)\b")
_LASTING = re.compile(r"duration|how long|length|position|offset|elapsed|时长")
_WRITTEN = re.compile(r"\d{1,6}(?::\d\d?){0,2}", re.ASCII)
_TYPED = re.compile(r"(?<![\d:])\d{1,3}(?::\d\d){1,2}(?![\d:]| ?[ap]m\b)", re.ASCII)
_FIELD_SECONDS = {"h": 3600, "m": 60, "s": 1}


def said_duration(parameter: Parameter, value: str, said: Said) -> str | None:
    """The request's only duration in the parameter's layout, if `value` is that with its fields shifted."""
    layout = _layout(parameter)
    if not (layout and _WRITTEN.fullmatch(value)):
        return None
    durations = [number.value for number in said.numbers if number.unit == "seconds"]
    seconds = durations[0] if len(durations) == 1 else 0
    written = _seconds(value)
    if not seconds or seconds not in {written / 3600, written / 60, written, written * 60, written * 3600}:
        return None
    fields = []
    for field in layout.split(":"):
        count, seconds = divmod(seconds, _FIELD_SECONDS[field[0]])
        fields.append(f"{int(count):0{len(field)}}")
    return None if seconds else ":".join(fields)


def is_typed_duration(parameter: Parameter, value: str, said: Said) -> bool:
    """Whether it is 0:22:45 for a typed "22:45", which is then no time of day."""
    if not (_WRITTEN.fullmatch(value) and _layout(parameter)):
        return False
    return _seconds(value) in map(_seconds, _TYPED.findall(said.text))


def _layout(parameter: Parameter) -> str:
    about = f"{parameter.name} {parameter.description}".lower()
    return layout[0] if (layout := _LAYOUT.search(about)) and _LASTING.search(about) else ""


def _seconds(text: str) -> int:
    return sum(int(field) * 60**place for place, field in enumerate(reversed(text.split(":"))))
