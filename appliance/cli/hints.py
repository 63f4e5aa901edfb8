"""For `appliance eval`: expectations that fail by their form, whatever the model decides."""

from collections.abc import Iterator, Sequence

from appliance.cli.cases import Case
from appliance.config import ToolConfig
from appliance.home.device import Message
from appliance.nesting import json_or_text

_IS_TEXT = "sends text, which no table of keys can match; give the whole payload in quotes"


def find_hopeless(cases: Sequence[Case], tools: Sequence[ToolConfig]) -> Iterator[str]:
    """What can be told before a case is played."""
    texts = {tool.name: tool.payload for tool in tools if tool.payload and not tool.payload.lstrip().startswith("{")}
    for index, case in enumerate(cases):
        for name, expected in case.commands.items():
            if name in texts and isinstance(expected, dict) and expected:
                yield f'cases[{index}].commands: `{name}` {_IS_TEXT}, in the form "{texts[name]}"'


def hints(case: Case, sent: Sequence[Message]) -> Iterator[str]:
    """A device's payload is known only once it is worded."""
    for name, expected in case.commands.items():
        payloads = [message.payload for message in sent if message.device == name]
        objects = [value for value in map(json_or_text, payloads) if isinstance(value, dict)]
        if isinstance(expected, dict):
            if expected and payloads and not objects:
                yield f"`{name}` {_IS_TEXT}"
        elif expected not in payloads and json_or_text(expected) in objects:
            yield f"`{name}` got that JSON with other spacing or order; a text must match exactly, so give a table"
