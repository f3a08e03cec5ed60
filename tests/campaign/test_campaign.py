"""`pqpico sim`, end to end: the Robot suites in Renode, the run folder, and the error against silicon."""

import hashlib
import os
import signal
import statistics
import subprocess
import time
import uuid
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support import COMMAND, SCHEMES, pqpico, pqpico_json, processes_with, record_of, rows_of

# Chhetri, arXiv:2603.19340v4: median microseconds from its raw logs, and painted stack in bytes.
PUBLISHED = {
    "ml-kem-512": {"keygen": (9906, 6248), "encaps": (11531, 8880), "decaps": (14233, 9656)},
    "ml-kem-768": {"keygen": (15992, 10352), "encaps": (18582, 13480), "decaps": (22016, 14576)},
    "ml-kem-1024": {"keygen": (25147, 15528), "encaps": (28098, 18912), "decaps": (32450, 20488)},
    "ml-dsa-44": {"keygen": (39746, 38400), "sign": (None, 51840), "verify": (43980, 36072)},
    "ml-dsa-65": {"keygen": (68402, 61112), "sign": (None, 79488), "verify": (72210, 57608)},
    "ml-dsa-87": {"keygen": (114243, 97792), "sign": (None, 122496), "verify": (120225, 92712)},
}
BASELINES = ("rsa-2048", "ecdsa-p256", "ecdh-p256")
SMALL = ("ml-kem-512:clean", "ecdsa-p256:mbedtls", "--operation", "keygen", "--runs", 40, "--seed", 5)


@pytest.fixture(scope="module")
def quick(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quick")
    pqpico("sim", cwd=folder)
    return folder / "runs/latest"


def clean_rows(run, scheme, operation):
    return [
        row for row in rows_of(run) if (row["scheme"], row["impl"], row["operation"]) == (scheme, "clean", operation)
    ]


@pytest.mark.xdist_group("quick campaign")
class TestTheQuickCampaign:
    def figures(self, run, scheme, operation, column):
        return [int(row[column]) for row in clean_rows(run, scheme, operation)]

    def test_cycles_are_near_the_published_medians(self, quick):
        errors = [
            abs(statistics.median(self.figures(quick, scheme, operation, "cycles")) / 125 / microseconds - 1)
            for scheme, operations in PUBLISHED.items()
            for operation, (microseconds, _) in operations.items()
            if microseconds
        ]
        assert len(errors) == 15
        assert statistics.fmean(errors) <= 0.01
        assert max(errors) <= 0.03

    def test_stack_is_near_the_published_figures(self, quick):
        for scheme, operations in PUBLISHED.items():
            for operation, (_, stack_bytes) in operations.items():
                assert abs(max(self.figures(quick, scheme, operation, "stack_bytes")) - stack_bytes) <= 300

    def test_every_operation_but_rsa_keygen_ran_and_has_every_figure(self, quick):
        images = {(image["scheme"], image["impl"]) for image in record_of(quick)["images"]}
        assert images >= {(scheme, "clean") for scheme in PUBLISHED} | {(name, "mbedtls") for name in BASELINES}
        listed = {(item["scheme"], item["impl"], name) for item in pqpico_json("list") for name in item["operations"]}
        rows = rows_of(quick)
        ran = {(row["scheme"], row["impl"], row["operation"]) for row in rows}
        assert {item for item in listed if item[:2] in images} - ran == {("rsa-2048", "mbedtls", "keygen")}
        for row in rows:
            assert row["status"] == "0"
            assert all(int(row[name]) > 0 for name in ("cycles", "instructions", "xip_accesses", "stack_bytes"))
            assert (int(row["heap_bytes"]) > 0) == (row["impl"] in ("clean", "mbedtls"))
            if row["run"] == "1":
                assert int(row["cycles_low"]) < int(row["cycles"]) < int(row["cycles_high"])

    def test_the_folder_is_whole(self, quick):
        record = record_of(quick)
        assert (record["format"], record["source"], record["complete"], record["clock_mhz"]) == (
            1,
            "simulated",
            True,
            125,
        )
        for image in [*record["images"], record["probes"]]:
            assert hashlib.sha256((quick / f"images/{image['name']}.uf2").read_bytes()).hexdigest() == image["sha256"]
        assert {path.stem for path in quick.glob("inputs/*")} == set(record["schemes"])
        assert (quick / "robot/log.html").exists()
        assert "Every answer was right" in (quick / "report.html").read_text()

    def test_robot_ran_every_kind_of_check_on_every_image(self, quick):
        junit = ElementTree.parse(quick / "robot/junit.xml").getroot()
        assert (junit.get("failures"), junit.get("errors")) == ("0", "0")
        skipped = {
            case.get("classname").split(".")[1] for case in junit.iter("testcase") if case.find("skipped") is not None
        }
        assert skipped == {"ecdsa-p256:mbedtls"}  # no NIST KAT digest, and published vectors for verify only
        for checks in record_of(quick)["checks"].values():
            assert all(checks["cases"][group] > 0 for group in ("published", "seeded", "damaged", "timed"))

    def test_signing_is_reconciled_by_its_first_try_and_its_steps(self, quick):
        rows = pqpico_json("reconcile", quick, "paper", "--only", "ml-*:clean")["rows"]
        signing = [row for row in rows if row["operation"] == "sign"]
        assert (len(rows), [(row["basis"], len(row["steps"])) for row in signing]) == (
            18,
            [("first try", 2)] * 3,
        )

    def test_a_subset_in_another_order_gives_the_same_samples(self, quick, tmp_path):
        pqpico("sim", "ml-kem-768:clean", "--operation", "decaps", "--runs", 3, "--out", tmp_path)
        assert rows_of(tmp_path) == clean_rows(quick, "ml-kem-768", "decaps")[:3]


def test_a_broken_implementation_fails_the_suite(tmp_path):
    result = pqpico("sim", "ml-kem-512:broken", "--scheme-dir", SCHEMES, "--runs", 1, "--out", tmp_path, expect=1)
    assert "ss is wrong from byte" in result.stderr
    (checks,) = record_of(tmp_path)["checks"].values()
    assert set(checks["failures"]) == {
        "Decapsulation Gives The Published Secrets",
        "Decapsulation Of A Damaged Ciphertext Returns The Rejection Secret",
    }
    assert "Checks failed for ml-kem-512:broken" in (tmp_path / "report.html").read_text()


def test_a_wrong_timed_output_is_saved_without_a_figure(tmp_path):
    pqpico(
        "sim",
        "ml-kem-512:faulty",
        "--scheme-dir",
        SCHEMES,
        "--operation",
        "keygen",
        "--out",
        tmp_path,
        expect=1,
    )
    assert [(row["status"], row["cycles"]) for row in rows_of(tmp_path)] == [("wrong_answer", "")]


def test_a_projection_says_what_it_leans_on_and_is_never_reconciled(tmp_path):
    projected = ("--multiplier", 32, "--flash-wait-states", 1)
    result = pqpico("sim", "ml-dsa-44:clean", "--operation", "keygen", "--runs", 1, *projected, "--out", tmp_path)
    assert "Projected to another chip" in result.stdout
    assert "keygen: boot ROM (" in result.stdout
    assert "is a projection" in pqpico("reconcile", tmp_path, "paper", expect=2).stderr
    assert "This is a projection" in (tmp_path / "report.html").read_text()


def sockets_of(processes):
    """Those with an address. An anonymous pair between two threads is no way in."""
    named = set()
    for table in ("tcp", "tcp6", "udp", "udp6"):
        path = Path("/proc/net", table)
        named |= {line.split()[9] for line in path.read_text().splitlines()[1:]} if path.exists() else set()
    named |= {line.split()[6] for line in Path("/proc/net/unix").read_text().splitlines()[1:] if len(line.split()) > 7}
    links = [os.path.realpath(link) for process in processes for link in process.glob("fd/*")]
    return [link for link in links if "socket:[" in link and link.rpartition("[")[2][:-1] in named]


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    pqpico("sim", *SMALL, "--jobs", 1, "--out", folder)
    return folder


@pytest.mark.xdist_group("interruption")
class TestInterruption:
    @pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=lambda stop: stop.name)
    def test_nothing_is_left_running_and_resuming_gives_the_same_samples(self, undisturbed, tmp_path, stop):
        marker, run = uuid.uuid4().hex, tmp_path / "run"
        command = subprocess.Popen(
            [*COMMAND, "sim", *map(str, SMALL), "--jobs", "2", "--out", run],
            env=os.environ | {"PQPICO_TEST": marker, "TMPDIR": str(tmp_path)},
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        while not (run / "run.json").exists() or len(rows_of(run)) < 2:
            assert command.poll() is None
            time.sleep(0.02)
        family = processes_with(marker)
        assert any(b"Renode.dll" in (process / "cmdline").read_bytes() for process in family)
        assert sockets_of(family) == []
        os.killpg(command.pid, stop)
        said = command.communicate()[1]

        deadline = time.monotonic() + (0 if stop == signal.SIGINT else 30)
        while processes_with(marker) and time.monotonic() < deadline:
            time.sleep(0.1)
        assert processes_with(marker) == []
        if stop == signal.SIGINT:
            assert (command.returncode, "--resume" in said, "Traceback" in said) == (130, True, False)

        assert record_of(run)["complete"] is False
        with (run / "samples.csv").open("a") as samples:
            samples.write("ml-kem-512,clean,half a ro")
        assert "is incomplete" in Path(pqpico("report", run).stdout.strip()).read_text()
        assert "seed" in pqpico("sim", *SMALL[:-1], 6, "--resume", "--out", run, expect=2).stderr
        pqpico("sim", "--resume", "--out", run)
        assert (run / "samples.csv").read_bytes() == (undisturbed / "samples.csv").read_bytes()

    def test_results_are_never_overwritten(self, undisturbed):
        assert "never overwritten" in pqpico("sim", *SMALL, "--out", undisturbed, expect=2).stderr
