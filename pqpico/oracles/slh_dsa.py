"""SLH-DSA: PyCryptodome, and NIST's ACVP vectors."""

from collections.abc import Iterator
from functools import cached_property

from Crypto.PublicKey import _fips205 as fips205

from pqpico.catalog import Values
from pqpico.oracles.base import Oracle, Vector, unhex, vector_tests
from pqpico.sources.pins.post_quantum import SLH_DSA_VECTORS

# FIPS 205, table 2: n, h, d, h', a, k, lg w, m.
_PARAMETERS = {
    "128f": (16, 66, 22, 3, 6, 33, 4, 34),
    "128s": (16, 63, 7, 9, 12, 14, 4, 30),
    "192s": (24, 63, 7, 9, 14, 17, 4, 39),
    "256s": (32, 64, 8, 8, 14, 22, 4, 47),
}


class SlhDsa(Oracle):
    key = "slh-dsa"
    name = "pycryptodome"

    def perform(self, operation: str, inputs: Values) -> Values | None:
        n = self._parameters.n
        if operation == "keygen":
            sk_seed, sk_prf, pk_seed = (inputs["coins"][at : at + n] for at in (0, n, 2 * n))
            sk, pk = fips205.slh_keygen_internal(self._parameters, sk_seed, sk_prf, pk_seed)
            return {"pk": pk, "sk": sk}
        if operation == "sign":
            return {"sig": self._sign(inputs["sk"], inputs["msg"], inputs["ctx"], inputs["coins"][:n])}
        return {} if self._verify(inputs["pk"], inputs["msg"], inputs["ctx"], inputs["sig"]) else None

    def published(self) -> Iterator[Vector]:
        family, _, size = self.scheme.name.rpartition("-")
        name, file = f"{family.upper()}-{size}", "PublicKey/SLHDSA/SLH-DSA-{}-FIPS205.json".format
        for test in vector_tests(SLH_DSA_VECTORS, file("keyGen"), parameterSet=name):
            coins = bytes.fromhex(test["skSeed"] + test["skPrf"] + test["pkSeed"])
            yield Vector(f"ACVP keyGen {test['tcId']}", "keygen", {"coins": coins}, unhex(test, pk="pk", sk="sk"))

        pure = {"parameterSet": name, "signatureInterface": "external", "preHash": "pure"}
        for test in vector_tests(SLH_DSA_VECTORS, file("sigGen"), **pure):
            # Deterministic signing takes PK.seed, the first half of the public key, for its randomness.
            deterministic = {"additionalRandomness": test["pk"][: len(test["pk"]) // 2]}
            inputs = unhex(deterministic | test, sk="sk", msg="message", ctx="context", coins="additionalRandomness")
            yield Vector(f"ACVP sigGen {test['tcId']}", "sign", inputs, unhex(test, sig="signature"))
        for test in vector_tests(SLH_DSA_VECTORS, file("sigVer"), **pure):
            inputs = unhex(test, pk="pk", msg="message", ctx="context", sig="signature")
            yield Vector(f"ACVP sigVer {test['tcId']}", "verify", inputs, accepted=test["testPassed"])

    @cached_property
    def _parameters(self) -> fips205.Params:
        words = self.scheme.name.split("-")
        return fips205.Params("sha2" in words, *next(_PARAMETERS[word] for word in words if word in _PARAMETERS))

    def _sign(self, sk: bytes, msg: bytes, ctx: bytes, randomness: bytes) -> bytes:
        return fips205.slh_sign_internal(self._parameters, (bytes([0, len(ctx)]), ctx, msg), sk, randomness)

    def _verify(self, pk: bytes, msg: bytes, ctx: bytes, sig: bytes) -> bool:
        return fips205.slh_verify_internal(self._parameters, (bytes([0, len(ctx)]), ctx, msg), sig, pk)
