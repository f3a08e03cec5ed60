"""PIO against rp2040js's, on seeded random programs: the PC, the pins, the flags and the FIFOs in every cycle.

rp2040js departs from the datasheet in some things. We follow the datasheet, so these programs avoid them, and
test_pio.py tests them against counts worked out by hand:

- It has no clock divider, joined FIFOs, sticky or inline-enabled outputs, or synchronisers.
- Its pin ranges do not wrap from 31 to 0.
- An OUT of 32 bits leaves its OSR as it was, where 3.4.5.2 shifts zeros in.
- It obeys IfFull and IfEmpty only along with autopush and autopull, which 3.4.6.2 and 3.4.7.2 do not ask for.
- It refills the OSR at the next OUT and for nothing, where 3.5.4.2 refills it at once or stalls for a cycle.
- It runs an EXEC's instruction within the same step, and changes the ISR before a push that then stalls.
"""

import json
import random
import subprocess

import pytest

from pqpico.sources import node, pins
from tests.renode import pio, svd
from tests.renode.chip import SIO
from tests.support import TESTS

pytestmark = pytest.mark.xdist_group("peripherals")

CYCLES = 300
BASE = svd.find("PIO0 CTRL").address


def random_instruction(draw, length, inputs, in_base, autopull):
    """With autopull, only OUT uses the OSR. A wait is nearly always for what is so, or the program would soon stop."""
    sources = [pio.PINS, pio.X, pio.Y, pio.NULL, pio.ISR] + ([] if autopull else [pio.OSR])
    pin, seldom = draw.randrange(32), int(draw.random() < 0.1)
    choices = [
        pio.jmp(draw.randrange(length), draw.randrange(7 if autopull else 8)),
        pio.jmp(draw.randrange(length), draw.choice([pio.X_DOWN, pio.Y_DOWN])),
        pio.in_(draw.choice(sources), draw.randint(1, 32)),
        pio.out(draw.choice([pio.PINS, pio.X, pio.Y, pio.NULL, pio.PINDIRS, pio.ISR]), draw.randint(1, 31)),
        pio.out(draw.choice([pio.PINS, pio.PINDIRS, pio.PC]), draw.randint(1, 3)),
        pio.push(block=seldom),
        pio.mov(draw.choice([pio.PINS, pio.X, pio.Y, pio.ISR]), draw.choice(sources), draw.randrange(3)),
        pio.irq(draw.randrange(8) | draw.choice([0, pio.RELATIVE]), waits=seldom, clears=draw.randrange(2)),
        pio.set_(draw.choice([pio.PINS, pio.X, pio.Y, pio.PINDIRS]), draw.randrange(32)),
    ]
    waits = [pio.wait(seldom, pio.FLAG, draw.randrange(8) | draw.choice([0, pio.RELATIVE]))]
    if pin < 30:
        level = inputs >> pin & 1 ^ seldom
        waits += [pio.wait(level, pio.GPIO, pin), pio.wait(level, pio.MAPPED_PIN, (pin - in_base) % 32)]
    choices.append(draw.choice(waits))
    if not autopull:
        choices += [pio.pull(block=seldom), pio.mov(draw.choice([pio.OSR, pio.PINS]), draw.choice([pio.STATUS, pio.X]))]
    return draw.choice(choices) | pio.delay(draw.randrange(32) & draw.choice([0x18, 0x19, 0x1B]))


def random_case(seed):
    draw = random.Random(seed)
    machine, length, inputs, in_base = draw.randrange(4), draw.randint(8, 32), draw.getrandbits(30), draw.randrange(32)
    autopull, side_bits, out_count = draw.random() < 0.3, draw.randint(0, 5), draw.randint(0, 30)
    settings = {
        "EXECCTRL": {
            "STATUS_N": draw.randrange(6),
            "STATUS_SEL": draw.randrange(2),
            "WRAP_BOTTOM": draw.randrange(4),
            "WRAP_TOP": length - 1,
            "JMP_PIN": draw.randrange(32),
            "SIDE_PINDIR": draw.randrange(2),
            "SIDE_EN": draw.randrange(2) if side_bits else 0,
        },
        "SHIFTCTRL": {
            "AUTOPUSH": int(draw.random() < 0.2),
            "AUTOPULL": int(autopull),
            "IN_SHIFTDIR": draw.randrange(2),
            "OUT_SHIFTDIR": draw.randrange(2),
            "PUSH_THRESH": draw.randrange(32),
            "PULL_THRESH": draw.randrange(32),
        },
        "PINCTRL": {
            "OUT_BASE": draw.randint(0, 30 - out_count),
            "OUT_COUNT": out_count,
            "SET_BASE": draw.randrange(27),
            "SET_COUNT": draw.randint(0, 5),
            "SIDESET_BASE": draw.randrange(27),
            "SIDESET_COUNT": side_bits,
            "IN_BASE": in_base,
        },
    }
    writes = [(f"INSTR_MEM{at}", random_instruction(draw, length, inputs, in_base, autopull)) for at in range(length)]
    writes += [(f"TXF{machine}", draw.getrandbits(32)) for _ in range(4)]
    writes += [(f"SM{machine}_INSTR", word) for word in (pio.pull(), pio.mov(pio.X, pio.OSR, 2), pio.set_(pio.Y, 9))]
    for register, values in settings.items():
        fields = svd.find(f"PIO0 SM{machine}_{register}").fields
        writes.append((f"SM{machine}_{register}", sum(value * fields[name].lowest for name, value in values.items())))
    offsets = [(svd.find(f"PIO0 {name}").address - BASE, value) for name, value in writes]
    return {"machine": machine, "inputs": inputs, "writes": offsets, "cycles": CYCLES, "autopull": autopull}


def run_ours(chip, case, every):
    """The state after each `every` cycles, the words received, and then the ISR, X, Y and the OSR."""
    machine = case["machine"]
    chip.write("RESETS RESET", svd.find("RESETS RESET").fields["PIO0"].mask)
    chip.write("RESETS RESET", 0)
    chip.write("SIO GPIO_OUT", case["inputs"])
    for offset, value in case["writes"]:
        chip.ask("write", BASE + offset, value)
    chip.wait(cycles=8)
    pio.start(chip, 1 << machine)
    names = [f"PIO0 {name}" for name in (f"SM{machine}_ADDR", "DBG_PADOUT", "DBG_PADOE", "IRQ", "FLEVEL")]
    states = [
        [*state, levels >> 8 * machine & 0xF, levels >> 8 * machine + 4 & 0xF]
        for *state, levels in chip.sample(CYCLES // every, *names, every=every)
    ]
    chip.write("PIO0 CTRL", 0)
    received = pio.drain(chip, machine)
    copies = [word for source in (pio.X, pio.Y, pio.OSR) for word in (pio.mov(pio.ISR, source), pio.push())]
    pio.force(chip, pio.push(), *copies, machine=machine)
    return states, received, pio.drain(chip, machine)


@pytest.mark.parametrize("seeds", [range(120), pytest.param(range(120, 2000), marks=pytest.mark.long)], ids=str)
def test_random_programs_run_as_on_rp2040js(chip, seeds):
    cases = [random_case(seed) for seed in seeds]
    command = [node.locate(), TESTS / "renode/pio_reference.mjs", pins.RP2040JS.locate().path]
    references = json.loads(
        subprocess.run(command, input=json.dumps(cases).encode(), stdout=subprocess.PIPE, check=True).stdout
    )
    assert sum(len(reference["steps"]) for reference in references) > 30 * len(cases), "the programs stop too soon"

    chip.select(SIO, *range(30))
    chip.write("SIO GPIO_OE", -1)
    for seed, case, reference in zip(seeds, cases, references, strict=True):
        steps, expected = {step["cycle"]: step["state"] for step in reference["steps"]}, []
        for cycle in range(CYCLES):
            expected.append(steps[cycle] if cycle in steps else expected[-1])

        # Read seldom, the model skips delays and loops that it steps through when it is read in every cycle.
        for every in (1, 50):
            states, received, registers = run_ours(chip, case, every)
            for index, (ours, theirs) in enumerate(zip(states, expected[every - 1 :: every], strict=True)):
                ours[4] = theirs[4] if case["autopull"] else ours[4]  # the transmit FIFO is emptied sooner
                assert ours == theirs, f"seed {seed}, cycle {(index + 1) * every}"
            assert received == reference["received"], f"seed {seed}"
            compared = slice(int(reference["stalled"]), 3 if case["autopull"] else 4)
            assert registers[compared] == reference["registers"][compared], f"seed {seed}"
