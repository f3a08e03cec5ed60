"""ML-KEM: kyber-py, and NIST's ACVP vectors."""

from collections.abc import Callable, Iterator
from typing import Any

from kyber_py import ml_kem

from pqpico.catalog import Scheme, Values
from pqpico.oracles.base import Oracle, Vector, unhex, vector_tests
from pqpico.sources.pins import ML_KEM_VECTORS


def _parameter_set(scheme: Scheme) -> str:
    return "ML-KEM-" + scheme.name.rpartition("-")[2]


def _kem(scheme: Scheme) -> Any:
    return getattr(ml_kem, _parameter_set(scheme).replace("-", "_"))


def _acvp_tests(scheme: Scheme, mode: str) -> Iterator[dict[str, Any]]:
    file = f"ML-KEM-{mode}-FIPS203/internalProjection.json"
    return vector_tests(ML_KEM_VECTORS, file, parameterSet=_parameter_set(scheme))


class MlKem(Oracle):
    key = "ml-kem"
    name = "kyber-py"

    def perform(self, operation: str, inputs: Values) -> Values | None:
        kem = _kem(self.scheme)
        if operation == "keygen":
            pk, sk = kem.key_derive(inputs["coins"])
            return {"pk": pk, "sk": sk}
        if operation == "encaps":
            ss, ct = kem._encaps_internal(inputs["pk"], inputs["coins"])
            return {"ct": ct, "ss": ss}
        return {"ss": kem.decaps(inputs["sk"], inputs["ct"])}

    def published(self) -> Iterator[Vector]:
        for test in _acvp_tests(self.scheme, "keyGen"):
            coins = bytes.fromhex(test["d"] + test["z"])
            yield Vector(f"ACVP keyGen {test['tcId']}", "keygen", {"coins": coins}, unhex(test, pk="ek", sk="dk"))
        for test in _acvp_tests(self.scheme, "encapDecap"):
            title = f"ACVP encapDecap {test['tcId']}"
            if test["function"] == "encapsulation":
                yield Vector(title, "encaps", unhex(test, pk="ek", coins="m"), unhex(test, ct="c", ss="k"))
            else:
                yield Vector(title, "decaps", unhex(test, sk="dk", ct="c"), unhex(test, ss="k"))


class MlKemCheck(Oracle):
    """The key checks of FIPS 203, section 7. kyber-py makes them as it uses a key."""

    key = "ml-kem-check"
    name = "kyber-py"

    def perform(self, operation: str, inputs: Values) -> Values | None:
        kem = _kem(self.scheme)
        try:
            if operation == "check_ek":
                kem._encaps_internal(inputs["pk"], bytes(32))
            else:
                kem.decaps(inputs["sk"], bytes(32 * (kem.k * kem.du + kem.dv)))
        except ValueError:
            return None
        return {}

    def inputs(self, operation: str, draw: Callable[[int], bytes]) -> Values:
        pk, sk = _kem(self.scheme).key_derive(draw(64))
        return {"pk": pk} if operation == "check_ek" else {"sk": sk}

    def published(self) -> Iterator[Vector]:
        """NIST's keys, and each again with a fault in another place."""
        for index, test in enumerate(_acvp_tests(self.scheme, "keyGen")):
            title, pk, sk = f"ACVP keyGen {test['tcId']}", bytes.fromhex(test["ek"]), bytes.fromhex(test["dk"])
            yield Vector(f"{title}'s ek", "check_ek", {"pk": pk})
            yield Vector(f"{title}'s dk", "check_dk", {"sk": sk})
            unreduced = (int.from_bytes(pk, "little") | 0xE00 << 12 * 21 * index).to_bytes(len(pk), "little")
            yield Vector(f"{title}'s ek, made unreduced", "check_ek", {"pk": unreduced}, accepted=False)
            damaged = bytearray(sk)
            damaged[-33 - 32 * index] ^= 1
            yield Vector(f"{title}'s dk, damaged", "check_dk", {"sk": bytes(damaged)}, accepted=False)
