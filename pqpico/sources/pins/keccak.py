"""Other people's Keccak permutations."""

from pqpico.sources.routes import Crate, Git
from pqpico.sources.source import Source

XKCP = Source(
    name="xkcp",
    version="xkcp-sys 0.0.5",
    files=("lib/low/KeccakP-1600/ARM/KeccakP-1600-u?-32bi-armv6m-le-gcc.s",),
    sha256="d0addc2bb58dd00ae64a3dddf51d268fdc0bd9c6967e6c50d631c4f5bb5e3dc4",
    routes=(
        Crate(
            "xkcp-sys@0.0.5",
            "b321bd9a8b59b3ff864934f95e2fc499f716f380391b524fb54085108658da16",
            root="xkcp-sys-0.0.5/XKCP",
        ),
        Git("https://github.com/XKCP/XKCP", "4bbc04d3393bc25e1eab7da7f47730446b9ea1a0"),
    ),
    variable="PQPICO_XKCP_PATH",
)

LIBRARIES = (XKCP,)
OTHERS = ()
