"""ML-KEM: kyber-py, and NIST's ACVP vectors."""

from collections.abc import Iterator

from kyber_py import ml_kem

from pqpico.catalog import Values
from pqpico.oracles.base import Oracle, Vector, unhex, vector_tests
from pqpico.sources.pins import ML_KEM_VECTORS


class MlKem(Oracle):
    key = "ml-kem"
    name = "kyber-py"

    def perform(self, operation: str, inputs: Values) -> Values | None:
        kem = getattr(ml_kem, self.scheme.name.upper().replace("-", "_"))
        if operation == "keygen":
            pk, sk = kem.key_derive(inputs["coins"])
            return {"pk": pk, "sk": sk}
        if operation == "encaps":
            ss, ct = kem._encaps_internal(inputs["pk"], inputs["coins"])
            return {"ct": ct, "ss": ss}
        return {"ss": kem.decaps(inputs["sk"], inputs["ct"])}

    def published(self) -> Iterator[Vector]:
        name = self.scheme.name.upper()
        for test in vector_tests(ML_KEM_VECTORS, "ML-KEM-keyGen-FIPS203/internalProjection.json", parameterSet=name):
            coins = bytes.fromhex(test["d"] + test["z"])
            yield Vector(f"ACVP keyGen {test['tcId']}", "keygen", {"coins": coins}, unhex(test, pk="ek", sk="dk"))
        for test in vector_tests(
            ML_KEM_VECTORS, "ML-KEM-encapDecap-FIPS203/internalProjection.json", parameterSet=name
        ):
            title = f"ACVP encapDecap {test['tcId']}"
            if test["function"] == "encapsulation":
                yield Vector(title, "encaps", unhex(test, pk="ek", coins="m"), unhex(test, ct="c", ss="k"))
            else:
                yield Vector(title, "decaps", unhex(test, sk="dk", ct="c"), unhex(test, ss="k"))
