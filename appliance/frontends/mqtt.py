"""The service's own topics: requests in; responses, progress, events and its retained description out."""

import hashlib
import logging
import threading
from collections.abc import Callable
from datetime import UTC, datetime
from typing import NamedTuple

import msgspec

from appliance.assistant.messages import Event, Request, Response
from appliance.broker import Broker, Incoming
from appliance.config import OWN_TOPICS, Config, find_warnings, is_topic
from appliance.frontends.redelivery import RecentResponses
from appliance.frontends.requests import read_request
from appliance.frontends.worker import MAX_WAITING, Job, Worker, error_response
from appliance.home.home import Layout

log = logging.getLogger(__name__)

ONLINE, OFFLINE = "online", "offline"


class _ReturnAddress(NamedTuple):
    topic: str | None
    correlation_data: bytes | None


class MqttFrontend:
    def __init__(self, config: Config, broker: Broker, worker: Worker, is_device_topic: Callable[[str], bool]) -> None:
        self._broker = broker
        self._worker = worker
        self._is_device_topic = is_device_topic
        self._tools = config.tools
        self._config_warnings = find_warnings(config)
        self._topics = {name: f"{config.mqtt.prefix}/{name}" for name in OWN_TOPICS}
        self._discovery_prefixes = (f"{config.discovery.prefix}/", "tasmota/discovery/")
        self._started = datetime.now(UTC).isoformat(timespec="seconds")
        self._described: dict[str, tuple[int, bytes]] = {}  # topic -> the connection and the payload last published
        self._lock = threading.Lock()  # guards the next two
        self._recent = RecentResponses()
        self._unanswered: dict[bytes, list[_ReturnAddress]] = {}
        broker.subscribe(self._topics["request"], self._receive, qos=1)

    def publish_status(self, *, online: bool) -> None:
        self._broker.publish(self._topics["status"], ONLINE if online else OFFLINE, qos=1, retain=True)

    def publish_home(self, layout: Layout) -> None:
        devices = [{"id": d.id, "kind": d.kind, "name": d.name, "area": d.area} for d in layout.devices.values()]
        self._describe("home", {"devices": devices, "tools": [tool.name for tool in self._tools]})

    def publish_info(self, version: str, model: str, warnings: list[str]) -> None:
        warnings = [*self._config_warnings, *warnings]
        self._describe("info", {"version": version, "model": model, "started": self._started, "warnings": warnings})

    def publish_event(self, event: Event) -> None:
        self._broker.publish(self._topics["event"], msgspec.json.encode(event), qos=1)

    def _describe(self, name: str, content: object) -> None:
        description = (self._broker.connections, msgspec.json.encode(content))
        if description != self._described.get(name):
            self._described[name] = description
            self._broker.publish(self._topics[name], description[1], qos=1, retain=True)

    def _receive(self, message: Incoming) -> None:
        if message.retain:
            log.warning("Ignored a retained request. Publish requests to %s without `retain`.", message.topic)
            return
        address = _ReturnAddress(message.response_topic, message.correlation_data)
        request = read_request(message.payload)
        if isinstance(request, Response):
            self._respond(msgspec.json.encode(request), address, handled=False)
        elif request.id is None:
            self._submit(request, lambda done, handled: self._respond(msgspec.json.encode(done), address, handled))
        else:
            self._submit_once(request, hashlib.sha256(message.payload).digest(), address)

    def _submit_once(self, request: Request, key: bytes, address: _ReturnAddress) -> None:
        def finish(response: Response, handled: bool) -> None:
            payload = msgspec.json.encode(response)
            with self._lock:
                addresses = self._unanswered.pop(key)
                if handled:  # one that was refused did nothing, so it may be tried again
                    self._recent.add(key, payload)
            for waiting in addresses:
                self._respond(payload, waiting, handled)

        with self._lock:
            if remembered := self._recent.get(key):
                self._respond(remembered, address, handled=True)
                return
            copies = self._unanswered.setdefault(key, [])
            if len(copies) > MAX_WAITING:
                busy = error_response(request, "busy", "This request is already waiting, and will be answered.")
                self._respond(msgspec.json.encode(busy), address, handled=False)
                return
            copies.append(address)
            if len(copies) > 1:
                return
        self._submit(request, finish)

    def _submit(self, request: Request, finish: Callable[[Response, bool], None]) -> None:
        connection = self._broker.connections

        def progress(stage: str) -> None:
            self._broker.publish(self._topics["progress"], msgspec.json.encode({"id": request.id, "stage": stage}))

        def is_connected() -> bool:
            return self._broker.connected and self._broker.connections == connection

        self._worker.submit(Job(request, finish, progress, is_connected))

    def _respond(self, payload: bytes, address: _ReturnAddress, handled: bool) -> None:
        # QoS 1 keeps a response behind its commands. A refusal has none, and at QoS 0 a flood of them fills no queue.
        qos = 1 if handled else 0
        shared = self._topics["response"]
        correlation_data = address.correlation_data if address.topic in (None, shared) else None
        self._broker.publish(shared, payload, qos=qos, correlation_data=correlation_data)
        if address.topic in (None, shared):
            return
        if address.topic and self._may_respond_on(address.topic):
            self._broker.publish(address.topic, payload, qos=qos, correlation_data=address.correlation_data)
        else:
            log.warning("Refused to respond on %r, which is not free for responses", str(address.topic)[:200])

    def _may_respond_on(self, topic: str) -> bool:
        """A client must not use our rights at the broker to move or announce a device, reach a tool or start a loop."""
        return is_topic(topic) and not (
            topic in self._topics.values()
            or topic.endswith("/request")  # another box would read a response's `text` as a sentence
            or topic.startswith(("$", *self._discovery_prefixes))
            or self._is_device_topic(topic)
            or any(tool.may_use_topic(topic) for tool in self._tools)
        )
