"""Encodes PIO instructions (RP2040 datasheet 3.4), and sets up a state machine of PIO0."""

from tests.renode import svd
from tests.renode.chip import SET, Chip

ALWAYS, NOT_X, X_DOWN, NOT_Y, Y_DOWN, X_NOT_Y, PIN, NOT_OSRE = range(8)
GPIO, MAPPED_PIN, FLAG = range(3)
PINS, X, Y, NULL, PINDIRS, PC, ISR, EXEC = range(8)
STATUS, OSR, MOV_EXEC = 5, 7, 4
RELATIVE = 0x10


def jmp(address: int, condition: int = ALWAYS) -> int:
    return condition << 5 | address


def wait(level: int, source: int, index: int) -> int:
    return 0x2000 | level << 7 | source << 5 | index


def in_(source: int, bits: int) -> int:
    return 0x4000 | source << 5 | bits % 32


def out(destination: int, bits: int) -> int:
    return 0x6000 | destination << 5 | bits % 32


def push(if_full: int = 0, block: int = 1) -> int:
    return 0x8000 | if_full << 6 | block << 5


def pull(if_empty: int = 0, block: int = 1) -> int:
    return 0x8080 | if_empty << 6 | block << 5


def mov(destination: int, source: int, operation: int = 0) -> int:
    return 0xA000 | destination << 5 | operation << 3 | source


def irq(index: int, waits: int = 0, clears: int = 0) -> int:
    return 0xC000 | clears << 6 | waits << 5 | index


def set_(destination: int, data: int) -> int:
    return 0xE000 | destination << 5 | data


def delay(ticks: int) -> int:
    """To add to an instruction. Side-set has the high bits of the same field."""
    return ticks << 8


NOP = mov(Y, Y)


def load(chip: Chip, *program: int, at: int = 0, machine: int = 0, **fields: int) -> None:
    """Makes the program wrap, points the machine at it, and sets fields of its four registers by name."""
    for address, word in enumerate(program, at):
        chip.write(f"PIO0 INSTR_MEM{address}", word)
    force(chip, jmp(at), machine=machine)
    fields |= {"WRAP_BOTTOM": at, "WRAP_TOP": at + len(program) - 1}
    for register in ("CLKDIV", "EXECCTRL", "SHIFTCTRL", "PINCTRL"):
        name = f"PIO0 SM{machine}_{register}"
        chip.set(name, **{field: fields.pop(field) for field in svd.find(name).fields.keys() & fields.keys()})
    assert not fields


def force(chip: Chip, *instructions: int, machine: int = 0) -> None:
    for word in instructions:
        chip.write(f"PIO0 SM{machine}_INSTR", word)
        chip.wait(cycles=1)


def start(chip: Chip, machines: int = 1) -> None:
    """Their first tick is the next cycle."""
    chip.write("PIO0 CTRL", machines | machines << 8, SET)


def drain(chip: Chip, machine: int = 0) -> list[int]:
    return [chip.read(f"PIO0 RXF{machine}") for _ in range(chip.read(f"PIO0 FLEVEL.RX{machine}"))]
