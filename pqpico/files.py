"""Digests of files, safe writing, and reading text as people really save it."""

import hashlib
import json
import math
import os
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import charset_normalizer
from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from pqpico import limits
from pqpico.errors import InputError, first_problem, unwritable

_Model = TypeVar("_Model", bound=BaseModel)

MOST_INPUT_BYTES = int(limits.FILE_BYTES.most)

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "latin_1"]
"""Latin-1 takes any byte, so a serial log still opens if line noise has left one that Windows-1252 lacks."""


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest_of(*parts: object) -> str:
    """The SHA-256 of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def files_below(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def tree_digest(root: Path, files: Iterable[Path]) -> str:
    """A digest of the files' contents and of their names relative to the root."""
    return digest_of({path.relative_to(root).as_posix(): file_digest(path) for path in files})


@contextmanager
def writing(path: Path | str) -> Iterator[None]:
    """Makes an OSError name this file. On a full disk the error would name no file, or a temporary one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error


def write_atomically(path: Path, content: str | bytes) -> None:
    """Leaves either the old file or the whole new one, whatever happens meanwhile."""
    write_together({path: content})


def write_together(contents: Mapping[Path, str | bytes]) -> None:
    """Replaces none of the files until all of them are written, so a full disk leaves no mix of old and new."""
    partials: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            with writing(path):
                if path.is_file() or not path.exists():  # a device or a pipe is written to, never replaced
                    partials[path] = path.with_name(f".{path.name}.{os.getpid()}")
                partials.get(path, path).write_bytes(content.encode() if isinstance(content, str) else content)
        for path, partial in partials.items():
            with writing(path):
                partial.replace(path)
    finally:
        for partial in partials.values():
            with suppress(OSError):
                partial.unlink()


def save(contents: Mapping[Path, str | bytes]) -> None:
    """Writes files that the user asked for, all or none, and makes their folders."""
    try:
        for path in contents:
            with writing(path):
                path.parent.mkdir(parents=True, exist_ok=True)
        write_together(contents)
    except OSError as error:
        raise unwritable(error.filename, error) from error


def read_input(path: Path) -> bytes:
    """Reads a file that the user named, up to the limit on a file's size."""
    try:
        if (size := path.stat().st_size) > MOST_INPUT_BYTES:
            raise InputError(f"{path} is {size / 1000**2:,.0f} MB, and the most that is read is 256 MB.")
        with path.open("rb") as file:
            data = file.read(MOST_INPUT_BYTES + 1)  # a pipe or a device has no size, and may have no end
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    if len(data) > MOST_INPUT_BYTES:
        raise InputError(f"{path} goes on past 256 MB, the most that is read.")
    return data


def decode_text(data: bytes) -> str:
    """UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark, and with any line ends."""
    # A log full of terminal escapes is still text, so no amount of noise rules an encoding out.
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    return re.sub(r"\r\n?", "\n", str(matches.best()))


def read_text(path: Path) -> str:
    return decode_text(read_input(path))


def parse_json(text: str, path: Path) -> Any:
    """Parses JSON. Besides bad syntax, it refuses nan, half of a surrogate pair, and nesting that is too deep."""
    try:
        return from_json(text, allow_inf_nan=False)
    except ValueError as error:
        problem, line = re.split(r" at line (\d+) column \d+$", str(error))[:2]
        raise InputError(f"{path} is damaged at line {line}: {problem}.") from error


def read_toml(path: Path, model: type[_Model]) -> _Model:
    data = read_input(path)
    limits.TOML_BYTES.check(f"The size of {path}", len(data))
    try:
        table = tomllib.loads(decode_text(data))
        _check_toml(table, path, depth=0)
        return model.model_validate(table)
    except ValidationError as error:
        raise InputError(f"{path}: {first_problem(error)}.") from error
    except ValueError as error:  # bad syntax, or a number of thousands of digits
        raise InputError(f"{path}: {error}.") from error
    except RecursionError as error:
        raise InputError(f"{path}: its nesting must be from {limits.NESTING}.") from error


def _check_toml(value: object, path: Path, depth: int) -> None:
    limits.NESTING.check(f"The nesting in {path}", depth)
    if isinstance(value, str) and "\0" in value:
        raise InputError(f"{path}: {value[:80]!r} has a NUL character, which no path or option can hold.")
    if isinstance(value, dict | list):
        limits.ENTRIES.check(f"The number of entries of a list or table in {path}", len(value))
        for item in value.values() if isinstance(value, dict) else value:
            _check_toml(item, path, depth + 1)
