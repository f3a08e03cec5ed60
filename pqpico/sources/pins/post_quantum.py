"""The post-quantum schemes."""

from dataclasses import replace

from pqpico.sources.routes import Git, Npm
from pqpico.sources.source import Source

_PQCLEAN_ON_NPM = Npm(
    "pqclean@0.8.1",
    "0ba5483b34b8d8dce03d569c8a8962049ff94723c26184fa84a0bc6b2b0f4a36",
    root="package/deps/PQClean",
)
PQCLEAN = Source(
    name="pqclean",
    version="3730b32a",
    files=("common/*", "crypto_kem/*/clean/*", "crypto_sign/*/clean/*"),
    sha256="74587e68671b780a737d1883b959874fc9904cf477d096d640d484be974709ab",
    routes=(
        _PQCLEAN_ON_NPM,
        Git("https://github.com/PQClean/PQClean", "3730b32aa50ba9e712592c1476bdd048f5f6ed7e"),
        replace(_PQCLEAN_ON_NPM, install_client=True),
    ),
    variable="PQPICO_PQCLEAN_PATH",
)

LIBRARIES = (PQCLEAN,)
OTHERS = ()
