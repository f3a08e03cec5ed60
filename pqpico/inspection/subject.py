"""An implementation's image in the simulator, to be inspected call by call."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pqpico.build import apart
from pqpico.build.builder import build, build_each
from pqpico.build.recipe import Recipe
from pqpico.calls import heaps
from pqpico.calls.calling import make_call
from pqpico.calls.judging import Outcome, request_for, wrong_answer
from pqpico.calls.new_schemes import planned
from pqpico.calls.plan import Planner
from pqpico.catalog import Implementation, Operation
from pqpico.errors import CheckError
from pqpico.faults import MisfitError
from pqpico.images.elf import Elf
from pqpico.images.settings import BuildSettings
from pqpico.inspection.brief import Brief
from pqpico.inspection.debug_info import DebugInfo
from pqpico.inspection.declarations import Declarations
from pqpico.inspection.profiler import profile_of
from pqpico.inspection.symbols import Symbols
from pqpico.oracles.base import Oracle
from pqpico.protocol.messages import Request
from pqpico.runs.cases import Case
from pqpico.runs.profile import Profile
from pqpico.runs.record import Campaign, Misfit
from pqpico.simulator.machine import Event
from pqpico.simulator.target import Simulator
from pqpico.target import Call


class Only(NamedTuple):
    """The one operation that will be inspected. It has an image of its own wherever `sim` would give it one."""

    operation: str
    campaign: Campaign
    seed: int


class Subject:
    def __init__(
        self,
        simulator: Simulator,
        implementation: Implementation,
        settings: BuildSettings,
        declarations: Sequence[Path] = (),
        only: Only | None = None,
    ) -> None:
        self.declarations = Declarations.of(implementation, declarations)
        self.declarations.check_operations(implementation.scheme)
        if only and apart.alone(implementation, [only.operation]):
            implementation = _as_in_sim(simulator, implementation, settings, only)
        self.simulator, self.implementation = simulator, implementation
        (self.image,) = build([implementation], settings)
        self.symbols = Symbols(Elf(self.image.elf))
        self.debug = DebugInfo(self.symbols, Recipe.of(implementation, settings).places)
        self._judge: Oracle | None = None
        simulator.load(self.image)

    def cases(self, operation: Operation, campaign: Campaign, seed: int) -> list[Case]:
        """The timed calls of `sim`, for the first length of message."""
        return self._planned(campaign, seed, lambda planner: islice(planner.timed(operation), campaign.runs))

    def last_case(self, operation: Operation, campaign: Campaign, seed: int) -> Case:
        """The last of `cases`, without keeping the others."""
        (case,) = self._planned(campaign, seed, lambda plan: deque(islice(plan.timed(operation), campaign.runs), 1))
        return case

    def _planned(self, campaign: Campaign, seed: int, pick: Callable[[Planner], Iterable[Case]]) -> list[Case]:
        self._judge, cases = planned(self.implementation, self.simulator, campaign, seed, pick)
        return cases

    def entry_of(self, operation: Operation) -> int:
        return self.symbols.elf.symbols[f"pq_run_{operation.name}"] & ~1

    @contextmanager
    def inspecting(self, brief: Brief, request: Request) -> Iterator[None]:
        """Inspects the calls made inside it. It first flashes the request's inputs, since flashing resets the chip."""
        self.simulator.flash_for(request)
        machine = self.simulator.machine
        machine.console.run("pause", *brief.commands(machine, each_call=True), "start")
        yield
        machine.console.run("pause", "cpu StopInspecting", "start")

    def call(self, request: Request) -> tuple[Call, Event | None]:
        """Returns the call, and the inspector's report of its timed pass: None if the adapter refused the inputs."""
        call = make_call(self.simulator, request, "while it was inspected").call
        reports = [event for event in self.simulator.machine.events if "contexts" in event]
        return call, reports[-1] if reports else None

    def check_answer(self, case: Case, call: Call) -> None:
        """Raises CheckError for a wrong answer, since there is no point in inspecting a wrong implementation."""
        assert self._judge is not None
        if problem := wrong_answer(Outcome(self.image.record, case, call), self._judge):
            raise CheckError(problem)

    def profile(self, case: Case, campaign: Campaign, sram_budget_bytes: int) -> Profile:
        scheme = self.implementation.scheme
        operation = scheme.operations[case.operation]
        request = request_for(case, operation, self.image.record, campaign)
        with self.inspecting(Brief("profile", self.symbols, [self.entry_of(operation)]), request):
            call, report = self.call(request)
        self.check_answer(case, call)
        assert report is not None
        profile = profile_of(
            report,
            self.debug,
            self.declarations,
            sram_budget_bytes,
            movable=self.symbols.elf.section(".scheme_text"),
            title=f"{self.implementation} {operation.name}" + (" on core 0" if self.implementation.cores > 1 else ""),
            scheme=scheme.name,
            impl=self.implementation.name,
            operation=operation.name,
            image=self.image.record.name,
            cache="warm" if request.warm else "cold",
            projection=self.simulator.model.is_projection,
        )
        if profile.cycles != call.cycles:
            raise CheckError(
                f"{profile.title}: the profile has {profile.cycles:,} cycles, and the call {call.cycles:,}."
            )
        return profile


def _as_in_sim(simulator: Simulator, item: Implementation, settings: BuildSettings, only: Only) -> Implementation:
    (whole,) = build_each([item], settings)
    pieces = heaps.pieces(
        item, whole, list(item.scheme.operations), settings, only.campaign, only.seed, lambda: simulator, only.operation
    )
    if isinstance(piece := pieces.get(only.operation, item), Misfit):
        raise MisfitError(piece)
    return piece
