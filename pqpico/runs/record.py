"""run.json: what a run was asked to do, what it ran on, and how its checks went."""

from typing import Literal

from pydantic import BaseModel, Field, PositiveFloat, PositiveInt

from pqpico.catalog.model import CampaignName, Frozen, Scheme
from pqpico.images.image import ImageRecord
from pqpico.images.settings import BuildSettings
from pqpico.runs.key import RowKey
from pqpico.timing import TimingModel

FORMAT = 1
DEFAULT_MSG_BYTES = 128

OWN_SCHEME = "firmware"
"""The scheme of a function that `exec` measured in someone's own program."""

Source = Literal["simulated", "hardware", "stand-in", "imported"]


class Campaign(Frozen):
    """What was asked for. With the seed and a scheme, it decides every input."""

    name: CampaignName = "quick"
    operations: tuple[str, ...] = ()
    runs: int | None = None
    msg_bytes: int = DEFAULT_MSG_BYTES
    names_msg_bytes: bool = False
    """The user chose `msg_bytes`, so it also holds for the families that have lengths of their own."""
    messages: tuple[str, ...] = ()
    """The user's own messages, which are signed instead of seeded ones."""
    cache: Literal["warm", "cold"] = "warm"
    timeout_s: float | None = None


class Checks(Frozen):
    """How one image fared in the Robot suites."""

    passed: int
    skipped: int
    failures: dict[str, str]
    """The message of each failed test, by its name."""
    oracle: str
    """What judged each timed output."""
    cases: dict[str, int]
    """How many calls were planned, by group."""

    @property
    def had_known_answers(self) -> bool:
        return bool(self.cases.get("published") or self.cases.get("nistkat"))


class Misfit(Frozen):
    """An operation that is too big for the chip."""

    scheme: str
    impl: str
    operation: str
    image: str
    """Empty if there is none, because it could not be linked."""
    settings: BuildSettings
    memory: Literal["sram", "flash"] = "sram"
    needed_bytes: int
    """A lower bound."""
    basis: Literal["stated", "linker", "overflow", "heap"]
    """Where `needed_bytes` comes from. family.toml states it for the scheme alone; the others include the harness."""
    stack_bytes: int | None = None
    """How deep the stack was when it overflowed."""
    function: str | None = None
    """The function in which the stack overflowed. It shows whether the cause is one large frame or recursion."""

    def __str__(self) -> str:
        return f"{self.scheme}:{self.impl}"

    @property
    def key(self) -> RowKey:
        return RowKey(self.scheme, self.impl, self.image, self.operation)

    @property
    def sentence(self) -> str:
        how = {
            "stated": "a bound that its family states",
            "linker": "by the linker, with the harness",
            "heap": "with the harness; no division of free SRAM is enough for both its heap and its stack",
            "overflow": f"with the harness; its stack overflowed at {self.stack_bytes or 0:,}"
            + (f", in {self.function}" if self.function else ""),
        }[self.basis]
        memory = self.memory.replace("sram", "SRAM")
        options = self.settings.as_options()
        built = "" if options == BuildSettings().as_options() else f" with {options}"
        need = f"at least {self.needed_bytes:,} bytes of {memory} ({how})"
        return f"{self} {self.operation} does not fit{built}: it needs {need}."


class Shard(Frozen):
    index: int
    """Counted from 1."""
    count: int
    members: tuple[str, ...]
    """The whole campaign's implementations, in order."""

    def __str__(self) -> str:
        return f"{self.index}/{self.count}"


class ProbeReading(Frozen):
    """What a timing probe cost on a target, beyond the probe that does nothing."""

    cycles: int
    xip_accesses: int | None
    xip_misses: int | None


class BoardRecord(Frozen):
    connection: str
    serial: str
    chip_id: str
    chip_revision: int
    boot_rom: str
    flash_jedec_id: str
    counted_clock_khz: int | None
    probes: dict[str, ProbeReading]
    silicon: dict[str, int] = Field(default_factory=dict)
    """The cycles that the silicon suite counted, if the probes' image has it."""

    @property
    def is_our_model(self) -> bool:
        """Whether the "board" is our simulator, whose flash chip has this unique ID."""
        return self.serial == b"SIMULATE".hex().upper()


class RunRecord(BaseModel):
    format: int = FORMAT
    source: Source
    complete: bool = False
    """Every planned call was tried. `checks` says whether they passed."""
    created: str
    clock_mhz: PositiveInt | PositiveFloat
    seed: int | None = None
    campaign: Campaign | None = None
    images: list[ImageRecord] = []
    probes: ImageRecord | None = None
    """The image of the timing probes, kept for a board to run."""
    schemes: dict[str, Scheme] = {}
    checks: dict[str, Checks] = {}
    """The checks of each image, by its name."""
    does_not_fit: list[Misfit] = []
    not_run: dict[str, str] = {}
    """By SCHEME:IMPL: why `--keep-going` went on without it."""
    substitute_percents: dict[str, dict[str, dict[str, float]]] = {}
    """By image, operation and substitute: its share of the cycles of the first timed call."""
    shard: Shard | None = None
    tools: dict[str, str] = {}
    sources: dict[str, str] = {}
    commit: str | None = None
    timing_model: TimingModel | None = None
    timing_rules: str | None = None
    """A digest of the simulator's revision and golden counts."""
    board: BoardRecord | None = None
    replay_of: str | None = None
    """The folder of the simulated run whose images and inputs these are."""
    credit: str | None = None
    """Whose measurements these are, if they were imported."""
    imported_rows: int | None = None
    """How many rows `import` or `exec` wrote to samples.csv."""
    failed_rows: dict[str, int] = {}
    """By SCHEME:IMPL: how many rows the import left out, because they were marked as failed."""
    warnings: list[str] = []

    @property
    def failed_images(self) -> list[ImageRecord]:
        return [image for image in self.images if image.name in self.checks and self.checks[image.name].failures]

    @property
    def has_pico_flash(self) -> bool:
        """Whether its board sets flash up as a Pico does."""
        return self.probes is None or self.probes.has_pico_flash

    @property
    def is_projection(self) -> bool:
        return self.timing_model is not None and self.timing_model.is_projection
