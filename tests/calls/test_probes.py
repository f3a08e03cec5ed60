"""The model against counts worked out from the manuals, in firmware/probes/probes.toml."""

import pytest

from pqpico import probes
from pqpico.calls import probing
from pqpico.timing import TimingModel
from tests.support import image_of, timed_request

pytestmark = pytest.mark.xdist_group("probes")
DEFAULT = TimingModel.default()


@pytest.fixture
def readings(simulator):
    def readings(**changes):
        simulator.model = DEFAULT.but(**changes)
        simulator.load(probing.build_image(clock_mhz=125))
        return probing.run_probes(simulator)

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


def test_a_released_board_profile_keeps_the_timing_that_it_was_fitted_to(readings, tmp_path):
    (tmp_path / "board.toml").write_text('fitted_to = "a run"\nmiss_overhead_cycles = 9\nreplacement = "random"\n')
    found = readings(**TimingModel.from_profile(tmp_path / "board.toml").model_dump())
    assert (found["cache_miss"].cycles, found["uncached"].cycles) == (100 * (3 + 49), 100 * (2 + 49))


def test_a_calls_cycles_do_not_depend_on_the_phase_in_which_it_is_asked_for(simulator):
    simulator.model = DEFAULT
    scheme, image = image_of("ml-kem-512:clean")
    _, request = timed_request(scheme, image, "keygen", cache="cold")
    simulator.load(image)
    calls = []
    for _ in range(12):
        simulator.greeting()
        calls.append(simulator.call(request))
    assert len({call.cycles for call in calls}) == 1
    assert 0 < calls[0].witness.xip_clock_wait_cycles < calls[0].xip_misses


def test_the_range_spans_both_policies_and_one_cycle_for_each_miss(simulator):
    scheme, image = image_of("ml-kem-512:clean")
    _, request = timed_request(scheme, image, "keygen")
    extremes = []
    for policy in ("lru", "random"):
        for overhead in (10, 11):
            simulator.model = DEFAULT.but(
                replacement=policy, miss_overhead_cycles=overhead, waits_for_flash_clock=False
            )
            simulator.load(image)
            extremes.append(simulator.call(request).cycles)
    simulator.model = DEFAULT
    simulator.load(image)
    assert simulator.cycle_range(request, simulator.call(request)) == (min(extremes), max(extremes))
