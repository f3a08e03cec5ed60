"""SIO's interpolators, against datasheet 2.3.1.6 and what others have seen on a Pico."""

import random
from dataclasses import dataclass

import pytest

from tests.renode import svd

pytestmark = pytest.mark.xdist_group("peripherals")

WORD = 2**32


@dataclass
class Reference:
    """The datapath, a bit at a time and in unbounded integers.

    Ferdi265/rp2040-interpolator, which was tested against a Pico, settles what the datasheet does not.
    """

    accum: list[int]
    base: list[int]
    lanes: list[dict[str, int]]

    def input(self, lane):
        return self.accum[lane ^ self.lanes[lane]["CROSS_INPUT"]]

    def shifted_bits(self, lane):
        return [self.input(lane) >> self.lanes[lane]["SHIFT"] + position & 1 for position in range(32)]

    def raw(self, lane):
        control, bits = self.lanes[lane], self.shifted_bits(lane)
        low, high = control["MASK_LSB"], control["MASK_MSB"]
        kept = [bit * (position >= low) for position, bit in enumerate(bits[: high + 1])]
        kept += [control["SIGNED"] * bits[high]] * (31 - high)
        return sum(bit << position for position, bit in enumerate(kept))

    def overflows(self, lane):
        return any(self.shifted_bits(lane)[self.lanes[lane]["MASK_MSB"] + 1 :])

    def number(self, lane, word):
        return word - WORD if self.lanes[lane]["SIGNED"] and word >= WORD // 2 else word

    def results(self):
        sums = [self.base[i] + (self.input(i) if self.lanes[i]["ADD_RAW"] else self.raw(i)) for i in (0, 1)]
        forced = [lane["FORCE_MSB"] << 28 for lane in self.lanes]
        full = self.base[2] + self.raw(0) + self.raw(1)
        if self.lanes[0].get("CLAMP"):
            value, low, high = (self.number(0, word) for word in (self.raw(0), *self.base[:2]))
            sums[0] = low if value < low else min(value, high)
        if self.lanes[0].get("BLEND"):
            alpha, (start, end) = self.raw(1) % 256, (self.number(1, word) for word in self.base[:2])
            sums, forced[0], full = [alpha, (start * (256 - alpha) + end * alpha) // 256], 0, full - self.raw(1)
        return [sums[0] % WORD | forced[0], sums[1] % WORD | forced[1], full % WORD]

    def pop(self):
        results = self.results()
        self.accum = [results[lane ^ self.lanes[lane]["CROSS_RESULT"]] for lane in (0, 1)]

    def set_both_bases(self, word):
        for index, half in enumerate((word % 2**16, word >> 16)):
            signed = self.lanes[1 if self.lanes[0].get("BLEND") else index]["SIGNED"]
            self.base[index] = (half - 2**16 * (signed and half >= 2**15)) % WORD


def random_reference(rng, number):
    registers = [svd.find(f"SIO INTERP{number}_CTRL_LANE{lane}") for lane in (0, 1)]
    lanes = [
        {name: rng.randint(0, f.mask // f.lowest) for name, f in register.fields.items() if f.access == "read-write"}
        for register in registers
    ]
    words = [rng.getrandbits(rng.choice([8, 32, 32])) for _ in range(5)]
    return Reference(words[:2], words[2:], lanes)


@pytest.mark.parametrize("number", [0, 1])
def test_every_mode_on_random_values(chip, number):
    rng, name = random.Random(number), f"SIO INTERP{number}"
    for _ in range(300):
        expected = random_reference(rng, number)
        for lane in (0, 1):
            chip.set(f"{name}_CTRL_LANE{lane}", **expected.lanes[lane])
            chip.write(f"{name}_ACCUM{lane}", expected.accum[lane])
        for index in range(3):
            chip.write(f"{name}_BASE{index}", expected.base[index])
        lane, word = rng.getrandbits(1), rng.getrandbits(32)
        chip.write(f"{name}_ACCUM{lane}_ADD", word)
        expected.accum[lane] = (expected.accum[lane] + word) % WORD
        if rng.getrandbits(1):
            chip.write(f"{name}_BASE_1AND0", word)
            expected.set_both_bases(word)

        for index, result in enumerate(("LANE0", "LANE1", "FULL")):
            first, second = map(expected.overflows, (0, 1))
            assert chip.read(f"{name}_CTRL_LANE0") >> 23 == first + 2 * second + 4 * (first or second), expected
            assert [chip.read(f"{name}_ACCUM{lane}_ADD") for lane in (0, 1)] == [*map(expected.raw, (0, 1))], expected
            for reading in ("PEEK", "POP"):
                assert chip.read(f"{name}_{reading}_{result}") == expected.results()[index], expected
            expected.pop()
            assert [chip.read(f"{name}_ACCUM{lane}") for lane in (0, 1)] == expected.accum, expected


def test_the_add_register_takes_a_negative_number(chip):
    chip.write("SIO INTERP0_ACCUM0", 100)
    chip.write("SIO INTERP0_ACCUM0_ADD", -1)
    assert chip.read("SIO INTERP0_ACCUM0") == 99


def test_the_overflow_flag_is_as_a_pico_printed_it(chip):
    """From github.com/raspberrypi/pico-sdk/issues/2430."""
    chip.set("SIO INTERP0_CTRL_LANE0", ADD_RAW=1, SHIFT=16, MASK_MSB=1)
    chip.write("SIO INTERP0_BASE0", 0xFFFF0000)
    chip.write("SIO INTERP0_ACCUM0", 0x00050001)
    flags = []
    for _ in range(6):
        chip.read("SIO INTERP0_POP_LANE0")
        flags.append(chip.read("SIO INTERP0_CTRL_LANE0.OVERF0"))
    assert flags == [1, 0, 0, 0, 0, 1]
