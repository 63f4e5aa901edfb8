"""Notices a second thought that a call ignores. The model often keeps the 5 of "row 5, sorry, 15"."""

import re
from typing import Any

from appliance.decide.general.clock import times_held
from appliance.decide.general.days import read_date_for, takes_date
from appliance.decide.general.iso_codes import named_codes
from appliance.decide.general.leftovers import unused_numbers, unused_words
from appliance.decide.general.said import Said
from appliance.decide.general.words import stems
from appliance.tools import Tool

_SECOND_THOUGHT = (
    r"(?:sorry|oops|typo|actually|correction|no wait|(?:wait|(?:or )?no)(?=,)|or rather|scratch that|i meant?"
    r"|i mis(?:read|counted|typed|spoke)|(?:better )?make (?:that|it(?= \d)))\b|[哦啊]不|不对"
    r"|不(?=,)|算了(?=.*[\d一二两三四五六七八九十])|[说写打记]错了|还是(?=[^,。]{1,10}吧)"
)
# It opens a later clause. Transcribed speech has no commas, so there only the clearest words count.
_CORRECTION = re.compile(
    rf"[,.;!?。] ?(?:{_SECOND_THOUGHT})|(?<=\w) (?:(?:no wait|wait no|no sorry|(?:sorry|no) i meant?)\b|不对|[哦啊]不)"
)
_SECOND_LOOK = r"(?:(?:oh|no|nah|wait|hold on|actually|sorry|oops|um+|hm+|just|on second thoughts?)[,.!]* )*"
_TAKEN_BACK = re.compile(
    rf"(?:[,.;!?。…]| [-—]) ?(?:{_SECOND_LOOK}(?:never ?mind|nvm|(?:forget(?: about)?|scratch|ignore|disregard|leave)"
    r" (?:it|that)|cancel that|don'?t(?: bother| do (?:it|that))?|(?:i've |i )?changed my mind|better not|maybe not)"
    r"|[哦啊哎唉,]*(?:还是)?(?:算了|不[用要必]了|先别了?|别[了弄]了?|当我没说)(?:[吧,]|算了|不[用要]了)*)"
    r"(?:,? (?:thanks|then|please)|,?谢谢)?[.!。 ]*$"
)
_UNDOING = re.compile(r"cancel|stop|abort|delete|remove|dismiss|forget|ignore|leave|取消|删除|停止")


def is_taken_back(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether the request ends in "never mind". To a tool that cancels things, that may be the request itself."""
    if not (ending := _TAKEN_BACK.search(said.text)) or _UNDOING.search(f"{tool.name} {tool.description}".lower()):
        return False
    spans = (said.locate(value) for value in arguments.values() if isinstance(value, str))
    return not any(span and span[1] > ending.start() + 1 for span in spans)


def correction_start(said: Said) -> int:
    """Where the words after the last second thought begin, or 0 if there is none."""
    return max((match.end() for match in _CORRECTION.finditer(said.text)), default=0)


def ignores_correction(tool: Tool, arguments: dict[str, Any], said: Said) -> bool:
    """Whether the call lacks what was said after the last second thought."""
    if not (start := correction_start(said)):
        return False
    held = [time for value in arguments.values() if isinstance(value, str) for time in times_held(value, said)]
    corrected = next((time for time in said.times if time.start >= start), None)
    if held and corrected and corrected not in held:
        return True
    dated = [p for p in tool.parameters if takes_date(p) and isinstance(arguments.get(p.name), str)]
    if dated and (days := {date.day for date in said.dates if date.start >= start}):
        return days.isdisjoint(day for p in dated for day in read_date_for(p, arguments[p.name]))
    if numbers := {number for number in said.numbers if number.start >= start}:
        return numbers <= set(unused_numbers(tool, arguments, said))
    # A value that is no copy, such as a flag, may stand for any words.
    named = {code: span for parameter in tool.parameters for code, span in named_codes(parameter, said).items()}
    spans = [named.get(str(value)) or said.locate(str(value)) for value in arguments.values()]
    all_earlier = bool(spans) and all(span and span[0] < start for span in spans)
    words = set(stems(said.text[start:])) - set(stems(said.text[:start]))
    return all_earlier and bool(words) and words <= unused_words(tool, arguments, said)
