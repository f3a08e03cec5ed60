"""The model against counts worked out from the manuals, in firmware/probes/probes.toml."""

import pytest

from pqpico import probes
from pqpico.simulator.timing import TimingModel

pytestmark = pytest.mark.xdist_group("probes")
DEFAULT = TimingModel.default()


@pytest.fixture
def readings(simulator):
    def readings(**changes):
        simulator.model = DEFAULT.but(**changes)
        simulator.load(probes.build_image(clock_mhz=125))
        return probes.run(simulator)

    return readings


def outcomes(readings, model):
    return {verdict.probe: verdict.outcome for verdict in probes.judge(readings, model) if verdict.outcome != "holds"}


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"replacement": "lru", "miss_overhead_cycles": 16},
        {"miss_overhead_cycles": 13, "uncached_overhead_cycles": 5},
        {"waits_for_flash_clock": False},
        {"multiply_cycles": 32, "flash_wait_states": 2},
    ],
    ids=str,
)
def test_every_rule_holds(readings, changes):
    found = readings(**changes)
    assert len(found) == len(probes.table()) > 30
    assert outcomes(found, DEFAULT.but(**changes)) == {}
    if "multiply_cycles" not in changes:
        assert probes.best_model(found, DEFAULT) == DEFAULT.but(**changes)


def test_a_chip_that_differs_is_caught_by_the_probe_for_that_rule(readings):
    assert outcomes(readings(multiply_cycles=32), DEFAULT) == {"multiply": "contradicted"}


def test_another_value_of_an_open_parameter_contradicts_nothing(readings):
    assert outcomes(readings(replacement="lru"), DEFAULT) == {"replacement": "open"}


@pytest.mark.parametrize(
    ("control", "format_", "divider", "flash_clocks"),
    [
        (
            2 << 21,
            0xA0 << 24 | 4 << 11 | 8 << 2 | 2,
            4,
            8 + 4 + 8,
        ),  # quad, continuous: address and mode, dummy, data
        (0 << 21, 0x03 << 24 | 2 << 8 | 6 << 2, 2, 8 + 24 + 32),  # serial 03h: command, address, data
    ],
)
def test_a_miss_costs_what_the_ssi_was_told(assemble, execute, control, format_, divider, flash_clocks):
    program = assemble(f"""
    function _start
        ldr r0, =0x18000000
        ldr r1, ={control | 31 << 16 | 3 << 8}
        str r1, [r0]
        movs r1, #{divider}
        str r1, [r0, #0x14]
        ldr r1, ={format_}
        movs r2, #0xf4
        str r1, [r0, r2]
        movs r1, #1
        str r1, [r0, #8]
        ldr r0, =0x10000000
        ldr r1, [r0, #8]
        bl read
        bl read
        bkpt
    function read
        ldr r1, [r0]
        bx lr
    """)
    # The first load ends on an edge of the flash clock. BL and the next load take 5 cycles, and then it stalls.
    miss = flash_clocks * divider + 10
    miss += -(5 + miss) % divider
    assert [call["cycles"] for call in execute(program, "read").calls] == [4 + miss, 4]
