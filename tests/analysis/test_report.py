"""The report, as Chromium shows it with no network."""

import csv
import io
import shutil
from urllib.parse import unquote

import pytest
from playwright.sync_api import sync_playwright

from pqpico.analysis.presenting import report
from pqpico.analysis.reading.runs import open_run
from pqpico.images.settings import BuildSettings
from pqpico.runs.record import Misfit
from tests.runs_made_up import calls, image, make_run, signatures
from tests.support import TESTS, pqpico

pytestmark = pytest.mark.xdist_group("browser")

HOSTILE = "=x</script><img src=x onerror=alert(1)>\\input{y}"
FIGURES = {"stack_bytes": 9000, "heap_bytes": 200, "xip_misses": 10, "stall_cycles": 480, "instructions": 900_000}
KEM, FAST, SMALL = image("ml-kem-512:clean"), image("ml-kem-512:fast"), image("ml-kem-512:clean", "small", opt="Os")
DSA, BIG = image("ml-dsa-44:clean"), image("mceliece348864:clean")


def kem_calls(of, cycles, **figures):
    spread = [cycles + step for step in range(30)]
    return [call for name in ("keygen", "encaps", "decaps") for call in calls(of, name, spread, **FIGURES | figures)]


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    misfit = Misfit(
        scheme=BIG.scheme,
        impl="clean",
        operation="keygen",
        image=BIG.name,
        settings=BuildSettings(),
        needed_bytes=2**19,
        basis="stated",
    )
    everything = [
        *kem_calls(KEM, 1_250_000),
        *kem_calls(SMALL, 1_500_000),
        *kem_calls(FAST, 625_000),
        *signatures(DSA, 100, **FIGURES),
        *calls(DSA, "verify", [5_500_000] * 3, msg_bytes=128, cache="cold", **FIGURES),
        *calls(BIG, "keygen", [None], status="does_not_fit"),
    ]
    odd = image(f"ml-kem-512:{HOSTILE}")
    return {
        "everything": [make_run(folder / "all", [KEM, SMALL, FAST, DSA, BIG], everything, does_not_fit=[misfit])],
        "a board": [
            make_run(folder / "simulated", [KEM], kem_calls(KEM, 1_250_000)),
            make_run(folder / "board", [KEM], kem_calls(KEM, 1_260_000, xip_misses=110), "hardware"),
        ],
        "a partial run": [make_run(folder / "part", [KEM, DSA], signatures(DSA, 1), complete=False, checks={})],
        "no calls": [make_run(folder / "empty", [KEM], [], complete=False, checks={})],
        "a failure": [
            make_run(folder / "bad", [KEM], calls(KEM, "keygen", [None], status="wrong_answer"), failing=[KEM])
        ],
        "a user's names": [make_run(folder / "<i>", [KEM, odd], kem_calls(KEM, 9000) + kem_calls(odd, 8000))],
        "the paper": [open_run("paper")],
        "the first format": [open_run(TESTS / "runs/format-1")],
    }


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def show(runs, browser, tmp_path):
    """Fails on any request but the page's own, any word in the console, and any chart that has drawn nothing."""
    context, trouble = browser.new_context(offline=True), []

    def show(name, width=1280):
        path, page = tmp_path / "report.html", context.new_page()
        report.write(runs[name], path)
        page.set_viewport_size({"width": width, "height": 800})
        page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda item: trouble.append(str(item)))
        page.goto(path.as_uri())
        page.wait_for_function(
            "[...document.querySelectorAll('.chart')].every(chart => chart.querySelector('.main-svg'))"
        )
        assert page.locator(".chart:not(:has(.trace path))").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        return page

    yield show
    context.close()
    assert trouble == []


def saved(page, name):
    link = page.locator(f"a[download='{name}.csv']").get_attribute("href")
    return list(csv.DictReader(io.StringIO(unquote(link.partition(",")[2]))))


def test_every_section_is_there_with_the_right_figures(show):
    page = show("everything")
    assert page.locator("h2").count() == 12
    assert page.locator(".chart").count() >= 15
    keygen = saved(page, "warm-times-ms")[0]
    assert (keygen["Implementation"], keygen["n"], keygen["Min"], keygen["p99"]) == (
        "ml-kem-512:clean -O3",
        "30",
        "10",
        "",
    )
    assert "n < 100" in page.locator("#warm-times-ms").inner_text()
    assert [row["Operation"] for row in saved(page, "cold-times-ms")] == ["verify, 128 bytes"]
    assert saved(page, "memory-bytes")[0]["RAM in all"] == str(9000 + 200 + 800 + 1632)
    assert saved(page, "does-not-fit")[0]["It would need"] == "at least 512.0 KiB of SRAM"
    assert [list(row.values())[2:] for row in saved(page, "wire")[:1]] == [["800", "4", "4", "1"]]
    assert float(saved(page, "energy")[0]["Estimated mJ"]) == pytest.approx(10 * 3.3 * 0.024, rel=1e-4)
    assert float(saved(page, "implementations")[1]["Times as fast"]) == pytest.approx(2, rel=1e-4)
    assert float(saved(page, "builds")[1]["Over the fastest"]) == pytest.approx(20, rel=1e-4)
    assert [row["Mean ms"][:5] for row in saved(page, "paper-ii")[:2]] == ["9.94", "10.00"]  # not the -Os build
    assert {row["Simulated cycles"] for row in saved(page, "errors")[:3]} == {"1250014"}
    assert "That is over 4 ML-KEM and ML-DSA medians" in page.locator("header").inner_text()


def test_on_a_phone_every_chart_keeps_room_for_its_data(show):
    page = show("everything", width=360)
    sizes = page.evaluate("[...document.querySelectorAll('.chart')].map(chart => chart._fullLayout._size)")
    assert min(size["w"] for size in sizes) > 150
    assert min(size["h"] for size in sizes) > 15


def test_charts_take_the_width_of_the_paper_and_then_of_the_screen_again(show):
    page = show("the first format")
    widest = "Math.max(...[...document.querySelectorAll('.chart')].map(chart => chart._fullLayout.width))"
    on_screen = page.evaluate(widest)
    assert page.evaluate(f"dispatchEvent(new Event('beforeprint')), {widest}") == pytest.approx(180 / 25.4 * 96, abs=1)
    assert page.evaluate(f"dispatchEvent(new Event('afterprint')), {widest}") == on_screen > 1000


def test_a_folder_called_paper_is_not_taken_for_the_papers_figures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ours = make_run(tmp_path / "paper", [KEM], kem_calls(KEM, 1_250_000))
    (comparison,) = report.write([ours], tmp_path / "page.html").comparisons
    assert (comparison.measured.source, comparison.measured_title) == ("imported", "Published")


def test_a_boards_error_is_split_into_core_and_cache(show):
    page = show("a board", width=390)
    assert "Simulation is 0.79% from the board" in page.locator("header").inner_text()
    row = saved(page, "errors")[0]
    assert (row["From misses"], row["From the core"]) == (str(-100 * 50), str(-10_000 + 100 * 50))


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("a partial run", "This run is incomplete"),
        ("no calls", "This run is incomplete"),
        ("a failure", "Checks failed for ml-kem-512:clean"),
        ("the paper", "These figures are imported"),
        ("the first format", "Every answer was right"),
    ],
)
def test_a_report_of_little_is_still_whole(show, name, verdict):
    page = show(name)
    assert verdict in page.locator("header").inner_text()
    assert page.locator("footer").is_visible()


def test_a_users_names_stay_text(show):
    page = show("a user's names")
    assert page.locator("img, i").count() == 0
    assert f"ml-kem-512:{HOSTILE}" in map(str.strip, page.locator("#time-section .ytick").all_text_contents())
    assert saved(page, "implementations")[1]["Implementation"] == f"'{HOSTILE}"


def test_the_user_sets_the_supply_and_gets_each_table_as_files(runs, tmp_path):
    options = ["--voltage", "1.8 V", "--current", "5mA", "--battery", "1Ah", "--deadline", "80ms", "--tables", tmp_path]
    pqpico("report", runs["everything"][0].path, "--out", tmp_path / "page.html", *options)
    *_, energy_mj, operations = (tmp_path / "energy.csv").read_text().splitlines()[1].split(",")
    assert (float(energy_mj), float(operations)) == (pytest.approx(0.09, rel=1e-4), 3600 / 0.005 / 0.01)
    assert "Chance of missing 80.0 ms" in (tmp_path / "signing-tail.md").read_text()
    assert (tmp_path / "paper-vii.tex").read_text().startswith(r"\begin{tabular}{llrrr}")
