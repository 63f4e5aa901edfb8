"""The whole service over a real Mosquitto: its start, its latency by the size of the home, and its memory over time.

Run it on a quiet Linux machine, with the model built:
    python tests/benchmarks/serving.py size
    python tests/benchmarks/serving.py steady [REQUESTS]
"""

import itertools
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from random import Random

from tqdm import trange

sys.path.insert(0, str(Path(__file__).parents[1]))
sys.path.append(str(Path(__file__).parents[1] / "service"))
from conftest import Mosquitto
from mqtt_helpers import Observer

ROOMS = ("Kitchen", "Study", "Bedroom", "Attic", "Garage", "Cellar", "Nursery", "Pantry", "Porch", "Workshop")
THINGS = {"Ceiling Light": "light", "Lamp": "light", "Fan": "fan", "Blind": "cover", "Socket": "switch"}
SENTENCES = (
    "turn on the {room} {thing}",
    "switch off the lights in {room}",
    "is the {room} {thing} on?",
    "set the {room} lamp to {number} percent",
    "open the blind",
    "turn off the {thing} in {delay} seconds",
    "how many fans are on?",
    "what is {number} times seven?",
    "把灯调到百分之{number}",
)
TOOL_EVERY = 100  # one request in this many brings a new tool
LONGEST_TIMER_SECONDS = 15  # with longer ones, a fast machine reaches the limit of 100 timers
IDLE_SECONDS = 20


def rooms_of(devices):
    return [f"{ROOMS[n % len(ROOMS)]} {n // len(ROOMS) + 1}" for n in range(devices // len(THINGS))]


def requests(devices):
    """Each has an id and a session of its own, so that whatever the service remembers fills up."""
    random, rooms = Random(1), rooms_of(devices)
    for n in itertools.count():
        slots = {"room": random.choice(rooms), "thing": random.choice(list(THINGS)), "number": random.randint(2, 99)}
        text = random.choice(SENTENCES).format(delay=min(slots["number"], LONGEST_TIMER_SECONDS), **slots)
        yield {"id": str(n), "session": str(n), "area": random.choice(rooms), "text": text}


def with_new_tool(request):
    number = request["id"]
    schema = {"type": "object", "properties": {"grams": {"type": "integer"}}, "required": ["grams"]}
    tool = {"name": f"feeder_{number}", "description": "Feeds the fish.", "parameters": schema}
    return request | {"text": f"give the fish {number} grams", "tools": [tool]}


@contextmanager
def service(devices):
    """Gives the process, a client, and the seconds until `online`."""
    with tempfile.TemporaryDirectory() as name:
        mosquitto, config = Mosquitto(Path(name)), Path(name) / "appliance.toml"
        lines = ['state_dir = "state"', f"mqtt.port = {mosquitto.port}"]
        for n, (room, (thing, kind)) in enumerate(itertools.product(rooms_of(devices), THINGS.items())):
            lines += ["[[devices]]", f'id = "d{n}"', f'kind = "{kind}"', f'name = "{room} {thing}"']
            lines += [f'area = "{room}"', f'topic = "home/d{n}"', *['features = ["brightness"]'] * (kind == "light")]
        config.write_text("\n".join(lines))
        mosquitto.start()
        with Observer(mosquitto.port) as client:
            client.listen("assistant/+")
            began = time.perf_counter()
            process = subprocess.Popen([sys.executable, "-m", "appliance", "run", "--config", config])
            try:
                client.wait_for("assistant/status", b"online")
                yield process, client, time.perf_counter() - began
            finally:
                process.terminate()
                process.wait()
                mosquitto.stop()


def mebibytes(process, key):
    return int(re.search(rf"{key}:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1024


def processor_seconds(process):
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{process.pid}/task").glob("*/schedstat")) / 1e9


def size():
    for devices in (150, 1500):
        with service(devices) as (process, client, start):
            times = []
            for request in itertools.islice(requests(devices), 100):
                began = time.perf_counter()
                assert client.ask(request)["status"] != "error"
                times.append((time.perf_counter() - began) * 1000)
            print(
                f"{devices} devices: online in {start:.1f} s, median {statistics.median(times):.0f} ms, "
                f"95% {statistics.quantiles(times, n=20)[-1]:.0f} ms, peak {mebibytes(process, 'VmHWM'):.0f} MiB"
            )


def steady(count="10000"):
    with service(150) as (process, client, _):
        for n, request in zip(trange(1, int(count) + 1, disable=None), requests(150), strict=False):
            response = client.ask(with_new_tool(request) if n % TOOL_EVERY == 1 else request)
            assert response["status"] != "error", (request, response)
            if n % 1000 == 0:
                print(f"{n}: {mebibytes(process, 'VmRSS'):.1f} MiB, peak {mebibytes(process, 'VmHWM'):.1f}", flush=True)
        time.sleep(LONGEST_TIMER_SECONDS + 1)  # until the last timer has run out
        before = processor_seconds(process)
        time.sleep(IDLE_SECONDS)
        print(f"idle: {(processor_seconds(process) - before) / IDLE_SECONDS:.2%} of a core")


if __name__ == "__main__":
    {"size": size, "steady": steady}[sys.argv[1]](*sys.argv[2:])
