"""What the report says, and that a name means one figure wherever it stands."""

import csv
import re
import shutil
import subprocess
from collections import defaultdict

import pytest

import pqpico as api
from pqpico.analysis.presenting import print_figures, report
from pqpico.analysis.presenting.report import drawing, quantities
from pqpico.analysis.statistics import shipped
from pqpico.api import stored_verdicts
from tests.analysis.pages import HOSTILE, all_rows, every_section, go, saved, settle, shown_rows
from tests.runs_made_up import calls, image, make_run
from tests.support import pqpico

pytestmark = pytest.mark.xdist_group("browser")


def table(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_every_section_is_there_with_the_right_figures(show):
    page = show("everything")
    assert sum(1 for _ in every_section(page)) == 15
    assert page.locator(".chart .main-svg:first-child").count() >= 15
    keygen = saved(page, "warm-times-ms")[0]
    assert (keygen["Implementation"], keygen["n"], keygen["Min"], keygen["p99"]) == (
        "ml-kem-512:clean -O3",
        "30",
        "10",
        "",
    )
    assert "n < 100" in page.locator("#warm-times-ms").text_content()
    assert [row["Operation"] for row in saved(page, "cold-times-ms")] == ["verify, 128 bytes"]
    assert saved(page, "memory-bytes")[0]["RAM in all"] == str(9000 + 200 + 16 + 800 + 1632)
    assert saved(page, "does-not-fit")[0]["It would need"] == "at least 512.0 KiB of SRAM"
    assert [list(row.values())[2:] for row in saved(page, "wire")[:1]] == [["800", "4", "4", "1"]]
    assert float(saved(page, "energy")[0]["Estimated mJ"]) == pytest.approx(10 * 3.3 * 0.024, rel=1e-4)
    assert float(saved(page, "implementations")[1]["Times as fast"]) == pytest.approx(2, rel=1e-4)
    assert float(saved(page, "builds")[1]["Over the fastest"]) == pytest.approx(20, rel=1e-4)
    assert [row["Mean ms"][:5] for row in saved(page, "paper-ii")[:2]] == ["9.94", "10.00"]  # not the -Os build
    assert {row["Simulated cycles"] for row in saved(page, "errors")[:3]} == {"1250014"}
    assert "That is over 4 ML-KEM and ML-DSA medians" in page.locator("header").inner_text()


def test_the_first_screen_says_whether_it_passed_how_far_to_trust_it_and_what_is_best(show):
    page = show("everything")
    assert page.locator("header").bounding_box()["height"] < 700
    assert page.locator("header h2").all_inner_texts() == [
        "Did it pass?",
        "How far can it be trusted?",
        "What is best for each job?",
    ]
    assert page.locator("[data-job=exchange] td").all_inner_texts()[:3:2] == [
        "ml-kem-512:fast 15.0 ms",
        "ml-kem-512:clean -Os 1,000 B",
    ]
    assert "Not compared: anything of fast" in page.locator("header").inner_text()
    reasons = {row[0]: row[2] for row in all_rows(page, "not-compared")}
    assert reasons["ml-kem-512:fast"] == "there is no measurement of it"
    assert reasons["ml-kem-512:clean -Os"] == "it was not built as the paper's code was"


@pytest.mark.parametrize("name", ["everything", "a board", "shipped"])
def test_a_name_has_one_figure_wherever_it_stands(show, name):
    """Of every table that names an operation, and of its detail."""
    cells = show(name).evaluate("""[
        ...all("tr[data-line]:not([data-line=''])").flatMap(row => [...row.cells].map((cell, index) =>
            [row.dataset.line, row.closest("table").tHead.rows[0].cells[index].textContent, cell.textContent])),
        ...Object.entries(DATA.details.lines).flatMap(([id, line]) => ["time", "memory"].flatMap(part =>
            line[part].map((text, index) => [id, DATA.details[part][index], text]))),
    ]""")
    figures = defaultdict(list)
    for line, heading, text in cells:
        if re.search(r"\d", text) and heading not in ("Implementation", "Operation"):
            figures[line, heading].append(text)
    # A signature's row of errors has further rows, one for each kind of rejection.
    own = ("Simulated (cycles)", "Published (cycles)", "Error (%)")
    assert {key: texts for key, texts in figures.items() if len(set(texts)) > 1 and key[1] not in own} == {}
    repeated = {heading for (_, heading), texts in figures.items() if len(texts) > 2}
    assert repeated >= {quantities.STALLED, quantities.SAMPLE_MEAN, quantities.N}


def test_each_kind_of_size_and_of_mean_has_its_own_name(written, reported_runs):
    folder, (run,) = written("everything"), reported_runs["everything"]
    memory, level, built = (
        table(folder / f"{name}.units.csv")[0] for name in ("memory-bytes", "kem-by-level", "images")
    )
    assert (memory["Flash, this operation (bytes)"], memory["Static RAM, this operation (bytes)"]) == ("4500", "16")
    assert level["Flash, all operations (bytes)"] == "5200"
    assert (built["Flash, without libraries (bytes)"], built["Static RAM, without libraries (bytes)"]) == ("1000", "0")
    (tail,) = table(folder / "signing-tail.units.csv")
    (energy,) = (row for row in table(folder / "energy.units.csv") if row["Operation"].startswith("sign"))
    assert energy["Mean (ms)"] == tail["Mean (ms)"] != tail["Sample's mean (ms)"]
    assert float(energy["Estimated energy (mJ)"]) == pytest.approx(float(energy["Mean (ms)"]) * 3.3 * 0.024)
    (answer,) = api.fit(run, need="ml-dsa-44:sign").answers
    assert (answer.total_ms, answer.p99_ms) == pytest.approx(
        (float(tail["Mean (ms)"]), float(tail["Computed p99 (ms)"])), abs=0.001
    )


def test_every_export_gives_its_units_clock_and_source(written):
    folder = written("everything")
    counts = re.compile(r"n|Same inputs|Times .*|Instructions|Cache misses|.* frames|Operations on .*")
    for path in set(folder.glob("*.units.csv")) - {folder / "checks.units.csv"}:
        first, name = table(path)[0], path.name.removesuffix(".units.csv")
        for heading in (heading for heading, cell in first.items() if re.fullmatch(r"-?[\d.]+", cell)):
            is_a_digest = heading.startswith("SHA-256")
            assert (
                re.search(r"\((ms|%|bytes|KiB|mJ|MHz|(kilo)?cycles)\)$", heading)
                or counts.fullmatch(heading)
                or is_a_digest
            )
        if name != "wire":
            assert ("simulated" in first["Figures from"], first["Clock (MHz)"]) == (True, "125")
            for suffix in ("md", "tex"):
                assert f"Source: {first['Figures from']}, at 125 MHz." in (folder / f"{name}.{suffix}").read_text()
    (percent,), (share,) = table(folder / "signing-tail.units.csv"), table(folder / "signing-tail.csv")
    assert float(percent["Chance of missing 500 ms (%)"]) == pytest.approx(
        100 * float(share["Chance of missing 500 ms"])
    )


def test_the_bare_csv_is_what_the_last_release_wrote(written, reported_runs, released, tmp_path):
    released("report", reported_runs["the first format"][0].path, "--out", tmp_path, "--tables", tmp_path)
    old = sorted(tmp_path.glob("*.csv"))
    assert len(old) > 8
    for path in old:
        before, now = table(path), table(written("the first format") / path.name)
        for row in (*before, *now):  # its errors' table had rounded this
            row["Stalled on flash"] = round(float(row.get("Stalled on flash") or 0), 2)
        assert list(map(list, map(dict.items, now))) == list(map(list, map(dict.items, before))), path.name


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_every_table_fits_the_page_of_a_plain_article(written, tmp_path):
    files = [path for name in ("shipped", "a board", "a user's names") for path in written(name).glob("*.tex")]
    body = "\n\n".join(path.read_text() for path in files)
    (tmp_path / "all.tex").write_text(f"\\documentclass{{article}}\\begin{{document}}\n{body}\\end{{document}}\n")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "-draftmode", "all.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace", check=True).stdout
    assert len(files) > 40
    assert re.findall(r"Overfull.*", log) == []


def test_a_folder_called_paper_is_not_taken_for_the_papers_figures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kem = image("ml-kem-512:clean")
    ours = make_run(tmp_path / "paper", [kem], calls(kem, "keygen", [1_250_000]))
    (comparison,) = report.write([ours], tmp_path / "page.html").comparisons
    assert (comparison.measured.source, comparison.measured_title) == ("imported", "Published")


def test_a_boards_error_is_split_into_core_and_cache(show):
    page = show("a board", width=390)
    assert "Simulation is 0.79% from the board" in page.locator("header").inner_text()
    row = saved(page, "errors")[0]
    assert (row["From misses"], row["From the core"]) == (str(-100 * 50), str(-10_000 + 100 * 50))
    assert page.locator(".chart").nth(1).locator(".point").count() == 3  # a marker for each error


@pytest.mark.parametrize(
    ("name", "verdict", "has_a_best"),
    [
        ("a partial run", "This run is incomplete", False),
        ("no calls", "This run is incomplete", False),
        ("a failure", "Checks failed for ml-kem-512:clean", False),
        ("a projection", "This is a projection to another chip", True),
        ("the paper", "These figures are imported", True),
        ("the first format", "Every answer was right", True),
    ],
)
def test_a_report_of_little_is_still_whole(show, name, verdict, has_a_best):
    page = show(name)
    assert verdict in page.locator("header").inner_text()
    assert page.locator("#best").is_visible() == has_a_best
    assert all(section.is_visible() for section in every_section(page))


def test_the_functions_of_someones_program_are_shown(show, caplog):
    page = show("someone's program", "view=memory")
    assert shown_rows(page, "memory-bytes")[0][:3] == ["firmware:own", "app::sign", "96"]
    assert shown_rows(go(page, "energy"), "energy")[0][2] == "2.000"
    assert "left out" not in caplog.text


def test_a_users_names_stay_text(show):
    page = show("a user's names")
    page.locator("#best .opens").first.click()
    assert page.locator("#detail-title").inner_text() == f"{HOSTILE}:clean keygen"
    page.keyboard.press("Escape")
    assert all(page.locator("img, i").count() == 0 for _ in every_section(page))
    assert f"ml-kem-512:{HOSTILE}" in map(str.strip, page.locator("#time-section .ytick").all_text_contents())
    assert f"{HOSTILE}:clean" in page.locator("#trade-off-chart .annotation").all_text_contents()
    assert saved(page, "implementations")[1]["Implementation"] == f"'{HOSTILE}"
    page.locator("#filter summary", has_text="Scheme").click()
    page.get_by_role("checkbox", name=HOSTILE, exact=True).first.check()
    page.reload()
    assert {row[0] for row in shown_rows(go(settle(page), "energy"), "energy")} == {f"{HOSTILE}:clean"}
    assert page.locator("img, i").count() == 0


def test_the_user_sets_the_supply_and_gets_each_table_as_files(reported_runs, tmp_path):
    options = ["--voltage", "1.8 V", "--current", "5mA", "--battery", "1Ah", "--deadline", "80ms", "--tables", tmp_path]
    pqpico("report", reported_runs["everything"][0].path, "--out", tmp_path / "page.html", *options)
    *_, energy_mj, operations = (tmp_path / "energy.csv").read_text().splitlines()[1].split(",")
    assert (float(energy_mj), float(operations)) == (pytest.approx(0.09, rel=1e-4), 3600 / 0.005 / 0.01)
    assert "Chance of missing 80.0 ms" in (tmp_path / "signing-tail.md").read_text()
    assert r"\begin{tabular}{llrrr}" in (tmp_path / "paper-vii.tex").read_text()


@pytest.mark.long
def test_with_no_run_it_shows_the_shipped_results_with_no_compiler_and_no_network(tmp_path):
    result = pqpico("report", cwd=tmp_path, PQPICO_CACHE=tmp_path / "cache", PQPICO_TABULATOR_PATH=tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert "tables do not sort" in result.stderr
    assert all(f">{cost}</td>" in page for cost in shipped.load().costs)


def test_a_stored_verdict_is_given_only_for_the_very_code_that_it_is_on():
    images = {str(cost): cost.image for cost in shipped.load().costs}
    found_in, built = stored_verdicts.found_in, images["ml-dsa-44:clean"]
    assert [kind for kind, function in found_in(built, "sign") if "make_hint" in function] == ["branch"]
    assert found_in(built, "keygen") == found_in(images["hqc-128:clean"], "decaps") == []
    assert found_in(built.model_copy(update={"parts": built.parts | {"sign": "other:4"}}), "sign") is None
    assert found_in(images["rsa-2048:mbedtls"], "keygen") is None  # too slow to be checked


@pytest.mark.long
def test_each_chart_is_saved_for_print_at_a_columns_width(reported_runs, tmp_path):
    pqpico("report", reported_runs["everything"][0].path, "--out", tmp_path, "--figures", tmp_path)
    drawn = sorted(tmp_path.glob("*.svg"))
    in_page = (tmp_path / "report.html").read_text().count('<div class="chart"')
    assert len([path for path in drawn if not path.name.startswith("trade-off")]) == in_page < len(drawn)
    for path in drawn:
        assert 'width="237.6pt"' in path.read_text()
        pdf = path.with_suffix(".pdf").read_bytes()
        assert (b"/MediaBox [ 0 0 237.6 " in pdf, b"/Type3" in pdf) == (True, False)
    assert "<!-- ml-kem-512:fast -->" in (tmp_path / "trade-off-exchange-flash.svg").read_text()


@pytest.mark.filterwarnings("error")
def test_a_chart_of_one_row_leaves_room_for_it_beside_a_long_legend():
    dots = [drawing.Dot("ml-kem-512:clean", name, 10) for name in ("keygen", "encaps", "decaps")]
    figure = print_figures.draw(drawing.dots(dots, "RAM", {"Class 1": 10, "Class 2": 50, "RP2040": 264}))
    figure.draw_without_rendering()
    assert figure.axes[0].get_position().height * figure.get_figheight() > 0.125


def test_a_users_name_is_text_in_a_figure_and_each_series_has_its_own_shape():
    dots = [drawing.Dot("a$\\frac$<b>", name, value) for value, name in enumerate("xyz", 1)]
    chart = drawing.dots(dots, "ms")
    assert b"<!-- a$\\frac$&lt;b&gt; -->" in print_figures.render(chart)["svg"]
    shapes = [
        series.get_paths()[0] for series in print_figures.draw(chart).axes[0].collections if series.get_label() in "xyz"
    ]
    assert len({shape.vertices.tobytes() for shape in shapes}) == 3
