"""What a run folder gives back."""

import shutil

import pandas as pd
import pytest

from pqpico.runs.folder import Run
from pqpico.runs.record import Campaign
from tests.runs_made_up import calls, image, make_run
from tests.support import TESTS

pytestmark = pytest.mark.quick

KEM = image("ml-kem-512:clean")


def test_the_frame_has_the_rows_and_columns_of_the_file(tmp_path):
    run = make_run(tmp_path / "run", [KEM], calls(KEM, "keygen", [2**40 + 1, 7], time_us=0.5, stack_bytes=900))
    frame, file = run.to_frame(), pd.read_csv(run.path / "samples.csv")
    assert list(frame.columns) == list(file.columns)
    assert frame[["run", "cycles", "status"]].to_numpy().tolist() == [[1, 2**40 + 1, "0"], [2, 7, "0"]]
    assert frame["heap_bytes"].isna().all()
    dtypes = frame.dtypes[["scheme", "run", "cycles", "heap_bytes", "time_us"]]
    assert list(map(str, dtypes)) == ["string", "int64", "Int64", "Int64", "float64"]


def test_a_run_with_no_samples_has_an_empty_frame_with_the_same_types(tmp_path):
    empty = make_run(tmp_path / "run", [KEM], []).to_frame()
    assert len(empty) == 0
    assert empty.dtypes.equals(Run.open(TESTS / "runs/format-1").to_frame().dtypes)


def test_the_users_messages_come_back_whatever_their_letters(tmp_path):
    messages = ("Zo\N{LATIN SMALL LETTER E WITH DIAERESIS} paid 5 \N{EURO SIGN}", "\N{CHECK MARK}\N{GRINNING FACE}")
    run = make_run(tmp_path / "run", [KEM], [], campaign=Campaign(messages=messages))
    assert (run.path / "run.json").read_bytes().isascii()
    assert Run.open(run.path).record.campaign.messages == messages


def test_a_blank_line_among_the_inputs_is_no_case(tmp_path):
    folder = shutil.copytree(TESTS / "runs/format-1", tmp_path / "run")
    (folder / "inputs").mkdir()
    case = '{"group":"timed","name":"first","operation":"keygen","inputs":{"coins":"00"}}'
    (folder / "inputs/ml-kem-512.jsonl").write_text(f"\n{case}\n \n")
    assert [case.name for case in Run.open(folder).cases("ml-kem-512")] == ["first"]
