"""The OpenAI and Ollama APIs, as a WSGI application on Waitress. Imported only when they are configured."""

import hmac
import logging
import queue
import socket
import threading
from collections.abc import Callable
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIEnvironment

from waitress import wasyncore
from waitress.server import create_server

from appliance.assistant.messages import Request, Response
from appliance.broker import Broker
from appliance.config import HttpConfig, is_loopback
from appliance.frontends import dialects
from appliance.frontends.chat import Chat, Conversations
from appliance.frontends.dialects import Body
from appliance.frontends.requests import BadRequestError, convert, read_json, read_text
from appliance.frontends.worker import MAX_WAITING, Job, Worker
from appliance.language.text import Language

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 256 * 1024  # a chat brings its whole history, and a system prompt that is not read
MAX_CONNECTIONS = 64
_SPARE_THREADS = 2  # to refuse a chat and to list the models while every other thread waits

_LISTS: dict[str, Callable[[], Body]] = {
    "/v1/models": lambda: dialects.as_json({"object": "list", "data": [dialects.openai_model()]}),
    f"/v1/models/{dialects.MODEL}": lambda: dialects.as_json(dialects.openai_model()),
    "/api/tags": dialects.ollama_models,
}
_CHATS = {"/v1/chat/completions": dialects.openai_completion, "/api/chat": dialects.ollama_chat}


class _Refusal(Exception):
    def __init__(self, status: HTTPStatus, code: str, text: str, *headers: tuple[str, str]) -> None:
        self.status, self.code, self.text, self.headers = status, code, text, headers


class HttpFrontend:
    """The constructor takes the port, and raises OSError if it cannot."""

    def __init__(self, settings: HttpConfig, language: Language, broker: Broker, worker: Worker) -> None:
        self._settings, self._language, self._broker, self._worker = settings, language, broker, worker
        self._conversations = Conversations()
        self._room = threading.BoundedSemaphore(MAX_WAITING)
        family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
        listener = socket.create_server((settings.host, settings.port), family=family)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a flood must not fill the log as well
        self._sockets: dict[int, Any] = {}
        self._server: Any = create_server(
            self._application,
            map=self._sockets,
            sockets=[listener],
            ident="appliance",
            threads=MAX_WAITING + _SPARE_THREADS,
            connection_limit=MAX_CONNECTIONS,
            channel_timeout=30,
            cleanup_interval=10,
            asyncore_loop_timeout=10,
            channel_request_lookahead=1,  # so that it notices a client that has left
            max_request_header_size=16 * 1024,
            max_request_body_size=2 * MAX_BODY_BYTES,  # up to here, the refusal is ours and in the API's own form
        )
        self._thread = threading.Thread(target=self._server.run, name="http", daemon=True)

    def start(self) -> None:
        self._thread.start()
        log.info("The OpenAI and Ollama APIs are on %s:%d", self._settings.host, self._settings.port)

    def close(self) -> None:
        self._server.task_dispatcher.shutdown(timeout=1)
        if self._thread.is_alive():
            self._server.trigger.pull_trigger(lambda: wasyncore.close_all(self._sockets))
            self._thread.join(1)

    def _application(self, environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
        path, status, headers = environ["PATH_INFO"].rstrip("/"), HTTPStatus.OK, list[tuple[str, str]]()
        write_error = dialects.ollama_error if path.startswith("/api") else dialects.openai_error
        try:
            self._admit(environ)
            body = self._route(path, environ)
        except BadRequestError as error:
            status, body = HTTPStatus.BAD_REQUEST, write_error(str(error), "bad_request")
        except _Refusal as refusal:
            status, body, headers = refusal.status, write_error(refusal.text, refusal.code), list(refusal.headers)
        headers += [("Content-Type", f"{body.content_type}; charset=utf-8"), ("Content-Length", str(len(body.data)))]
        start_response(f"{status.value} {status.phrase}", headers)
        return [] if environ["REQUEST_METHOD"] == "HEAD" else [body.data]

    def _admit(self, environ: WSGIEnvironment) -> None:
        if token := self._settings.token:
            scheme, _, given = environ.get("HTTP_AUTHORIZATION", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(given.strip().encode(), token.encode()):
                text = "The header `Authorization: Bearer <token>` is missing or wrong."
                raise _Refusal(HTTPStatus.UNAUTHORIZED, "invalid_api_key", text, ("WWW-Authenticate", "Bearer"))
        # A web page can reach loopback through the owner's browser, also under a name of its own.
        elif "HTTP_ORIGIN" in environ or not _names_loopback(environ.get("HTTP_HOST", "localhost")):
            text = "Without `token` under [http], only programs that call localhost are served, and no web page."
            raise _Refusal(HTTPStatus.FORBIDDEN, "forbidden", text)

    def _route(self, path: str, environ: WSGIEnvironment) -> Body:
        if path not in _LISTS and path not in _CHATS:
            text = f"No such path. There are {', '.join([*_CHATS, *_LISTS])}, for the one model `{dialects.MODEL}`."
            raise _Refusal(HTTPStatus.NOT_FOUND, "not_found", text)
        methods = ("POST",) if path in _CHATS else ("GET", "HEAD")
        if environ["REQUEST_METHOD"] not in methods:
            allow = ("Allow", ", ".join(methods))
            raise _Refusal(HTTPStatus.METHOD_NOT_ALLOWED, "wrong_method", f"{path} takes {methods[0]}.", allow)
        if path in _LISTS:
            return _LISTS[path]()
        if not self._room.acquire(blocking=False):
            raise _Refusal(HTTPStatus.SERVICE_UNAVAILABLE, "busy", f"{MAX_WAITING} chats are open. Nothing was done.")
        try:
            chat = convert(read_json(read_text(environ["wsgi.input"].read(), MAX_BODY_BYTES)), Chat)
            return _CHATS[path](chat, self._respond(chat, environ["waitress.client_disconnected"]))
        finally:
            self._room.release()

    def _respond(self, chat: Chat, has_left: Callable[[], bool]) -> Response:
        chat.check()
        if response := chat.reply_without_model(self._language):
            return response
        session, has_moved_on = self._conversations.take(chat), False
        try:
            response, handled = self._submit(chat.request(session), has_left)
            if response.reason == "bad_request":
                raise BadRequestError(response.text)
            # Clients try again by themselves after a 5xx, so only a request that never ran may get one.
            if not handled:
                raise _Refusal(HTTPStatus.SERVICE_UNAVAILABLE, str(response.reason), response.text)
            has_moved_on = not chat.dry_run
        finally:
            if not has_moved_on:
                self._conversations.give_back(chat, session)
        if has_moved_on:
            self._conversations.go_on(chat, session, response.text)
        return response

    def _submit(self, request: Request, has_left: Callable[[], bool]) -> tuple[Response, bool]:
        broker, needs_broker = self._broker, request.tools is None
        if needs_broker and not broker.connected:
            text = f"There is no connection to the broker at {broker.address}. Nothing was done."
            raise _Refusal(HTTPStatus.SERVICE_UNAVAILABLE, "offline", text)
        connection = broker.connections

        def is_connected() -> bool:
            return not has_left() and (not needs_broker or (broker.connected and broker.connections == connection))

        finished: queue.SimpleQueue[tuple[Response, bool]] = queue.SimpleQueue()
        job = Job(request, lambda *outcome: finished.put(outcome), lambda _: None, is_connected, needs_broker)
        self._worker.submit(job)
        return finished.get()


def _names_loopback(host_header: str) -> bool:
    try:
        return is_loopback(urlsplit(f"//{host_header}").hostname or "")
    except ValueError:
        return False
