"""What the OpenAI and Ollama APIs share: a list of messages, read as one request."""

import hashlib
import secrets
import threading
from collections import OrderedDict
from typing import Any, Literal

import msgspec
from msgspec import Struct

from appliance.assistant.messages import ChatRequest, Exchange, Response
from appliance.frontends.requests import MAX_BYTES, MAX_TEXT, BadRequestError, check_limits
from appliance.language.replies import language_of
from appliance.language.text import Language
from appliance.language.tool_replies import ToolReplies
from appliance.nesting import json_or_text
from appliance.tools import Call

MAX_EXCHANGES = 3  # of the past, which the model may be shown
MAX_CONVERSATIONS = 256


class _Part(Struct):
    type: str
    text: str = ""


class _Function(Struct):
    name: str
    arguments: str | dict[str, Any] = ""  # OpenAI's are JSON in a string


class _ToolCall(Struct):
    function: _Function


class _ToolChoice(Struct):
    type: str = "function"
    function: _Function | None = None


class _Message(Struct):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: str | list[_Part] | None = None
    tool_calls: list[_ToolCall] | None = None
    images: list[Any] | None = None

    @property
    def text(self) -> str:
        parts = [part.text for part in self.content] if isinstance(self.content, list) else [self.content or ""]
        return " ".join(parts).strip()


class _ResponseFormat(Struct):
    type: str = "text"


class _StreamOptions(Struct):
    include_usage: bool | None = None


class Chat(Struct, kw_only=True):
    """The body of either API. Decoding is greedy and replies are templates, so sampling options are ignored."""

    messages: list[_Message]
    model: str | None = None
    stream: bool | None = None
    stream_options: _StreamOptions | None = None
    tools: list[dict[str, Any]] | None = None
    tool_choice: Literal["auto", "none", "required"] | _ToolChoice | None = None
    functions: Any = None  # these two are the older form of the two above
    function_call: Any = None
    response_format: _ResponseFormat | None = None
    format: Any = None
    user: str | None = None
    area: str | None = None  # these three as over MQTT
    language: str | None = None
    dry_run: bool = False

    def check(self) -> None:
        """This and `request` raise BadRequestError."""
        if self.format or (self.response_format and self.response_format.type != "text"):
            raise BadRequestError("Structured output is not supported. Give the schema as a tool.")
        # To ignore them would hand the home a sentence that was meant for the client's functions.
        if not self.tools and (self.functions or self.function_call):
            raise BadRequestError("`functions` and `function_call` are not supported. Use `tools` and `tool_choice`.")
        if isinstance(choice := self.tool_choice, _ToolChoice) and not choice.function:
            problem = "names no function" if choice.type == "function" else f"of type `{choice.type}` is not supported"
            raise BadRequestError(f'`tool_choice` {problem}. Use "auto", "none", "required" or a named function.')
        if not self.messages or self.messages[-1].role not in ("user", "tool"):
            raise BadRequestError("The last of `messages` must have the role `user` or `tool`.")
        last = self.messages[-1]
        if last.images or (isinstance(last.content, list) and any(part.type != "text" for part in last.content)):
            raise BadRequestError("A message may hold only text.")

    def reply_without_model(self, default: Language) -> Response | None:
        """Where no call can follow. A result is told as it is, since the model writes no facts."""
        said = next((message.text for message in reversed(self.messages) if message.role == "user"), "")
        replies = ToolReplies(language_of(said[:MAX_TEXT], self.language, default))
        if self.messages[-1].role == "tool":
            first = max((i + 1 for i, message in enumerate(self.messages) if message.role != "tool"), default=0)
            results = [json_or_text(message.text) for message in self.messages[first:]]
            return Response(status="answer", text=replies.result(results if results[1:] else results[0]))
        if self.tool_choice == "none":
            return Response(status="declined", reason="unsupported", text=replies.say("no_call"))
        return None

    def request(self, session: str) -> ChatRequest:
        request = ChatRequest(
            text=self.messages[-1].text,
            session=session,
            area=self.area,
            language=self.language,
            dry_run=self.dry_run,
            tools=self._offered() or None,  # Ollama's client sends an empty list for none
            history=self._history(),
            must_call=self.tool_choice not in (None, "auto", "none"),
        )
        check_limits(request)
        if request.must_call and not request.tools:
            raise BadRequestError("`tool_choice` asks for a tool that is not among `tools`.")
        if len(msgspec.json.encode(request.tools)) > MAX_BYTES:
            raise BadRequestError(f"`tools` is larger than the limit of {MAX_BYTES // 1024} KiB.")
        return request

    def last_exchange(self) -> tuple[str, str]:
        """What the user said before, and the reply to it."""
        said = reply = ""
        for message in self.messages[:-1]:
            if message.role == "user":
                said, reply = message.text, ""
            elif message.role == "assistant":
                reply = message.text
        return said, reply

    def _offered(self) -> list[dict[str, Any]]:
        tools, choice = self.tools or [], self.tool_choice
        if not isinstance(choice, _ToolChoice) or not choice.function:
            return tools
        functions = [tool.get("function", tool) for tool in tools]
        return [f for f in functions if isinstance(f, dict) and f.get("name") == choice.function.name]

    def _history(self) -> tuple[Exchange, ...]:
        past: list[Exchange] = []
        for message in self.messages[:-1]:
            if message.role == "user":
                past.append(Exchange(message.text[:MAX_TEXT]))
            elif past and message.tool_calls:
                function = message.tool_calls[0].function
                given = function.arguments
                arguments = json_or_text(given) if isinstance(given, str) else given
                pairs = arguments.items() if isinstance(arguments, dict) else ()
                said = {name: value for name, value in pairs if value is not None}  # the model never writes a null
                past[-1] = Exchange(past[-1].text, Call(function.name, said))
            elif past and message.role == "tool" and past[-1].result is None:
                past[-1] = Exchange(past[-1].text, past[-1].call, json_or_text(message.text))
        return tuple(past[-MAX_EXCHANGES:])


class Conversations:
    """Neither API names a conversation, so a chat is known by the last exchange that it quotes.

    An exchange can be continued once. A "yes" that is sent again, or begins a chat, therefore confirms nothing.
    """

    def __init__(self) -> None:
        self._sessions: OrderedDict[bytes, str] = OrderedDict()
        self._lock = threading.Lock()

    def take(self, chat: Chat) -> str:
        with self._lock:
            return self._sessions.pop(_key(chat, *chat.last_exchange()), None) or f"chat-{secrets.token_hex(8)}"

    def give_back(self, chat: Chat, session: str) -> None:
        """After a request that changed nothing."""
        if all(exchange := chat.last_exchange()):
            self._keep(_key(chat, *exchange), session)

    def go_on(self, chat: Chat, session: str, reply: str) -> None:
        self._keep(_key(chat, chat.messages[-1].text, reply.strip()), session)

    def _keep(self, key: bytes, session: str) -> None:
        with self._lock:
            self._sessions[key] = session
            self._sessions.move_to_end(key)
            if len(self._sessions) > MAX_CONVERSATIONS:
                self._sessions.popitem(last=False)


def _key(chat: Chat, said: str, reply: str) -> bytes:
    return hashlib.sha256(msgspec.json.encode([chat.user, bool(chat.tools), said, reply])).digest()
