"""What profiling and following secrets cost the host, beside an ordinary run of the same calls."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import NamedTuple

from pqpico.errors import CheckError
from pqpico.inspection.brief import Brief
from pqpico.inspection.constant_time import leak_brief
from pqpico.inspection.subject import Subject
from pqpico.protocol.messages import Request


class Cost(NamedTuple):
    """From each call's first instruction through its return: no start-up, link, harness or report."""

    seconds: float
    """The time of the fastest pass."""
    first_seconds: float
    """The time of the first pass, in which the core compiles the scheme."""
    memory_bytes: tuple[int | None, int | None]
    """Renode's memory after the first pass, and after the last."""


def costs(subject: Subject, requests: Sequence[Request], passes: int) -> dict[str, Cost]:
    operation, machine = requests[0].operation, subject.simulator.machine
    briefs = {
        "an ordinary run": None,
        "profile": Brief("profile", subject.symbols, [subject.entry_of(operation)]),
        "ct": leak_brief(subject, operation, requests[0].inputs)[0],
    }
    cycles: dict[int, int | None] = {}

    def seconds_of(number: int) -> float:
        call = subject.call(requests[number])[0]
        if cycles.setdefault(number, call.cycles) != call.cycles:
            raise CheckError(f"A call of {cycles[number]:,} cycles took {call.cycles:,} while it was inspected.")
        return sum(int(event["nanoseconds"]) for event in machine.events if event["event"] == "host_time") / 1e9

    found = {}
    machine.console.run("pause", "cpu TimeCalls true", "start")
    for name, brief in briefs.items():
        with subject.inspecting(brief, requests[0]) if brief else nullcontext():
            seconds, memory = zip(
                *((sum(map(seconds_of, range(len(requests)))), machine.console.memory_bytes()) for _ in range(passes)),
                strict=True,
            )
        found[name] = Cost(min(seconds), seconds[0], (memory[0], memory[-1]))
    return found
