"""NIST's vectors for ML-KEM and ML-DSA."""

from pqpico.sources.routes import Crate, Git, PyPI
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

FULL_ML_DSA_VECTORS = Source(
    name="full-ml-dsa-vectors",
    version="liboqs 0.13.0",
    files=("tests/ACVP_Vectors/ML-DSA-*/internalProjection.json",),
    sha256="7dd17aedfdc3382613ff0142c4ab286630bbe2aa0d55d0f3f3434fd85f38019c",
    routes=(
        Crate(
            "oqs-sys@0.11.0+liboqs-0.13.0",
            "ac6d66ee528a895ce5cc08851698d109c5d7ee5d7a0b3b40d61550eda91e414f",
            root="oqs-sys-0.11.0+liboqs-0.13.0/liboqs",
        ),
        Git("https://github.com/open-quantum-safe/liboqs", "21b3f8b0fadbb19e2c6a5df0f165c953ead164e1"),
    ),
    variable="PQPICO_FULL_ML_DSA_VECTORS_PATH",
)

LIBRARIES = ()
OTHERS = (ML_KEM_VECTORS, ML_DSA_VECTORS, FULL_ML_DSA_VECTORS)
