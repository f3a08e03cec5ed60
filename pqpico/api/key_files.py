"""Makes keys on this computer, and writes a public key in the form that a device or another tool needs."""

import os
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

from pqpico import keys, limits
from pqpico.api import arguments
from pqpico.api.arguments import AnyPath
from pqpico.api.failures import our_errors
from pqpico.catalog.selection import squash
from pqpico.errors import InputError, suggestion, unwritable
from pqpico.files import save

NO_LMS_SIGNING = "An LMS key has state, so pqpico neither makes one nor signs with one. See docs/m0plus.md."

_FORMATS = ("pem", "der", "raw", "c")
_FORMAT_OF_SUFFIX = {".pem": "pem", ".der": "der", ".bin": "raw", ".h": "c", ".c": "c"}
_BYTES_A_LINE = 16
_LMS_PRIVATE_SUFFIX = ".prv"
"""Such a key has no standard encoding. pyhsslms and Cisco's hash-sigs both name its file so."""


@dataclass(frozen=True)
class KeyFiles:
    scheme: str
    private: Path
    public: Path


@our_errors()
def keygen(scheme: str, *, out: AnyPath) -> KeyFiles:
    """Writes `out`.pem, which only its owner can read, and `out`.pub.pem. It never replaces either."""
    wanted = arguments.text("The scheme", scheme)
    name = next((name for name in keys.SCHEMES if squash(name) == squash(wanted)), None)
    if name is None and squash(wanted).startswith(("lms", "hss")):
        raise InputError(NO_LMS_SIGNING)
    if name is None:
        raise InputError(f"keygen has no scheme {wanted!r}. {suggestion(wanted, keys.SCHEMES)}")
    stem = arguments.path("--out", out)
    if stem.is_dir() or not stem.name:
        raise InputError(f"--out is the folder {stem}. Give the start of the files' names, such as {stem / 'signing'}.")
    private, public = (stem.with_name(stem.name.removesuffix(".pem") + suffix) for suffix in (".pem", ".pub.pem"))

    key = keys.generate(name).native
    _create(
        {private: (key.export_key(format="PEM"), 0o600), public: (key.public_key().export_key(format="PEM"), 0o644)}
    )
    return KeyFiles(name, private, public)


def _create(files: dict[Path, tuple[str, int]]) -> None:
    """All or none. Each has its mode from the start, and O_EXCL refuses any name that is taken, even by a link."""
    made: list[Path] = []
    try:
        for path, (text, mode) in files.items():
            if not path.parent.exists():
                path.parent.mkdir(parents=True)
            descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
            made.append(path)
            with os.fdopen(descriptor, "w", newline="\n") as file:
                file.write(text)
                file.flush()
                os.fsync(descriptor)
        made.clear()
    except FileExistsError as error:
        raise InputError(f"{error.filename} exists, and a key is never overwritten. Choose another --out.") from error
    except OSError as error:
        raise unwritable(path, error) from error
    finally:
        for partial in made:
            partial.unlink()


@our_errors()
def public_key(key: AnyPath, *, out: AnyPath, format: str | None = None, name: str = "public_key") -> Path:
    """Writes the public half of a key file. Without a `format`, the suffix of `out` chooses one."""
    source, target = arguments.path("The key", key), arguments.path("--out", out)
    chosen = _FORMAT_OF_SUFFIX.get(target.suffix.lower()) if format is None else format
    if chosen is None:
        raise InputError(f"Give --format, or end --out with one of: {', '.join(_FORMAT_OF_SUFFIX)}.")
    chosen = arguments.choice("--format", chosen, _FORMATS)
    limits.NAME_LENGTH.check("The length of --name", len(arguments.text("--name", name)))
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
        raise arguments.wrong("--name", name, "a C identifier")

    found = keys.read(source)
    if chosen in ("pem", "der") and found.native is None:
        remedy = "Write it as .h or .bin" if found.lms else f"`openssl pkey -pubout` writes its {chosen.upper()}"
        raise InputError(f"{source} is a key of {found.algorithm}. {remedy}.")
    if chosen in ("pem", "der"):
        content = found.native.public_key().export_key(format=chosen.upper())
    else:
        content = found.pk if chosen == "raw" else _c_array(found, name)
    save_beside_keys(target, content, source)
    return target


def _c_array(key: keys.Key, name: str) -> str:
    items = " ".join(f"{byte:#04x}," for byte in key.pk)
    lines = textwrap.indent(textwrap.fill(items, _BYTES_A_LINE * len("0x00, ")), "    ")
    return (
        f"/* A public key of {key.algorithm}, written by pqpico. */\n#include <stdint.h>\n\n"
        f"static const uint8_t {name}[{len(key.pk)}] = {{\n{lines}\n}};\n"
    )


def save_beside_keys(path: Path, content: str | bytes, *inputs: Path) -> None:
    """Saves a file, unless that would replace a private key or one of the command's own inputs."""
    if path.is_file():
        is_small = path.stat().st_size <= limits.KEY_FILE_BYTES.most
        if path.suffix.lower() == _LMS_PRIVATE_SUFFIX or (is_small and keys.is_private(path.read_bytes())):
            raise InputError(f"{path} holds a private key, which is never overwritten. Choose another --out.")
        if any(path.samefile(other) for other in inputs):
            raise InputError(f"--out is {path}, which is also an input. Choose another.")
    save({path: content})
