"""A run folder from someone else is data."""

import json
import os
import shutil

import pytest

from pqpico.analysis.presenting.flame import flame_graph
from pqpico.errors import InputError
from pqpico.hw_validation.bench import command_words
from pqpico.runs.folder import Run
from pqpico.runs.profile import Context, Profile
from tests.support import TESTS, pqpico, record_of

MARKER = "${{1+1}}"
ODD = "a; b\"c'$d@e#f${{1+1}}\N{LATIN SMALL LETTER E WITH ACUTE},=:[x]*\\%{H}"
SCHEME = "toy-kem-1"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A campaign of one shard, made where every path has characters that some tool gives a meaning."""
    odd = tmp_path_factory.mktemp("received") / ODD
    shutil.copytree(TESTS / "toys", odd / "toys")
    (odd / "tmp").mkdir()
    options = ("--scheme-dir", odd / "toys", "--runs", 1, "--shard", "1/1", "--out", odd / "run")
    pqpico("sim", SCHEME, *options, TMPDIR=odd / "tmp")
    return odd / "run"


@pytest.fixture
def run(original, tmp_path):
    return shutil.copytree(original, tmp_path / "run")


def replace_in(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


def set_in_record(run, place, value):
    record = holder = record_of(run)
    *path, last = (int(key) if key.isdigit() else key for key in place.split("."))
    for key in path:
        holder = holder[key]
    holder[last] = value
    (run / "run.json").write_text(json.dumps(record))


def refusal(run):
    with pytest.raises(InputError) as caught:
        Run.open(run)
    return str(caught.value)


def merge_refusal(run):
    message = pqpico("merge", run, "--out", run.with_name("merged"), expect=2).stderr
    assert not run.with_name("merged").exists()
    return message


def test_odd_paths_stay_text(original):
    (checks,) = record_of(original)["checks"].values()
    assert checks["passed"] > 0
    assert not checks["failures"]
    assert (original / "robot/log.html").exists()


@pytest.mark.parametrize("name", [MARKER, "../outside", "/outside", "a\nb", "a    b", "--help", "", "x" * 300])
@pytest.mark.parametrize(
    "place",
    [
        "images.0.name",
        "images.0.scheme",
        "images.0.impl",
        "probes.name",
        "shard.members.0",
        f"schemes.{SCHEME}.name",
        f"schemes.{SCHEME}.operations.keygen.name",
        f"schemes.{SCHEME}.operations.encaps.inputs.0.name",
    ],
)
def test_a_name_must_be_plain(run, place, name):
    set_in_record(run, place, name)
    assert f"has the name {name[:80]!r}" in refusal(run)


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        ("clock_mhz", 1e-9, "clock_mhz is 1e-09 MHz"),
        ("clock_mhz", float("inf"), "damaged at line 1"),
        ("campaign.runs", 10**9, "campaign.runs is 1,000,000,000"),
        ("campaign.timeout_s", -1, "campaign.timeout_s is -1 s"),
        ("shard.count", 10**12, "shard.count is"),
        ("shard.index", 2, "shard.index is 2"),
        ("timing_model.miss_overhead_cycles", -1, "miss_overhead_cycles is -1"),
        ("images.0.settings.clock_mhz", 0, "is 0 MHz"),
        ("images.0.sizes.flash_bytes", 10**400, "flash_bytes"),
        ("images.0.parts", {"keygen": "abc:many"}, "the parts of"),
        ("images.0.scheme", "other", "not among its schemes"),
        ("images", [], "not among its images"),
        (f"schemes.{SCHEME}.operations.keygen.typical_ms", 0, "typical_ms"),
        (f"schemes.{SCHEME}.operations.encaps.inputs.0.min_bytes", 10**12, "1,000,000,000,000 bytes"),
        ("replay_of", "..", "only a run of `hw`"),
        ("credit", "\ud800", "damaged at line 1"),
    ],
)
def test_an_absurd_value_is_named(run, place, value, cause):
    set_in_record(run, place, value)
    assert cause in refusal(run)


def test_nesting_without_end_is_damage(run):
    (run / "run.json").write_text("[" * 100_000)
    assert "recursion limit" in refusal(run)


def test_absurd_files_are_refused_unread(run):
    with (run / "sparse").open("wb") as file:
        file.truncate(2**35)
    assert "sparse, the size of" in refusal(run)
    (run / "sparse").unlink()
    (run / ("a/" * 40)).mkdir(parents=True)
    assert "depth of the folders" in refusal(run)


@pytest.mark.parametrize("inside", ["run.json", "samples.csv", "images", "images/*.elf", "inputs/*", "robot", "*.html"])
def test_a_link_is_refused_wherever_it_is(run, tmp_path, inside):
    link = next(run.glob(inside))
    link.symlink_to(link.rename(tmp_path / "outside"))
    assert f"{link} is a symbolic link" in refusal(run)


def test_a_pipe_is_refused_and_a_link_to_the_whole_folder_is_not(run, tmp_path):
    (tmp_path / "latest").symlink_to(run)
    assert Run.open(tmp_path / "latest").path == run
    os.mkfifo(run / "summary.csv")
    assert "summary.csv is a pipe" in refusal(run)


@pytest.mark.parametrize(
    "command",
    [
        "report run",
        "merge run --out merged",
        "compare run run",
        "reconcile run paper",
        "fit run",
        "calibrate run",
        "hw run --stand-in renode",
        "sim --resume --out run",
        "profile sha-256 hash --save run",
    ],
)
def test_every_command_refuses_a_link_and_writes_nothing_through_it(run, tmp_path, command):
    (tmp_path / "outside").mkdir()
    (run / "profiles").symlink_to(tmp_path / "outside")
    assert "profiles is a symbolic link" in pqpico(*command.split(), cwd=tmp_path, expect=2).stderr
    assert not list((tmp_path / "outside").iterdir())


def test_a_stored_value_is_named_by_its_digest_alone(run):
    replace_in(run / f"inputs/{SCHEME}.jsonl", '"inputs":{', '"inputs":{"pk":"@../../outside",')
    assert "is not @ and the 64 digits" in refusal(run)


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        (f"inputs/{SCHEME}.jsonl", '"operation":"keygen"', f'"operation":"{MARKER}"', "has no operation"),
        (f"inputs/{SCHEME}.jsonl", '"pk":', '"other":', "has no field 'other'"),
        ("robot/output.xml", "</robot>", "", "output.xml is damaged"),
        ("robot/output.xml", '<meta name="Image">', '<meta name="Image">x', "not an image of the run"),
    ],
)
def test_merge_reads_everything_before_it_writes(run, file, old, new, cause):
    replace_in(run / file, old, new)
    assert cause in merge_refusal(run)


def test_an_elf_that_is_not_its_uf2_is_not_used(run):
    record = record_of(run)
    shutil.copy(*(run / f"images/{image['name']}.elf" for image in (record["probes"], record["images"][0])))
    assert "elf is not the image that was built" in merge_refusal(run)
    assert "elf is not the image that was built" in pqpico("hw", run, "--stand-in", "renode", expect=2).stderr


def test_a_shards_html_is_text_in_the_merged_log(run, tmp_path):
    replace_in(run / "robot/output.xml", 'level="INFO">', 'level="INFO" html="true">&lt;b&gt;')
    pqpico("merge", run, "--out", tmp_path / ODD)
    merged = (tmp_path / ODD / "robot/output.xml").read_text()
    assert "&lt;b&gt;" in merged
    assert 'html="true"' not in merged


def test_the_run_that_was_replayed_is_validated_and_a_loop_ends(run, tmp_path):
    other = shutil.copytree(run, tmp_path / "other")
    for one, replayed in ((run, other), (other, run)):
        set_in_record(one, "source", "stand-in")
        set_in_record(one, "replay_of", str(replayed))
    pqpico("report", run)
    (other / "link").symlink_to(tmp_path)
    assert "link is a symbolic link" in pqpico("report", run, expect=2).stderr


def test_a_terminal_is_not_given_a_folders_control_characters(run):
    set_in_record(run, "warnings", ["\x1b[1m[bold]loud"])
    assert "\\x1b[1m[bold]loud" in pqpico("sim", "--resume", "--out", run).stdout


@pytest.mark.parametrize("name", ["a;b", "a:b", "a,b", 'a"b', "a${b}", "a[b"])
def test_a_cache_that_cmake_cannot_take_is_refused_before_anything_is_fetched(tmp_path, name):
    message = pqpico("build", "sha-256", expect=2, PQPICO_CACHE=tmp_path / name).stderr
    assert "PQPICO_CACHE" in message
    assert repr(name[1:].removesuffix("}").removesuffix("b")) in message
    assert not list(tmp_path.iterdir())


def test_a_scheme_folder_with_a_line_break_is_refused(tmp_path):
    folder = shutil.copytree(TESTS / "toys", tmp_path / "a\nb")
    assert "control character" in pqpico("list", "--scheme-dir", folder, expect=2).stderr


def test_a_placeholder_in_a_folders_name_is_not_filled_in():
    assert command_words("flash {uf2}", "{elf}/a.uf2", "b.elf") == ["flash", "{elf}/a.uf2"]


def test_a_flame_graph_of_any_depth_has_a_bounded_height():
    chain = [Context(depth - 1, 0, "again", 1, 1, 1, 0) for depth in range(1000)]
    (boxes,) = flame_graph(Profile.model_construct(contexts=chain, cycles=1000, groups={})).data
    assert list(boxes.values) == list(range(1000, 1000 - 256, -1))
