"""What each conversation remembers of tools: an open question, and the last calls with their results."""

import threading
import time
from dataclasses import dataclass, field, replace

import msgspec

from appliance.assistant.messages import Exchange
from appliance.assistant.sessions import MAX_SESSIONS, MEMORY_SECONDS, QUESTION_SECONDS
from appliance.decide.general.decision import ToolDecision
from appliance.language.text import Language

MAX_EXCHANGES = 3
MAX_RESULT_CHARACTERS = 2000  # more would not fit the model's prompt either


@dataclass(frozen=True)
class ToolQuestion:
    decision: ToolDecision
    reason: str  # "missing_value", "confirm", "unsure" or "out_of_range"
    is_doubtful: bool  # the call still needs a "yes" once it is complete
    said: str  # the request that led to it
    language: Language
    is_repeated: bool = False  # after a reply that could not be read


@dataclass(frozen=True)
class Talk:
    is_clients: bool = False  # of a request's own tools, which never mix with the owner's
    question: ToolQuestion | None = None
    history: tuple[Exchange, ...] = ()
    at: float = field(default_factory=time.monotonic)


class Talks:
    """Any thread may use it, since a result arrives while other requests run."""

    def __init__(self) -> None:
        self._talks: dict[str, Talk] = {}  # the least recently used first
        self._lock = threading.RLock()

    def recall(self, name: str | None) -> Talk:
        talk = self._talks.get(name) if name is not None else None
        if not talk or time.monotonic() - talk.at > MEMORY_SECONDS:
            return Talk()
        return replace(talk, question=None) if time.monotonic() - talk.at > QUESTION_SECONDS else talk

    def close_question(self, name: str | None) -> None:
        with self._lock:
            if name in self._talks:
                self._talks[name] = replace(self._talks[name], question=None)

    def ask(self, name: str | None, question: ToolQuestion, *, is_clients: bool) -> None:
        with self._lock:
            self._keep(name, Talk(is_clients, question, self._of_kind(name, is_clients).history))

    def add(self, name: str | None, exchange: Exchange, *, is_clients: bool) -> None:
        encoded = msgspec.json.encode(exchange.result).decode()
        if len(encoded) > MAX_RESULT_CHARACTERS:
            exchange = Exchange(exchange.text, exchange.call, encoded[:MAX_RESULT_CHARACTERS])
        with self._lock:
            talk = self._of_kind(name, is_clients)
            at = talk.at if talk.question else time.monotonic()  # a late result keeps no question open for longer
            self._keep(name, Talk(is_clients, talk.question, (*talk.history, exchange)[-MAX_EXCHANGES:], at))

    def _of_kind(self, name: str | None, is_clients: bool) -> Talk:
        talk = self.recall(name)
        return talk if talk.is_clients == is_clients else Talk()

    def _keep(self, name: str | None, talk: Talk) -> None:
        if name is not None:
            self._talks.pop(name, None)
            self._talks[name] = talk
        if len(self._talks) > MAX_SESSIONS:
            del self._talks[next(iter(self._talks))]
