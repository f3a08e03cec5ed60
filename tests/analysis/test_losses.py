"""Nothing that a run has lost passes `compare`, `reconcile` or `fit`, and a damaged samples.csv is refused."""

import csv
import shutil
from dataclasses import replace

import pytest

from pqpico.analysis.judging import fit, needs
from pqpico.analysis.judging.compare import compare, compare_implementations
from pqpico.analysis.reading.runs import open_run
from pqpico.analysis.statistics import costs
from pqpico.analysis.statistics.summary import summarise
from pqpico.errors import InputError
from pqpico.images.settings import BuildSettings
from pqpico.runs.record import Campaign, Misfit
from tests.runs_made_up import calls, image, make_run
from tests.support import TESTS, pqpico, rows_of

DSA, MINE = image("ml-dsa-44:clean"), image("ml-dsa-44:mine")
MEMORY = {"stack_bytes": 900, "heap_bytes": 0}
PLAN = {"campaign": Campaign(), "seed": 0}


def keygen(of=DSA, count=3, **facts):
    return calls(of, "keygen", [1000] * count, **MEMORY | facts)


def verify(of=DSA):
    return calls(of, "verify", [2000] * 3, msg_bytes=128, **MEMORY)


def unfit(of=DSA):
    return calls(of, "verify", [None], status="does_not_fit")


LOSSES = {
    "verify has no figures: does not fit": lambda of: keygen(of) + unfit(of),
    "verify (128 bytes)": keygen,
    "keygen has lost its stack figures": lambda of: keygen(of, stack_bytes=None) + verify(of),
    "keygen has lost its heap figures": lambda of: keygen(of, heap_bytes=None) + verify(of),
    "keygen has 2 timed calls, and the baseline has 3": lambda of: keygen(of, 2) + verify(of),
    "keygen has 6 timed calls": lambda of: keygen(of, 6) + verify(of),
    "keygen has calls that do not pair: 0 of 3": lambda of: keygen(of, seed=1) + verify(of),
    "keygen has calls that do not pair: 2 of 3": lambda of: keygen(of, 2) + keygen(of, seed=1)[2:] + verify(of),
    "keygen has calls of 0 cycles": lambda of: calls(of, "keygen", [0] * 3, **MEMORY) + verify(of),
}


@pytest.mark.parametrize("problem", LOSSES)
def test_a_loss_fails_both_forms_of_the_gate(tmp_path, problem):
    old = make_run(tmp_path / "old", [DSA], keygen() + verify(), **PLAN)
    new = make_run(tmp_path / "new", [DSA], LOSSES[problem](DSA), **PLAN)
    both = make_run(tmp_path / "both", [DSA, MINE], keygen() + verify() + LOSSES[problem](MINE), **PLAN)
    for result in (compare(old, new, 0.5), compare_implementations(both, "clean", 0.5)):
        assert [problem in text for text in result.problems] == [True]


def test_a_column_that_is_not_gated_may_be_blank(tmp_path):
    old, new = make_run(tmp_path / "a", [DSA], keygen()), make_run(tmp_path / "b", [DSA], keygen(stack_bytes=None))
    pqpico("compare", old.path, new.path, "--metric", "cycles")
    assert compare(new, old, 0.5).problems == ["ml-dsa-44:clean keygen has no stack figures in the baseline."]


def test_a_signature_operation_that_now_fits_passes_and_a_failed_baseline_does_not(tmp_path):
    new = make_run(tmp_path / "new", [DSA], keygen() + verify())
    assert compare(make_run(tmp_path / "old", [DSA], keygen() + unfit()), new, 0.5).passed
    failed = make_run(tmp_path / "failed", [DSA], keygen() + verify(), failing=[DSA])
    assert compare(failed, new, 0.5).problems == ["ml-dsa-44:clean failed its checks in the baseline."]


def test_an_image_that_was_never_checked_fails(tmp_path):
    old, new = make_run(tmp_path / "old", [DSA], keygen()), make_run(tmp_path / "new", [DSA], keygen(), checks={})
    assert compare(old, new, 0.5).problems == ["ml-dsa-44:clean has no record of its checks."]


def test_a_sweeps_build_that_no_longer_links_fails(tmp_path):
    small = image("ml-dsa-44:clean", "small", opt="Os")
    where = {"scheme": DSA.scheme, "impl": DSA.impl, "operation": "keygen", "image": ""}
    misfit = Misfit(**where, settings=BuildSettings(opt="Os"), needed_bytes=300_000, basis="linker")
    old = make_run(tmp_path / "old", [DSA, small], keygen() + keygen(small))
    new = make_run(tmp_path / "new", [DSA], keygen(), does_not_fit=[misfit])
    assert compare(old, new, 0.5).problems == ["ml-dsa-44:clean -Os has no figures: does not fit."]


def test_every_call_on_a_repeated_input_counts(tmp_path):
    old, new = (
        make_run(tmp_path / name, [DSA], [replace(item, input_sha256="same") for item in calls(DSA, "keygen", cycles)])
        for name, cycles in (("old", [1000, 1000]), ("new", [3000, 1000]))
    )
    assert compare(old, new, 0.5).rows[0].new == 2000


def changed(rows, indices, **cells):
    return [row | cells if index in indices else row for index, row in enumerate(rows)]


DAMAGE = {
    "run 1 of ml-kem-512:clean keygen is there twice": lambda rows: rows * 2,
    "12 timed calls": lambda rows: rows + [row | {"run": int(row["run"]) + 2} for row in rows],
    "lacks run 2 of keygen": lambda rows: changed(rows, [1], run=3),
    "has no stack_bytes": lambda rows: changed(rows, range(6), stack_bytes=""),
    "has no heap_bytes": lambda rows: changed(rows, [3], heap_bytes=""),
    "has no input_sha256": lambda rows: changed(rows, [3], input_sha256=""),
    "has no multiplies, and other runs have": lambda rows: changed(rows, [3], multiplies=""),
    "cycles is empty": lambda rows: changed(rows, [3], cycles=""),
    "time_us is 'nan'": lambda rows: changed(rows, [3], time_us="nan"),
    "time_us is '-1'": lambda rows: changed(rows, [3], time_us="-1"),
    "cycles is 2.66 or so, and must be from 0": lambda rows: changed(rows, [3], cycles=10**20),
    "stack_bytes is -1": lambda rows: changed(rows, [3], stack_bytes=-1),
    "cache is 'Warm'": lambda rows: changed(rows, range(6), cache="Warm"),
    "rejections is '3'": lambda rows: changed(rows, [3], rejections=3),
    "no such image or operation": lambda rows: rows + changed(rows, [0], impl="other")[:1],
    "disagree on whether": lambda rows: rows + changed(rows, [0], run=3, status="does_not_fit", cycles="")[:1],
    "lacks stack_bytes": lambda rows: [{name: row[name] for name in row if name != "stack_bytes"} for row in rows],
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_damaged_samples_are_refused_where_they_are_read(tmp_path, cause):
    folder = shutil.copytree(TESTS / "runs/format-1", tmp_path / "run")
    rows = DAMAGE[cause](rows_of(folder))
    with (folder / "samples.csv").open("w", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    with pytest.raises(InputError, match=f"samples.csv.*{cause}"):
        summarise(open_run(folder))


def test_a_stray_summary_file_does_not_stand_in_for_the_samples(tmp_path):
    run = make_run(tmp_path / "run", [DSA], keygen())
    (run.path / "summary.csv").write_text("scheme,impl,operation,n,median,mean\nml-dsa-44,clean,keygen,3,5,5\n")
    assert summarise(run)[0].median == 1000


@pytest.mark.parametrize(
    ("samples", "complete", "message"),
    [
        (keygen(), True, "verify: it was run in sim alone"),
        (keygen() + unfit(), True, "verify: it does not fit in board alone"),
        (keygen(count=2) + verify(), True, "keygen: only 2 of its 3 calls"),
        (keygen() + verify(), False, "board is incomplete"),
    ],
)
def test_a_replay_that_lacks_calls_does_not_reconcile(tmp_path, samples, complete, message):
    simulated = make_run(tmp_path / "sim", [DSA], keygen() + verify())
    board = make_run(tmp_path / "board", [DSA], samples, "hardware", complete=complete)
    assert message in pqpico("reconcile", simulated.path, board.path, expect=1).stderr


def reasons(run, device):
    table = costs.of_run(run)
    return fit.answers([needs.with_operations(table, ["keygen", "verify"])], device, table)[0].reasons


def test_an_operation_with_no_time_meets_no_deadline(tmp_path):
    stack_alone = replace(verify()[0], run=0, cycles=None)
    run = make_run(tmp_path / "run", [], [*keygen(), stack_alone], "imported")
    assert reasons(run, fit.Device(deadline_s=1)) == ["verify's p99 was not measured"]


def test_an_image_whose_checks_never_finished_does_not_fit(tmp_path):
    run = make_run(tmp_path / "run", [DSA], keygen() + verify(), complete=False, checks={})
    assert "its run is incomplete" in "".join(reasons(run, fit.Device(ram_bytes=10**6)))
