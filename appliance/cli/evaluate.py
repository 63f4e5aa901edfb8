"""`appliance eval`: an owner's sentences through the real assistant, which is given no way to send."""

import argparse
import logging
import math
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from tqdm import tqdm

from appliance.assistant.assistant import Assistant
from appliance.assistant.journal import Entry
from appliance.assistant.messages import Request
from appliance.assistant.trace import ToolDecider
from appliance.assistant.turn import Decider
from appliance.broker import Broker
from appliance.cli.cases import Case, Verdict, check_names, judge, read_cases
from appliance.cli.hints import find_hopeless, hints
from appliance.cli.model import find_or_build
from appliance.cli.terminal import model_output, printable
from appliance.config import Config, ConfigError
from appliance.devices.registry import Registry
from appliance.home.device import Actuator, Command, Device, Message
from appliance.home.glossary import glossary_of
from appliance.home.home import Home
from appliance.model.runtime import Model
from appliance.service import home_decider, lazy_tool_decider, usable_cores

CONNECT_SECONDS = 5
_MEANINGS: dict[Verdict, str] = {
    "correct": "as expected",
    "asked": "a question in its place",
    "missed": "it did nothing",
    "wrong": "another action or answer",
}

Deciders = tuple[Decider, Callable[[], ToolDecider]]


class Played(NamedTuple):
    case: Case
    verdict: Verdict
    entries: list[Entry]  # one a turn


class _Rehearsal:
    """Words each command as the device would get it, and drops it."""

    def __init__(self, devices: Actuator) -> None:
        self._encode = devices.encode

    def encode(self, device: Device, command: Command) -> list[Message]:
        return self._encode(device, command)

    def send(self, message: Message) -> None:
        pass


def run(config: Config, arguments: argparse.Namespace) -> int:
    """Returns 1 unless every case is correct, and 2 for a wrong file."""
    with _home(config) as (home, actuator):
        try:
            cases = read_cases(arguments.cases)
            check_names(arguments.cases, cases, {*home.layout.devices, *(tool.name for tool in config.tools)})
            _check_areas(arguments.cases, cases, home)
        except ConfigError as error:
            print(f"appliance: {error}", file=sys.stderr)
            return 2
        for warning in find_hopeless(cases, config.tools):
            print(printable(f"Warning: {arguments.cases}: {warning}"), file=sys.stderr)
        if arguments.check:
            print(*(printable(f"{' / '.join(case.turns)}  ->  {case.expected}") for case in cases), sep="\n")
            return 0
        masked = not arguments.no_mask
        deciders = load_deciders(config, masked=masked)
        played = [
            _play(case, config, home, actuator, deciders, masked=masked)
            for case in tqdm(cases, unit="case", leave=False, file=sys.stderr)
        ]
    _report(played)
    return int(any(result.verdict != "correct" for result in played))


def load_deciders(config: Config, *, masked: bool) -> Deciders:
    model = Model(find_or_build(config.model), config.model.threads or usable_cores())
    tool_decider = lazy_tool_decider(model, now=bool(config.tools))
    return home_decider(model, tool_decider, masked=masked), tool_decider


@contextmanager
def _home(config: Config) -> Iterator[tuple[Home, Actuator]]:
    """With the devices and states that the broker has, if it can be reached."""
    logging.getLogger("appliance.connection").setLevel(logging.ERROR)  # this command does not keep trying
    broker, home = Broker(config.mqtt), Home()
    registry = Registry(config, broker, home, on_change=lambda: None)
    with broker, closing(registry):
        deadline = time.monotonic() + CONNECT_SECONDS
        while not (broker.wait_until_connected(0.1) or broker.problem or time.monotonic() > deadline):
            pass
        if broker.connected:
            broker.wait_until_quiet()
            registry.refresh()
            broker.wait_until_quiet()
        else:
            cause = f"No connection to the broker at {broker.address}: {broker.problem or 'no answer'}."
            print(f"{cause} Only declared devices are used, and their states are unknown.", file=sys.stderr)
        yield home, _Rehearsal(registry)


def _check_areas(path: Path, cases: Sequence[Case], home: Home) -> None:
    for index, case in enumerate(cases):
        if case.area and not glossary_of(home.layout).area_named(case.area):
            raise ConfigError(f"{path}: cases[{index}].area: the home has no area {case.area!r}")


def _play(case: Case, config: Config, home: Home, actuator: Actuator, deciders: Deciders, *, masked: bool) -> Played:
    entries: list[Entry] = []
    # A folder and an assistant of its own, so that a timer reaches neither the service nor the next case.
    with tempfile.TemporaryDirectory(prefix="appliance-eval-") as folder:
        own = replace(config, state_dir=Path(folder))
        assistant = Assistant(
            own, home, actuator, deciders[0], tool_decider=deciders[1], record=entries.append, masked=masked
        )
        responses = [assistant.handle(Request(text=text, session="eval", area=case.area)) for text in case.turns]
    return Played(case, judge(case, responses), entries)


def _report(played: list[Played]) -> None:
    for case, verdict, entries in played:
        if verdict != "correct" or any(reading.malformed for entry in entries for reading in entry.readings):
            print(*map(printable, _explained(case, verdict, entries)), "", sep="\n")
    counts = Counter(result.verdict for result in played)
    for verdict, meaning in _MEANINGS.items():
        print(f"{verdict:8}{_share(counts[verdict], len(played))}  {meaning}")
    turns = [entry for result in played for entry in result.entries]
    if readings := [reading for entry in turns for reading in entry.readings]:
        whole = sum(not reading.malformed for reading in readings)
        print(f"format  {_share(whole, len(readings))}  of the model's outputs were well formed")
    times = sorted(entry.ms for entry in turns)
    median, tail = (times[math.ceil(len(times) * share) - 1] for share in (0.5, 0.95))
    print(f"latency median {median:.0f} ms, 95th percentile {tail:.0f} ms, over {len(times)} sentences")


def _explained(case: Case, verdict: Verdict, entries: list[Entry]) -> Iterator[str]:
    yield f"{verdict.upper()}: expected {case.expected}"
    for entry in entries:
        yield f"> {entry.text}"
        for reading in entry.readings:
            yield f"  model  {model_output(reading.output)}{'  [malformed]' * reading.malformed}"
        yield from (f"  mqtt   {message.device} {message.payload}" for message in entry.commands)
        yield f"  reply  {entry.reply}  [{entry.outcome}]"
    yield from (f"  hint   {hint}" for hint in hints(case, [m for entry in entries for m in entry.commands]))


def _share(count: int, total: int) -> str:
    return f"{count:4} of {total:<4} {count / total:6.1%}"
