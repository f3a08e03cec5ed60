"""The public functions that read run folders."""

import inspect

import pytest
import typer.main
from typer.testing import CliRunner

import pqpico
from pqpico.cli import app
from tests.runs_made_up import calls, image, make_run

pytestmark = pytest.mark.quick

KEM = image("ml-kem-512:clean")


@pytest.fixture(autouse=True)
def _prints_nothing(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    assert capfd.readouterr() == ("", "")


@pytest.fixture
def keygen(tmp_path):
    """Makes a run in which keygen takes so many cycles."""

    def keygen(cycles):
        samples = calls(KEM, "keygen", [cycles] * 3, stack_bytes=900, heap_bytes=0)
        return make_run(tmp_path / str(cycles), [KEM], samples)

    return keygen


@pytest.mark.parametrize("command", ["report", "import", "reconcile", "compare", "fit", "claims", "calibrate"])
def test_the_keywords_are_the_commands_options_with_their_defaults(command):
    function = getattr(pqpico, "import_logs" if command == "import" else command)
    keywords = {
        f"--{name.replace('_', '-')}": None if item.default is item.empty else item.default
        for name, item in inspect.signature(function).parameters.items()
        if item.kind is item.KEYWORD_ONLY
    }
    parameters = typer.main.get_command(app).commands[command].params
    options = {item.opts[0]: item.default for item in parameters if item.opts[0].startswith("--")}
    assert keywords == {name: default for name, default in options.items() if name != "--json"}


def test_a_run_may_be_a_text_a_path_or_a_result(keygen):
    run = keygen(1000)
    for name in (str(run.path), run.path, run, pqpico.open_run(run)):
        assert pqpico.open_run(name).to_frame()["cycles"].tolist() == [1000] * 3


def test_a_regression_is_a_result_that_raises_when_checked(keygen):
    old, new = keygen(1000), keygen(1020)
    result = pqpico.compare(old, new, metric="cycles")
    assert (result.passed, [row.change_percent for row in result.rows]) == (False, [2])
    assert "WORSE" in result.to_markdown()
    with pytest.raises(pqpico.CheckError, match="keygen: cycles is worse"):
        result.check()
    assert pqpico.compare(old, new, tolerance="2%").passed
    assert pqpico.compare(new, old, tolerance="-1", metric=["cycles"]).passed


def test_an_imported_log_reconciles_within_a_tolerance(keygen, tmp_path):
    (tmp_path / "log.csv").write_text("algorithm,operation,security_level,time_us\nML-KEM,keygen,512,8\n")
    measured, simulated = pqpico.import_logs("log.csv", clock=125, out="board"), keygen(1020)
    assert [row.median for row in measured.rows] == [1000]
    assert [row.error_percent for row in pqpico.reconcile(simulated, measured, only="ml-kem-*").rows] == [2]
    assert [pqpico.reconcile(simulated, measured, tolerance=limit).passed for limit in (1, 3)] == [False, True]


def test_a_number_means_what_it_does_on_the_command_line(keygen):
    run, device = keygen(125_000), {"operation": "keygen", "frames": 4}
    numbers = pqpico.fit(run, **device, ram=16384, deadline=0.1, clock=25, link=222, voltage=2, current=10)
    texts = pqpico.fit(
        run, **device, ram="16K", deadline="100ms", clock="25MHz", link="lora", voltage="2V", current="10mA"
    )
    assert numbers == texts
    # 125,000 cycles at 25 MHz, drawing 20 mW.
    assert [(answer.total_ms, answer.energy_mj) for answer in numbers.fitting] == [(5, 0.1)]
    assert pqpico.fit(run, operation="keygen", ram=100).problem == "Nothing fits."


def test_a_report_goes_into_its_run(keygen):
    run = keygen(1000)
    assert pqpico.report(run, battery=1234) == run.path / "report.html"
    assert "Your battery (1,234 mAh" in (run.path / "report.html").read_text()


@pytest.mark.parametrize(
    ("command", "call"),
    [
        ("fit --ram 0", lambda: pqpico.fit(ram=0)),
        ("fit --clock 1000000000", lambda: pqpico.fit(clock=1e9)),
        ("fit --current 1000000", lambda: pqpico.fit(current=1000000)),
        ("fit --energy 5", lambda: pqpico.fit(energy=5)),
        ("fit --level 6", lambda: pqpico.fit(level=6)),
        ("fit --frames 2", lambda: pqpico.fit(frames=2)),
        ("compare paper paper --tolerance nan", lambda: pqpico.compare("paper", "paper", tolerance=float("nan"))),
        ("import log.csv --clock 1e-9", lambda: pqpico.import_logs("log.csv", clock=1e-9)),
        ("report missing", lambda: pqpico.report("missing")),
        ("calibrate missing", lambda: pqpico.calibrate("missing")),
        ("claims missing", lambda: pqpico.claims("missing")),
    ],
)
def test_a_wrong_value_is_refused_in_the_commands_words(command, call):
    with pytest.raises(pqpico.InputError) as caught:
        call()
    assert str(caught.value) == str(CliRunner().invoke(app, command.split()).exception)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: pqpico.open_run(None), "must be a path"),
        (lambda: pqpico.fit(ram=1.5), "--ram is 1.5, and must be a whole number"),
        (lambda: pqpico.fit(level=0), "--level is 0"),
        (lambda: pqpico.fit(deadline=True), "--deadline is True"),
        (lambda: pqpico.compare("paper", "paper", metric="speed"), "--metric is 'speed'. Choose from: cycles"),
        (lambda: pqpico.compare("paper", "paper", strict="no"), "--strict is 'no'"),
        (lambda: pqpico.reconcile("paper", "paper", tolerance=-1), "--tolerance is -1"),
        (lambda: pqpico.import_logs([], clock=125), "at least one file"),
    ],
)
def test_what_no_command_line_could_give_is_refused_too(call, cause):
    with pytest.raises(pqpico.InputError, match=cause):
        call()
