"""Renews the manual's verdict of `ct` on each implementation that ships."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pqpico import cache, catalog, resources
from pqpico.analysis.presenting import verdict_page
from pqpico.analysis.presenting.verdict_page import Row, StoredCause
from pqpico.api.stored_verdicts import VERDICTS, verdict_basis
from pqpico.build.builder import build
from pqpico.catalog import Implementation, Operation
from pqpico.errors import MissingError
from pqpico.files import write_together
from pqpico.images.image import ImageRecord
from pqpico.images.settings import BuildSettings
from pqpico.inspection import constant_time
from pqpico.inspection.constant_time import Effort, Verdict
from pqpico.inspection.declarations import Declarations
from pqpico.inspection.subject import Subject
from pqpico.simulator.target import Simulator

log = logging.getLogger(__name__)

PAGE = "docs/verdicts.md"

_LONGEST_FOLLOWED_MS = 25_000
"""Of the chip's time. The slowest operation that ships takes a hundred times as long, and hours to follow."""
_EFFORT, _EFFORT_IF_SLOW = Effort(runs=2, secrets=3), Effort(runs=1, secrets=0)


def renew(selectors: Sequence[str] = ()) -> list[Path]:
    """Checks each operation whose basis has changed, and saves its row at once, so an interruption loses little.

    The slow operations come last. Until it has been checked, an operation is shown as left out.
    """
    slow: list[tuple[Implementation, Operation]] = []
    chosen = catalog.select(catalog.load(), selectors)
    changes = [
        _mark_changes(item, image.record) for item, image in zip(chosen, build(chosen, BuildSettings()), strict=True)
    ]
    with Simulator() as simulator:
        for item, waiting in zip(chosen, changes, strict=True):
            later = [operation for operation in waiting if operation.is_slow and not _is_too_slow(item, operation)]
            slow += [(item, operation) for operation in later]
            _check(simulator, item, [operation for operation in waiting if operation not in later])
        for item, operation in sorted(slow, key=lambda pair: pair[1].typical_ms):
            _check(simulator, item, [operation])
    return save([])


def stored() -> list[Row]:
    path = _checkout() / VERDICTS
    return verdict_page.parse(path.read_text()) if path.exists() else []


def save(rows: Iterable[Row]) -> list[Path]:
    """In the catalog's order, and without what has left it."""
    with cache.locked("verdicts"):
        merged = {(row.subject, row.operation): row for row in (*stored(), *rows)}
        places = ((str(item), name) for item in catalog.load() for name in item.scheme.operations)
        kept = [merged[place] for place in places if place in merged]
        store, page = _checkout() / VERDICTS, _checkout() / PAGE
        files = {store: verdict_page.to_text(kept), page: verdict_page.in_page(page.read_text(), kept)}
        write_together(files)
    return list(files)


def basis_of(item: Implementation, image: ImageRecord) -> str:
    return verdict_basis(image, Declarations.of(item))


def row_of(subject: Subject, operation: Operation) -> Row:
    item = subject.implementation
    row = Row(subject=str(item), operation=operation.name, basis=basis_of(item, subject.image.record))
    if not constant_time.secret_inputs(subject, operation):
        return row.model_copy(update={"has_secret": False})
    if _is_too_slow(item, operation):
        return row.model_copy(update={"left_out": "too slow"})
    log.info("Checking %s %s", item, operation.name)
    try:
        verdict = constant_time.check(subject, operation, _EFFORT_IF_SLOW if operation.is_slow else _EFFORT)
    except constant_time.UntouchedSecretError:  # as the check of a secret key, which reads only its public part
        return row.model_copy(update={"has_secret": False})
    return row.model_copy(update={"causes": tuple(_causes(verdict))})


def _is_too_slow(item: Implementation, operation: Operation) -> bool:
    """Never the quickest that has a secret, so that every implementation has a verdict."""
    times_ms = (other.typical_ms for other in item.scheme.operations.values() if other.name != "verify")
    return operation.typical_ms > max(_LONGEST_FOLLOWED_MS, min(times_ms, default=0))


def _mark_changes(item: Implementation, image: ImageRecord) -> list[Operation]:
    """Withdraws the rows that are of other code. Returns the operations that have none now."""
    known = {(row.operation, row.basis) for row in stored() if row.subject == str(item)}
    basis = basis_of(item, image)
    waiting = [operation for name, operation in item.scheme.operations.items() if (name, basis) not in known]
    if waiting:
        save(Row(subject=str(item), operation=each.name, basis="", left_out="not run yet") for each in waiting)
    return waiting


def _check(simulator: Simulator, item: Implementation, operations: Sequence[Operation]) -> None:
    if operations:
        subject = Subject(simulator, item, BuildSettings())
        for operation in operations:
            save([row_of(subject, operation)])


def _causes(verdict: Verdict) -> Iterator[StoredCause]:
    """Cycles that vary are listed only if no finding accounts for them."""
    if verdict.timing and not verdict.timing.passed and not any(cause.timing_leak for cause in verdict.causes):
        for name in verdict.timing.undeclared or ["the flash cache"]:
            yield StoredCause(name=name, kind="cycles", timing_leak=True)
    for cause in verdict.causes:
        yield StoredCause(name=cause.name, kind=cause.kinds[0], timing_leak=cause.timing_leak)


def _checkout() -> Path:
    if resources.CHECKOUT is None:
        raise MissingError("`tabulate` rewrites pqpico's own files, so it needs a checkout of its repository.")
    return resources.CHECKOUT
