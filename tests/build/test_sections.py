"""Every byte of an image is charged to someone, whatever its section is called."""

import pytest

from pqpico.errors import InputError
from pqpico.images.footprint import footprint
from tests.catalog.own_schemes import DOUBLING, built, kernel

pytestmark = pytest.mark.xdist_group("build")

# A section, as assembly declares it, and whether it takes flash and RAM. The SDK's own linker script is the source.
SECTIONS = {
    '.flashdata.table, "a"': (True, False),
    '.scratch_x.table, "aw"': (True, True),
    '.scratch_y.table, "a"': (True, True),
    '.uninitialized_data.table, "aw"': (False, True),
    '.noinit, "aw", %nobits': (False, True),
    '.after_data.table, "aw"': (True, True),
    ".time_critical.flagless": (True, True),
    '.constants, "a"': (True, False),
    'variables, "aw"': (True, True),
    '.heap, "aw", %nobits': (False, True),
    '.database, "a"': (True, False),
}
# Sizes such that no other choice of sections has the same sum.
SIZES = [8 << index for index in (7, 1, 0, 2, 3, 4, 5, 6, 8, 9, 10)]


def with_tables(folder, sizes, **settings):
    uses = "".join(f".word table{index}; " for index in range(len(SECTIONS)))
    tables = "".join(
        f".section {section}; table{index}: .space {8 + size}; "
        for index, (section, size) in enumerate(zip(SECTIONS, sizes, strict=True))
    )
    folder.mkdir()
    kernel(folder, f"{DOUBLING}; .balign 4; {uses}{tables}")
    return built(folder, "double", **settings)[1].record


@pytest.mark.parametrize("settings", [{}, {"lto": True}], ids=["plain", "lto"])
def test_a_table_in_any_section_is_charged_to_the_scheme_alone(tmp_path, settings):
    small = with_tables(tmp_path / "small", [0] * len(SIZES), **settings)
    large = with_tables(tmp_path / "large", SIZES, **settings)
    flash, ram = (sum(size for size, takes in zip(SIZES, SECTIONS.values(), strict=True) if takes[i]) for i in (0, 1))

    assert large.sizes.flash_bytes - small.sizes.flash_bytes == flash
    assert large.sizes.static_ram_bytes - small.sizes.static_ram_bytes == ram
    assert large.sizes.harness_flash_bytes == small.sizes.harness_flash_bytes
    more, less = (footprint([(record, ["double"])]) for record in (large, small))
    assert (more.flash_bytes - less.flash_bytes, more.static_ram_bytes - less.static_ram_bytes) == (flash, ram)
    sizes = large.sizes
    assert (
        sizes.static_ram_bytes + sizes.harness_ram_bytes + sizes.stack_room_bytes + sizes.heap_room_bytes == 264 * 1024
    )


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ('.init_array, "aw"', "has a section .init_array. Constructors are not run"),
        ('.vectors, "a"', "has a section .vectors. That is part of the start-up code"),
        ('.tdata, "awT"', "has a section .tdata. An image has no threads"),
        (".mine", "has a section .mine. It has no flags"),
        ('.uninitialized_data.x, "aw"', "has a section .uninitialized_data.x. Nothing initialises it"),
        ('.scratch_y.x, "aw"', "has 3,000 bytes in .scratch_y sections, and that bank has room for 2,048"),
    ],
)
def test_a_section_that_cannot_be_honoured_is_refused_by_name(tmp_path, section, message):
    kernel(tmp_path, f"{DOUBLING}; .balign 4; .word table; .section {section}; table: .space 3000, 1")
    with pytest.raises(InputError) as caught:
        built(tmp_path, "double")
    assert message in str(caught.value)
