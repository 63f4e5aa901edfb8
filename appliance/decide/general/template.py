"""The model's chat template, as tokens.

Whatever a user, a client or a tool wrote goes through `encode`, so it never becomes a special token.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from appliance.decide.general.definitions import as_function, as_listing, to_json
from appliance.model.store import ChatFormat
from appliance.model.tokenizer import Tokenizer
from appliance.tools import Call, Tool

_GRANITE = ChatFormat(
    before_tools=(
        "<|start_of_role|>system<|end_of_role|>You are a helpful assistant with access to the following tools. You may "
        "call one or more tools to assist with the user query.\n\nYou are provided with function signatures within "
        "<tools></tools> XML tags:\n<tools>\n"
    ),
    after_tools=(
        "</tools>\n\nFor each tool call, return a json object with function name and arguments within "
        '<tool_call></tool_call> XML tags:\n<tool_call>\n{"name": <function-name>, "arguments": <args-json-object>}\n'
        "</tool_call>. If a tool does not exist in the provided list of tools, notify the user that you do not have "
        "the ability to fulfill the request.<|end_of_text|>\n"
    ),
    user="<|start_of_role|>user<|end_of_role|>",
    assistant="<|start_of_role|>assistant<|end_of_role|>",
    end="<|end_of_text|>\n",
    ask="<|start_of_role|>assistant<|end_of_role|>",
)
_TUNED = replace(
    _GRANITE, before_tools="<|start_of_role|>system<|end_of_role|><tools>\n", after_tools="</tools><|end_of_text|>\n"
)
CALL_OPENING, CALL_CLOSING = "<tool_call>", "</tool_call>"


def call_text(call: Call) -> str:
    return to_json({"name": call.name, "arguments": call.arguments})


class Template:
    """A prompt is `system`, then any turns, then `ask`. Another base than Granite brings its own `chat`."""

    refusal: int | None = None  # the token that begins every answer but a call, if there is only one

    def __init__(self, tokenizer: Tokenizer, chat: ChatFormat | None = None) -> None:
        before_result = "" if chat else "\n"
        chat = chat or _GRANITE
        self._text, self._own = tokenizer.encode, tokenizer.encode_template
        self._before_tools = self._own(chat.before_tools)[1:]  # the model's first token is in place already
        self._after_tools, self._end = self._own(chat.after_tools), self._own(chat.end)
        self._user, self._assistant, self._ask = self._own(chat.user), self._own(chat.assistant), self._own(chat.ask)
        self.call_opening = self._own(f"{CALL_OPENING}\n")
        self._result_opening = self._own(f"{before_result}<tool_response>")

    def definition(self, tool: Tool, width: int | None = None) -> list[int]:
        return self._text(as_function(tool, width))

    def system(self, definitions: Iterable[list[int]]) -> list[int]:
        return [*self._before_tools, *(token for tokens in definitions for token in tokens), *self._after_tools]

    def user(self, text: str) -> list[int]:
        return self._user + self._text(text) + self._end

    def ask(self, text: str, begun: str = "") -> list[int]:
        """The user's last turn, and the start of the model's."""
        return self.user(text) + self._ask + self._text(begun)

    def reply(self, text: str) -> list[int]:
        return self._assistant + self._text(text) + self._end

    def call(self, call: Call) -> list[int]:
        body = self._text(call_text(call) + "\n")
        return self._assistant + self.call_opening + body + self._own(CALL_CLOSING) + self._end

    def result(self, text: str) -> list[int]:
        body = self._result_opening + self._text(f"\n{text}\n") + self._own("</tool_response>")
        return self._user + body + self._end


class TunedTemplate(Template):
    """Granite's, less the instructions and the JSON Schema, which the tools adapter does without."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        super().__init__(tokenizer, _TUNED)
        (self.refusal,) = tokenizer.encode("I")

    def definition(self, tool: Tool, width: int | None = None) -> list[int]:
        return self._text(as_listing(tool, width))
