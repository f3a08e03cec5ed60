"""Reads known answers in the format of NIST's PQCgenKAT programs: PQCkemKAT_*.rsp and PQCsignKAT_*.rsp."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pqpico import limits
from pqpico.catalog import Scheme, Values
from pqpico.errors import InputError
from pqpico.files import read_text
from pqpico.oracles.base import Vector

_NAMES = {"kem": ("seed", "pk", "sk", "ct", "ss"), "signature": ("seed", "mlen", "msg", "pk", "sk", "smlen", "sm")}
_LENGTHS = {"mlen": "msg", "smlen": "sm"}
_SEED_BYTES = 48


class Response(NamedTuple):
    name: str
    seed: bytes
    values: Values
    """By the names of the scheme's fields."""


def read(paths: Iterable[Path], scheme: Scheme) -> list[Response]:
    found = []
    for path in paths:
        if scheme.kind not in _NAMES:
            raise InputError(f"{path} is for a KEM or a signature, and {scheme.name} is neither.")
        if not (records := list(_records(path, _NAMES[scheme.kind]))):
            raise InputError(f"{path} has no known answers: no line starts with `count =`.")
        answers = [_response(path, line, record, scheme) for line, record in records]
        lengths = [len(answer.values.get("msg", b"")) for answer in answers]
        limits.RESPONSE_MESSAGE_BYTES.check(f"The shortest message in {path}", min(lengths))
        found += [
            item for item, length in zip(answers, lengths, strict=True) if length <= limits.RESPONSE_MESSAGE_BYTES.most
        ]
    return found


def without_coins(known: Iterable[Response]) -> Iterator[Vector]:
    """Decapsulation and verification, whose answers need no knowledge of how the scheme draws its coins."""
    for name, _, values in known:
        if "ss" in values:
            yield Vector(name, "decaps", {key: values[key] for key in ("sk", "ct")}, {"ss": values["ss"]})
        else:
            yield Vector(name, "verify", {key: values[key] for key in ("pk", "msg", "ctx", "sig")})


def _records(path: Path, names: tuple[str, ...]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each `count` with the lines after it, and the number of its line."""
    start, record = 0, dict[str, str]()
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        name, equals, value = (part.strip() for part in line.lower().partition("="))
        if not equals or name not in ("count", *names):
            raise InputError(f"{path}, line {number}: expected one of count, {', '.join(names)}, and then `=`.")
        if name == "count":
            if record:
                yield start, record
            start, record = number, {}
        elif not record or name in record:
            raise InputError(f"{path}, line {number}: a line `count =` must come before this {name}.")
        record[name] = value
    if record:
        yield start, record


def _response(path: Path, line: int, record: dict[str, str], scheme: Scheme) -> Response:
    where, values = f"{path}, in the answer at line {line}", Values()
    for name in _NAMES[scheme.kind]:
        if name not in record or not (record[name] or name == "msg"):
            raise InputError(f"{where}: {name} is missing. The file is cut off, or is a request and not a response.")
        if name not in _LENGTHS:
            if len(record[name]) % 2 or not re.fullmatch(r"[0-9a-f]*", record[name]):
                raise InputError(f"{where}: {name} is not an even number of hex digits.")
            values[name] = bytes.fromhex(record[name])
    if len(seed := values.pop("seed")) != _SEED_BYTES:
        raise InputError(f"{where}: seed has {len(seed)} bytes, not {_SEED_BYTES}.")
    if scheme.kind == "signature":
        for length, name in _LENGTHS.items():
            if record[length] != str(len(values[name])):
                raise InputError(
                    f"{where}: {length} is {record[length][:20]}, and {name} has {len(values[name])} bytes."
                )
        signed, msg = values.pop("sm"), values["msg"]
        if msg not in signed:
            raise InputError(f"{where}: sm does not hold msg, so the signature cannot be told from it.")
        values |= {"sig": signed.removesuffix(msg) if signed.endswith(msg) else signed.replace(msg, b"", 1), "ctx": b""}
    for field in (field for item in scheme.all_operations.values() for field in (*item.inputs, *item.outputs)):
        if field.name in values and not field.takes(length_bytes := len(values[field.name])):
            raise InputError(
                f"{where}: {field.name} has {length_bytes:,} bytes, and {scheme.name} has {field.length}. "
                "If the file is for another parameter set, name the right one as known_answers in a manifest.toml."
            )
    return Response(f"{path.name}, count {record['count'][:20]}", seed, values)
