"""`keygen`, `pubkey`, `sign` and `verify`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import pqpico
from pqpico.cli import options as o
from pqpico.cli import output

_File = Annotated[Path, Argument(metavar="FILE")]
_Context = Annotated[str | None, Option(metavar="TEXT", help="The signature's context. It is empty by default.")]
_ContextHex = Annotated[str | None, Option(metavar="HEX", help="The same, as bytes.")]
_PreHash = Annotated[
    str | None, Option(metavar="HASH", help="HashML-DSA or HashSLH-DSA, with a hash such as sha256 or shake256.")
]


def keygen(
    scheme: Annotated[str, Argument(metavar="SCHEME", help="A parameter set of ML-KEM, ML-DSA or SLH-DSA.")],
    out: Annotated[Path, Option(metavar="STEM", help="Writes STEM.pem and STEM.pub.pem.")],
    as_json: o.Json = False,
) -> None:
    """Make a key pair on this computer, from the system's randomness."""
    made = pqpico.keygen(scheme, out=out)
    if as_json:
        output.print_json({"scheme": made.scheme, "private": str(made.private), "public": str(made.public)})
    else:
        print(f"Wrote the private {made.scheme} key to {made.private}, and its public key to {made.public}.")


def pubkey(
    key: Annotated[Path, Argument(metavar="KEY", help="A private or public key, in PEM or DER.")],
    out: Annotated[Path, Option(metavar="FILE")],
    format: Annotated[
        str | None, Option(metavar="pem|der|raw|c", help="By default, that of a FILE in .pem, .der, .bin or .h.")
    ] = None,
    name: Annotated[str, Option(metavar="IDENTIFIER", help="The C array's name.")] = "public_key",
    as_json: o.Json = False,
) -> None:
    """Write a public key as a C array, as bare bytes, or in PEM or DER."""
    path = pqpico.public_key(key, out=out, format=format, name=name)
    if as_json:
        output.print_json({"public": str(path)})
    else:
        output.say(f"Wrote {path}.")


def sign(
    file: _File,
    key: Annotated[Path, Option(metavar="STEM.pem", help="A private key of ML-DSA or SLH-DSA, in PEM or DER.")],
    out: Annotated[Path, Option(metavar="SIG")],
    context: _Context = None,
    context_hex: _ContextHex = None,
    pre_hash: _PreHash = None,
    deterministic: Annotated[bool, Option("--deterministic", help="Use no randomness.")] = False,
    as_json: o.Json = False,
) -> None:
    """Write the bare signature of a file's bytes."""
    made = pqpico.sign(
        file, key=key, out=out, context=context, context_hex=context_hex, pre_hash=pre_hash, deterministic=deterministic
    )
    if as_json:
        output.print_json({"scheme": made.scheme, "signature": str(made.path), "signature_bytes": made.signature_bytes})
    else:
        output.say(f"Wrote {made.path}: {made.signature_bytes:,} bytes of {made.scheme}.")


def verify(
    file: _File,
    key: Annotated[Path, Option(metavar="STEM.pub.pem", help="The signer's key: PEM, DER, or bare LMS or HSS.")],
    signature: Annotated[Path, Option(metavar="SIG")],
    context: _Context = None,
    context_hex: _ContextHex = None,
    pre_hash: _PreHash = None,
    as_json: o.Json = False,
) -> None:
    """Check a file's signature. Exits 0 for a good one, and 1 for a bad one."""
    result = pqpico.verify(
        file, key=key, signature=signature, context=context, context_hex=context_hex, pre_hash=pre_hash
    )
    if as_json:
        output.print_json({"scheme": result.scheme, "passed": result.passed})
    elif result.passed:
        print(f"The {result.scheme} signature of {file} is good.")
    result.check()
