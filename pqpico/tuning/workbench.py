"""Builds, checks and times one implementation, again and again."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pqpico import saves
from pqpico.build.builder import Rebuilder
from pqpico.build.linking import DoesNotFitError
from pqpico.calls import heaps, scope
from pqpico.calls.calling import make_call
from pqpico.calls.judging import request_for
from pqpico.calls.new_schemes import planned
from pqpico.calls.plan import Planner
from pqpico.calls.round_trip import RoundTrip
from pqpico.catalog import Implementation
from pqpico.catalog.foreign import Foreign
from pqpico.catalog.kernels import KernelScheme
from pqpico.catalog.paths import Resolver
from pqpico.errors import InputError
from pqpico.faults import MisfitError
from pqpico.images.image import Image
from pqpico.oracles.base import Oracle
from pqpico.runs.cases import Case
from pqpico.runs.record import Campaign, Misfit
from pqpico.simulator.target import Simulator
from pqpico.target import Call

Timed = tuple[str, int | None]
"""An operation, and the length of its message."""

_CODE = (".c", ".S", ".s", ".inc")
_WATCHED = (*_CODE, ".h", ".toml")


class Workbench:
    def __init__(
        self,
        choose: Callable[[], Implementation],
        builder: Rebuilder,
        simulator: Simulator,
        campaign: Campaign,
        seed: int,
    ) -> None:
        """`choose` reads the catalog afresh."""
        self._choose, self._builder, self._simulator = choose, builder, simulator
        self._campaign, self._seed = campaign, seed
        self.implementation = choose()
        self._is_current = True
        self._pieces: dict[str, Implementation | Misfit] | None = None if len(campaign.operations) == 1 else {}
        """If the one operation needs an image of its own. The first link settles it, so that tries compare."""
        self._of_reference = self._reference_files()
        self._plan: tuple[object, Oracle, list[Case]] | None = None

    def files(self) -> set[Path]:
        """All that a try may depend on, but for pinned sources."""
        folder = self.implementation.folder
        near = [*folder.glob("*"), *folder.parent.glob("*.toml")]
        own = (path for path in near if path.suffix in _WATCHED and not path.name.startswith("."))
        return {*own, *self._builder.read, *self._of_reference}

    def build(self, changed: Sequence[Path]) -> Image:
        """Reads the catalog again only if the change can matter to it, since that takes longer than the compiler."""
        self._is_current &= all(path.suffix in _CODE and path in self._builder.read for path in changed)
        if not self._is_current:
            self._read_catalog()
        try:
            return self._built()
        except InputError:
            # In PQClean's layout, a new #include or a deleted file changes what is linked.
            if not changed or not self._read_catalog():
                raise
            return self._built()

    def measure(self, image: Image) -> dict[Timed, list[Call]]:
        """The timed calls. Raises CallError if any call, timed or not, faults or gives a wrong answer."""
        self._simulator.load(image)
        judge, cases = self._planned()
        timed: dict[Timed, list[Call]] = {}
        for case in cases:
            operation = self.implementation.scheme.operations[case.operation]
            request = request_for(case, operation, image.record, self._campaign)
            call = make_call(self._simulator, request, case, judge, confirm=case.run == 1).call
            if case.run:
                timed.setdefault((case.operation, case.msg_bytes), []).append(call)
        return timed

    def rest(self) -> None:
        """Stops the chip until the next try, since even an idle one takes some of the host's time."""
        self._simulator.machine.console.run("pause")

    def _built(self) -> Image:
        item, names = self.implementation, self._campaign.operations
        if self._pieces is None:
            whole: Image | DoesNotFitError
            try:
                whole = self._builder.build(item)
            except DoesNotFitError as error:
                whole = error
            settings = self._builder.settings
            self._pieces = heaps.pieces(
                item, whole, names, settings, self._campaign, self._seed, lambda: self._simulator
            )
            self._of_reference = self._reference_files()
        for name, piece in self._pieces.items():
            if isinstance(piece, Misfit):
                self._pieces = None
                raise MisfitError(piece)
            if isinstance(item, Foreign):
                item = item.only(name) if item.states_heap else item.only(name).with_heap(piece.manifest.heap_bytes)
        return self._builder.build(item)

    def _read_catalog(self) -> bool:
        """Returns whether the implementation is now made of other files or options."""
        before, self._is_current = self.implementation, False
        self.implementation, self._is_current = self._choose(), True
        self._of_reference = self._reference_files()
        return self.implementation.manifest != before.manifest

    def _planned(self) -> tuple[Oracle, list[Case]]:
        """The cases of `sim`, less the published ones. Those that the chip itself makes are made anew."""

        def pick(planner: Planner) -> Iterator[Case]:
            return (case for case in planner.each_case() if case.run or case.group in ("seeded", "damaged"))

        item = replace(self.implementation, reference=self._host_reference())
        basis = (item.scheme.model_dump(), {path: saves.contents_of(path) for path in self._reference_inputs()})
        if self._plan is None or self._plan[0] != basis or isinstance(self._plan[1], RoundTrip):
            scope.with_work([item], self._campaign)
            self._plan = (basis, *planned(item, self._simulator, self._campaign, self._seed, pick))
        return self._plan[1:]

    def _host_reference(self) -> Implementation | None:
        """Building the code that is being edited for the host too would slow each try, so that is a last resort."""
        reference = self.implementation.reference
        return reference if reference and (self._pieces or reference.folder != self.implementation.folder) else None

    def _reference_inputs(self) -> Iterator[Path]:
        """The reference, and the headers that it may include."""
        if self._of_reference:
            yield from self._of_reference
            yield from (path for path in self.files() if path.suffix == ".h")

    def _reference_files(self) -> list[Path]:
        with suppress(InputError):  # a missing file is reported when the reference is built
            if isinstance(scheme := self.implementation.scheme, KernelScheme):
                return Resolver(scheme.folder, self._builder.locate).paths(scheme.kernel.reference_files)
            if (reference := self._host_reference()) and (manifest := reference.host_manifest):
                sources = Resolver(reference.folder, self._builder.locate).paths(manifest.files)
                return [*sources, *reference.folder.glob("*.h")]
        return []
