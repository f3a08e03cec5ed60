"""Every encoding: the interpreter against Unicorn's Cortex-M0, and the translator against the interpreter."""

import json
import random
import struct

import numpy as np
import pytest
import unicorn
from unicorn import arm_const

from pqpico import tools
from pqpico.simulator import platform
from pqpico.sources import renode
from tests.support import STANDALONE_MODEL, TESTS

pytestmark = pytest.mark.xdist_group("instructions")

CODE, SRAM, WINDOW_BYTES = 0x1000_1000, 0x2000_0000, 2048
FLASH_END, ROM_END = 0x1020_0000, 0x4000
BREAKPOINT = b"\x00\xbe"
WINDOW = random.Random(0).randbytes(WINDOW_BYTES)
WEIGHTS = np.arange(1, WINDOW_BYTES // 2, 2, dtype=np.uint32)
EDGES = (0, 1, 2, 31, 32, 33, 255, 256, 0x7FFF_FFFF, 0x8000_0000, 0xFFFF_FFFF, 0xFFFF_FFFE, 0x8000, 0x80)
SP, PC, XPSR, LOWEST_SP, CYCLES, MEMORY = 13, 15, 16, 17, 18, 23
HARD_FAULT = 3
UNICORN_REGISTERS = [
    getattr(arm_const, f"UC_ARM_REG_{name}") for name in (*(f"R{n}" for n in range(13)), "SP", "LR", "PC")
]


def halfwords(*values):
    return struct.pack(f"<{len(values)}H", *values)


def states(rng, accesses_memory):
    """Registers and flags. An access needs pointers, or halves that add up to one; either may be unaligned."""

    def state(register):
        return [register() for _ in range(13)] + [
            SRAM + 4 * rng.randrange(128, 256),
            register(),
            rng.randrange(16) << 28,
        ]

    if accesses_memory:
        return [
            state(lambda: SRAM + 4 * rng.randrange(256)),
            state(lambda: 0x9000_0000 + 4 * rng.randrange(128)),
            state(lambda: rng.choice((SRAM, 0x9000_0000)) + rng.randrange(512)),
        ]
    return [
        state(lambda: rng.getrandbits(32)),
        state(lambda: rng.choice(EDGES)),
        state(lambda: rng.choice((rng.getrandbits(32), rng.randrange(40)))),
    ]


def narrow_cases():
    rng = random.Random(1)
    return [(halfwords(code), states(rng, 0x5000 <= code < 0x9000 or code >> 12 == 0xC)) for code in range(0xE800)]


def wide_cases():
    """BL over its whole range, every MRS and MSR, the barriers, and a sample of the rest, which is undefined."""
    rng = random.Random(2)
    codes = [(0xF000 | rng.getrandbits(11), 0xD000 | rng.getrandbits(16) & 0x2FFF) for _ in range(2000)]
    for special in (0, 1, 2, 3, 5, 6, 7, 8, 9, 16, 20):
        codes += [(0xF3EF, 0x8000 | register << 8 | special) for register in (*range(13), 14)]
        codes += [(0xF380 | register, 0x8800 | special) for register in (*range(13), 14)]
    codes += [(0xF3BF, 0x8F0F | kind << 4) for kind in (4, 5, 6)]
    codes += [(rng.randrange(0xE800, 0x10000), rng.getrandbits(16)) for _ in range(5000)]
    return [(halfwords(*pair), states(rng, False)) for pair in codes]


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    folder, tool = tmp_path_factory.mktemp("driver"), renode.locate()
    if tool.prefix is None:
        pytest.skip("RENODE_PATH names a Renode that has no C# compiler beside it")
    standalone = [path for path in platform.sources() if path.parent.name in STANDALONE_MODEL]
    platform.compile_csharp(tool, [*standalone, TESTS / "renode/drivers/Driver.cs"], folder / "driver.dll", "exe")
    runtime = {"rollForward": "Major", "framework": {"name": "Microsoft.NETCore.App", "version": "8.0.0"}}
    (folder / "driver.runtimeconfig.json").write_text(json.dumps({"runtimeOptions": runtime}))

    def run(mode, cases, replacement="random"):
        with (folder / "in").open("wb") as file:
            file.write(WINDOW)
            for code, starts in cases:
                file.write(struct.pack("<I", len(code)) + code + struct.pack("<I", len(starts)))
                file.write(np.array(starts, dtype="<u4").tobytes())
        dotnet = tool.prefix / "lib/dotnet/dotnet"
        tools.run(dotnet, "driver.dll", mode, "in", "out", replacement, cwd=folder, env=tool.environment)
        return np.fromfile(folder / "out", dtype="<u4").reshape(-1, MEMORY + 1)

    return run


class Unicorn:
    def __init__(self):
        self.core = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
        self.core.ctl_set_cpu_model(arm_const.UC_CPU_ARM_CORTEX_M0)
        self.core.mem_map(CODE - 0x1000, 0x3000)
        self.core.mem_write(CODE - 0x1000, BREAKPOINT * 0x1800)
        self.core.mem_map(SRAM, 0x1000)
        self.core.hook_add(unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE, self._on_access)
        self._fresh = self.core.context_save()
        self.unaligned = False

    def _on_access(self, core, access, address, size, value, data):
        # Unicorn lets an unaligned access through. ARMv6-M never does (manual A3.2.1).
        self.unaligned |= address % size != 0

    def load(self, code):
        self.core.mem_write(CODE, code + BREAKPOINT)
        self.core.ctl_remove_cache(CODE, CODE + 8)

    def step(self, state):
        """The registers, flags and memory afterwards, or None if the instruction faults."""
        core, self.unaligned = self.core, False
        core.context_restore(self._fresh)
        core.mem_write(SRAM, WINDOW)
        core.reg_write_batch(
            [*zip(UNICORN_REGISTERS, state[:PC], strict=False), (arm_const.UC_ARM_REG_APSR, state[PC])]
        )
        try:
            core.emu_start(CODE | 1, 0, count=1)
        except unicorn.UcError as error:
            # A bad target faults when it is fetched, which is the next step.
            if core.reg_read(arm_const.UC_ARM_REG_PC) == CODE and error.errno != unicorn.UC_ERR_FETCH_UNMAPPED:
                return None
        if self.unaligned:
            return None
        registers = list(core.reg_read_batch(UNICORN_REGISTERS))
        registers[SP] &= ~3  # Unicorn keeps these bits, which an M-profile core does not have (manual B1.4.1)
        memory = np.frombuffer(core.mem_read(SRAM, WINDOW_BYTES), dtype="<u4")
        return [*registers, core.reg_read(arm_const.UC_ARM_REG_APSR) >> 28, int(np.dot(memory, WEIGHTS))]


def is_unpredictable(code):
    """The 16-bit encodings for which the manual allows anything. Ours fault; Unicorn does what it likes."""
    high_rd, high_rm = code >> 4 & 8 | code & 7, code >> 3 & 15
    return (
        code == 0x44FF
        or (code >> 8 == 0x45 and (max(high_rd, high_rm) < 8 or PC in (high_rd, high_rm)))
        or (code >> 8 == 0x47 and (code & 7 != 0 or code == 0x47F8))
        or (code >> 5 == 0xB660 >> 5 and code & 0xF != 2)
    )


def is_of_another_architecture(code):
    """CBZ, CBNZ, SETEND and IT, which Unicorn's Cortex-M0 executes although ARMv6-M has none (manual A5.2.5)."""
    return code & 0xF500 == 0xB100 or code in (0xB650, 0xB658) or (code >> 8 == 0xBF and code & 0xF != 0)


def is_system(code):
    """SVC, BKPT, WFI, WFE and YIELD, which stop Unicorn. test_exceptions.py has them."""
    return code >> 8 in (0xDF, 0xBE) or code in (0xBF10, 0xBF20, 0xBF30)


def disagreements(cases, results):
    peer, rows, found = Unicorn(), iter(results.tolist()), []
    for code, starts in cases:
        peer.load(code)
        first = int.from_bytes(code[:2], "little")
        for state in starts:
            row = next(rows)
            mine = None if row[XPSR] & 0x3F == HARD_FAULT else [*row[:XPSR], row[XPSR] >> 28, row[MEMORY]]
            if not is_system(first) and mine != (
                theirs := None if is_unpredictable(first) or is_of_another_architecture(first) else peer.step(state)
            ):
                found.append(f"{code.hex()} from {state}: ours {mine}, Unicorn's {theirs}")
    return found


@pytest.mark.parametrize("make_cases", [narrow_cases, wide_cases])
def test_the_interpreter_agrees_with_unicorn(ours, make_cases):
    cases = make_cases()
    results = ours("OneStep", cases)
    faults = (results[:, XPSR] & 0x3F == HARD_FAULT).sum()
    assert 0.1 * len(results) < faults < 0.8 * len(results)
    found = disagreements(cases, results)
    assert not found, f"{len(found)} differ, of the encodings {sorted({line[:8] for line in found})[:60]}: {found[:3]}"


def assert_same_counts_and_state(ours, cases, replacement="random", other="Translated"):
    interpreted, translated = (ours(mode, cases, replacement) for mode in ("Interpreted", other))
    finished = interpreted[:, CYCLES] < 1_000_000  # a loop is cut off at a different place
    # A fault stacks the flags, and the translator has not computed those that were about to be overwritten.
    faulted = interpreted[:, XPSR] & 0x3F != 0
    for results in (interpreted, translated):
        results[faulted, XPSR] = results[faulted, MEMORY] = 0
    assert (finished & ~faulted).sum() > len(interpreted) / 4
    differing = np.flatnonzero((interpreted != translated).any(axis=1) & finished)
    assert not len(differing), (
        cases[differing[0] // len(cases[0][1])][0].hex(),
        interpreted[differing[0]],
        translated[differing[0]],
    )


def test_the_translator_agrees_on_every_encoding(ours):
    assert_same_counts_and_state(ours, narrow_cases() + wide_cases()[:2400])


@pytest.mark.parametrize("replacement", ["random", "lru"])
def test_the_translator_agrees_on_lists_read_from_flash_and_rom(ours, replacement):
    """Among the lists are those that run off a memory's end, are unaligned, or go past the cache."""
    bases = (CODE - 8, CODE + 0x2000, CODE + 0x2004, CODE + 2, CODE + 0x300_0000, FLASH_END - 8, 0x100, ROM_END - 8)
    starts = [[base] * 13 + [SRAM + 1024, 0, 0] for base in bases]
    assert_same_counts_and_state(ours, [(halfwords(code), starts) for code in range(0xC801, 0xD000, 3)], replacement)


@pytest.mark.parametrize(
    ("other", "replacement"), [("Translated", "random"), ("Translated", "lru"), ("InTurns", "random")]
)
def test_each_way_of_running_a_core_agrees_on_random_programs(ours, other, replacement):
    """Flags carried between instructions, forward branches, and loads from flash that evict the code."""
    rng = random.Random(3)

    def instruction():
        low = rng.randrange(5)  # r5 to r7 stay pointers
        return rng.choice(
            [
                rng.randrange(0x2000) & ~7 | low,
                rng.randrange(0x2000, 0x4000) & ~0x700 | low << 8,
                *[rng.randrange(0x4000, 0x4400) & ~7 | low] * 4,
                rng.choice((0x6000, 0x6800, 0x7000, 0x7800, 0x8000, 0x8800)) | rng.randrange(32) << 6 | 7 << 3 | low,
                0x6800 | rng.randrange(32) << 6 | rng.choice((5, 6)) << 3 | low,
                0xC800 | rng.choice((5, 6)) << 8 | rng.randrange(1, 32),
                0x4800 | low << 8 | rng.randrange(8),
                0xD000 | rng.randrange(14) << 8 | rng.randrange(4),
                rng.choice((0xB400, 0xBC00)) | rng.randrange(1, 32),
            ]
        )

    def start():
        state = states(rng, False)[rng.randrange(3)]
        state[5:8] = CODE + 0x2000, CODE + 0x4000, SRAM + 64
        return state

    cases = [(halfwords(*(instruction() for _ in range(90))), [start() for _ in range(8)]) for _ in range(250)]
    assert_same_counts_and_state(ours, cases, replacement, other)
