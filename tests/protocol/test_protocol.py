"""Both ends of the frame parser, the firmware's built for the host, and the arithmetic on counters."""

import ctypes
import hashlib
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pqpico import resources, tools
from pqpico.errors import CheckError
from pqpico.protocol import counters
from pqpico.protocol.frames import Frame, Parser
from pqpico.protocol.messages import Readings

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)
ROOM = 64
frames = st.builds(Frame, st.integers(0, 255), st.integers(0, 2**32 - 1), st.binary(max_size=ROOM), st.just(1))
noise = st.lists(st.sampled_from([b"P", b"PQ", b"PQ\x01\x02", b"\0"]) | st.binary(max_size=20)).map(b"".join)


@pytest.fixture(scope="module")
def firmware(tmp_path_factory):
    harness, library = resources.FIRMWARE / "harness", tmp_path_factory.mktemp("frame") / "frame.so"
    tools.run(
        "cc",
        "-shared",
        "-fPIC",
        f"-I{harness}/include",
        harness / "frame.c",
        harness / "sha256.c",
        "-o",
        library,
    )
    return ctypes.CDLL(str(library))


class Inbox(ctypes.Structure):
    _fields_ = (("payload", ctypes.c_void_p), ("room", ctypes.c_size_t), ("owner", ctypes.c_void_p))


class FirmwareParsers:
    """Two links and their one inbox, with a fence after it."""

    def __init__(self, library):
        self._parse = library.pq_parse
        self.memory = ctypes.create_string_buffer(ROOM + 8)
        self._inbox = Inbox(ctypes.addressof(self.memory), ROOM, None)
        self._parsers = [(ctypes.c_uint32 * 16)() for _ in range(2)]

    def feed(self, data, link=0):
        parser, found = self._parsers[link], []
        for byte in data:
            if self._parse(parser, ctypes.byref(self._inbox), byte) == 0:
                found.append(Frame(parser[0] >> 24, parser[1], self.memory.raw[: parser[2]]))
        assert self.memory.raw[ROOM:] == bytes(8)
        return found


def host_feed(stream, chunk=7):
    parser = Parser()
    return [frame for start in range(0, len(stream), chunk) for frame in parser.feed(stream[start : start + chunk])]


def test_a_frame_is_laid_out_as_documented():
    header = b"PQ\x01\x02" + b"\x04\x03\x02\x01" + b"\x02\0\0\0"
    crc = [zlib.crc32(part).to_bytes(4, "little") for part in (header, b"hi")]
    assert Frame(2, 0x01020304, b"hi").encode() == header + crc[0] + b"hi" + crc[1]


@seeded
@given(st.lists(st.tuples(noise, frames), max_size=4), st.integers(1, 50))
def test_both_ends_find_every_frame_among_noise(firmware, parts, chunk):
    stream, sent = b"".join(junk + frame.encode() for junk, frame in parts), [frame for _, frame in parts]
    assert host_feed(stream, chunk) == sent
    assert FirmwareParsers(firmware).feed(stream) == sent


@seeded
@given(frames, frames, st.data())
def test_a_damaged_frame_is_never_delivered_and_the_next_is(firmware, first, second, data):
    damaged = bytearray(first.encode())
    position = data.draw(st.integers(0, len(damaged) - 1))
    if data.draw(st.booleans()):
        damaged[position] ^= data.draw(st.integers(1, 255))
    else:
        del damaged[position]
    # The host follows a lost frame with filler, as Session does.
    stream = bytes(damaged) + b"\x55" * (ROOM + 32) + second.encode()
    for found in (host_feed(stream), FirmwareParsers(firmware).feed(stream)):
        assert found[-1] == second
        assert found[:-1] in ([], [first])  # the filler may happen to be the lost last byte


@seeded
@given(frames, frames)
def test_a_link_that_stops_in_mid_frame_does_not_block_the_other(firmware, stalled, other):
    parsers, encoded = FirmwareParsers(firmware), stalled.encode()
    assert parsers.feed(encoded[:17], link=0) == []
    assert parsers.feed(other.encode(), link=1) == [other]
    assert parsers.feed(encoded[17:] + encoded, link=0) == [stalled]


def test_the_firmware_takes_no_frame_longer_than_its_buffer(firmware):
    assert FirmwareParsers(firmware).feed(Frame(2, 1, b"\xff" * (ROOM + 1)).encode()) == []


@pytest.mark.parametrize("length", [0, 1, 55, 56, 63, 64, 65, 1000])
def test_the_firmwares_sha256(firmware, length):
    message, digest = bytes(index % 251 for index in range(length)), ctypes.create_string_buffer(32)
    firmware.pq_sha256(digest, message, ctypes.c_size_t(length))
    assert digest.raw == hashlib.sha256(message).digest()


@seeded
@given(st.integers(2, 2**38), st.sampled_from([48, 125, 133, 200]), st.integers(-1, 2))
def test_cycles_are_recovered_from_systick_and_the_timer(cycles, mhz, stale_us):
    overhead = 4
    readings = Readings((cycles + overhead) % 2**24, overhead + 2, max(0, cycles // mhz + stale_us), 0, 0)
    assert counters.cycles(readings, mhz) == cycles


def test_a_wrong_clock_is_an_error_and_not_a_figure():
    with pytest.raises(CheckError, match="not 133 MHz"):
        counters.cycles(Readings(1_250_000, 6, 10_000, 0, 0), 133)


def test_a_saturated_cache_counter_is_unknown():
    assert counters.cache_counts(Readings(0, 0, 0, 2**32 - 1, 5)) == (None, None)
    assert counters.cache_counts(Readings(0, 0, 0, 9, 5)) == (9, 4)
