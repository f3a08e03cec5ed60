"""ML-DSA: dilithium-py, and NIST's ACVP vectors."""

import functools
from collections.abc import Iterator
from typing import Any

from dilithium_py.ml_dsa.default_parameters import DEFAULT_PARAMETERS
from dilithium_py.ml_dsa.ml_dsa import ML_DSA

from pqpico.catalog import Values
from pqpico.oracles.base import Oracle, Vector, unhex, vector_tests
from pqpico.sources.pins import ML_DSA_VECTORS, OTHER_VECTORS
from pqpico.sources.pins.lattice_vectors import FULL_ML_DSA_VECTORS
from pqpico.sources.source import Source


class MlDsa(Oracle):
    key = "ml-dsa"
    name = "dilithium-py"

    def perform(self, operation: str, inputs: Values) -> Values | None:
        if operation == "keygen":
            pk, sk = _new(self.scheme.name).key_derive(inputs["coins"])
            return {"pk": pk, "sk": sk}
        if operation == "sign":
            return {"sig": self._sign(inputs)[0]}
        valid = _new(self.scheme.name).verify(inputs["pk"], inputs["msg"], inputs["sig"], inputs["ctx"])
        return {} if valid else None

    def rejections(self, operation: str, inputs: Values) -> str | None:
        """z: the response was too large. r: the low bits were. h: the hint was (FIPS 204, algorithm 7)."""
        return self._sign(inputs)[1] if operation == "sign" else None

    def published(self) -> Iterator[Vector]:
        yield from self._keygen_vectors("ACVP", ML_DSA_VECTORS, "ML-DSA-keyGen-FIPS204/internalProjection.json")
        yield from self._signature_vectors("ACVP", OTHER_VECTORS, "PublicKey/MLDSA/ML-DSA-{}-FIPS204.json")

    def published_in_full(self) -> Iterator[Vector]:
        yield from self.published()
        name, file = "ACVP (liboqs)", "tests/ACVP_Vectors/ML-DSA-{}-FIPS204/internalProjection.json"
        yield from self._keygen_vectors(name, FULL_ML_DSA_VECTORS, file.format("keyGen"))
        yield from self._signature_vectors(name, FULL_ML_DSA_VECTORS, file)

    def _keygen_vectors(self, name: str, source: Source, file: str) -> Iterator[Vector]:
        for test in vector_tests(source, file, parameterSet=self.scheme.name.upper()):
            yield Vector(
                f"{name} keyGen {test['tcId']}", "keygen", unhex(test, coins="seed"), unhex(test, pk="pk", sk="sk")
            )

    def _signature_vectors(self, name: str, source: Source, files: str) -> Iterator[Vector]:
        """The vectors for algorithms 2 and 3. Those for HashML-DSA and the internal interface are left out."""
        pure = {"parameterSet": self.scheme.name.upper(), "signatureInterface": "external", "preHash": "pure"}
        for test in vector_tests(source, files.format("sigGen"), **pure):
            inputs = unhex({"rnd": "00" * 32} | test, sk="sk", msg="message", ctx="context", coins="rnd")
            yield Vector(f"{name} sigGen {test['tcId']}", "sign", inputs, unhex(test, sig="signature"))
        for test in vector_tests(source, files.format("sigVer"), **pure):
            inputs = unhex(test, pk="pk", msg="message", ctx="context", sig="signature")
            yield Vector(f"{name} sigVer {test['tcId']}", "verify", inputs, accepted=test["testPassed"])

    def _sign(self, inputs: Values) -> tuple[bytes, str]:
        return _sign(self.scheme.name, inputs["sk"], inputs["msg"], inputs["ctx"], inputs["coins"])


def _new(scheme: str) -> Any:
    return ML_DSA(DEFAULT_PARAMETERS[scheme.upper().replace("-", "_")])


@functools.lru_cache(maxsize=4)
def _sign(scheme: str, sk: bytes, msg: bytes, ctx: bytes, rnd: bytes) -> tuple[bytes, str]:
    """The signature and its rejections. Each try multiplies the challenge by s1, s2 and t0 in turn,
    and stops after the product whose check fails, so the number of products gives the cause."""
    dsa = _new(scheme)
    products: list[int] = []
    sample_in_ball = dsa.R.sample_in_ball

    def start_try(*arguments: object) -> Any:
        products.append(0)
        return sample_in_ball(*arguments)

    class Counted:
        def __init__(self, vector: Any) -> None:
            self._vector = vector

        def to_ntt(self) -> "Counted":
            return Counted(self._vector.to_ntt())

        def scale(self, challenge: Any) -> Any:
            products[-1] += 1
            return self._vector.scale(challenge)

    rho, key, tr, *secrets = dsa._unpack_sk(sk)
    dsa._unpack_sk = lambda _: (rho, key, tr, *map(Counted, secrets))
    dsa.R.sample_in_ball = start_try
    dsa.random_bytes = lambda _: rnd
    return dsa.sign(sk, msg, ctx), "".join("zrh"[count - 1] for count in products[:-1])
