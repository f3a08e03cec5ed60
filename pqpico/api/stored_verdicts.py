"""The constant-time verdicts that `make verdicts` and `make compilers` have stored, for the report to show."""

from functools import cache

from pqpico import catalog, resources
from pqpico.analysis.presenting import compiler_tables, verdict_page
from pqpico.analysis.presenting.compiler_tables import Leaks
from pqpico.files import digest_of
from pqpico.images.image import ImageRecord
from pqpico.inspection.declarations import Declarations

VERDICTS, MATRIX = "docs/verdicts.jsonl", "docs/compilers.jsonl"

_REVISION = 1
"""Raise it when `ct` would find something else in the same image."""


def leaks_basis(image: ImageRecord, declarations: Declarations) -> str:
    """By the image's parts, so that a change to the harness leaves it as it is."""
    return digest_of(image.parts, declarations.model_dump(mode="json", exclude={"groups", "accepted"}))[:12]


def verdict_basis(image: ImageRecord, declarations: Declarations) -> str:
    return digest_of(_REVISION, leaks_basis(image, declarations))[:12]


def found_in(image: ImageRecord, operation: str) -> list[tuple[str, str]] | None:
    """Each finding's kind and function. None unless this very code was checked. Only a checkout has the stores."""
    if not image.parts or (declarations := _declarations(subject := str(image))) is None:
        return None
    for row in _verdicts():
        if (row.subject, row.operation) == (subject, operation) and row.basis == verdict_basis(image, declarations):
            return None if row.left_out else [(cause.kind, cause.name) for cause in row.causes]
    basis = leaks_basis(image, declarations)
    for build in _matrix():
        if (build.subject, build.basis) == (subject, basis):
            return list(
                dict.fromkeys((leak.what, leak.function) for leak in build.found if leak.operation == operation)
            )
    return None


@cache
def _declarations(subject: str) -> Declarations | None:
    return Declarations.of(item) if (item := _ours().get(subject)) else None


@cache
def _ours() -> dict[str, catalog.Implementation]:
    return {str(item): item for item in catalog.load()}


@cache
def _verdicts() -> list[verdict_page.Row]:
    return verdict_page.parse(_stored(VERDICTS))


@cache
def _matrix() -> list[Leaks]:
    return [row for row in compiler_tables.parse(_stored(MATRIX)) if isinstance(row, Leaks)]


def _stored(name: str) -> str:
    return (resources.CHECKOUT / name).read_text() if resources.CHECKOUT else ""
