"""--keccak: one permutation under every implementation."""

import ctypes
import hashlib

import pytest

from pqpico import resources
from pqpico.build import keccak
from pqpico.errors import InputError
from pqpico.images.elf import Elf
from pqpico.oracles.host import shared_library
from pqpico.sources import pins
from tests.catalog.own_schemes import DOUBLING, answers_rightly, built, kernel
from tests.support import image_of, timed_request

pytestmark = pytest.mark.xdist_group("build")

FUNCTIONS = {
    "pqclean": "KeccakF_RoundConstants",
    "xkcp": "KeccakP1600_Permute",
    "m0plus": "m0plus_keccak_round_constants",
}


@pytest.mark.parametrize(
    ("selector", "chosen"),
    [
        ("ml-kem-512:clean", "xkcp"),
        ("ml-kem-512:clean", "m0plus"),
        ("ml-kem-512:native", "m0plus"),
        ("ml-kem-512:native", "pqclean"),
        ("ml-kem-512:m0plus", "pqclean"),
        ("ml-kem-512:m0plus", "xkcp"),
        ("ml-dsa-44:native", "m0plus"),
    ],
)
def test_the_chosen_one_alone_is_linked_and_the_answer_is_right(simulator, selector, chosen):
    scheme, image = image_of(selector, keccak=chosen)
    assert [name for name, symbol in FUNCTIONS.items() if symbol in Elf(image.elf).symbols] == [chosen]
    assert image.record.settings.keccak == chosen
    assert answers_rightly(simulator, scheme, image, "keygen")


def test_an_implementations_own_choice_changes_nothing():
    for selector, own in (("ml-kem-512:clean", "pqclean"), ("ml-kem-512:m0plus", "m0plus")):
        assert image_of(selector, keccak=own)[1].record.sha256 == image_of(selector)[1].record.sha256


def test_the_permutations_side_by_side(simulator):
    cycles = []
    for name in ("m0plus", "xkcp", "clean"):
        scheme, image = image_of(f"keccak-f1600:{name}")
        case, request = timed_request(scheme, image, "permute")
        simulator.load(image)
        call = simulator.call(request)
        assert call.outputs == case.expected
        cycles.append(call.cycles)
    assert cycles[0] < cycles[1] < cycles[2]


@pytest.mark.parametrize("more", [".word 0x8000808B, 0x80008081, 0x80008009, 0x8000800A", "my_keccak: bx lr"])
def test_a_keccak_that_cannot_be_replaced_is_refused(tmp_path, more):
    kernel(tmp_path)
    built(tmp_path, "double", keccak="xkcp")
    kernel(tmp_path, f"{DOUBLING}; {more}")
    with pytest.raises(InputError, match="has a Keccak of its own"):
        built(tmp_path, "double", keccak="xkcp")


@pytest.mark.parametrize("header", ["pqclean", "pqm4"])
@pytest.mark.parametrize("name", ["shake128", "shake256", "sha3_256", "sha3_384", "sha3_512"])
def test_our_fips202_agrees_with_hashlib(header, name):
    m0plus = resources.FIRMWARE / "m0plus"
    folder = pins.PQCLEAN.locate().path / "common" if header == "pqclean" else resources.FIRMWARE / "foreign/pqm4"
    files = [keccak.FOLDER / "under/fips202.c", keccak.FOLDER / "permutations/m0plus.c"]
    files += sorted([*m0plus.glob("common/*.c"), *m0plus.glob("keccak/*.c")])
    library = shared_library("fips202", files, [folder, keccak.FOLDER / "include", m0plus, m0plus / "include"])

    def call(suffix, *arguments):
        library[name + suffix](*(ctypes.c_size_t(item) if isinstance(item, int) else item for item in arguments))

    rate, is_shake = hashlib.new(name).block_size, name.startswith("shake")
    for length in (0, 1, rate - 1, rate, rate + 1, 3 * rate + 5):
        message = hashlib.shake_128(b"message").digest(length)
        right = hashlib.new(name, message).digest(*([2 * rate + 3] if is_shake else []))
        at_once, in_pieces, state, copy = (ctypes.create_string_buffer(3 * rate) for _ in range(4))
        call("", at_once, *([len(right)] if is_shake else []), message, length)
        call("_inc_init", state)
        call("_inc_absorb", state, message, length // 3)
        call("_inc_ctx_clone", copy, state)
        call("_inc_ctx_release", state)
        call("_inc_absorb", copy, message[length // 3 :], length - length // 3)
        if is_shake:
            call("_inc_finalize", copy)
            call("_inc_squeeze", in_pieces, 7, copy)
            call("_inc_squeeze", ctypes.byref(in_pieces, 7), len(right) - 7, copy)
        else:
            call("_inc_finalize", in_pieces, copy)
        assert at_once.raw[: len(right)] == in_pieces.raw[: len(right)] == right
