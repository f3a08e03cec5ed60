"""The results that ship are today's, and so are the pages and claims that rest on them."""

import csv
import statistics
from dataclasses import replace

import numpy as np
import pytest

from pqpico import catalog
from pqpico.analysis.judging import claims, printed
from pqpico.analysis.presenting import results_page
from pqpico.analysis.reading.runs import open_run
from pqpico.analysis.statistics import shipped
from pqpico.analysis.statistics.summary import summarise
from pqpico.build.builder import build
from pqpico.errors import InputError
from pqpico.images.settings import BuildSettings
from pqpico.sources import toolchain
from tests.runs_made_up import calls, image, make_run
from tests.support import ROOT, pqpico_json

RESULTS = shipped.load()
RAW_LOG = ROOT.parent / "shared/silicon/mldsa_pico.csv"


@pytest.fixture
def pinned_compiler():
    if toolchain.locate().sha256 != RESULTS.sources["gcc"]:
        pytest.skip("the shipped results are of another compiler")


@pytest.mark.xdist_group("every image")
def test_every_image_has_todays_figures(pinned_compiler):
    images = [item.record for item in build(catalog.load(), BuildSettings())]
    assert list(map(str, RESULTS.stale(images))) == [], "Run `make results`."
    assert RESULTS.stale([images[0].model_copy(update={"sha256": "0" * 64})]) != []
    assert replace(RESULTS, timing_rules="others").stale(images) == images


def test_every_operation_has_figures_or_does_not_fit():
    assert list(map(str, RESULTS.costs)) == list(map(str, catalog.load()))
    for cost in RESULTS.costs:
        assert cost.passed
        assert {item.figures.operation for item in cost.operations} == {*cost.scheme.operations, *cost.scheme.too_big}
        assert all(item.timings or item.figures.need for item in cost.operations)


def test_the_simulator_gives_a_shipped_figure_again_and_its_projection_to_a_slow_multiplier(pinned_compiler, tmp_path):
    item = next(cost for cost in RESULTS.costs if str(cost) == "ml-kem-512:clean").usual("keygen")
    for multiplier, slack in ((1, 0), (32, 0.001)):
        asked = ["ml-kem-512:clean", "--operation", "keygen", "--runs", item.figures.n, "--multiplier", multiplier]
        (row,) = pqpico_json("sim", *asked, "--out", tmp_path / str(multiplier))["rows"]
        assert row["mean"] == pytest.approx(item.timings[multiplier].mean, rel=slack, abs=0.5)
        assert row["stack_bytes"] == item.figures.stack_bytes


def test_the_page_of_results_is_the_shipped_tables():
    assert (ROOT / "docs/results.md").read_text() == results_page.render(RESULTS), "Run `make results`."


def test_the_readmes_headline_is_the_shipped_tables():
    rows = results_page.against_the_paper(RESULTS)
    errors = [abs(row.error_percent) for row in rows if row.scheme.startswith("ml-") and row.basis == "median"]
    headline = f"{statistics.fmean(errors):.2f}% from published silicon on average, and {max(errors):.2f}% at worst"
    assert (len(errors), headline in (ROOT / "README.md").read_text()) == (15, True)


def test_figures_of_other_options_cannot_ship(tmp_path):
    kem = image("ml-kem-512:clean", opt="Os")
    with pytest.raises(InputError, match="cannot ship"):
        RESULTS.updated([make_run(tmp_path / "run", [kem], calls(kem, "keygen", [9]))])


def test_fit_answers_on_a_new_install_without_setting_anything_up(tmp_path):
    asked = ["--ram", "16K", "--flash", "64K", "--deadline", "100ms", "--operation", "verify"]
    rows = pqpico_json("fit", *asked, cwd=tmp_path, PQPICO_CACHE=tmp_path / "cache")
    fits = {f"{row['scheme']}:{row['impl']}": row["fits"] for row in rows}
    assert (fits["ml-dsa-44:m0plus-small"], fits["ml-dsa-44:clean"], list(tmp_path.iterdir())) == (True, False, [])


def test_each_point_against_the_paper_that_figures_can_show_is_confirmed(pinned_compiler):
    outcomes = {item["topic"]: item["confirmed"] for item in pqpico_json("claims")}
    assert outcomes.pop("Verification") is None
    assert list(outcomes.values()) == [True] * 7


def test_a_point_is_not_confirmed_by_figures_that_contradict_it():
    def at_133_mhz(item):
        return replace(item, figures=replace(item.figures, mean=item.figures.mean * 133 / 125, heap_bytes=0))

    ours = printed.counterparts(RESULTS.costs).values()
    table = [replace(cost, operations=list(map(at_133_mhz, cost.operations))) for cost in ours]
    sizes = {"O3": {"ml-kem-512": 1}, "Os": {"ml-kem-512": 5222}}
    assert [item.topic for item in claims.findings(table, sizes) if item.confirmed is False] == [
        "Clock",
        "Flags",
        "Total RAM",
    ]


def test_the_printed_means_are_those_of_the_papers_logs():
    logged = {(row.scheme, row.operation): row for row in summarise(open_run("paper"))}
    for row in printed.load().timings:
        theirs = logged[row.scheme, row.operation]
        assert (row.n, row.mean_ms) == (theirs.n, pytest.approx(theirs.mean / 125_000, rel=0.001))
        assert row.kilocycles == pytest.approx(theirs.mean / 125_000 * 133, rel=0.001)


@pytest.mark.skipif(not RAW_LOG.exists(), reason="the paper's raw logs are not here")
def test_the_papers_signing_figures_are_those_of_its_raw_log():
    rows = [row for row in csv.DictReader(RAW_LOG.read_text().splitlines()) if row["operation"] == "sign"]
    for scheme, figures in printed.load().signing.items():
        times = [int(row["time_us"]) / 1000 for row in rows if scheme.endswith(row["security_level"])]
        assert figures.quartiles_ms == pytest.approx(np.percentile(times, [0, 25, 50, 75, 100]), abs=0.051)
        assert list(figures.histogram) in ([], np.bincount([int(ms // 25) for ms in times]).tolist())
