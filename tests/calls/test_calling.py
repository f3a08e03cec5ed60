"""Every command that measures makes its calls in one way, and so notices when the two witnesses disagree."""

import re
from dataclasses import replace

import pytest

import pqpico
from pqpico.campaign.measuring import measure
from pqpico.faults import CallError
from pqpico.oracles import oracle_for
from pqpico.simulator.target import Simulator
from tests.support import ROOT, image_of, timed_request


def miscount(monkeypatch, figure):
    """Makes the simulator's observer report four more of one figure than there were."""
    honest = Simulator.witness

    def witness(simulator):
        seen = honest(simulator)
        return replace(seen, **{figure: getattr(seen, figure) + 4})

    monkeypatch.setattr(Simulator, "witness", witness)


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: pqpico.call("ml-kem-512", "keygen"),
        lambda: pqpico.profile("ml-kem-512", "keygen"),
        lambda: pqpico.check_constant_time("ml-kem-512:clean", operation="keygen", runs=1, secrets=0),
        lambda: pqpico.run_handshake("ml-kem-512", "ml-dsa-44", "chacha20-poly1305", role="client"),
        lambda: pqpico.probe(),
        lambda: pqpico.bench(runs=1),
    ],
    ids=["call", "profile", "ct", "handshake", "probe", "bench"],
)
def test_each_command_notices_a_miscount(monkeypatch, attempt):
    miscount(monkeypatch, "cycles")
    with pytest.raises(pqpico.CheckError, match=r"the firmware counted [\d,]+ cycles, but the simulator saw"):
        attempt()


@pytest.mark.parametrize("figure", ["cycles", "xip_accesses", "xip_misses", "stack_written_bytes"])
def test_a_campaign_saves_no_sample_on_which_the_witnesses_disagree(simulator, monkeypatch, figure):
    scheme, image = image_of("ml-kem-512:clean")
    case, request = timed_request(scheme, image, "keygen")
    simulator.load(image)
    miscount(monkeypatch, figure)
    with pytest.raises(CallError, match="but the simulator saw") as failure:
        measure(simulator, case, request, oracle_for(scheme))
    assert failure.value.status == "witness_mismatch"


@pytest.mark.quick
def test_nothing_else_calls_a_target_directly():
    direct = re.compile(r"(?:target|simulator|board)\.call\(")
    files = [file for folder in ("pqpico", "hw-validation", "robot") for file in (ROOT / folder).rglob("*.py")]
    assert [file for file in files if direct.search(file.read_text())] == [ROOT / "pqpico/calls/calling.py"]
