"""Every implementation of every family gives a known answer in Renode. `full` runs the rest."""

import pytest

from pqpico import catalog
from pqpico.build.builder import build
from pqpico.calls import judging
from pqpico.calls.plan import Planner
from pqpico.images.settings import BuildSettings
from pqpico.oracles import nistkat, oracle_for
from pqpico.runs.record import Campaign

pytestmark = pytest.mark.xdist_group("families")


def fastest_of_each_folder():
    by_speed = sorted(catalog.load(), key=lambda item: sum(op.typical_ms for op in item.scheme.operations.values()))
    return list({item.folder: item for item in reversed(by_speed)}.values())


@pytest.mark.parametrize("implementation", fastest_of_each_folder(), ids=str)
def test_a_known_answer(simulator, implementation):
    scheme = implementation.scheme
    fastest_first = sorted(scheme.operations.values(), key=lambda operation: operation.typical_ms)
    known = (Planner(scheme, Campaign(), seed=0).known_answers([operation]) for operation in fastest_first)
    case = next(case for cases in known for case in cases if case.accepted)

    (image,) = build([implementation], BuildSettings())
    simulator.load(image)
    call = simulator.call(judging.request_for(case, scheme.operations[case.operation], image.record, Campaign()))
    assert judging.wrong_answer(judging.Outcome(image.record, case, call), oracle_for(scheme)) is None
    if case.group == "nistkat":
        assert nistkat.digest(scheme, case.key_pair | call.outputs) == scheme.nistkat_sha256
