"""Turns timed cases into samples. A call that fails any check is saved with the reason and no figure."""

from dataclasses import replace

from pqpico.calls.calling import make_call
from pqpico.calls.judging import Outcome
from pqpico.images.image import ImageRecord
from pqpico.oracles.base import Oracle
from pqpico.protocol.messages import Request
from pqpico.runs.cases import Case
from pqpico.runs.samples import OK, Sample
from pqpico.target import Target


def unmeasured(case: Case, request: Request, image: ImageRecord, status: str) -> Sample:
    return Sample(
        scheme=image.scheme,
        impl=image.impl,
        image=image.name,
        operation=case.operation,
        msg_bytes=case.msg_bytes,
        cache="warm" if request.warm else "cold",
        run=case.run,
        input_sha256=case.input_sha256,
        status=status,
    )


def measure(target: Target, case: Case, request: Request, oracle: Oracle) -> tuple[Outcome, Sample]:
    """Raises CallError rather than give a figure that has failed a check."""
    outcome = make_call(target, request, case, oracle, confirm=case.run == 1)
    image, call = outcome.image, outcome.call

    assert call.cycles is not None
    seen = call.witness
    low, high = (case.run == 1 and target.cycle_range(request, call)) or (None, None)
    return outcome, replace(
        unmeasured(case, request, image, OK),
        cycles=call.cycles,
        time_us=round(call.cycles / image.settings.clock_mhz, 3),
        instructions=seen.instructions if seen else None,
        multiplies=seen.multiplies if seen else None,
        xip_accesses=call.xip_accesses,
        xip_misses=call.xip_misses,
        stack_bytes=call.stack_bytes,
        heap_bytes=call.heap_bytes,
        rom_instructions=seen.rom_instructions if seen else None,
        divisions=seen.divisions if seen else None,
        stall_cycles=seen.xip_stall_cycles if seen else None,
        cycles_low=low,
        cycles_high=high,
        rejections="" if case.rejections is None else case.rejections or "none",
    )
