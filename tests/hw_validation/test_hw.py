"""The bench's own code, against emulators and a made-up USB bus. No test here looks for a real board."""

import errno
import itertools
import shlex
import shutil
import signal
import struct
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
import serial

from pqpico.calls.judging import request_for
from pqpico.errors import InputError, MissingError
from pqpico.faults import CallError
from pqpico.hw_validation import usb
from pqpico.hw_validation.bench import Bench, Wiring, command_words, find_board
from pqpico.hw_validation.board import Board
from pqpico.hw_validation.links import SerialLink
from pqpico.hw_validation.stand_ins import Rp2040js
from pqpico.protocol.frames import Frame, Parser, Type
from pqpico.protocol.messages import Request
from pqpico.runs.cases import Case
from pqpico.runs.record import Campaign
from tests.hw_validation.fake_bench import SERIAL, Bus, Cable
from tests.support import COMMAND, image_of, pqpico, pqpico_json, record_of, rows_of, timed_request

pytestmark = pytest.mark.xdist_group("hw")

IN_THE_TIMED_CALLS = 41 + 37 + 14 + 10  # the probes, the silicon suite, the checks, and some timed calls

# Hands the file to the cable, and waits until it has been flashed.
FLASHER = """\
import os, shutil, sys, time
shutil.copy(sys.argv[1], sys.argv[2] + ".part")
os.rename(sys.argv[2] + ".part", sys.argv[2])
while os.path.exists(sys.argv[2]):
    time.sleep(0.02)
"""


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("simulated")
    pqpico("sim", "ml-kem-512:clean", "--operation", "decaps", "--runs", 30, "--out", folder)
    return folder


@pytest.fixture
def cable(machine, tmp_path):
    opened = Cable(machine, tmp_path)
    yield opened
    opened.close()


def through(cable, image="{uf2}"):
    (cable.port.parent / "flash it.py").write_text(FLASHER)
    return (
        "--port",
        cable.port,
        "--flash-command",
        f"'{sys.executable}' '{cable.port.parent}/flash it.py' {image} '{cable.inbox}'",
    )


def figures(run):
    return [
        [row[name] for name in ("input_sha256", "cycles", "xip_misses", "stack_bytes", "heap_bytes")]
        for row in rows_of(run)
    ]


def at_call(number, action):
    """Does something once, as the host sends its nth call."""
    calls = itertools.count(1)
    return lambda frame: frame.type == Type.CALL and next(calls) == number and action()


def test_renode_stands_in_with_the_same_cycles_as_sim(simulated, tmp_path):
    result = pqpico_json("hw", simulated, "--stand-in", "renode", "--out", tmp_path)
    assert figures(tmp_path) == figures(simulated)
    assert {row["instructions"] for row in rows_of(tmp_path)} == {""}
    (row,) = result["reconciliation"]["rows"]
    assert (row["pairs"], row["worst_pair_percent"]) == (30, 0)
    assert {verdict["outcome"] for verdict in result["reconciliation"]["probes"]} == {"holds"}
    assert "interrupt_handler" in {verdict["probe"] for verdict in result["reconciliation"]["probes"]}
    record = record_of(tmp_path)
    assert (record["source"], record["board"]["boot_rom"], record["board"]["counted_clock_khz"]) == (
        "stand-in",
        "B1",
        125_000,
    )
    assert "The stand-in is an emulator, not hardware" in (tmp_path / "report.html").read_text()


def test_rp2040js_passes_the_suites_over_usb_and_contradicts_a_rule(simulated, tmp_path):
    result = pqpico_json("hw", simulated, "--stand-in", "rp2040js", "--out", tmp_path)
    assert (result["passed"], result["source"]) == (True, "stand-in")
    assert [row[3:] for row in figures(tmp_path)] == [row[3:] for row in figures(simulated)]
    outcomes = {verdict["probe"]: verdict["outcome"] for verdict in result["reconciliation"]["probes"]}
    assert (outcomes["alu"], outcomes["pop_pc"], outcomes["cache_miss"]) == ("holds", "contradicted", "unknown")
    assert "nothing to fit" in pqpico("calibrate", tmp_path, expect=2).stderr


def test_a_released_run_replays_with_its_own_images_probes_and_timing(released, tmp_path):
    released("sim", "ml-kem-512:clean", "--operation", "decaps", "--runs", 3, "--out", tmp_path / "old")
    result = pqpico_json("hw", tmp_path / "old", "--stand-in", "renode", "--out", tmp_path / "replayed")
    assert figures(tmp_path / "replayed") == figures(tmp_path / "old")
    assert [verdict["outcome"] for verdict in result["reconciliation"]["probes"]] == ["holds"] * 34

    # A real board has the measured timing, and those probes start in either phase of its flash clock.
    measured = {"miss_overhead_cycles": 10, "uncached_overhead_cycles": 8, "waits_for_flash_clock": True}
    lines = [f"{name} = {str(value).lower()}" for name, value in measured.items()]
    (tmp_path / "pico.toml").write_text("\n".join([*lines, 'replacement = "random"']))
    pqpico("hw", tmp_path / "old", "--stand-in", "renode", "--board", tmp_path / "pico.toml", "--out", tmp_path / "hw")
    fitted = pqpico_json("calibrate", tmp_path / "hw")
    assert ({name: fitted[name] for name in measured}, fitted["unexplained"]) == (measured, [])


def test_calibrate_recovers_a_changed_miss_penalty_and_the_calls_confirm_it(simulated, tmp_path):
    secret = (
        'miss_overhead_cycles = 13\nuncached_overhead_cycles = 6\nwaits_for_flash_clock = true\nreplacement = "lru"'
    )
    (tmp_path / "secret.toml").write_text(secret)
    pqpico("hw", simulated, "--stand-in", "renode", "--board", tmp_path / "secret.toml", "--out", tmp_path / "hw")
    assert figures(tmp_path / "hw") != figures(simulated)
    fitted = pqpico_json("calibrate", tmp_path / "hw")
    assert (fitted["miss_overhead_cycles"], fitted["replacement"], fitted["unexplained"]) == (13, "lru", [])
    assert (fitted["uncached_overhead_cycles"], fitted["waits_for_flash_clock"]) == (6, True)
    pqpico(
        "sim",
        "ml-kem-512:clean",
        "--operation",
        "decaps",
        "--runs",
        3,
        "--board",
        fitted["profile"],
        "--out",
        tmp_path / "again",
    )
    pqpico("reconcile", tmp_path / "again", tmp_path / "hw", "--tolerance", 0)


def test_a_bench_needs_no_tools_and_an_unidentified_port_is_not_hardware(simulated, cable, tmp_path):
    result = pqpico(
        "hw",
        simulated,
        *through(cable),
        "--out",
        tmp_path / "run",
        PQPICO_CACHE=tmp_path / "cache",
        PATH="/nonexistent",
    )
    assert "marked stand-in" in result.stderr
    assert (record_of(tmp_path / "run")["source"], (tmp_path / "cache").exists()) == ("stand-in", False)
    assert (
        "cannot count as a real board"
        in pqpico("hw", simulated, *through(cable), "--real-board", cwd=tmp_path, expect=2).stderr
    )


def test_unplugging_keeps_the_finished_samples_and_resume_carries_on(simulated, cable, tmp_path):
    cable.on_request = at_call(IN_THE_TIMED_CALLS, cable.unplug)
    arguments = ("hw", simulated, *through(cable), "--out", tmp_path / "run")
    said = pqpico(*arguments, expect=3).stderr
    assert "did not answer within 20 s" in said
    assert "--resume" in said
    assert 0 < len(rows_of(tmp_path / "run")) < 30
    pqpico("sim", "ml-kem-512:clean", "--operation", "keygen", "--runs", 1, "--out", tmp_path / "other")
    assert "began as a replay of" in pqpico("hw", tmp_path / "other", *arguments[2:], "--resume", expect=2).stderr
    pqpico(*arguments, "--resume")
    assert figures(tmp_path / "run") == figures(simulated)


def test_ctrl_c_keeps_the_finished_samples_and_says_how_to_carry_on(simulated, cable, tmp_path):
    command = subprocess.Popen(
        [*COMMAND, "hw", simulated, *through(cable), "--out", tmp_path / "run"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    cable.on_request = at_call(IN_THE_TIMED_CALLS, lambda: command.send_signal(signal.SIGINT))
    said = command.communicate(timeout=300)[1]
    assert command.returncode == 130
    assert 0 < len(rows_of(tmp_path / "run")) < 30
    pqpico(*shlex.split(said.partition("To carry on: pqpico ")[2].splitlines()[0]))
    assert figures(tmp_path / "run") == figures(simulated)
    assert "paired calls" in Path(pqpico("report", tmp_path / "run").stdout.strip()).read_text()


def test_a_chip_that_runs_another_image_stops_the_run(simulated, cable, tmp_path):
    other = image_of("ml-kem-768")[1].uf2
    *options, flasher = through(cable, f"'{other}'")
    said = pqpico("hw", simulated, *options, flasher + " {uf2}", cwd=tmp_path, expect=1)
    assert "the hash of its flash differs" in said.stderr
    assert not (tmp_path / "runs").exists()


def test_a_stored_image_that_has_changed_is_never_flashed(simulated, tmp_path):
    shutil.copytree(simulated, tmp_path / "copy")
    with next(tmp_path.glob("copy/images/ml-kem*.uf2")).open("r+b") as file:
        file.seek(1000)
        file.write(b"changed")
    assert (
        "is not the image that was built"
        in pqpico("hw", tmp_path / "copy", "--stand-in", "renode", cwd=tmp_path, expect=2).stderr
    )


def test_a_full_disk_ends_in_a_message_with_the_samples_kept(simulated, cable, tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = 'mount -t tmpfs -o size=16m none "$0"'
    if (
        not shutil.which("unshare")
        or subprocess.run(["unshare", "-rm", "sh", "-c", mount, disk], capture_output=True).returncode
    ):
        pytest.skip("this machine cannot mount a small private file system")
    script = f"""{mount}
        (until [ "$(cat "$0"/run/samples.csv | wc -l)" -gt 2 ]; do sleep 0.01; done
         cat /dev/zero > "$0"/filler) 2> /dev/null &
        "$@"; echo "exit $?"; wait; rm "$0"/filler; "$@" --resume > /dev/null 2>&1; cp -R "$0"/run "$0"/../kept"""
    command = [*COMMAND, "hw", simulated, *through(cable), "--out", disk / "run"]
    cable.on_request = lambda frame: threading.Event().wait(0.02)  # so that the disk fills before the run ends
    result = subprocess.run(
        ["unshare", "-rm", "sh", "-c", script, disk, *command], capture_output=True, text=True, timeout=300
    )
    assert (result.stdout, "No space left on device" in result.stderr, "Traceback" in result.stderr) == (
        "exit 3\n",
        True,
        False,
    )
    assert figures(tmp_path / "kept") == figures(simulated)


class TestOnUsb:
    @pytest.fixture
    def board(self, cable):
        cable.in_bootsel = True
        bus = Bus(cable)
        with Board(Bench(find_board(bus, None, None, None), bus)) as opened:
            opened.bus = bus
            yield opened

    @pytest.fixture
    def call(self, board):
        scheme, image = image_of("ml-kem-512")
        board.load(image)
        return lambda: board.call(timed_request(scheme, image, "encaps")[1])

    def test_it_moves_from_image_to_image_with_no_button_and_leaves_other_boards_alone(self, board):
        board.bus.others.append(usb.Running("/nonexistent/ttyACM9", "0123"))
        for name in ("ml-kem-512", "ml-kem-768"):
            board.load(image_of(name)[1])
            assert board.verified_identity().serial == b"SIMULATE"
        assert (board.rig.wiring.serial, board.rig.wiring.is_identified_on_usb, board.bus.touched) == (
            SERIAL,
            True,
            False,
        )

    def test_someone_elses_firmware_is_asked_at_1200_baud(self, board, cable, call):
        cable.to_chip, cable.on_request = (lambda data: data * board.bus.touched), (lambda frame: None)
        board.reset()
        assert board.bus.touched

    @pytest.mark.parametrize("direction", ["to_chip", "to_host"])
    @pytest.mark.parametrize(
        "harm",
        [lambda data: data[:-9] + b"?" + data[-8:], lambda data: data[:-9], lambda data: b"PQ\xff" + data[3:]],
        ids=["changed", "lost", "header"],
    )
    def test_line_noise_changes_no_figure(self, cable, call, direction, harm):
        before, harmed = call(), []

        def once(data):
            if len(data) > 100 and not harmed:
                harmed.append(True)
                return harm(data)
            return data

        setattr(cable, direction, once)
        assert (call(), harmed) == (before, [True])

    @pytest.mark.parametrize("on_usb", [True, False], ids=["on USB", "on a UART"])
    def test_a_reset_in_mid_call_changes_no_figure(self, cable, call, on_usb):
        before = call()
        cable.drops_at_reboot, cable.on_request = on_usb, at_call(1, cable.reset)
        assert call() == before

    def test_a_short_unplugging_changes_no_figure(self, cable, call):
        before = call()
        cable.on_request = at_call(1, lambda: (cable.unplug(), threading.Timer(1, cable.plug).start()))
        assert call() == before

    @pytest.mark.parametrize(
        ("behaviour", "message"),
        [(1, "does not fit.*its stack overflowed"), (3, "HardFault in read_from"), (4, "timed out.*in spin")],
    )
    def test_a_crashed_or_hung_board_reboots_itself_and_says_why(self, board, behaviour, message):
        scheme, image = image_of("ml-kem-512:faulty")
        board.load(image)
        with pytest.raises(CallError, match=message):
            board.call(Request(scheme.operations["keygen"], {"coins": struct.pack("<I60x", behaviour)}, True, 100_000))
        assert board.call(Request(scheme.operations["keygen"], {"coins": bytes(64)}, True, 100_000)).status == 0

    def test_a_busy_port_is_explained(self, cable, call):
        with pytest.raises(MissingError, match="in use by another program"):
            SerialLink(str(cable.port))


def test_the_acknowledgement_leaves_over_usb_before_a_long_call_masks_interrupts():
    """Or the host would take the silence for a lost request."""
    scheme, image = image_of("ml-kem-512:faulty")
    rig = Rp2040js()
    try:
        rig.flash(image)
        link, parser, deadline = SerialLink(rig.port()), Parser(), time.monotonic() + 60
        hang = Request(scheme.operations["keygen"], {"coins": struct.pack("<I60x", 4)}, False, 10**9)
        link.send(Frame(Type.CALL, 7, hang.encode()).encode())
        while not (frames := parser.feed(link.receive(1))) and time.monotonic() < deadline:
            pass
        link.close()
    finally:
        rig.close()
    assert frames == [Frame(Type.ACCEPTED, 7)]


def test_missing_permission_gives_the_udev_rule(monkeypatch):
    def refuse(*arguments, **options):
        raise serial.SerialException(errno.EACCES, "could not open port")

    monkeypatch.setattr(serial, "serial_for_url", refuse)
    with pytest.raises(MissingError, match="udev/rules"):
        SerialLink("/dev/ttyACM0")


class FixedBus:
    def __init__(self, running=(), bootloaders=()):
        self.running, self.bootloaders = lambda: list(running), lambda: list(bootloaders)


def test_choosing_a_board():
    with pytest.raises(MissingError, match="BOOTSEL"):
        find_board(FixedBus(), None, None, None)
    several = FixedBus(
        [usb.Running("/nonexistent/a", "AA"), usb.Running("/nonexistent/b", "BB")], [usb.Bootloader("1-4")]
    )
    with pytest.raises(InputError, match="several boards"):
        find_board(several, None, None, None)
    assert find_board(several, None, None, lambda boards: 2) == Wiring(bootloader="1-4")
    assert (
        find_board(several, "/nonexistent/b", None, None)
        == find_board(several, None, None, None, "BB")
        == Wiring(serial="BB")
    )
    assert not find_board(several, "loop://", None, None).is_identified_on_usb


@pytest.mark.parametrize(("is_surveyed", "port"), [(False, "/nonexistent/b"), (True, None)])
def test_a_board_may_change_its_serial_number_with_its_firmware_but_not_after(is_surveyed, port):
    bus = FixedBus([usb.Running("/nonexistent/b", "E660")])
    assert Bench(Wiring(serial="e660", is_surveyed=is_surveyed), bus).port() == port


def test_an_rfc2217_port_is_opened_with_no_write_timeout_which_pyserial_refuses_there(monkeypatch):
    seen = []
    monkeypatch.setattr(serial, "serial_for_url", lambda *arguments, **options: seen.append(options["write_timeout"]))
    SerialLink("rfc2217://rig.invalid:2217"), SerialLink("/nonexistent/a")
    assert seen == [None, 10]


def test_a_flash_command_gets_file_names_as_single_words():
    assert command_words("tool -c 'program {elf} reset' {uf2}", "a b; rm", "$(x)") == [
        "tool",
        "-c",
        "program $(x) reset",
        "a b; rm",
    ]
    with pytest.raises(InputError, match="needs"):
        command_words("tool", "", "")


def test_on_linux_the_drive_of_the_chosen_board_is_written_or_else_picotool_is_run(tmp_path, monkeypatch):
    for name, product, disk in (("1-2", "0003", "sdb"), ("1-3", "0003", "sdc"), ("1-4", "000f", "sdd")):
        device = tmp_path / "sys/bus/usb/devices" / name
        partition = device / f"{name}:1.0/host6/target6:0:0/6:0:0:0/block/{disk}/{disk}1"
        partition.mkdir(parents=True)
        (partition / "partition").write_text("1\n")
        for file, text in {"idVendor": "2e8a", "idProduct": product, "busnum": "1", "devnum": name[-1]}.items():
            (device / file).write_text(text + "\n")
    for folder in ("proc", "bin", "my drive"):
        (tmp_path / folder).mkdir()
    (tmp_path / "my drive/INFO_UF2.TXT").write_text("UF2 Bootloader v3.0\nModel: Raspberry Pi RP2\nBoard-ID: RPI-RP2\n")
    (tmp_path / "proc/mounts").write_text(f"/dev/sdc1 {tmp_path}/my\\040drive vfat rw 0 0\n")
    (tmp_path / "bin/picotool").write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/ran\n')
    (tmp_path / "bin/picotool").chmod(0o755)
    (tmp_path / "image.uf2").write_bytes(b"blocks")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))

    bus = usb.Usb(tmp_path)
    unmounted, mounted = bus.bootloaders()
    bus.write(unmounted, tmp_path / "image.uf2")
    assert (tmp_path / "ran").read_text() == f"load --verify --execute {tmp_path}/image.uf2 --bus 1 --address 2\n"
    assert not (tmp_path / "my drive/pqpico.uf2").exists()
    bus.write(mounted, tmp_path / "image.uf2")
    assert (tmp_path / "my drive/pqpico.uf2").read_bytes() == b"blocks"


def test_a_four_minute_call_gets_a_deadline_from_its_simulated_cycles():
    scheme, image = image_of("rsa-2048")
    case = Case(group="timed", name="", operation="keygen", inputs={}, simulated_cycles=240 * 125 * 10**6)
    assert request_for(case, scheme.operations["keygen"], image.record, Campaign()).deadline_us == (5 + 4 * 240) * 10**6
