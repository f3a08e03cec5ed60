"""`reconcile` and `report`, on runs made up here."""

import json
import random
import re
from dataclasses import replace

import pytest

from pqpico.analysis.judging.reconcile import reconcile
from pqpico.analysis.presenting import report
from pqpico.analysis.reading.runs import open_run
from pqpico.runs.folder import Run
from pqpico.runs.record import RunRecord
from pqpico.runs.samples import Sample
from pqpico.timing import TimingModel
from tests.support import TESTS, image_of, pqpico, pqpico_json, record_of, rows_of


@pytest.fixture
def make_run(tmp_path):
    def make_run(source, samples, name=None, clock_mhz=125, **facts):
        if source == "simulated":
            facts |= {
                "timing_model": TimingModel.default().but(miss_overhead_cycles=10),
                "images": [image_of("ml-kem-512")[1].record],
            }
        run = Run.create(
            tmp_path / (name or source),
            RunRecord(source=source, complete=True, created="2026", clock_mhz=clock_mhz, **facts),
        )
        run.replace_samples(samples)
        return run

    return make_run


def calls(*cycles, operation="keygen", scheme="ml-kem-512", image="ours", **figures):
    return [
        Sample(scheme, "clean", image, operation, None, "warm", run, f"input {run}", "0", value, **figures)
        for run, value in enumerate(cycles, 1)
    ]


def test_the_same_image_is_paired_call_by_call_and_the_difference_is_split(make_run):
    simulated = make_run("simulated", calls(10_000, 90_000, 55_555, xip_misses=30))
    (row,) = reconcile(simulated, make_run("hardware", calls(9_400, 89_400, xip_misses=20)[::-1])).rows
    assert (row.basis, row.pairs, row.simulated_cycles, row.measured_cycles) == (
        "paired calls",
        2,
        50_000,
        49_400,
    )
    assert (row.cache_error_cycles, row.core_error_cycles) == (10 * 50, 100)
    assert (row.error_percent, row.worst_pair_percent) == (1.215, 6.383)


def test_errors_that_cancel_in_the_mean_do_not_pass(make_run):
    runs = make_run("simulated", calls(1000, 1000)), make_run("hardware", calls(900, 1100))
    result = pqpico("reconcile", *(run.path for run in runs), expect=1)
    assert ("ml-kem-512 keygen" in result.stderr, "Mean error 0.00%, worst 11.11%" in result.stdout) == (True, True)


def test_cycles_that_agree_do_not_pass_if_a_call_failed(make_run):
    crashed = replace(calls(1, operation="encaps")[0], status="hard_fault", cycles=None)
    runs = make_run("simulated", calls(1000)), make_run("hardware", [*calls(1000), crashed])
    assert (
        "failed for ml-kem-512:clean in hardware" in pqpico("reconcile", *(run.path for run in runs), expect=1).stderr
    )


def test_another_cache_state_is_listed_as_not_compared(make_run):
    cold = [replace(sample, cache="cold") for sample in calls(1000)]
    result = reconcile(make_run("simulated", calls(1000)), make_run("hardware", cold))
    assert (result.rows, result.skipped[0].reason) == (
        [],
        "it was simulated with a warm cache, and measured with a cold cache",
    )


def test_other_binaries_are_compared_by_median_against_the_tolerance(make_run):
    runs = [
        make_run("simulated", calls(1010, 1020, 1090)).path,
        make_run("imported", calls(990, 1000, 1001, image="theirs")).path,
    ]
    result = pqpico_json("reconcile", *runs)
    wanted = {
        "scheme": "ml-kem-512",
        "impl": "clean",
        "operation": "keygen",
        "simulated_cycles": 1020,
        "measured_cycles": 1000,
        "error_percent": 2,
    }
    assert wanted.items() <= result["rows"][0].items()
    assert "The binaries differ" in result["notes"][0]
    pqpico("reconcile", *runs, "--tolerance", 1.9, expect=1)
    assert "Name the simulated run first" in pqpico("reconcile", *reversed(runs), expect=2).stderr


def test_signing_is_compared_by_its_costs_however_the_two_samples_fell(make_run):
    def signatures(seed, count, success):
        rng, samples = random.Random(seed), []
        for sample in calls(*[0] * count, scheme="ml-dsa-44", operation="sign", image=str(seed)):
            failures = ""
            while rng.random() > success:
                failures += rng.choice("zr")
            cycles = 9_000_000 + 3_000_000 * failures.count("z") + 4_000_000 * failures.count("r")
            samples.append(replace(sample, cycles=cycles, rejections=failures or "none"))
        return samples

    measured = make_run("imported", [replace(sample, rejections="") for sample in signatures(1, 100, success=0.25)])
    (row,) = reconcile(make_run("simulated", signatures(2, 12, success=0.1)), measured).rows
    found = [(item.simulated_cycles, item.measured_cycles) for item in (row, *row.steps)]
    assert found == [(9_000_000,) * 2, (3_000_000,) * 2, (4_000_000,) * 2]

    few = reconcile(make_run("simulated", signatures(2, 1, success=0.001), name="few"), measured)
    assert (few.rows, "too few signatures" in few.skipped[0].reason) == ([], True)

    one_input = make_run("imported", calls(*[15_000_000] * 50, scheme="ml-dsa-44", operation="sign"), name="same")
    assert reconcile(make_run("simulated", signatures(2, 12, success=0.1), name="ours"), one_input).rows == []


def test_an_operation_that_varies_with_its_inputs_is_not_compared_unpaired(make_run):
    result = reconcile(make_run("simulated", calls(100, 500)), make_run("imported", calls(200, 400, image="theirs")))
    assert (result.rows, len(result.skipped)) == ([], 1)


@pytest.mark.parametrize(
    ("ratios", "suspected"), [((133 / 125,) * 3, 125), ((1.2, 1.064, 0.9), None), ((1.005,) * 3, None)]
)
def test_one_ratio_that_explains_the_gap_casts_doubt_on_the_clock(make_run, ratios, suspected):
    work = dict(zip(("keygen", "encaps", "decaps"), ratios, strict=True))
    simulated = make_run("simulated", [call for name in work for call in calls(10**6, operation=name)])
    theirs = [
        call for name, ratio in work.items() for call in calls(round(10**6 * ratio), operation=name, image="theirs")
    ]
    result = reconcile(simulated, make_run("imported", theirs, clock_mhz=133))
    assert result.suspected_clock_mhz == suspected
    assert any("clock is suspect" in note for note in result.notes) == bool(suspected)


def page_without_plotly(path):
    text = path.read_text()
    return text[: text.index("<footer>")]


def test_the_report_says_whose_the_hardware_column_is_and_needs_no_network(make_run, tmp_path):
    report.write([make_run("simulated", calls(1_250_633))], tmp_path / "page.html")
    page = page_without_plotly(tmp_path / "page.html")
    assert "Simulation is 1.00% from published silicon" in page
    assert "from a different binary" in page
    assert "Chhetri" in page
    assert not re.search(r"""(src|href)=["']?(https?:)?//""", page)
    charts = [json.loads(chart) for chart in re.findall(r'application/json">(.*?)</script>', page)]
    assert charts[0]["data"][1] | {"x": [1_238_250], "y": [1_250_633]} == charts[0]["data"][1]


def test_a_stand_in_is_never_called_hardware(make_run, tmp_path):
    report.write([make_run("simulated", calls(1000)), make_run("stand-in", calls(1000))], tmp_path / "page.html")
    page = page_without_plotly(tmp_path / "page.html")
    assert "The stand-in is an emulator, not hardware" in page
    assert "from the board" not in page


def test_users_text_stays_text(make_run, tmp_path):
    hostile = "</script><img src=x onerror=alert(1)>"
    report.write([make_run("imported", calls(1000, scheme=hostile), credit=hostile)], tmp_path / "page.html")
    page = page_without_plotly(tmp_path / "page.html").lower()
    assert "<img" not in page
    assert "\\u003cimg" not in page  # plotly would read that as a tag
    assert "&lt;img src=x" in page


def test_an_empty_run_and_the_paper_alone_still_make_a_report(make_run, tmp_path):
    report.write([make_run("simulated", [])], tmp_path / "page.html")
    assert "No call has been timed" in page_without_plotly(tmp_path / "page.html")
    report.write([open_run("paper")], tmp_path / "page.html")
    assert "1,238,250" in page_without_plotly(tmp_path / "page.html")


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("run.json", '"format": 1', '"format": 2', "run.json is of format 2"),
        ("run.json", '"source"', "", "run.json is damaged at line 3"),
        ("run.json", '"imported"', '"guessed"', "run.json is damaged: source"),
        ("samples.csv", ",1000,", ",lots,", "samples.csv, line 2: cycles is 'lots'"),
        ("samples.csv", ",1000,", ",", "samples.csv, line 2: there are"),
        ("samples.csv", "cycles,", "", "samples.csv has no header"),
    ],
)
def test_a_damaged_folder_is_named(make_run, file, old, new, message):
    run = make_run("imported", calls(1000))
    (run.path / file).write_text((run.path / file).read_text().replace(old, new))
    assert message in pqpico("report", run.path, expect=2).stderr


def test_samples_that_a_spreadsheet_has_saved_read_the_same(make_run):
    run = make_run("imported", calls(1000, time_us=8.125))
    before, path = run.samples(), run.path / "samples.csv"
    path.write_bytes(path.read_text().replace(",", ";").replace(".", ",").replace("\n", "\r\n").encode("utf-8-sig"))
    assert run.samples() == before


def test_samples_whose_numbers_were_reformatted_read_the_same(make_run):
    run = make_run("imported", calls(1000, time_us=9706.5))
    before, path = run.samples(), run.path / "samples.csv"
    path.write_text(path.read_text().replace(",0,1000,9706.5", ",0.0,1000.0,9 706.5"))
    assert run.samples() == before


def only_the_fields_of(stored, read):
    """Later releases add fields, at any depth."""
    if isinstance(stored, dict):
        return {name: only_the_fields_of(value, read[name]) for name, value in stored.items()}
    return [only_the_fields_of(*pair) for pair in zip(stored, read, strict=True)] if isinstance(stored, list) else read


def test_a_folder_of_the_first_released_format_still_opens_whole(tmp_path):
    """tests/runs/format-1 was written by pqpico 0.1.0, and must never be edited. Its images are left out."""
    run = open_run(TESTS / "runs/format-1")
    stored = record_of(run.path)
    assert only_the_fields_of(stored, json.loads(run.record.model_dump_json())) == stored
    assert [str(sample.cycles) for sample in run.samples()] == [row["cycles"] for row in rows_of(run.path)]
    report.write([run], tmp_path / "page.html")
    assert "Every answer was right" in page_without_plotly(tmp_path / "page.html")
