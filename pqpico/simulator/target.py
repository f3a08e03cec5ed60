"""The simulator as a Target. It adds what silicon cannot show: instructions, and where a fault was."""

import functools
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import fields, replace

from pqpico import faults, timing
from pqpico.build.sections import HOMES
from pqpico.faults import CallError
from pqpico.images.elf import Elf
from pqpico.images.image import Image
from pqpico.images.program import SRAM, Program
from pqpico.protocol.messages import JOB_FENCE_BYTES, Greeting, Request
from pqpico.protocol.session import Session, SilenceError
from pqpico.simulator import unaligned
from pqpico.simulator.machine import EndedError, Event, Machine
from pqpico.target import Call, Target, Witness
from pqpico.timing import TimingModel

_PATIENCE_S = 60
_SP = 13
_KERNEL_MARK = "pq_kernel_is_"
"""See firmware/kernels/adapter.c."""

_LONGEST_RERUN_MS = 5_000
"""A longer operation is not run again under the other replacement policy, and so gets no range."""


def _with_jobs(call: Witness, jobs: list[Witness]) -> Witness:
    """Cycles and the flash cache's counts are the whole chip's already."""
    if not jobs:
        return call
    both, job_stack_bytes = [call, *jobs], max(job.stack_bytes for job in jobs)
    return replace(
        call,
        instructions=sum(item.instructions for item in both),
        multiplies=sum(item.multiplies for item in both),
        rom_instructions=sum(item.rom_instructions for item in both),
        divisions=sum(item.divisions for item in both),
        stack_bytes=call.stack_bytes + job_stack_bytes,
        stack_written_bytes=(call.stack_written_bytes or 0) + max(job.stack_written_bytes or 0 for job in jobs),
        job_stack_bytes=job_stack_bytes,
    )


class Simulator(Target):
    slowness = 50

    def __init__(self, model: TimingModel | None = None, translate: bool = True) -> None:
        """`translate` false runs the reference interpreter alone."""
        self.model = model or TimingModel.default()
        self.machine = Machine()
        self._translate = translate

    def load(self, image: Image) -> None:
        self.image, self._elf = image, Elf(image.elf)
        operations = [address for name, address in self._elf.symbols.items() if name.startswith("pq_run_")]
        setup = [
            f"cpu Translate {str(self._translate).lower()}",
            f"cpu SnapshotAt {self._elf.symbols['pq_fault']:#x}",
            f"cpu StackBottom {self._elf.symbols['pq_stack_bottom']:#x}",
            *(f"cpu Measure {address:#x}" for address in operations),
        ]
        kernels = (name.removeprefix(_KERNEL_MARK) for name in self._elf.symbols if name.startswith(_KERNEL_MARK))
        setup += [f"cpu HoldToConvention {self._elf.symbols[name]:#x}" for name in kernels if name in self._elf.symbols]
        if job := self._elf.symbols.get("pq_job"):
            setup += [f"cpu Measure {job:#x}", f"cpu SecondStackBottom {self._elf.symbols['pq_scratch_x_end']:#x}"]
        self.machine.boot(Program(self.flash_contents(), b"", None), self.model, setup)
        self.session = Session(self.machine, _PATIENCE_S)
        try:
            if self.session.await_boot(_PATIENCE_S) is None:
                raise SilenceError(f"{image.record} did not boot in Renode.")
        except EndedError as ended:
            raise self._stopped(ended, "could not boot") from None

    @property
    def elf(self) -> Elf:
        return self._elf

    def close(self) -> None:
        self.machine.close()

    def call(self, request: Request) -> Call:
        self.machine.events.clear()
        try:
            call = super().call(request)
        except EndedError as ended:
            self.reset()
            raise self._stopped(ended, f"{request.operation.name} could not be simulated") from None
        except CallError as error:
            causes = (event["cause"] for event in self.machine.events if event["event"] == "trap")
            if cause := next((cause for cause in causes if unaligned.CAUSE in cause), None):
                advice = unaligned.WILD if unaligned.is_wild(cause) else self._unaligned_places(request)
                error.args = (f"{error}\n{advice}",)
            raise
        if event := next((event for event in self.machine.events if event["event"] == "clobbered"), None):
            raise faults.kernel_clobbered(self.image.record, request, event["registers"])
        if call.witness and call.witness.job_stack_bytes:
            bottom, top = self._elf.symbols["pq_scratch_x_end"], self._elf.symbols["pq_scratch_y_start"]
            if call.witness.job_stack_bytes > top - bottom - JOB_FENCE_BYTES:
                raise faults.unwritten_job_overflow(self.image.record, request)
        return call

    def state_at_entry(self, request: Request) -> tuple[Event, Call]:
        """The registers and SRAM as an operation starts, for another core to start from, and the call."""
        entry = self._elf.symbols[f"pq_run_{request.operation.name}"]
        self.machine.console.run("pause", f"cpu SnapshotAt {entry:#x}", "start")
        call = self.call(request)
        arrivals = [event for event in self.machine.events if event["event"] == "arrival"]
        self.reset()
        return arrivals[-1], call

    def witness(self) -> Witness | None:
        """Of the last pass. Core 1's jobs are reported before the call that started them, and are added to it."""
        jobs: list[Witness] = []
        witness, written_bytes = None, None
        for event in self.machine.events:
            if event["event"] == "stack_written":
                written_bytes = event["bytes"]
            elif event["event"] == "call":
                seen: Event = event | {"stack_written_bytes": written_bytes, "job_stack_bytes": None}
                call = Witness(**{field.name: seen[field.name] for field in fields(Witness)})
                if event["core"]:
                    jobs.append(call)
                else:
                    witness, jobs = _with_jobs(call, jobs), []
        return witness

    def blame(self, greeting: Greeting) -> tuple[str | None, str | None]:
        trap = self._trap()
        return self._function_of(trap), trap["cause"]

    def overflow_bytes(self) -> int:
        stack_pointer: int = self._trap()["registers"][_SP]
        return max(super().overflow_bytes(), SRAM.start - stack_pointer)

    def cycle_range(self, request: Request, call: Call) -> tuple[int, int] | None:
        """Spans what published silicon leaves open: the replacement policy, and which misses wait for the flash clock.

        That wait is measured for loads only, so the range lets no miss wait, or every one.
        """
        if self.model.flash_wait_states is not None or request.operation.typical_ms > _LONGEST_RERUN_MS:
            return None
        if not self.image.record.has_pico_flash:  # no published measurement bounds another flash clock's waits
            return None
        other = next(policy for policy in timing.allowed("replacement") if policy != self.model.replacement)
        try:
            self._set_model(self.model.but(replacement=other))
            witnesses = [call.witness, self.call(request).witness]
        finally:
            self._set_model(self.model)
        waits = range(timing.PICO_FLASH_DIVIDER) if self.model.has_flash_phase else [0]
        extremes = [
            witness.cycles - witness.xip_clock_wait_cycles + witness.xip_misses * wait_cycles
            for witness in witnesses
            if witness is not None
            for wait_cycles in waits
        ]
        return min(extremes), max(extremes)

    def _unaligned_places(self, request: Request) -> str:
        """Makes the call again with unaligned accesses let through, to find them all. That gives no figure."""
        self.machine.events.clear()
        self.machine.console.run("pause", "cpu AllowUnaligned true", "start")
        is_complete = False
        with suppress(CallError, EndedError):
            super().call(replace(request, warm=False))
            is_complete = True
        events = [event for event in self.machine.events if event["event"] == "unaligned"]
        if is_complete:
            self.machine.console.run("pause", "cpu AllowUnaligned false", "start")
        else:
            self.reset()
        return unaligned.described(events, self._elf, is_complete) if events else ""

    def _trap(self) -> Event:
        return next(event for event in self.machine.events if event["event"] in ("trap", "arrival"))

    def _set_model(self, model: TimingModel) -> None:
        self.machine.console.run("pause", *model.commands(), "start")

    def _function_of(self, event: Event) -> str | None:
        """The innermost of the scheme's own functions: a fault in malloc or memset is its caller's."""
        chain = list(self._elf.call_chain(event["registers"], bytes.fromhex(event["stack"])))
        scheme = [self._elf.section(home.output) for home in HOMES]
        own = (address for address in chain if any(address in section for section in scheme))
        return self._elf.function_at(next(own, chain[0]))

    def _stopped(self, ended: EndedError, what: str) -> CallError:
        where = self._function_of(ended.event) or f"{ended.event['registers'][15]:#010x}"
        return CallError("not_simulated", f"{self.image.record} {what}: {ended}, in {where}.")


@contextmanager
def on_demand() -> Iterator[Callable[[], Simulator]]:
    """Gives a function that starts Renode when it is first called."""
    with ExitStack() as stack:
        yield functools.cache(lambda: stack.enter_context(Simulator()))
