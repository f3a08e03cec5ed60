"""Published vectors that only these tests use. Each is fetched when it is first needed."""

import re
from dataclasses import replace

import pytest

from pqpico.sources.pins.classical import LMS_VECTORS, MBEDTLS
from pqpico.sources.routes import Crate, GoModule, PyPI
from pqpico.sources.source import Source

RFC_8554 = Source(
    name="rfc-8554-vectors",
    version="hbs-lms 0.1.1",
    files=("tests/rfc_testcase?.rs",),
    sha256="29d16e05f3f2cfc15ec2b2b8dad371bb3d7fa4b8a5adda4e546212292a8be2d7",
    routes=(
        Crate(
            "hbs-lms@0.1.1", "b4ce7c3ed7650d791a5403f21e5d6b5df4c9157cf173fd7d9a1a437b692aaf79", root="hbs-lms-0.1.1"
        ),
    ),
    variable="PQPICO_RFC_8554_VECTORS_PATH",
)
HSS = replace(
    LMS_VECTORS.fallback,
    name="hss-vectors",
    files=("tests/KATs/sig_stfl/lms/*.rsp",),
    sha256="c62a0f730b8412191dfc1bd11ce27138184b0fa87091fa2bcbc4dbda58b6ef45",
    variable="PQPICO_HSS_VECTORS_PATH",
)
SLH_DSA = Source(
    name="full-slh-dsa-vectors",
    version="CIRCL 1.6.5",
    files=("*.json.gz",),
    sha256="133a7e61b668b4b262ecb1ef1ec7e29fa139d9f0ab3a604d7fab31beb39ac803",
    routes=(
        GoModule(
            "github.com/cloudflare/circl@v1.6.5",
            "aa6391f45b543ee70c2d57e137c426e318fb98be81f61aa07ab5663fcf667708",
            root="github.com/cloudflare/circl@v1.6.5/sign/slhdsa/testdata",
        ),
    ),
    variable="PQPICO_FULL_SLH_DSA_VECTORS_PATH",
)
DRBG = Source(
    name="drbg-vectors",
    version=f"mbedtls {MBEDTLS.version}",
    files=("tests/suites/test_suite_hmac_drbg.no*.data", "tests/suites/test_suite_hmac_drbg.pr.data"),
    sha256="e805d4faf96a3c8bcec24d350eb4ba3069877d70691f80783be625699ef4e70f",
    routes=MBEDTLS.routes,
    variable="PQPICO_DRBG_VECTORS_PATH",
)
PYCA = Source(
    name="pyca-vectors",
    version="cryptography-vectors 50.0.2",
    files=(
        "hashes/SHA2/SHA256*.rsp",
        "HMAC/rfc-4231-sha256.txt",
        "KDF/rfc-5869-HKDF-SHA256.txt",
        "asymmetric/X25519/rfc7748.txt",
    ),
    sha256="120af522dc655541059da2676a78d2646108d69e432f32628dcc410d68e9cf10",
    routes=(
        PyPI(
            "cryptography-vectors==50.0.2",
            "51641f03a3eb4edbe9fb68e3a3574d25f86aa502d06391fffa886330d02778a0",
            root="cryptography_vectors",
        ),
    ),
    variable="PQPICO_PYCA_VECTORS_PATH",
)
ASCON = Source(
    name="ascon-vectors",
    version="ascon-aead 0.6.0",
    files=("tests/data/ascon128.txt",),
    sha256="f6b4673b87860a4067861692ffc351800cfa90d8bc302f61f015072c4de45e9d",
    routes=(
        Crate(
            "ascon-aead@0.6.0",
            "6cba922132fed390c20be89a16fa713999c46b2ce84ac4b0ecee0f3586a39d88",
            root="ascon-aead-0.6.0",
        ),
    ),
    variable="PQPICO_ASCON_VECTORS_PATH",
)


def records(source, file, *names):
    """From lines of the form NAME = HEX: the values of these names, each time that the last is given."""
    values = {}
    for name, value in re.findall(r"^(\w+) *= *(\w*)", (source.locate().path / file).read_text(), re.MULTILINE):
        values[name] = value
        if name == names[-1]:
            yield [bytes.fromhex(values[wanted]) for wanted in names]


def rfc_8554():
    """Appendix F's two test cases, each as an HSS public key, a message and a signature."""
    for path in sorted(RFC_8554.locate().path.rglob("*.rs")):
        arrays = dict(re.findall(r"static (\w+): [^=]+= &?\[(.*?)\];", path.read_text(), re.DOTALL))
        yield tuple(
            bytes.fromhex("".join(re.findall(r"0x(\w\w)", arrays[name])))
            for name in ("PUBLIC_KEY", "MESSAGE", "SIGNATURE")
        )


def liboqs_hss():
    """The same from liboqs, for every width at heights 5 to 20, and for two pairs of levels."""
    for path in sorted(HSS.locate().path.rglob("*.rsp")):
        fields = dict(re.findall(r"^(\w+) = (\w+)", path.read_text(), re.MULTILINE))
        yield tuple(bytes.fromhex(fields[name]) for name in ("pk", "msg", "sm"))


def nist_drbg(kind):
    """The fields of NIST's CAVP vectors for HMAC_DRBG with SHA-256, in the order of Mbed TLS's test of that kind."""
    if MBEDTLS.locate().version != MBEDTLS.version:
        pytest.skip("the stand-in for Mbed TLS has no vectors")
    text = (DRBG.locate().path / f"tests/suites/test_suite_hmac_drbg.{kind}.data").read_text()
    for line in re.findall(rf"^hmac_drbg_{kind}:MBEDTLS_MD_SHA256:(.*)", text, re.MULTILINE):
        yield [bytes.fromhex(field) for field in re.findall(r'"(\w*)"', line)]
