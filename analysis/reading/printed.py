"""The paper's figures as it prints them."""

from functools import cache

from pqpico.analysis.reading.runs import PAPER
from pqpico.catalog.model import Frozen
from pqpico.files import read_toml

HISTOGRAM_BIN_MS = 25


class Timing(Frozen):
    scheme: str
    operation: str
    n: int
    mean_ms: float
    kilocycles: int
    cv_percent: float
    least_ms: float | None = None
    most_ms: float | None = None
    p95_ms: float | None = None
    p99_ms: float | None = None


class _Sequence(Frozen):
    operations: tuple[str, ...]
    energy_mj: float


class _Memory(Frozen):
    operation: str
    stack_kib: float
    code_kib: float
    ram_kib: float
    device_class: str


class _CortexM4(Frozen):
    m0_kilocycles: int
    m4_kilocycles: int
    pqm4_cycles: tuple[int, int, int]


class _Signing(Frozen):
    quartiles_ms: tuple[float, float, float, float, float]
    histogram: tuple[int, ...] = ()


class Printed(Frozen):
    stated_mhz: int
    timings: list[Timing]
    sequences: dict[str, _Sequence]
    memory: dict[str, _Memory]
    cortex_m4: dict[str, _CortexM4]
    try_ms: dict[str, float]
    signing: dict[str, _Signing]

    def sequence_ms(self, scheme: str) -> float:
        operations = self.sequences[scheme].operations
        return sum(row.mean_ms for row in self.timings if row.scheme == scheme and row.operation in operations)


@cache
def load() -> Printed:
    return read_toml(PAPER / "printed.toml", Printed)
