"""Every count, size and rate has a stated limit, and what is beyond it is refused before any work."""

import json
import re
import shutil
from pathlib import Path

import pytest
import typer.main
from typer.testing import CliRunner

from pqpico import catalog
from pqpico.cli import app
from pqpico.errors import InputError
from pqpico.files import read_input
from tests.support import ROOT, TESTS, pqpico, pqpico_json

HOT = """
function _start
    ldr r4, =2500
1:  bl hot
    subs r4, #1
    bne 1b
    bkpt
function hot
    movs r0, #1
    bx lr
"""


@pytest.fixture
def refusal(tmp_path, monkeypatch):
    """The error of a command. Its cache is a file, so that a command which got as far as building fails otherwise."""
    (tmp_path / "cache").touch()
    monkeypatch.setenv("PQPICO_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)

    def refusal(command):
        error = CliRunner().invoke(app, command.split()).exception
        assert isinstance(error, InputError), repr(error)
        return str(error)

    return refusal


def test_the_manual_states_every_limit():
    from pqpico import limits

    stated = re.findall(r"^\| `([A-Z_]+)` \| (.*?) \|", (ROOT / "docs/limits.md").read_text(), re.MULTILINE)
    assert stated == [(name, str(item)) for name, item in vars(limits).items() if isinstance(item, limits.Limit)]


def test_no_whole_number_option_is_without_a_limit():
    checked_in_the_command = {"--clock", "--multiplier"}
    numbers = [
        (name, option)
        for name, command in typer.main.get_command(app).commands.items()
        for option in command.params
        if option.type_descriptor.annotation is int and option.opts[0] not in checked_in_the_command
    ]
    assert len(numbers) > 10
    assert [(name, option.opts[0]) for name, option in numbers if option.callback is None] == []


@pytest.mark.parametrize(
    "command",
    [
        "sim ml-kem-512 --runs=1000000000",
        "sim ml-kem-512 --runs=0",
        "sim ml-kem-512 --jobs=1000000",
        f"sim ml-kem-512 --seed={10**200}",
        "sim ml-kem-512 --msg-bytes=1000000M",
        "sweep ml-kem-512 --runs=1000000000",
        "call ml-kem-512 keygen --flash-wait-states=256",
        "handshake ml-kem-512 ml-dsa-44 chacha20-poly1305 --msg-bytes=1000000M",
        "profile ml-kem-512 keygen --run=1000000000",
        "profile ml-kem-512 keygen --top=-1",
        "profile ml-kem-512 keygen --sram-budget=99999999M",
        "ct ml-kem-512 --runs=1000000000",
        "ct ml-kem-512 --secrets=1000000000",
        "bench --runs=1000000000",
        "import log.csv --clock=1e-9",
        "import log.csv --clock=nan",
        "reconcile paper paper --tolerance=inf",
        "compare paper paper --tolerance=1e300",
        "fit --clock=0.000000001",
        "fit --clock=1000000000",
        "fit --deadline=1000000000000s",
        "fit --energy=1000000000000J",
        "fit --voltage=1000000",
        "fit --current=1000000A",
        "fit --ram=99999999M",
        "fit --link=lora --frames=1000000000000",
        "report paper --battery=1000000000000",
        "report paper --deadline=0.000000000001",
    ],
)
def test_an_option_beyond_its_limit_is_refused_by_name(refusal, command):
    option = command.split()[-1].partition("=")[0]
    assert re.match(rf"{option} is .*, and must be from ", refusal(command))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        # Three operations, and 3 x 2 x 2 builds.
        ("sweep ml-kem-512:clean --runs 20000", "timed calls, over all images, operations and messages, is 720,000"),
        ("sim sha-256:mbedtls --runs 100000 --msg-bytes 64K", "inputs and answers of all the calls is 6,556,800,000"),
        ("fit" + " --need sig:verify --need kem:encaps" * 5, "combinations"),
    ],
)
def test_a_product_beyond_its_limit_is_refused(refusal, command, cause):
    assert cause in refusal(command)


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("family.toml", "sum = 1,", "sum = inf,", "typical_ms.sum: .* is inf ms"),
        ("family.toml", "sum = 1,", "sum = 1e-320,", "typical_ms.sum"),
        ("family.toml", "total = 4", "total = 4_000_000_000", "is 4,000,000,000 bytes"),
        ("family.toml", "total = 4", "total = [4, 2]", "Give the least first"),
        ("family.toml", "[64, 1024]", "[64, 4_000_000_000]", "msg_bytes.1"),
        ("family.toml", "[64, 1024]", "[" * 5000 + "]" * 5000, "nesting"),
        ("family.toml", "[64, 1024]", "[" + "1," * 20_000 + "]", "is 20,000"),
        ("family.toml", "[64, 1024]", "[64]\npaper_runs = { sum = 1_000_000_000 }", "paper_runs.sum"),
        ("family.toml", "toy-kernels-1]", "x" * 300 + "]", "is 300 characters"),
        ("c/manifest.toml", "files", "heap_bytes = 5_000_000_000\nfiles", "heap_bytes"),
        ("c/manifest.toml", "files", 'cflags = ["\\u0000"]\nfiles', "NUL"),
    ],
    ids=lambda value: value[:24],
)
def test_a_schemes_files_have_limits(tmp_path, file, old, new, cause):
    path = shutil.copytree(TESTS / "toys/toy-kernels", tmp_path / "toy-kernels") / file
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=cause):
        catalog.load([tmp_path])


def test_a_file_without_end_is_refused():
    with pytest.raises(InputError, match="goes on past 256 MB"):
        read_input(Path("/dev/zero"))


def test_every_measured_call_comes_back_from_the_disk(assemble):
    program = assemble(HOT)
    calls = pqpico_json("exec", program, "--measure", "hot")["calls"]
    # movs takes one cycle, and bx two.
    assert [(call["symbol"], call["cycles"]) for call in calls] == [("hot", 3)] * 2500
    assert len(pqpico("exec", program, "--measure", "hot").stdout.splitlines()) == 1 + 2500


def test_a_program_is_stopped_at_the_limit_of_measured_calls(assemble, execute, monkeypatch):
    from pqpico import limits

    monkeypatch.setattr(limits, "MEASURED_CALLS", limits.Limit(0, 2000))
    with pytest.raises(InputError, match="measured calls is 2,001"):
        execute(assemble(HOT), "hot")


def test_long_json_is_json(capsys):
    from pqpico.cli.output import print_long_json

    print_long_json({"a": 1, "b": []}, lists={"b": iter([{"c": 2}, 3]), "d": []}, texts={"e": ['"\n', "\x1b\\"]})
    assert json.loads(capsys.readouterr().out) == {"a": 1, "b": [{"c": 2}, 3], "d": [], "e": '"\n\x1b\\'}
