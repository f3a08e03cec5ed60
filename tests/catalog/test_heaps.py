"""Folders that allocate more than the default heap."""

import csv

import pytest

import pqpico as api
from pqpico.errors import CheckError
from tests.catalog.troubles import troubled
from tests.support import pqpico, record_of, rows_of

pytestmark = pytest.mark.xdist_group("heaps")

# Key generation and verification each fit, but under no one division. Signing fits under none.
HUNGRY = """
#include <stdlib.h>
#define ALLOCATE(bytes) volatile uint8_t *block = malloc(bytes); block[0] = block[bytes - 1] = 1; free((void *)block)
#define IN_KEYGEN ALLOCATE(190000)
#define IN_SIGN ALLOCATE(150000); HOLD(, 150000)
#define IN_VERIFY ALLOCATE(30000); HOLD(, 170000)
"""


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    troubled(root := tmp_path_factory.mktemp("checkout"), "hungry/ref", HUNGRY)
    return root


@pytest.fixture(scope="module")
def run(checkout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    pqpico("sim", "hungry", "--scheme-dir", checkout, "--runs", 1, "--jobs", 1, "--out", folder)
    return folder


def by_operation(run):
    return {row["operation"]: row for row in rows_of(run)}


def test_each_operation_gets_the_heap_that_it_needs_or_truly_does_not_fit(run):
    rows = by_operation(run)
    assert [rows[name]["status"] for name in ("keygen", "sign", "verify")] == ["0", "does_not_fit", "0"]
    assert 190_000 <= int(rows["keygen"]["heap_bytes"]) < 191_000
    assert (int(rows["verify"]["heap_bytes"]) // 1000, int(rows["verify"]["stack_bytes"]) // 1000) == (30, 170)
    (misfit,) = record_of(run)["does_not_fit"]
    assert (misfit["basis"], 262_144 < misfit["needed_bytes"] < 320_000) == ("heap", True)


def test_a_replay_keeps_the_row_that_does_not_fit(run, tmp_path):
    pqpico("hw", run, "--stand-in", "renode", "--out", tmp_path / "replay")
    assert {name: row["status"] for name, row in by_operation(tmp_path / "replay").items()} == {
        name: row["status"] for name, row in by_operation(run).items()
    }


def test_a_survey_finds_the_same(checkout, tmp_path):
    api.survey(scheme_dir=checkout, out=tmp_path)
    rows = list(csv.DictReader((tmp_path / "survey.csv").read_text().splitlines()))
    assert [row["result"] for row in rows] == ["ok, alone", "does_not_fit", "ok, alone"]
    assert int(rows[0]["heap"]) // 1000 == 190


def test_call_profile_and_watch_find_the_heap_too(run, checkout):
    cycles = int(by_operation(run)["keygen"]["cycles"])
    assert api.call("hungry", "keygen", scheme_dir=checkout).heap_bytes >= 190_000
    assert api.profile("hungry", "keygen", scheme_dir=checkout).profile.cycles == cycles
    (tried,) = api.watch("hungry", operation="keygen", scheme_dir=checkout, tries=1)
    assert [item.cycles for item in tried.operations] == [cycles]


def test_a_frame_that_is_too_big_by_itself_is_not_charged_for_the_heap_that_was_tried(tmp_path):
    late = "__attribute__((noinline)) static void deep(void) { volatile char held[400000]; held[0] = 1; }\n"
    troubled(tmp_path, "hungry/ref", late + HUNGRY.replace("ALLOCATE(190000)", "ALLOCATE(9000); deep()"))
    with pytest.raises(api.MisfitError) as caught:
        api.call("hungry", "keygen", scheme_dir=tmp_path)
    assert 400_000 < caught.value.misfit.needed_bytes < 420_000


def test_a_heap_that_a_manifest_states_is_obeyed(tmp_path):
    (troubled(tmp_path, "hungry/ref", HUNGRY) / "manifest.toml").write_text("heap_bytes = 20000")
    with pytest.raises(CheckError, match="exhausted its heap"):
        api.call("hungry", "keygen", scheme_dir=tmp_path)


def test_a_damaged_folder_that_allocates_does_not_stop_the_others(tmp_path):
    (troubled(tmp_path, "hungry/ref", HUNGRY) / "answers.rsp").write_text("count = 0\n")
    troubled(tmp_path, "sound/ref", "")
    options = {"operation": "keygen", "runs": 1, "jobs": 1, "keep_going": True}
    api.simulate(["hungry", "sound"], scheme_dir=tmp_path, out=tmp_path / "run", **options)
    assert list(record_of(tmp_path / "run")["not_run"]) == ["hungry:ref"]
    assert [(row["scheme"], row["status"]) for row in rows_of(tmp_path / "run")] == [("sound", "0")]
