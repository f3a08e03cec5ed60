"""Digests of files, safe writing, and reading text as people really save it."""

import codecs
import hashlib
import json
import os
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from pqpico.errors import InputError, first_problem

_Model = TypeVar("_Model", bound=BaseModel)

MOST_INPUT_BYTES = 256 * 1000**2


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
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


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


def read_toml(path: Path, model: type[_Model]) -> _Model:
    try:
        return model.model_validate(tomllib.loads(read_text(path)))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}.") from error
    except ValidationError as error:
        raise InputError(f"{path}: {first_problem(error)}.") from error
