"""The model against published measurements of real chips."""

import csv

import pytest

from pqpico import silicon
from pqpico.calls import probing
from pqpico.timing import TimingModel
from tests.support import ROOT, pqpico_json

pytestmark = pytest.mark.xdist_group("probes")

WHOLE_TABLES = ROOT.parent / "shared/silicon/memcpy"
FILES = {"sram": "sram.tsv", "cached": "flash_cached.tsv", "uncached": "flash_uncached.tsv"}


@pytest.fixture
def load(simulator):
    def load(**changes):
        simulator.model = TimingModel.default().but(**changes)
        simulator.load(probing.build_image(clock_mhz=125))
        return simulator

    return load


def contradicted(target):
    return {verdict.probe for verdict in silicon.judge(probing.run_silicon_suite(target)) if verdict.outcome != "holds"}


def test_probe_repeats_the_published_measurements():
    verdicts = {verdict["probe"]: verdict for verdict in pqpico_json("probe")}
    assert {verdict["outcome"] for verdict in verdicts.values()} == {"holds"}
    assert (verdicts["interrupt_next"]["cycles"], verdicts["interrupt_handler"]["cycles"]) == (7, 30)
    hundred = [verdicts[f"race_hundred_{part}"]["cycles"] for part in ("core_0", "core_1", "contested")]
    assert (hundred, sum(name.startswith("race_") for name in verdicts)) == ([201, 200, 1], 9 * 3 + 1)
    assert verdicts["memcpy_cached_64_0_0"]["cycles"] == pytest.approx(100 * (925.0 - 36.2), abs=250)


@pytest.mark.parametrize(
    ("change", "memories"),
    [
        ({"miss_overhead_cycles": 9}, {"cached"}),
        ({"miss_overhead_cycles": 11}, {"cached"}),
        ({"uncached_overhead_cycles": 7}, {"uncached"}),
        ({"uncached_overhead_cycles": 9}, {"uncached"}),
        ({"waits_for_flash_clock": False}, {"cached", "uncached"}),
    ],
    ids=["miss 9", "miss 11", "uncached 7", "uncached 9", "no wait"],
)
def test_the_sample_rules_out_each_neighbouring_value(load, change, memories):
    assert {name.split("_")[1] for name in contradicted(load(**change))} == memories


def test_the_sample_leaves_the_replacement_policy_open(load):
    assert contradicted(load(replacement="lru")) == set()


@pytest.mark.skipif(not WHOLE_TABLES.is_dir(), reason="the whole tables are not part of the project")
@pytest.mark.parametrize("memory", FILES)
def test_every_published_copy_is_within_a_thousandth_or_two_steps_of_the_timer(load, memory):
    target, table = load(), silicon.published().memcpy.tables[memory]
    with (WHOLE_TABLES / FILES[memory]).open() as file:
        empty, *rows = csv.DictReader(file, delimiter="\t")
    loop_cycles, errors = probing.time_copies(target, table, size=0), []
    for row in rows:
        size = int(row.pop("Size"))
        for offsets, cell in row.items():
            ours = (probing.time_copies(target, table, size, *map(int, offsets.split("-"))) - loop_cycles) / 100
            errors.append(abs(ours - (float(cell) - float(empty[offsets]))))
            assert errors[-1] <= max(float(cell) / 1000, 2 * table.step_cycles), (size, offsets)
    print(f"{len(errors)} cells: {sum(errors) / len(errors):.2f} cycles out on average, and {max(errors):.2f} at worst")
    assert len(errors) == 92 * 16
