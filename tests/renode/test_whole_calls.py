"""Whole cryptographic calls on three cores: the fast path, the reference interpreter, and Unicorn."""

import pytest
import unicorn
from unicorn import arm_const

from pqpico import catalog
from pqpico.images.program import FLASH, SRAM
from pqpico.simulator import platform
from pqpico.simulator.stock import StockCore
from pqpico.simulator.target import Simulator
from tests.support import image_of, timed_request

pytestmark = pytest.mark.xdist_group("whole calls")

# RSA's private operations would take the interpreter minutes. They run the same code as `encrypt`.
# The further implementations of a scheme are compared at one parameter set. `make test` runs a sample.
EVERYTHING = catalog.load()
SAMPLE = ("ml-kem:clean", "ml-kem:m0plus", "ml-dsa:clean", "ml-dsa:m0plus", "ecdsa:mbedtls", "aes-gcm:mbedtls")
OPERATIONS = [
    pytest.param(str(item), name, marks=() if f"{item.scheme.family}:{item.name}" in SAMPLE else pytest.mark.long)
    for item in EVERYTHING
    if item.manifest.reference or item is next(other for other in EVERYTHING if other.folder == item.folder)
    for name, operation in item.scheme.operations.items()
    if not operation.is_slow
]


@pytest.fixture(scope="module")
def reference():
    with Simulator(translate=False) as opened:
        yield opened


def load(target, image):
    if getattr(target, "image", None) != image:
        target.load(image)


@pytest.mark.parametrize(("name", "operation"), OPERATIONS)
def test_the_fast_path_and_the_interpreter_count_the_same(simulator, reference, name, operation):
    scheme, image = image_of(name)
    _, request = timed_request(scheme, image, operation, cache="cold")
    for target in (simulator, reference):
        load(target, image)
    fast = simulator.call(request)
    assert fast.status == 0
    assert fast == reference.call(request)


@pytest.mark.parametrize("settings", [{"code": "sram"}, {"opt": "Os", "lto": True, "clock_mhz": 133}], ids=str)
def test_and_with_other_settings(simulator, reference, settings):
    scheme, image = image_of("ml-kem-512", **settings)
    case, request = timed_request(scheme, image, "decaps")
    for target in (simulator, reference):
        target.load(image)
    fast = simulator.call(request)
    assert fast == reference.call(request)
    assert fast.outputs == case.expected
    assert fast.cycles == fast.witness.cycles
    assert (fast.xip_accesses == 0) == (settings.get("code") == "sram")
    assert simulator.identity().counted_clock_khz == 1000 * settings.get("clock_mhz", 125)


def run_in_unicorn(image, entry):
    """Returns the instructions executed, and SRAM afterwards."""
    core = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
    core.ctl_set_cpu_model(arm_const.UC_CPU_ARM_CORTEX_M0)
    for span, content in ((range(0x4000), platform.boot_rom()), (FLASH, image.flash()), (SRAM, b"")):
        core.mem_map(span.start, len(span))
        core.mem_write(span.start, content)
    *registers, sp, lr, pc = entry["registers"]
    core.mem_write(sp, bytes.fromhex(entry["stack"]))
    names = [*(f"R{number}" for number in range(13)), "SP", "LR"]
    for name, value in zip(names, [*registers, sp, lr], strict=True):
        core.reg_write(getattr(arm_const, f"UC_ARM_REG_{name}"), value)

    divider = {0x60: 0, 0x64: 1}

    def read(core, offset, size, data):
        return {0x70: divider[0x60] // divider[0x64], 0x74: divider[0x60] % divider[0x64], 0x78: 1}[offset]

    core.mmio_map(
        0xD000_0000,
        0x1000,
        read,
        None,
        lambda core, offset, size, value, data: divider.update({offset: value}),
        None,
    )

    lengths, executed = {}, 0

    def on_block(core, address, size, data):
        nonlocal executed
        if (address, size) not in lengths:
            code, offset, count = core.mem_read(address, size), 0, 0
            while offset < size:
                offset, count = offset + (4 if code[offset + 1] >= 0xE8 else 2), count + 1
            lengths[address, size] = count
        executed += lengths[address, size]

    core.hook_add(unicorn.UC_HOOK_BLOCK, on_block)
    core.emu_start(pc | 1, lr & ~1)
    return executed, bytes(core.mem_read(SRAM.start, len(SRAM)))


@pytest.mark.parametrize(
    ("name", "operation"),
    [
        ("ml-kem-512", "keygen"),
        ("ml-kem-768", "decaps"),
        ("ml-dsa-44", "sign"),
        ("ecdsa-p256", "sign"),
        ("rsa-2048", "encrypt"),
    ],
)
def test_unicorn_gives_the_same_outputs_in_as_many_instructions(simulator, name, operation):
    scheme, image = image_of(name)
    load(simulator, image)
    entry, call = simulator.state_at_entry(timed_request(scheme, image, operation, cache="cold")[1])
    instructions, memory = run_in_unicorn(image, entry)
    assert instructions == call.witness.instructions
    for output in call.outputs.values():
        assert output not in bytes.fromhex(entry["stack"])
        assert output in memory


def test_renodes_stock_core_executes_as_many_instructions():
    scheme, image = image_of("ml-dsa-65")
    with Simulator() as simulator:
        simulator.load(image)
        entry, call = simulator.state_at_entry(timed_request(scheme, image, "verify", cache="cold")[1])
        stock = StockCore(simulator.machine.console, image.flash()).call(entry)
    assert (stock.status, stock.instructions) == (
        0,
        call.witness.instructions + 1,
    )  # and the WFI that it ends in
