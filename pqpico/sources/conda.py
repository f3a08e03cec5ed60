"""Installs from conda-forge through rattler, so that users need no conda of their own."""

import asyncio
from collections.abc import Mapping, Sequence
from multiprocessing.pool import ThreadPool
from pathlib import Path

from pqpico import cache
from pqpico.errors import MissingError


def install(prefix: Path, specs: Sequence[str], digests: Mapping[str, str] | None = None) -> None:
    """rattler checks each download against the index; `digests`, by package name, pin the index."""
    try:
        # In a thread of its own, because a notebook's thread already runs an event loop.
        with cache.scratch() as scratch, ThreadPool(1) as thread:
            thread.apply(asyncio.run, [_install(prefix, specs, digests or {}, scratch)])
    except MissingError:
        raise
    except Exception as error:  # rattler's errors share no base class
        raise MissingError(f"conda-forge could not supply {specs[0]}: {error}") from error


async def _install(prefix: Path, specs: Sequence[str], digests: Mapping[str, str], scratch: Path) -> None:
    import rattler  # slow to load, and seldom needed

    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=scratch / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    for record in records:
        pinned = digests.get(record.name.normalized)
        if pinned and pinned != (record.sha256 or b"").hex():
            raise MissingError(f"conda-forge's {record.file_name} does not have the SHA-256 {pinned}")
    await rattler.install(records, prefix, cache_dir=scratch / "packages", show_progress=False)
