"""Every input of a campaign. They follow from seed, scheme, operation and run, never from the implementation."""

import hashlib
from collections.abc import Iterator, Sequence

from pqpico.catalog import Field, Operation, Scheme, Values
from pqpico.catalog.kinds import MAKES_INPUT_OF
from pqpico.oracles import nistkat, oracle_for
from pqpico.oracles.base import Vector
from pqpico.runs.cases import Case, Group
from pqpico.runs.record import Campaign

_QUICK_SHARE = 5
"""`quick` makes one run for every five of the paper's."""

_QUICK_RUNS_IF_SLOW = 3
_QUICK_LONGEST_MS = 60_000
_SEEDED_CASES = 3
_LONGEST_SEEDED_BYTES = 300

_PUBLISHED_BUDGET_MS = {"quick": 8_000, "paper": 60_000, "full": float("inf")}
"""The chip's time for one operation's published vectors. It leaves out some of Wycheproof's, and none of NIST's."""

_WORTH_DAMAGING = {
    "decaps": ("ct",),
    "verify": ("sig", "msg", "ctx", "pk"),
    "decrypt": ("ct",),
    "derive": ("pk",),
}


def draw(count: int, *label: object) -> bytes:
    """Bytes that depend on the label alone."""
    return hashlib.shake_256("/".join(map(str, ("pqpico", *label))).encode()).digest(count)


def operations(scheme: Scheme, campaign: Campaign) -> list[Operation]:
    if campaign.operations:
        return [operation for name, operation in scheme.operations.items() if name in campaign.operations]
    everything = campaign.name != "quick"
    return [item for item in scheme.operations.values() if everything or item.typical_ms <= _QUICK_LONGEST_MS]


class Planner:
    def __init__(self, scheme: Scheme, campaign: Campaign, seed: int) -> None:
        self._scheme, self._campaign, self._seed = scheme, campaign, seed
        self._oracle = oracle_for(scheme)

    def cases(self) -> list[Case]:
        chosen = operations(self._scheme, self._campaign)
        vectors = list(self._oracle.published())
        cases = [case for operation in chosen for case in self._published(operation, vectors)]
        if self._scheme.nistkat_sha256 and len(chosen) == len(self._scheme.operations):
            cases += self._nistkat()
        for operation in chosen:
            cases += [*self._seeded(operation), *self._damaged(operation), *self.timed(operation)]
        return cases

    def _fresh_values(self, operation: Operation, label: Sequence[object], msg_bytes: int | None) -> Values:
        """Valid inputs for an operation, and the key pair behind them. With no length, lengths vary too."""
        label = (self._seed, self._scheme.name, operation.name, *label)
        values: Values = {}

        def made_by(step: str, party: str = "") -> Values:
            free = self._free_inputs(self._scheme.operations[step], (*label, step, party), msg_bytes)
            made = free | (self._oracle.perform(step, values | free) or {})
            return {name: value for name, value in made.items() if name != "coins"}

        if operation.input("pk") or operation.input("sk"):
            values |= made_by("keygen")
        if operation.input("pk") and operation.input("sk"):
            values["pk"] = made_by("keygen", "peer")["pk"]
        if operation.name in MAKES_INPUT_OF:
            values |= made_by(MAKES_INPUT_OF[operation.name])
        return self._free_inputs(operation, label, msg_bytes) | values

    def _free_inputs(self, operation: Operation, label: Sequence[object], msg_bytes: int | None) -> Values:
        def length(field: Field) -> int:
            if field.name == "coins" or field.min_bytes == field.max_bytes:
                return field.min_bytes
            if msg_bytes is None:
                return int.from_bytes(draw(4, *label, field.name, "length")) % (
                    1 + (field.max_bytes or _LONGEST_SEEDED_BYTES)
                )
            return msg_bytes if field.name == "msg" else 0

        free = (field for field in operation.inputs if field.name in ("coins", "msg", "ctx"))
        return {field.name: draw(length(field), *label, field.name) for field in free}

    def _case(self, group: Group, name: str, operation: Operation, values: Values, run: int = 0) -> Case:
        inputs = {field.name: values[field.name] for field in operation.inputs}
        case = Case(group=group, name=name, operation=operation.name, inputs=inputs, run=run)
        if operation.name in self._oracle.unpredictable:
            key_pair = {key: values[key] for key in ("pk", "sk") if key in values and key not in inputs}
            return case.model_copy(update={"key_pair": key_pair})
        expected = self._oracle.perform(operation.name, inputs)
        rejections = self._oracle.rejections(operation.name, inputs)
        return case.model_copy(
            update={"accepted": expected is not None, "expected": expected or {}, "rejections": rejections}
        )

    def _published(self, operation: Operation, vectors: list[Vector]) -> Iterator[Case]:
        usable = [
            vector
            for vector in vectors
            if vector.operation == operation.name
            and all(
                field.takes(len(vector.inputs[field.name])) for field in operation.inputs if field.name in vector.inputs
            )
        ]
        most = max(1, int(min(len(usable), _PUBLISHED_BUDGET_MS[self._campaign.name] / operation.typical_ms / 2)))
        for accepted in (True, False):
            alike = [vector for vector in usable if vector.accepted == accepted]
            for vector in (
                alike[index * len(alike) // min(most, len(alike))] for index in range(min(most, len(alike)))
            ):
                values = self._free_inputs(operation, (self._seed, vector.name), 0) | vector.inputs
                yield Case(
                    group="published",
                    name=vector.name,
                    operation=operation.name,
                    inputs={field.name: values[field.name] for field in operation.inputs},
                    accepted=vector.accepted,
                    expected=vector.outputs,
                )

    def _nistkat(self) -> Iterator[Case]:
        values: Values = {}
        for name, inputs in nistkat.free_inputs(self._scheme).items():
            values |= inputs
            case = self._case("nistkat", f"NIST KAT {name}", self._scheme.operations[name], values)
            values |= case.expected or {}
            yield case

    def _seeded(self, operation: Operation) -> Iterator[Case]:
        # A slow operation's timed calls are seeded cases already.
        for index in range(0 if operation.is_slow else _SEEDED_CASES):
            yield self._case(
                "seeded",
                f"seeded case {index + 1}",
                operation,
                self._fresh_values(operation, ("seeded", index), None),
            )

    def _damaged(self, operation: Operation) -> Iterator[Case]:
        names = _WORTH_DAMAGING.get(operation.name, ())
        values = self._fresh_values(operation, ("damaged",), None) if names else {}
        for name in filter(values.get, names):
            bit = int.from_bytes(draw(4, self._seed, self._scheme.name, name, "bit")) % (8 * len(values[name]))
            damaged = (int.from_bytes(values[name], "little") ^ 1 << bit).to_bytes(len(values[name]), "little")
            yield self._case("damaged", f"{name} with bit {bit} flipped", operation, values | {name: damaged})

    def timed(self, operation: Operation) -> Iterator[Case]:
        for run in range(1, 1 + (self._campaign.runs or self._runs(operation))):
            yield self._case(
                "timed",
                f"run {run}",
                operation,
                self._fresh_values(operation, (run,), self._campaign.msg_bytes),
                run,
            )

    def _runs(self, operation: Operation) -> int:
        if self._campaign.name != "quick":
            return operation.paper_runs
        return _QUICK_RUNS_IF_SLOW if operation.is_slow else -(-operation.paper_runs // _QUICK_SHARE)
