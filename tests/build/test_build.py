"""Builds: reproducible, cached, honest about failure, and the same from a wheel."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from kyber_py.ml_kem import ML_KEM_512

from pqpico import cache, catalog, tools
from pqpico.build.builder import build, build_each
from pqpico.catalog.manifest import Manifest
from pqpico.images.footprint import footprint
from pqpico.images.settings import BuildSettings
from pqpico.sources import picotool, pins, toolchain
from tests.catalog.own_schemes import kernel
from tests.support import ROOT, SCHEMES, image_of, pqpico, pqpico_json, record_of

pytestmark = pytest.mark.xdist_group("build")


def test_every_image_builds_and_has_each_operations_parts():
    implementations = catalog.load()
    for item, image in zip(implementations, build(implementations, BuildSettings()), strict=True):
        for operation in item.scheme.operations:
            assert footprint([(image.record, [operation])]).flash_bytes > 100, (item, operation)


def test_a_second_build_compiles_nothing():
    first = pqpico_json("build", "ml-kem-512:clean")
    again = pqpico("build", "ml-kem-512:clean", "--json", PATH="/nonexistent")
    assert (again.stderr, json.loads(again.stdout)) == ("", first)


def test_the_wheel_runs_anywhere_and_builds_the_same_bytes_in_another_folder_on_another_day(tmp_path):
    checkout, site, work, other_cache = (tmp_path / name for name in ("checkout", "site", "my work", "my cache"))
    shutil.copytree(
        ROOT,
        checkout,
        ignore=lambda folder, names: [
            name for name in names if folder == str(ROOT) and name.startswith((".", "runs", "build"))
        ],
    )
    pip = (sys.executable, "-m", "pip", "--quiet", "--quiet")
    tools.run(*pip, "wheel", "--no-deps", "--no-build-isolation", "--no-index", "--wheel-dir", tmp_path, checkout)
    tools.run(*pip, "install", "--no-deps", "--no-index", "--target", site, *tmp_path.glob("*.whl"))
    shutil.rmtree(checkout)

    # Nothing built is shared, and the user's own SDK and compiler are taken.
    shutil.copytree(cache.root() / "sources", other_cache / "sources")
    (other_cache / "tools").symlink_to(cache.root() / "tools")
    shutil.copytree(pins.PICO_SDK.locate().path, tmp_path / "sdk")
    env = {
        "PYTHONPATH": site,
        "PYTHONDONTWRITEBYTECODE": 1,
        "PQPICO_CACHE": other_cache,
        "PICO_SDK_PATH": tmp_path / "sdk",
        "PICO_TOOLCHAIN_PATH": toolchain.locate().gcc.parent.parent,
        "SOURCE_DATE_EPOCH": 86400,
        "CFLAGS": "-O0",
    }
    installed = set(site.rglob("*"))
    work.mkdir()
    pqpico("sim", "ml-kem-512:clean", "--runs", 1, cwd=work, **env)

    record = record_of(work / "runs/latest")
    assert record["commit"] is None  # so it was the wheel's code that ran
    assert record["images"][0]["sha256"] == image_of("ml-kem-512:clean")[1].record.sha256

    # The manual's first Python example, as a script with no `__main__` guard.
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)[1]
    shown = "print(pqpico.__file__, run.passed, len(frame), keys.outputs['pk'].hex(), keys.cycles, sep='\\n')"
    (work / "example.py").write_text(example + shown)
    environment = os.environ | {name: str(value) for name, value in env.items()}
    file, passed, samples, pk, cycles = tools.run(sys.executable, "example.py", cwd=work, env=environment).splitlines()
    assert (file, passed, samples) == (str(site / "pqpico/__init__.py"), "True", "6")  # three operations, twice
    assert pk == ML_KEM_512.key_derive(bytes(64))[0].hex()
    assert int(cycles) > 10**6
    assert (site / "pqpico/py.typed").exists()
    assert set(site.rglob("*")) == installed


def test_a_compile_error_shows_the_compilers_message_and_never_an_old_image(tmp_path):
    shutil.copytree(SCHEMES, tmp_path / "mine")
    arguments = ("build", "ml-kem-512:broken", "--scheme-dir", tmp_path / "mine")
    pqpico(*arguments)
    with (tmp_path / "mine/ml-kem/broken/verify.c").open("a") as source:
        source.write("int oops = ;\n")
    result = pqpico(*arguments, expect=2)
    assert "verify.c:" in result.stderr
    assert "error: expected expression" in result.stderr
    assert result.stdout == ""


def test_a_stack_that_leaves_no_room_is_explained():
    assert (
        "does not fit in the chip's SRAM by" in pqpico("build", "ml-kem-512:clean", "--stack", "250K", expect=2).stderr
    )


@pytest.mark.parametrize(
    ("section", "memory", "room"), [(".bss", "sram", 256 * 1024), (".rodata", "flash", 2048 * 1024)]
)
def test_an_image_that_is_too_big_says_what_it_needs_and_stops_no_other(tmp_path, section, memory, room):
    kernel(tmp_path, f"ldr r0, =table; bx lr; .ltorg; .section {section}; table: .space {room + 100_000}")
    chosen = catalog.select(catalog.load([tmp_path]), ["ml-kem-512:clean", "double"])
    image, misfit = build_each(chosen, BuildSettings())
    assert (str(image.record), misfit.memory, misfit.room_bytes) == ("ml-kem-512:clean", memory, room)
    assert 100_000 < misfit.needed_bytes - room < 150_000


def test_a_function_for_sram_must_exist():
    said = pqpico("build", "ml-kem-512:clean", "--sram-functions", "shake256,sha3_265", expect=2).stderr
    assert "has no function 'sha3_265'" in said
    assert "Did you mean sha3_256?" in said


def test_a_manifests_tables_and_names_apply_to_their_scheme():
    manifest = Manifest(defines=["SET={parameter}"], per_scheme={"*-512": {"defines": ["{SCHEME}"], "heap_bytes": 8}})
    small, large = manifest.of_scheme("ml-kem-512"), manifest.of_scheme("ml-kem-768")
    assert (small.defines, small.heap_bytes) == (("SET=512", "MLKEM512"), 8)
    assert (large.defines, large.heap_bytes) == (("SET=768",), manifest.heap_bytes)


def test_cflags_reach_the_compiler_as_typed(tmp_path):
    flags = f"""-DNOTE='"a; $(touch {tmp_path}/ran) ${{x}}"' -DA=1 -include stdint.h -include stddef.h"""
    (built,) = pqpico_json("build", "ml-kem-512:clean", "--cflags", flags)
    assert built["sha256"] == image_of("ml-kem-512:clean")[1].record.sha256
    assert not any(tmp_path.iterdir())


def test_sizes_are_the_schemes_own():
    """The scheme's flash is its symbols' sizes, less alignment; the harness's is the same beside any scheme."""
    small, large = (image_of(name)[1] for name in ("ml-kem-512:faulty", "ml-kem-1024:clean"))
    nm = toolchain.locate().gcc.with_name("arm-none-eabi-nm")
    symbols = [
        line.split() for line in subprocess.check_output([nm, "--print-size", large.elf], text=True).splitlines()
    ]
    named = sum(
        int(size, 16)
        for _, size, _, name in (item for item in symbols if len(item) == 4)
        if "MLKEM" in name or name.startswith(("Keccak", "keccak", "sha"))
    )
    assert 0.9 * large.record.sizes.flash_bytes < named <= large.record.sizes.flash_bytes
    assert (small.record.sizes.static_ram_bytes, large.record.sizes.static_ram_bytes) == (8 + 4, 0)
    assert abs(small.record.sizes.harness_flash_bytes - large.record.sizes.harness_flash_bytes) < 1000


def test_picotool_accepts_our_uf2():
    info = tools.run(picotool.locate(), "info", "--all", image_of("ml-kem-512:clean")[1].uf2)
    for fact in ("pqpico", "USB stdin / stdout", "boot2_w25q080"):
        assert fact in info
