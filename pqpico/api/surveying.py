"""A survey: one checked call of each operation of many implementations, as a table in the shape of pqm4's."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Unpack

from filelock import FileLock, Timeout

from pqpico import catalog, timing
from pqpico.analysis.presenting import export, survey_table
from pqpico.analysis.reading.pqm4 import Benchmarks
from pqpico.api import arguments, settings
from pqpico.api.arguments import AnyPath, Paths, Texts
from pqpico.api.failures import Judged, our_errors
from pqpico.api.listing import available
from pqpico.api.settings import BuildOptions, build_settings
from pqpico.build.builder import build_or_explain
from pqpico.calls.new_schemes import KINDS
from pqpico.catalog import Implementation
from pqpico.errors import InputError
from pqpico.files import digest_of, files_below, tree_digest, write_together, writing
from pqpico.images.image import Image
from pqpico.images.settings import BuildSettings
from pqpico.runs import survey as stored
from pqpico.runs.record import Campaign
from pqpico.runs.survey import Surveyed
from pqpico.simulator.target import on_demand
from pqpico.surveys.measuring import Surveyor
from pqpico.table import Table

log = logging.getLogger(__name__)

_MESSAGE_BYTES = 59
"""As in pqm4's speed test."""
_TIMEOUT_S = 600
_BUILT_TOGETHER = 4
"""More would share the compiling of the harness further, and keep the first result waiting longer."""


@dataclass(frozen=True)
class SurveyResult(Judged):
    """An operation that is too big for the chip is a result, and no failure."""

    path: Path
    """The folder, which has survey.jsonl, survey.md and survey.csv."""
    implementations: list[Surveyed]
    table: Table = field(repr=False)

    @property
    def failures(self) -> list[str]:
        return survey_table.failures(self.implementations)

    @property
    def remarks(self) -> list[str]:
        return [survey_table.summary(self.implementations), *survey_table.remarks(self.implementations)]

    @property
    def problem(self) -> str | None:
        return "\n\n".join(self.failures) or None


@our_errors()
def survey(
    selectors: Texts = None,
    *,
    out: AnyPath,
    scheme_dir: Paths = None,
    m4: AnyPath | None = None,
    seed: int = 0,
    timeout: float | str | None = None,
    **build: Unpack[BuildOptions],
) -> SurveyResult:
    """Times one cold call of each operation of each KEM and signature, and goes on past every failure.

    With no selector it takes all those in `scheme_dir`, or else all of ours. `m4` is pqm4's benchmarks.csv.
    What `out` already has is kept, unless its image has changed or it failed.
    """
    names, folder = arguments.texts("A selector", selectors), arguments.path("--out", out)
    built_with, seed = build_settings(build), settings.checked_seed(seed)
    plan = Campaign(msg_bytes=_MESSAGE_BYTES, cache="cold", timeout_s=settings.timeout_seconds(timeout) or _TIMEOUT_S)
    published = None if m4 is None else Benchmarks(arguments.path("--m4", m4))
    chosen = _chosen(available(scheme_dir), names)
    how = _method(built_with, seed, published)

    with _locked(folder), on_demand() as simulator:
        path = folder / stored.FILE
        kept = {str(item): item for item in stored.read(path)} if path.exists() else {}
        done: list[Surveyed] = []
        surveyor = Surveyor(simulator, built_with, plan, seed)
        for item, whole in _built(chosen, built_with):
            digest = _digest(item, whole, plan, seed)
            earlier = kept.get(str(item))
            if not earlier or earlier.digest != digest or survey_table.failures([earlier]):
                log.info("Measuring %s, %d of %d", item, len(done) + 1, len(chosen))
                kept[str(item)] = surveyor.survey(item, whole, digest)
                stored.write(path, kept.values())
            done.append(kept[str(item)])
            page = survey_table.markdown(done, published, list(map(str, chosen[len(done) :])), how)
            table = survey_table.table(done, published)
            write_together({folder / "survey.md": page, folder / "survey.csv": export.to_csv(table)})
    return SurveyResult(folder, done, table)


def _chosen(everything: Sequence[Implementation], names: Sequence[str]) -> list[Implementation]:
    named = catalog.select(everything, names)
    pool = named if names else [item for item in named if not item.is_ours] or named
    if not (chosen := [item for item in pool if item.scheme.kind in KINDS]):
        raise InputError("A survey is of KEMs and signatures, and none was chosen. `pqpico sim` measures the rest.")
    return chosen


def _built(
    chosen: Sequence[Implementation], built_with: BuildSettings
) -> Iterator[tuple[Implementation, Image | InputError]]:
    for start in range(0, len(chosen), _BUILT_TOGETHER):
        batch = chosen[start : start + _BUILT_TOGETHER]
        yield from zip(batch, build_or_explain(batch, built_with), strict=True)


def _digest(item: Implementation, whole: Image | InputError, plan: Campaign, seed: int) -> str:
    """An implementation that is too big to be linked whole is known by its own files instead of by its image."""
    built = whole.record.sha256 if isinstance(whole, Image) else str(whole)
    folders = [item.folder, *([item.reference.folder] if item.reference else [])]
    sources = [tree_digest(folder, files_below(folder)) for folder in folders]
    return digest_of(built, sources, plan.model_dump(), seed, timing.rules_digest())[:16]


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    others = [path for path in folder.glob("*") if path.name != ".lock"]
    if folder.is_file() or (others and not (folder / stored.FILE).exists()):
        raise InputError(f"{folder} is not empty, and is not a survey. Choose another --out.")
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".lock", timeout=0):
            yield
    except Timeout:
        raise InputError(f"Another pqpico is working on {folder}.") from None


def _method(built_with: BuildSettings, seed: int, published: Benchmarks | None) -> str:
    options = export.markdown_text(built_with.as_options())
    return (
        f"Simulated RP2040 at {built_with.clock_mhz} MHz, built with {options}. One call of each operation, "
        f"from a cold cache, with seed {seed} and a message of {_MESSAGE_BYTES} bytes. Sizes are in bytes."
        + (" The M4 columns are pqm4's published figures for the same implementation." if published else "")
    )
