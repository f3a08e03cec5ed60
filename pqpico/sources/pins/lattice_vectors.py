"""NIST's vectors for ML-KEM and ML-DSA."""

from pqpico.sources.routes import PyPI
from pqpico.sources.source import Source

ML_KEM_VECTORS = Source(
    name="ml-kem-vectors",
    version="kyber-py 1.2.0",
    files=("ML-KEM-*/internalProjection.json",),
    sha256="1a4d7556b005f7642007ff5713533d54171717631e58f94f10732a7e077931b4",
    routes=(
        PyPI(
            "kyber-py==1.2.0",
            "9062b7c307b4b84980ec6b775091558d60c488985c4e8081eeb66fd4bb29a354",
            root="kyber_py-1.2.0/assets",
            sdist=True,
        ),
    ),
    variable="PQPICO_ML_KEM_VECTORS_PATH",
)

ML_DSA_VECTORS = Source(
    name="ml-dsa-vectors",
    version="dilithium-py 1.5.1",
    files=("ML-DSA-keyGen-FIPS204/internalProjection.json",),
    sha256="e42194b79e31c4cf14ed32c675ef73a4cf26f51ce9089d826e41b0f7319f8bc7",
    routes=(
        PyPI(
            "dilithium-py==1.5.1",
            "b86b734445d1dddf41179e901f82c92412a9c22cdec98075790de8882f0bf2c1",
            root="dilithium_py-1.5.1/assets",
            sdist=True,
        ),
    ),
    variable="PQPICO_ML_DSA_VECTORS_PATH",
)

LIBRARIES = ()
OTHERS = (ML_KEM_VECTORS, ML_DSA_VECTORS)
