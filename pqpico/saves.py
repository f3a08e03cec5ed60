"""Notices a file that is saved while a compiler reads it, so that nothing is cached under the wrong contents."""

import os
import re
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from pqpico.errors import InputError
from pqpico.files import file_digest

_Result = TypeVar("_Result")

_ATTEMPTS = 5
_COARSEST_CLOCK_NS = 2 * 10**9
"""FAT keeps a file's times to two seconds."""


class SavedError(InputError):
    def __init__(self, paths: list[Path]) -> None:
        super().__init__(f"{paths[0]} was saved during the build, so nothing was kept. Run the command again.")
        self.paths = paths


class Watch:
    """Watches files for changes. Make it before the compiler starts, with those of its files that are known by then."""

    def __init__(self, known: Iterable[Path] = ()) -> None:
        self._started_ns = time.time_ns()
        self._stamps = {path: _stamp(path) for path in known}

    def check(self, paths: Iterable[Path] | None = None) -> None:
        """Raises SavedError if any of these files, or else of the known ones, may have been saved since the start."""
        if saved := sorted(filter(self._may_be_saved, self._stamps if paths is None else paths)):
            raise SavedError(saved)

    def _may_be_saved(self, path: Path) -> bool:
        if path in self._stamps:
            return _stamp(path) != self._stamps[path]
        try:
            times = [max(status.st_ctime_ns, status.st_mtime_ns) for status in (path.stat(), path.lstat())]
        except OSError:
            return True
        return max(times) > self._started_ns - _COARSEST_CLOCK_NS


def until_undisturbed(attempt: Callable[[Watch], _Result], known: Iterable[Path]) -> _Result:
    """Repeats `attempt` while it raises SavedError.

    A file that was not known beforehand is judged by its times alone, and may be suspected wrongly.
    So the next attempt is told of it, and judges it by its contents too.
    """
    files = set(known)
    for _ in range(_ATTEMPTS - 1):
        try:
            return attempt(Watch(files))
        except SavedError as error:
            files.update(error.paths)
    return attempt(Watch(files))


def files_in_rule(rule: bytes) -> list[Path]:
    """The absolute paths in a rule for Make, as a compiler writes it."""
    words = re.findall(r"(?:\\[ #]|\S)+", os.fsdecode(rule).replace("\\\n", " "))
    paths = (Path(re.sub(r"\\([ #])", r"\1", word).replace("$$", "$")) for word in words[1:])
    return [path for path in paths if path.is_absolute()]


def contents_of(path: Path) -> str | None:
    """The file's digest, or None if it cannot be read."""
    try:
        return file_digest(path)
    except OSError:
        return None


def _stamp(path: Path) -> tuple[int, int, int, str | None] | None:
    """A file's identity, times and digest.

    The times reveal a change that has been undone. The digest reveals one too quick for the file system's clock.
    """
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_ctime_ns, contents_of(path)
