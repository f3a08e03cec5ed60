"""Key files as OpenSSL writes them: PKCS #8 and SubjectPublicKeyInfo, in PEM or DER. PyCryptodome does the work."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from Crypto.IO import PEM
from Crypto.PublicKey import MLDSA, MLKEM, SLHDSA
from Crypto.Util.asn1 import DerBitString, DerObjectId, DerSequence
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa, x25519

from pqpico import limits, lms_keys
from pqpico.errors import InputError
from pqpico.files import decode_text, read_input

_NIST = "2.16.840.1.101.3.4"
_MODULES: dict[str, Any] = {
    **{f"{_NIST}.4.{arc}": MLKEM for arc in range(1, 4)},
    **{f"{_NIST}.3.{arc}": MLDSA for arc in range(17, 20)},
    **{f"{_NIST}.3.{arc}": SLHDSA for arc in range(20, 32)},
}
"""By the OIDs of NIST's Computer Security Objects Register."""
_HSS = "1.2.840.113549.1.9.16.3.17"
"""RFC 9802."""

_SETS: dict[str, tuple[Any, Any]] = {
    item.value.lower(): (module, item)
    for module in (MLKEM, MLDSA, SLHDSA)
    for item in module.ParamSet
    if not item.value.endswith("-24")  # not in FIPS 205, and with no OID
}
SCHEMES = tuple(_SETS)
"""Those whose keys we can make."""

_PEM_BLOCK = re.compile(r"-----BEGIN ([A-Z0-9 ]*KEY)-----(.*?)-----END \1-----", re.DOTALL)
_DER_SEQUENCE = b"\x30"


@dataclass(frozen=True)
class Key:
    algorithm: str
    """A post-quantum scheme's name, or else x25519, p256 or rsa-BITS."""
    pk: bytes = field(repr=False)
    sk: bytes | None = field(repr=False)
    """Expanded. Both keys are encoded as the scheme's operations take them."""
    native: Any = field(default=None, repr=False)
    """PyCryptodome's object, for a key of ML-KEM, ML-DSA or SLH-DSA."""
    lms: lms_keys.LmsKey | None = field(default=None, repr=False)

    def suits(self, scheme: str) -> bool:
        return f"-{self.algorithm}-" in f"-{scheme}-"


def generate(scheme: str) -> Key:
    """From the operating system's randomness."""
    module, parameters = _SETS[scheme]
    return _post_quantum(module.generate(param_set=parameters))


def is_encoded(data: bytes) -> bool:
    """Whether a file's contents are meant as PEM or DER, and not as a key's bare bytes or their hex."""
    return len(data) <= limits.KEY_FILE_BYTES.most and (_is_der(data) or "-----BEGIN" in decode_text(data))


def is_private(data: bytes) -> bool:
    """Whether they hold a private key of any algorithm, even an encrypted or a damaged one."""
    if not is_encoded(data):
        return False
    return _is_private_der(data) if _is_der(data) else "PRIVATE KEY-----" in decode_text(data)


def read(path: Path) -> Key:
    """Signers of LMS and HSS write a public key as its bare bytes, so those are taken too."""
    data = read_input(path)
    return _lms(data, path) if lms_keys.is_meant(data) else parse(data, path)


def parse(data: bytes, path: Path) -> Key:
    limits.KEY_FILE_BYTES.check(f"The size of the key file {path}", len(data))
    try:
        der = data if _is_der(data) else _unwrapped(decode_text(data), path)
        items: Any = DerSequence().decode(der)
        if not isinstance(items[0], int) and _is_private_der(der):
            raise _encrypted(path)
        algorithm = items[1] if isinstance(items[0], int) else items[0]
        if isinstance(algorithm, bytes) and algorithm.startswith(_DER_SEQUENCE):
            identifier: Any = DerSequence().decode(algorithm)
            oid = DerObjectId().decode(identifier[0]).value
            if oid in _MODULES:
                return _post_quantum(_MODULES[oid].import_key(der))
            if oid == _HSS and not _is_private_der(der):
                return _lms(DerBitString().decode(items[1]).value, path)
        return _classical(der, path)
    except (ValueError, TypeError, IndexError) as error:
        raise InputError(f"{path} is damaged, or is not a key: {str(error).rstrip('.')}.") from error


def _is_der(data: bytes) -> bool:
    try:
        return len(DerSequence().decode(data, strict=True)) >= 2
    except ValueError:
        return False


def _is_private_der(der: bytes) -> bool:
    """Every private form starts with a small version, but the encrypted one, which ends with an OCTET STRING."""
    items: Any = DerSequence().decode(der)
    return items[0] in (0, 1) or (isinstance(items[1], bytes) and items[1].startswith(b"\x04"))


def _encrypted(path: Path) -> InputError:
    return InputError(f"{path} is encrypted. Decrypt it with `openssl pkey`, into a file or a pipe.")


def _unwrapped(text: str, path: Path) -> bytes:
    """Text around the block is passed over, as OpenSSL does."""
    blocks = _PEM_BLOCK.findall(text)
    if len(blocks) > 1:
        raise InputError(f"{path} holds {len(blocks)} keys. Give a file with one.")
    if not blocks:
        if begin := re.search(r"-----BEGIN ([A-Z0-9 ]+)-----", text):
            problem = "is cut off before its END line" if begin[1].endswith("KEY") else f"holds a {begin[1]}, not a key"
            raise InputError(f"{path} {problem}.")
        if text.startswith("0") and not text.isprintable() and not text.isascii():
            raise InputError(f"{path} starts as DER does, but is cut off or damaged.")
        found = "is Base64 without PEM's BEGIN and END lines" if looks_like_base64(text) else "is neither PEM nor DER"
        raise InputError(f"{path} {found}. A key file is what `pqpico keygen` or `openssl genpkey` writes.")
    ((label, body),) = blocks
    if "ENCRYPTED" in label or "Proc-Type:" in body:
        raise _encrypted(path)
    return PEM.decode(f"-----BEGIN {label}-----\n{''.join(body.split())}\n-----END {label}-----")[0]


def looks_like_base64(text: str) -> bool:
    """Hex with a slip in it does not: two thirds of Base64's characters are no hex digits."""
    packed = "".join(text.split())
    if not re.fullmatch(r"[\w+/-]{2,}={0,2}", packed, re.ASCII):
        return False
    is_padded = packed.endswith("=") and len(packed) % 4 == 0
    return is_padded or (len(packed) >= 16 and len(re.findall(r"[^0-9a-fA-FxX-]", packed)) > len(packed) / 4)


def _post_quantum(key: Any) -> Key:
    pk, sk = ("ek", "expanded_dk") if isinstance(key, MLKEM.MLKEMKey) else ("pk", "sk")
    return Key(key.param_set.value.lower(), getattr(key, pk), getattr(key, sk) if key.has_private() else None, key)


def _lms(pk: bytes, path: Path) -> Key:
    try:
        key = lms_keys.LmsKey(pk)
    except ValueError as error:
        raise InputError(f"{path} is not a public key of LMS or HSS that we take: {error}.") from error
    return Key(key.algorithm, pk, None, lms=key)


def _classical(der: bytes, path: Path) -> Key:
    """The baselines' keys, in the encodings of their family.toml."""
    other = InputError(f"{path} is not a key of ML-KEM, ML-DSA, SLH-DSA, X25519, P-256, or RSA with e = 65537.")
    try:
        private: Any = serialization.load_der_private_key(der, None) if _is_private_der(der) else None
        public = private.public_key() if private else serialization.load_der_public_key(der)
    except UnsupportedAlgorithm:
        raise other from None
    if isinstance(public, x25519.X25519PublicKey):
        return Key("x25519", public.public_bytes_raw(), private and private.private_bytes_raw())
    if isinstance(public, ec.EllipticCurvePublicKey) and isinstance(public.curve, ec.SECP256R1):
        point = public.public_bytes(serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint)
        return Key("p256", point, private and private.private_numbers().private_value.to_bytes(32))
    if isinstance(public, rsa.RSAPublicKey) and public.public_numbers().e == 65537:
        size, numbers = -(-public.key_size // 16), private and private.private_numbers()
        if numbers and max(numbers.p, numbers.q).bit_length() > 8 * size:
            raise InputError(f"{path} is an RSA key whose primes are not of the same length.")
        primes = numbers and numbers.p.to_bytes(size) + numbers.q.to_bytes(size)
        return Key(f"rsa-{public.key_size}", public.public_numbers().n.to_bytes(2 * size), primes)
    raise other
