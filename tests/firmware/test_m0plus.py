"""firmware/m0plus as a library: in a bare project, beside its portable twins, and its SHA-3."""

import ctypes
import hashlib
import itertools
import random
import re

import pytest

from pqpico import resources, tools
from pqpico.sources import toolchain
from tests.support import TESTS, pqpico_json

pytestmark = pytest.mark.xdist_group("m0plus")

LIBRARY = resources.FIRMWARE / "m0plus"
PROGRAMS = sorted(path.stem for kind in ("twins", "chip") for path in (TESTS / "firmware/m0plus").glob(f"{kind}_*.c"))


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """Builds a target of the bare project, at -O3 (Release), -Os (MinSizeRel) or with LTO, and gives its folder."""
    folders = {}

    def build(target, build_type="Release"):
        if build_type not in folders:
            folders[build_type] = tmp_path_factory.mktemp(build_type)
            settings = {
                "LIBRARY": LIBRARY,
                "CMAKE_MAKE_PROGRAM": tools.which("ninja"),
                "CMAKE_BUILD_TYPE": build_type,
                "CMAKE_SYSTEM_NAME": "Generic",
                "CMAKE_TRY_COMPILE_TARGET_TYPE": "STATIC_LIBRARY",
                "CMAKE_C_COMPILER": toolchain.locate().gcc,
                "CMAKE_C_FLAGS_LTO": "-O2 -flto -ffat-lto-objects",
                "CMAKE_C_FLAGS": "-mcpu=cortex-m0plus -mthumb",
                "CMAKE_ASM_FLAGS": "-mcpu=cortex-m0plus -mthumb",
            }
            options = (f"-D{name}={value}" for name, value in settings.items())
            environment = tools.build_environment()
            tools.run(
                "cmake",
                "-GNinja",
                "-S",
                TESTS / "firmware/m0plus",
                "-B",
                folders[build_type],
                *options,
                env=environment,
            )
        tools.run("cmake", "--build", folders[build_type], "--target", target)
        return folders[build_type]

    return build


@pytest.mark.parametrize(
    ("program", "build_type"),
    [
        *((name, "Release") for name in PROGRAMS),
        *itertools.product(("chip_ml_kem", "chip_ml_dsa"), ("MinSizeRel", "LTO")),
    ],
)
def test_a_bare_program_finds_no_difference(bare, execute, program, build_type):
    output = execute(bare(program, build_type) / program, max_cycles=10**10).output
    assert re.fullmatch(r"[1-9]\d* compared, 0 differ\n", output), output


@pytest.mark.parametrize("build_type", ["Release", "MinSizeRel"])
def test_the_library_has_no_writable_globals_and_needs_only_string_functions(bare, build_type):
    nm = toolchain.locate().gcc.with_name("arm-none-eabi-nm")
    listing = tools.run(nm, "--portability", bare("m0plus", build_type) / "m0plus" / "libm0plus.a")
    symbols = re.findall(r"^(\S+) (\w) ", listing, re.MULTILINE)
    exported = {name for name, kind in symbols if kind in "TR"}
    assert {"m0plus_keccak_permute", "m0plus_keccak_permute_portable"} <= exported
    assert [name for name in exported if not name.startswith("m0plus_")] == []
    assert [name for name, kind in symbols if kind not in "TtRrUa"] == []
    assert {name for name, kind in symbols if kind == "U"} - exported <= {"memcpy", "memmove", "memset", "memcmp"}


def test_the_permutation_is_as_fast_as_the_docs_say_and_beats_xkcp(bare, execute, tmp_path):
    calls = execute(bare("twins_keccak") / "twins_keccak", "m0plus_keccak_permute").calls
    assert 0 < max(call["cycles"] for call in calls) <= 15_500

    run = tmp_path / "run"
    pqpico_json("sim", "keccak-f1600:m0plus", "keccak-f1600:xkcp", "--runs", 1, "--jobs", 1, "--out", run)
    assert pqpico_json("compare", run, "--baseline-impl", "xkcp", "--metric", "cycles")["rows"][0]["ratio"] > 1.1


@pytest.fixture(scope="module")
def sha3(tmp_path_factory):
    shared = tmp_path_factory.mktemp("sha3") / "sha3.so"
    sources = [*LIBRARY.glob("common/*.c"), *LIBRARY.glob("keccak/*.c")]
    tools.run("cc", "-O1", "-shared", "-fPIC", f"-I{LIBRARY}", f"-I{LIBRARY}/include", *sources, "-o", shared)
    return ctypes.CDLL(str(shared))


@pytest.mark.parametrize(
    ("name", "rate", "suffix"),
    [("shake_128", 168, 0x1F), ("shake_256", 136, 0x1F), ("sha3_256", 136, 0x06), ("sha3_512", 72, 0x06)],
)
def test_the_sponge_agrees_with_hashlib_at_every_length_however_it_is_split(sha3, name, rate, suffix):
    chance, size, sponge = random.Random(name), ctypes.c_size_t, (ctypes.c_uint32 * 52)()
    for length in range(2 * rate + 2):
        message = chance.randbytes(length)
        hashed = hashlib.new(name, message)
        expected = hashed.digest(length) if "shake" in name else hashed.digest()

        sha3.m0plus_sponge_start(sponge, size(rate))
        cut = chance.randint(0, length)
        for part in (message[:cut], message[cut:]):
            sha3.m0plus_sponge_absorb(sponge, part, size(len(part)))
        sha3.m0plus_sponge_finish(sponge, suffix)
        cut = chance.randint(0, len(expected))
        parts = [ctypes.create_string_buffer(count) for count in (cut, len(expected) - cut)]
        for part in parts:
            sha3.m0plus_sponge_squeeze(sponge, part, size(len(part)))
        assert b"".join(part.raw for part in parts) == expected, length
