"""The user's cache folder. Two commands may fill it at once, and either may be killed."""

import errno
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs
from filelock import FileLock

from pqpico import tools
from pqpico.errors import NO_ROOM, MissingError, unwritable
from pqpico.files import write_atomically

_LEAST_FREE_BYTES = 64 * 1024


def root() -> Path:
    return Path(os.environ.get("PQPICO_CACHE") or platformdirs.user_cache_dir("pqpico")).expanduser().resolve()


@contextmanager
def locked(name: str) -> Iterator[Path]:
    """Yields the path of an entry, and holds a lock that keeps other processes away from it."""
    path = tools.check_for_cmake(root(), "PQPICO_CACHE") / name
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(f"{path}.lock").acquire()
    except OSError as error:
        raise MissingError(
            f"The cache folder {root()} cannot be written: {error.strerror}. Set PQPICO_CACHE to another."
        ) from error
    with lock:
        yield path


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="pqpico-", ignore_cleanup_errors=True) as folder, filling(Path(folder)):
        yield Path(folder)


@contextmanager
def filling(folder: Path) -> Iterator[None]:
    """Reports a full disk as the cause, if work in one of our own folders fails for lack of room.

    A compiler, Robot or Renode that meets a full disk fails in its own words, which may blame the user's code."""
    try:
        yield
    except OSError as error:
        if error.errno in NO_ROOM:
            error.filename = error.filename2 or error.filename or str(folder)  # a copy names its source first
        raise
    except Exception as error:
        is_told = isinstance(error, MissingError) and "cannot be written" in str(error)
        if not is_told and folder.is_dir() and shutil.disk_usage(folder).free < _LEAST_FREE_BYTES:
            raise unwritable(folder, OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))) from error
        raise


def find(name: str) -> Path | None:
    """The entry, if it was finished and none of its files has gone or changed size since."""
    path = root() / name
    try:
        sizes: dict[str, int] = json.loads(_receipt(path).read_text())
        return path if all((path / file).lstat().st_size == size for file, size in sizes.items()) else None
    except (OSError, ValueError):
        return None


def ensure(name: str, fill: Callable[[Path], None], intact: Callable[[Path], bool] = lambda _: True) -> Path:
    """Returns the entry's path. If the entry is missing or damaged, `fill` first makes it, in an empty folder."""
    with locked(name) as path:
        if find(name) and intact(path):
            return path
        _receipt(path).unlink(missing_ok=True)
        shutil.rmtree(path, ignore_errors=True)
        path.mkdir()
        try:
            with filling(path):
                fill(path)
        except BaseException:
            shutil.rmtree(path, ignore_errors=True)
            raise
        sizes = {str(file.relative_to(path)): file.lstat().st_size for file in path.rglob("*") if file.is_file()}
        write_atomically(_receipt(path), json.dumps(sizes))
        return path


def _receipt(path: Path) -> Path:
    return path.with_name(f"{path.name}.json")
