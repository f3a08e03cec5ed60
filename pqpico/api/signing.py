"""Signs and verifies a file on this computer, with ML-DSA or SLH-DSA. With LMS and HSS it only verifies."""

import logging
import os
import stat
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from Crypto.Hash import SHA3_256, SHA3_384, SHA3_512, SHA256, SHA384, SHA512, SHAKE128, SHAKE256
from Crypto.Signature import mldsa, slhdsa

from pqpico import keys, limits
from pqpico.api import arguments
from pqpico.api.arguments import AnyPath
from pqpico.api.failures import Judged, our_errors
from pqpico.api.inputs import from_hex, hex_or_bytes
from pqpico.api.key_files import NO_LMS_SIGNING, save_beside_keys
from pqpico.errors import InputError
from pqpico.files import read_input

log = logging.getLogger(__name__)

_SIGNERS: dict[str, Any] = {"ml-dsa": mldsa, "slh-dsa": slhdsa}
_PRE_HASHES: dict[str, Any] = {
    "sha256": SHA256,
    "sha384": SHA384,
    "sha512": SHA512,
    "sha3-256": SHA3_256,
    "sha3-384": SHA3_384,
    "sha3-512": SHA3_512,
    "shake128": SHAKE128,
    "shake256": SHAKE256,
}


@dataclass(frozen=True)
class SignResult:
    scheme: str
    path: Path
    signature_bytes: int


@dataclass(frozen=True)
class VerifyResult(Judged):
    scheme: str
    rejection: str | None

    @property
    def problem(self) -> str | None:
        return self.rejection


@our_errors()
def sign(
    file: AnyPath,
    *,
    key: AnyPath,
    out: AnyPath,
    context: str | bytes | None = None,
    context_hex: str | None = None,
    pre_hash: str | None = None,
    deterministic: bool = False,
) -> SignResult:
    """Writes the bare signature of the file's bytes. It is hedged with the system's randomness, by default."""
    source, key_path = arguments.path("The file", file), arguments.path("--key", key)
    target, found = arguments.path("--out", out), keys.read(key_path)
    if found.lms:
        raise InputError(NO_LMS_SIGNING)
    signer = _signer(found, key_path, _context(context, context_hex), arguments.flag("--deterministic", deterministic))
    if found.sk is None:
        raise InputError(f"{key_path} is a public key. Signing needs the private one.")
    if os.name == "posix" and key_path.is_file() and key_path.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH):
        log.warning("Others can read the private key %s. Give it the mode 600.", key_path)
    signature = signer.sign(_message(source, pre_hash))
    save_beside_keys(target, signature, source, key_path)
    return SignResult(found.algorithm, target, len(signature))


@our_errors()
def verify(
    file: AnyPath,
    *,
    key: AnyPath,
    signature: AnyPath,
    context: str | bytes | None = None,
    context_hex: str | None = None,
    pre_hash: str | None = None,
) -> VerifyResult:
    """A bad signature is a result, whose `passed` is false. The signature's file holds its bytes, or their hex."""
    source, key_path = arguments.path("The file", file), arguments.path("--key", key)
    signature_path, found = arguments.path("--signature", signature), keys.read(key_path)
    given_context = _context(context, context_hex)
    if found.lms and (given_context or pre_hash):
        raise InputError(f"{key_path} is a key of {found.algorithm}, whose signatures have no context and no pre-hash.")
    verifier = found.lms or _signer(found, key_path, given_context)
    message, given = (
        _message(source, pre_hash),
        hex_or_bytes("The signature", read_input(signature_path), signature_path),
    )
    try:
        verifier.verify(message, given)
    except ValueError:
        return VerifyResult(
            found.algorithm,
            f"{signature_path} ({len(given):,} bytes) is not a signature of {source} by the {found.algorithm} key "
            f"{key_path}{'' if found.lms else ', with this context and pre-hash'}.",
        )
    return VerifyResult(found.algorithm, None)


def _signer(key: keys.Key, path: Path, context: bytes, deterministic: bool = False) -> Any:
    for family, module in _SIGNERS.items():
        if key.algorithm.startswith(family):
            return module.new(key.native, context=context, deterministic=deterministic)
    raise InputError(f"{path} is a key of {key.algorithm}. Signatures need one of ML-DSA or SLH-DSA.")


def _context(text: str | bytes | None, digits: str | None) -> bytes:
    if text is not None and digits is not None:
        raise InputError("Give --context or --context-hex, not both.")
    if digits is not None:
        context = from_hex("--context-hex", arguments.text("--context-hex", digits))
    else:
        context = text if isinstance(text, bytes) else os.fsencode(arguments.text("--context", text or ""))
    limits.CONTEXT_BYTES.check("The length of the context", len(context))
    return context


def _message(path: Path, pre_hash: str | None) -> Any:
    if pre_hash is None:
        return read_input(path)
    return _PRE_HASHES[arguments.choice("--pre-hash", pre_hash, list(_PRE_HASHES))].new(read_input(path))
