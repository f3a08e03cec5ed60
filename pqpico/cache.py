"""The user's cache folder. Two commands may fill it at once, and either may be killed."""

import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs
from filelock import FileLock

from pqpico.errors import MissingError
from pqpico.files import write_atomically


def root() -> Path:
    return Path(os.environ.get("PQPICO_CACHE") or platformdirs.user_cache_dir("pqpico")).expanduser().resolve()


@contextmanager
def locked(name: str) -> Iterator[Path]:
    """The path of an entry, which no other process touches meanwhile."""
    path = root() / name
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
    with tempfile.TemporaryDirectory(prefix="pqpico-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def find(name: str) -> Path | None:
    """The entry, if it was finished and none of its files has gone or changed size since."""
    path = root() / name
    try:
        sizes: dict[str, int] = json.loads(_receipt(path).read_text())
        return path if all((path / file).lstat().st_size == size for file, size in sizes.items()) else None
    except (OSError, ValueError):
        return None


def ensure(name: str, fill: Callable[[Path], None], intact: Callable[[Path], bool] = lambda _: True) -> Path:
    """The entry. If it is missing or damaged, `fill` is first given its empty folder."""
    with locked(name) as path:
        if find(name) and intact(path):
            return path
        _receipt(path).unlink(missing_ok=True)
        shutil.rmtree(path, ignore_errors=True)
        path.mkdir()
        try:
            fill(path)
        except BaseException:
            shutil.rmtree(path, ignore_errors=True)
            raise
        sizes = {str(file.relative_to(path)): file.lstat().st_size for file in path.rglob("*") if file.is_file()}
        write_atomically(_receipt(path), json.dumps(sizes))
        return path


def _receipt(path: Path) -> Path:
    return path.with_name(f"{path.name}.json")
