"""`compare`, and the workflow that runs it."""

import os
import random
import shutil
import subprocess

import pytest

from pqpico import cache
from pqpico.analysis.judging.compare import compare, compare_implementations
from pqpico.analysis.presenting import compare_markdown
from pqpico.errors import InputError
from pqpico.sources import conda
from pqpico.timing import TimingModel
from tests.runs_made_up import calls, image, make_run, signatures
from tests.support import ROOT, TESTS, pqpico, pqpico_json

KEM, DSA = image("ml-kem-512:clean"), image("ml-dsa-44:clean")


@pytest.fixture
def runs(tmp_path):
    def runs(old, new, old_image=KEM, new_image=KEM, **facts):
        return make_run(tmp_path / "old", [old_image], old), make_run(tmp_path / "new", [new_image], new, **facts)

    return runs


def verdicts(result):
    return {row.metric: row.verdict for row in result.rows}


@pytest.mark.parametrize(
    ("cycles", "verdict"), [(100_000, "same"), (100_500, "same"), (100_501, "worse"), (50_000, "better")]
)
def test_paired_calls_compare_exactly_and_only_a_slow_down_fails(runs, cycles, verdict):
    """The call that only OLD has is no part of it."""
    result = compare(*runs(calls(KEM, "keygen", [100_000, 1]), calls(KEM, "keygen", [cycles])), 0.5)
    assert (result.rows[0].basis, result.rows[0].verdict, result.passed) == ("paired", verdict, verdict != "worse")


def test_a_sweeps_builds_pair_up_though_two_were_once_the_same_binary(tmp_path):
    small = image("ml-kem-512:clean", "small", opt="Os")
    one = make_run(tmp_path / "one", [KEM], calls(KEM, "keygen", [100]))
    two = make_run(tmp_path / "two", [KEM, small], calls(KEM, "keygen", [200]) + calls(small, "keygen", [300]))
    assert [(row.build, row.new) for row in compare(one, two, 0.5).rows if row.verdict == "worse"] == [("-O3", 200)]
    assert compare(two, one, 0.5).passed


def test_a_baseline_that_has_lost_rows_is_refused(tmp_path):
    cut = shutil.copytree(TESTS / "runs/format-1", tmp_path / "cut") / "samples.csv"
    cut.write_text("".join(cut.read_text().splitlines(keepends=True)[:-1]))
    assert f"{cut} is damaged" in pqpico("compare", cut.parent, TESTS / "runs/format-1", expect=2).stderr


@pytest.mark.parametrize("metric", ["stack", "heap", "flash", "static"])
def test_each_kind_of_memory_is_gated(runs, metric):
    sizes = {"stack": 1000, "heap": 0, "flash": 1000, "static": 0}

    def samples(sizes):
        return calls(KEM, "keygen", [1000], stack_bytes=sizes["stack"], heap_bytes=sizes["heap"])

    grown = sizes | {metric: sizes[metric] + 8}
    larger = image("ml-kem-512:clean", flash=grown["flash"], static=grown["static"])
    result = compare(*runs(samples(sizes), samples(grown), new_image=larger), 0.5)
    assert verdicts(result) == dict.fromkeys(["cycles", *sizes], "same") | {metric: "worse"}


@pytest.mark.parametrize(
    ("n", "sd", "mean", "verdict"),
    [
        (30, 1, 1020, "worse"),
        (30, 1, 1001, "same"),
        (30, 1, 980, "better"),
        (3, 200, 1020, "unsure"),
        (1, 0, 2000, "unsure"),
    ],
)
def test_other_calls_go_by_a_two_sample_test(runs, n, sd, mean, verdict):
    rng = random.Random(0)
    old, new = ([round(1000 * rng.gauss(centre, sd)) for _ in range(n)] for centre in (1000, mean))
    result = compare(*runs(calls(KEM, "keygen", old), calls(KEM, "keygen", new, seed=1)), 0.5)
    row = result.rows[0]
    assert (row.basis, row.verdict, row.effect_size is None) == ("two-sample", verdict, n == 1)
    assert ("n is too small to tell" in compare_markdown.render(result)) == (verdict == "unsure")


@pytest.mark.parametrize(("factor", "verdict"), [(1, "same"), (1.02, "worse")])
def test_unpaired_signing_is_judged_by_its_costs_and_not_by_its_luck(runs, factor, verdict):
    costs = {"first_try": round(9e6 * factor), "steps": [round(step * factor) for step in (3e6, 4e6, 5e6)]}
    old, new = signatures(DSA, 20, seed=1, noise=5000), signatures(DSA, 20, seed=2, noise=5000, **costs)
    row = compare(*runs(old, new, DSA, DSA), 0.5).rows[0]
    assert (row.basis, row.verdict) == ("signing model", verdict)


def test_what_vanished_or_failed_fails_and_what_is_new_does_not(tmp_path):
    other, third = image("ml-kem-768:clean"), image("ml-kem-1024:clean")
    old = [
        *(call for name in ("keygen", "encaps", "decaps") for call in calls(KEM, name, [9])),
        *calls(other, "keygen", [9]),
    ]
    new = [
        *calls(KEM, "keygen", [9]),
        *calls(KEM, "encaps", [None], status="wrong_answer"),
        *calls(third, "keygen", [9]),
    ]
    result = compare(
        make_run(tmp_path / "old", [KEM, other], old), make_run(tmp_path / "new", [KEM, third], new, failing=[KEM]), 0.5
    )
    assert result.problems == [
        "ml-kem-512:clean failed its checks.",
        "ml-kem-512:clean encaps has no figures: wrong answer.",
        "ml-kem-512:clean decaps has vanished.",
        "ml-kem-768:clean has vanished.",
    ]
    assert result.notes == ["ml-kem-1024:clean is new, and has no baseline."]


@pytest.mark.parametrize(("before", "passed"), [("does_not_fit", True), ("0", False)])
def test_not_fitting_fails_only_when_it_is_new(runs, before, passed):
    old = calls(KEM, "keygen", [9 if before == "0" else None], status=before)
    assert compare(*runs(old, calls(KEM, "keygen", [None], status="does_not_fit")), 0.5).passed == passed


@pytest.mark.parametrize(
    ("facts", "message"),
    [
        ({"complete": False}, "new is incomplete"),
        ({"timing_model": TimingModel.default().but(multiply_cycles=32)}, r"different timing models \(multiply_cycles"),
        ({"timing_rules": "other"}, "different timing models"),
        ({"source": "hardware"}, "pqpico reconcile"),
        ({"cache": "cold"}, "no row in common"),
    ],
)
def test_runs_that_cannot_be_compared_are_refused(runs, facts, message):
    new = calls(KEM, "keygen", [9], cache=facts.pop("cache", "warm"))
    with pytest.raises(InputError, match=message):
        compare(*runs(calls(KEM, "keygen", [9]), new, **facts), 0.5)


def test_the_command_prints_markdown_with_what_else_differs(runs):
    other = image("ml-kem-512:clean", opt="Os", cflags="-DX=<b>|@you", gcc="14.2")
    pair = runs(calls(KEM, "keygen", [1000]), calls(KEM, "keygen", [1100]), new_image=other, clock_mhz=133)
    result = pqpico("compare", *(run.path for run in pair), expect=1)
    assert result.stdout.startswith("### pqpico: regression\n")
    for text in (
        "| +10.00% |",
        "gcc: 12.2.1, now 14.2",
        "opt: O3, now Os",
        "clock_mhz: 125, now 133",
        r"\<b\>\|@" + "\u2060you",
    ):
        assert text in result.stdout
    assert pqpico_json("compare", *(run.path for run in pair), "--tolerance", 10)["passed"]


def test_implementations_are_compared_within_a_run(tmp_path):
    mine = image("ml-kem-512:mine", flash=2000)
    run = make_run(tmp_path / "run", [KEM, mine, DSA], calls(KEM, "keygen", [900]) + calls(mine, "keygen", [300]))
    assert verdicts(compare_implementations(run, "clean", 0.5)) == {
        "cycles": "better",
        "flash": "worse",
        "static": "same",
    }
    (row,) = pqpico_json("compare", run.path, "--baseline-impl", "clean", "--metric", "cycles")["rows"]
    assert (row["impl"], row["ratio"]) == ("mine", 3)
    with pytest.raises(InputError, match="Did you mean clean"):
        compare_implementations(run, "claen", 0.5)


def test_the_workflow_passes_actionlint():
    tools = cache.ensure("tools/actionlint", lambda prefix: conda.install(prefix, ["actionlint", "shellcheck"])) / "bin"
    env = os.environ | {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
    result = subprocess.run([tools / "actionlint", ROOT / "examples/github-workflow.yml"], env=env, capture_output=True)
    assert (result.returncode, result.stdout) == (0, b"")
