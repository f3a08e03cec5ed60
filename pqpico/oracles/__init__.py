"""Independent judges of the firmware's answers."""

from pqpico.catalog import Scheme
from pqpico.errors import InputError, suggestion
from pqpico.oracles.base import Oracle
from pqpico.oracles.ml_dsa import MlDsa
from pqpico.oracles.ml_kem import MlKem
from pqpico.oracles.p256 import Ecdh, Ecdsa
from pqpico.oracles.rsa import Rsa

_ORACLES: dict[str, type[Oracle]] = {
    "ecdh": Ecdh,
    "ecdsa": Ecdsa,
    "ml-dsa": MlDsa,
    "ml-kem": MlKem,
    "rsa": Rsa,
}


def oracle_for(scheme: Scheme) -> Oracle:
    if scheme.oracle not in _ORACLES:
        raise InputError(f"{scheme.name} names the oracle {scheme.oracle!r}. {suggestion(scheme.oracle, _ORACLES)}")
    return _ORACLES[scheme.oracle](scheme)
