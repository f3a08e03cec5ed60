"""What a device needs for some operations, held against real links of them."""

import pytest

from pqpico import catalog, tools
from pqpico.build import sdk
from pqpico.build.compiling import compile_unit
from pqpico.build.recipe import Recipe
from pqpico.images.footprint import footprint
from pqpico.images.settings import BuildSettings
from pqpico.sources import pins, toolchain
from tests.support import image_of

pytestmark = pytest.mark.xdist_group("build")

SCRIPT = """SECTIONS {
    .text : { *(EXCLUDE_FILE(*libgcc.a:) .text* EXCLUDE_FILE(*libgcc.a:) .rodata*) }
    .data : { *(.text* .rodata* .data* .time_critical*) }
    .bss : { *(.bss* COMMON) }
    /DISCARD/ : { *(*) }
}"""


def really_linked(needs, folder):
    """Flash and static RAM of one program that has these operations, by `size`."""
    compiler, archives, roots = toolchain.locate(), [], []
    for index, (selector, operations) in enumerate(needs):
        recipe = Recipe.of(catalog.select_one(catalog.load(), selector), BuildSettings())
        objects = [
            compile_unit(unit, folder / f"{index}-{number}.o", compiler, recipe.places).path
            for number, unit in enumerate(recipe.units())
        ]
        archives.append(folder / f"lib{index}.a")
        tools.run(compiler.gcc.with_name("arm-none-eabi-ar"), "rcs", archives[-1], *objects)
        roots += [f"-Wl,--undefined=pq_run_{operation}" for operation in operations]
    pico = sdk.locate(compiler, {item.name: item.locate() for item in (pins.PICO_SDK, pins.TINYUSB)}, "flash")
    (folder / "device.ld").write_text(SCRIPT)
    options = ["-Tdevice.ld", "-Wl,--entry=0,--allow-multiple-definition,--unresolved-symbols=ignore-all"]
    libraries = ["-Wl,--start-group", *archives, pico.helpers, "-lc", "-lgcc", "-Wl,--end-group"]
    tools.run(compiler.gcc, *pico.link_options, *options, *roots, *libraries, "-o", "device.elf", cwd=folder)
    listing = tools.run(compiler.gcc.with_name("arm-none-eabi-size"), "-A", folder / "device.elf")
    sizes = {line.split()[0]: int(line.split()[1]) for line in listing.splitlines() if line.startswith(".")}
    return sizes[".text"] + sizes[".data"], sizes[".data"] + sizes[".bss"]


def recorded(needs):
    return footprint([(image_of(selector)[1].record, operations) for selector, operations in needs])


@pytest.mark.parametrize(
    "needs",
    [
        [("ml-dsa-44:clean", ["verify"])],
        [("ml-kem-512:clean", ["keygen", "decaps"])],
        [("ml-kem-512:clean", ["decaps"]), ("ml-dsa-44:clean", ["verify"])],
        [("ml-kem-512:clean", ["encaps"]), ("ml-dsa-44:native", ["verify"])],
    ],
)
def test_it_is_what_a_real_link_takes_but_for_alignment(needs, tmp_path):
    flash, ram = really_linked(needs, tmp_path)
    ours = recorded(needs)
    assert ours.flash_bytes == pytest.approx(flash, rel=0.005)
    assert ours.static_ram_bytes == pytest.approx(ram, abs=8)


def test_a_librarys_untimed_steps_are_charged_and_other_operations_are_not():
    record = image_of("ecdsa-p256:mbedtls")[1].record
    verify, everything = footprint([(record, ["verify"])]), footprint([(record, ["keygen", "sign", "verify"])])
    assert everything.flash_bytes >= record.sizes.flash_bytes - 100  # less the adapter's table
    assert verify.static_ram_bytes < everything.static_ram_bytes - 2048  # AES's tables are for the DRBG


def test_code_in_sram_is_charged_to_both_memories():
    plain, moved = (image_of("ml-kem-512:clean", sram_functions=names)[1] for names in ((), ("KeccakF1600_State*",)))
    before, after = (footprint([(image.record, ["decaps"])]) for image in (plain, moved))
    assert after.flash_bytes == before.flash_bytes
    assert after.static_ram_bytes - before.static_ram_bytes == pytest.approx(
        moved.record.sizes.static_ram_bytes, abs=32
    )
    assert moved.record.sizes.static_ram_bytes > 3000


def test_a_record_from_before_has_none():
    record = image_of("ml-kem-512:clean")[1].record
    assert footprint([(record.model_validate(record.model_dump(exclude={"parts"})), ["decaps"])]) is None
