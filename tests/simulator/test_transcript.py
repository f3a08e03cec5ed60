"""Joining the output of UART0 and USB."""

import random

import pytest

from pqpico.simulator.transcript import Transcript


def shown(*pieces):
    transcript = Transcript()
    return b"".join(transcript.add(port, data) for port, data in pieces) + transcript.finish()


@pytest.mark.parametrize("port", ["uart", "usb"])
def test_one_ports_bytes_pass_unchanged_and_at_once(port):
    rng, transcript = random.Random(0), Transcript()
    for data in (b"ok\nok\n\n", b">>> ", bytes(10_000), *(rng.randbytes(rng.randrange(300)) for _ in range(100))):
        assert transcript.add(port, data) == data
    assert transcript.finish() == b""


@pytest.mark.parametrize("seed", range(20))
def test_the_same_text_on_both_is_shown_once_however_they_interleave(seed):
    rng, text = random.Random(seed), b"ok\r\nok\r\n\r\nsum 12\r\nsum 123\r\n" * 3 + b"> "
    waiting, pieces = {"uart": text, "usb": text}, []
    while any(waiting.values()):
        port, count = rng.choice(list(waiting)), rng.randint(1, 12)
        pieces.append((port, waiting[port][:count]))
        waiting[port] = waiting[port][count:]
    assert shown(*pieces) == text


def test_usb_may_join_in_the_middle_of_a_line():
    assert shown(("uart", b"one\ntwo words\n"), ("usb", b"words\nthree\n"), ("uart", b"three\n")) == (
        b"one\ntwo words\nthree\n"
    )


def test_different_lines_are_all_shown_whole():
    pieces = ("uart", b"log "), ("usb", b"reply\n"), ("uart", b"entry\n"), ("usb", b"last"), ("uart", b"unfinished")
    assert shown(*pieces).splitlines() == [b"log ", b"reply", b"log entry", b"last", b"unfinished"]
