"""Digests of files, safe writing, and reading text as people really save it."""

import codecs
import hashlib
import json
import os
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from pqpico import limits
from pqpico.errors import InputError, first_problem

_Model = TypeVar("_Model", bound=BaseModel)

MOST_INPUT_BYTES = int(limits.FILE_BYTES.most)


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


def write_atomically(path: Path, content: str | bytes) -> None:
    """Leaves either the old file or the whole new one, whatever happens meanwhile."""
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def read_input(path: Path) -> bytes:
    """A file that the user named."""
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
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    elif len(data) > 1 and data[1::2].count(0) > len(data) // 3:
        text = data.decode("utf-16-le", errors="replace")
    elif len(data) > 1 and data[0::2].count(0) > len(data) // 3:
        text = data.decode("utf-16-be", errors="replace")
    else:
        data = data.removeprefix(codecs.BOM_UTF8)
        try:
            text = data.decode("utf-8")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    return decode_text(read_input(path))


def parse_json(text: str, path: Path) -> Any:
    """Besides bad syntax, it refuses nan, half of a surrogate pair, and nesting without end."""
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
