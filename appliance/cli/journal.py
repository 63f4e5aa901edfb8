"""`appliance journal`."""

import argparse
import statistics
import sys
from collections import Counter

import msgspec

from appliance.assistant.journal import Entry, Journal
from appliance.cli.terminal import model_output, print_table, printable
from appliance.config import Config

_HINTS = {
    "declined/off_topic": "taken for no command; a routine or a tool's example mends one sentence",
    "declined/unknown_target": "a name that the home lacks; add an alias, or see `appliance devices`",
    "declined/unsupported": "the device or the assistant cannot do it",
    "declined/out_of_range": "a value past a device's or a tool's range",
    "question/choose": "several devices fit; send `area`, or give them other names",
    "question/missing_value": "a needed value was not said",
    "question/unsure": "the model could only guess",
    "error/offline": "a device, the broker or the larger model was away",
    "error/timeout": "a tool or the larger model kept silent",
    "error/busy": "too many timers, or calls that wait",
    "error/bad_request": "a client's tools were outside the limits",
    "error/internal": "the reply or the service's log has the cause",
}


def run(config: Config, arguments: argparse.Namespace) -> int:
    try:
        lines = list(Journal(config.state_dir).read())
    except OSError as error:
        print(f"appliance: cannot read the journal in {config.state_dir}: {error.strerror}", file=sys.stderr)
        return 1
    entries = [entry for entry in lines if entry]
    if skipped := len(lines) - len(entries):
        print(f"Skipped {skipped} line(s) that are damaged or of another version.", file=sys.stderr)
    if not config.journal.enabled:
        print("The journal is off (`enabled` under [journal]).", file=sys.stderr)
    if not entries:
        print(f"There is no entry in {config.state_dir}. Is that the service's `state_dir`?", file=sys.stderr)
        return 0
    chosen = [entry for entry in entries if entry.is_failure or not arguments.failures]
    for entry in chosen[max(0, len(chosen) - arguments.last) :]:
        print(msgspec.json.encode(entry).decode() if arguments.json else _described(entry))
    if not arguments.json:
        _count(entries)
    return 0


def _described(entry: Entry) -> str:
    lines = [f"{entry.at.astimezone():%Y-%m-%d %H:%M:%S}  {entry.text}"]
    for reading in entry.readings:
        flags = ", repaired" * reading.repaired + ", malformed" * reading.malformed
        output = model_output(reading.output)
        lines.append(f"  model  {output}  [{reading.by}, {reading.confidence:.2f}, {reading.ms:.0f} ms{flags}]")
    lines += [f"  call   {msgspec.json.encode(call).decode()}" for call in entry.calls]
    lines += [f"  mqtt   {message.topic} {message.payload}" for message in entry.commands]
    lines.append(f"  reply  {entry.reply}  [{entry.outcome}, {entry.ms:.0f} ms]")
    return "".join(f"{printable(line)}\n" for line in lines)


def _count(entries: list[Entry]) -> None:
    failures = Counter(entry.outcome for entry in entries if entry.is_failure)
    rows = [(kind, str(count), _HINTS.get(kind, "")) for kind, count in failures.most_common()]
    print_table("Kinds of failure", ("kind", "count", "meaning"), rows)
    repairs = sum(reading.repaired for entry in entries for reading in entry.readings)
    print(
        f"{len(entries)} requests since {entries[0].at.astimezone():%Y-%m-%d %H:%M}: {failures.total()} failed, "
        f"{repairs} repaired, median {statistics.median(entry.ms for entry in entries):.0f} ms"
    )
