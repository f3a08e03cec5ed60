"""Surveys one implementation: each operation gets a checked figure, the memory that it lacks, or its fault."""

import functools
from collections.abc import Callable

from pqpico.build import apart
from pqpico.build.builder import build_or_explain
from pqpico.build.linking import DoesNotFitError
from pqpico.calls import heaps
from pqpico.calls.calling import make_call
from pqpico.calls.judging import request_for, wrong_answer
from pqpico.calls.new_schemes import Evidence, evidence_for
from pqpico.calls.plan import Planner
from pqpico.calls.round_trip import RoundTrip
from pqpico.catalog import Implementation
from pqpico.errors import InputError
from pqpico.faults import CallError, MisfitError
from pqpico.images.image import Image
from pqpico.images.settings import MAIN_SRAM_BYTES, BuildSettings
from pqpico.inspection import shares
from pqpico.oracles import oracle_for
from pqpico.oracles.base import Oracle
from pqpico.oracles.reference import HostError
from pqpico.protocol.messages import FLASH_INPUTS_OFFSET, MOST_FLASH_INPUT_BYTES
from pqpico.runs.cases import Case
from pqpico.runs.record import Campaign
from pqpico.runs.samples import DOES_NOT_FIT, OK
from pqpico.runs.survey import DOES_NOT_BUILD, NO_INPUTS, Finding, Surveyed
from pqpico.simulator.target import Simulator

_ROUNDING_BYTES = 1024
"""image.ld gives the stack a multiple of this."""


class Surveyor:
    def __init__(self, simulator: Callable[[], Simulator], settings: BuildSettings, plan: Campaign, seed: int) -> None:
        self._simulator, self._settings, self._plan, self._seed = simulator, settings, plan, seed

    def survey(self, item: Implementation, whole: Image | InputError, digest: str) -> Surveyed:
        """`whole` is the outcome of building it with all its operations."""
        scheme = item.scheme
        named = Surveyed(scheme=scheme.name, impl=item.name, digest=digest, findings=())
        try:
            if isinstance(whole, InputError) and not isinstance(whole, DoesNotFitError):
                raise whole
            evidence = evidence_for(scheme, [item])
        except InputError as error:
            findings = (
                Finding(operation=name, status=DOES_NOT_BUILD, message=str(error)) for name in scheme.operations
            )
            return named.model_copy(update={"findings": tuple(findings)})
        try:
            return self._judged(named, item, whole, evidence)
        except HostError as error:
            return self._judged(named, item, whole, evidence.without_host(scheme, error))

    def _judged(
        self, named: Surveyed, item: Implementation, whole: Image | DoesNotFitError, evidence: Evidence
    ) -> Surveyed:
        def chip() -> Simulator:
            if isinstance(whole, DoesNotFitError):
                raise CallError(NO_INPUTS, str(whole))
            return self._loaded(whole)

        scheme, substitutes = item.scheme, dict[str, str]()
        judge = oracle_for(scheme) if scheme.oracle else evidence.host
        judge = judge or RoundTrip(scheme, chip, self._plan.timeout_s, evidence.known)
        planner = Planner(scheme, self._plan, self._seed, judge)
        findings = []
        for name, operation in scheme.operations.items():
            try:
                cases = [*(planner.known_answers([operation])[:1] if evidence.known else ()), planner.in_turn(name)]
            except CallError as error:
                findings.append(Finding(operation=name, status=NO_INPUTS, message=str(error)))
                continue
            image: Image | InputError
            image, finding = whole, self._finding(item, whole, cases, judge)
            if not isinstance(judge, RoundTrip):
                image, finding = self._alone_if_better(item, whole, finding, cases, judge)
            findings.append(finding)
            substitutes |= image.record.substitutes if isinstance(image, Image) else {}
        return named.model_copy(
            update={
                "checked_by": f"its known answers, and {judge.name}" if evidence.known else judge.name,
                "warnings": tuple(filter(None, [evidence.warning])),
                "substitutes": substitutes,
                "findings": tuple(findings),
            }
        )

    def _alone_if_better(
        self, item: Implementation, whole: Image | DoesNotFitError, finding: Finding, cases: list[Case], judge: Oracle
    ) -> tuple[Image | InputError, Finding]:
        """An operation that ran short of memory is tried in an image of its own, with no more room than it needs."""
        name = finding.operation
        tight = self._settings.model_copy(update={"message_bytes": max(case.msg_bytes or 0 for case in cases)})
        if heaps.might_mend(item, whole, finding.status):
            try:
                pieces = [heaps.divided(item, name, tight, functools.partial(self._try, item, cases[-1]))]
            except MisfitError as error:
                return whole, Finding(operation=name, status=DOES_NOT_FIT, needed_bytes=error.misfit.needed_bytes)
        elif finding.status == DOES_NOT_FIT:
            own_bytes = (finding.needed_bytes or 0) - apart.spare_bytes(item, whole, name, tight)
            if isinstance(whole, Image) and own_bytes > MAIN_SRAM_BYTES + _ROUNDING_BYTES:
                return whole, finding.model_copy(update={"needed_bytes": own_bytes} if finding.memory == "sram" else {})
            pieces = apart.alone(item, [name])
        else:
            pieces = []
        for image in build_or_explain(pieces, tight):
            return image, self._finding(item, image, cases, judge)
        return whole, finding

    def _try(self, item: Implementation, case: Case, image: Image) -> None:
        request = request_for(case, item.scheme.operations[case.operation], image.record, self._plan)
        if len(request.flash_inputs()) <= MOST_FLASH_INPUT_BYTES:
            make_call(self._loaded(image, request.flash_inputs()), request, case)

    def _finding(self, item: Implementation, image: Image | InputError, cases: list[Case], judge: Oracle) -> Finding:
        """The last of the cases is the one that is timed."""
        *checks, timed = cases
        name, operation = timed.operation, item.scheme.operations[timed.operation]
        if isinstance(image, DoesNotFitError):
            return Finding(operation=name, status=DOES_NOT_FIT, needed_bytes=image.needed_bytes, memory=image.memory)
        if isinstance(image, InputError):
            return Finding(operation=name, status=DOES_NOT_BUILD, message=str(image))
        record, request = image.record, request_for(timed, operation, image.record, self._plan)
        if (input_bytes := len(request.flash_inputs())) > MOST_FLASH_INPUT_BYTES:
            needed_bytes = FLASH_INPUTS_OFFSET + input_bytes
            return Finding(operation=name, status=DOES_NOT_FIT, needed_bytes=needed_bytes, memory="flash")
        try:
            simulator = self._loaded(image, request.flash_inputs())
            for case in checks:
                make_call(simulator, request_for(case, operation, record, self._plan), case, judge)
            with shares.watched(simulator, request) as share:
                outcome = make_call(simulator, request, timed)
            if wrong := wrong_answer(outcome, judge):  # afterwards, since a round trip makes calls of its own
                simulator.confirm(request, outcome.call, suspect=True)
                raise CallError("wrong_answer", wrong)
        except MisfitError as error:
            if error.misfit.operation != name:  # but another, in a round trip
                return Finding(operation=name, status=NO_INPUTS, message=str(error))
            return Finding(operation=name, status=DOES_NOT_FIT, needed_bytes=error.misfit.needed_bytes)
        except CallError as error:
            return Finding(operation=name, status=error.status, message=str(error))
        call = outcome.call
        return Finding(
            operation=name,
            status=OK,
            cycles=call.cycles,
            stack_bytes=call.stack_bytes,
            heap_bytes=call.heap_bytes,
            flash_bytes=record.sizes.flash_bytes,
            static_ram_bytes=record.sizes.static_ram_bytes,
            is_alone=bool(record.operations),
            hashing_percent=share.hashing and round(share.hashing, 2),
            substitute_percents={name: round(percent, 2) for name, percent in share.substitutes.items()},
        )

    def _loaded(self, image: Image, flash_inputs: bytes = b"") -> Simulator:
        simulator = self._simulator()
        if getattr(simulator, "image", None) is not image:
            simulator.flash_inputs = flash_inputs
            simulator.load(image)
        return simulator
