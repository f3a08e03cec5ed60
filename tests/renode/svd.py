"""The RP2040's registers, as the Pico SDK's RP2040.svd describes them."""

import functools
from dataclasses import dataclass
from xml.etree import ElementTree

from pqpico.sources import pins

# The model calls a block what the datasheet does.
_TITLES = {"USB": "USBCTRL"}


@dataclass(frozen=True)
class Field:
    name: str
    mask: int
    access: str
    """`read-write`, `read-only`, `write-only`, or `write-to-clear`."""

    @property
    def lowest(self) -> int:
        """Its lowest bit, in place."""
        return self.mask & -self.mask


@dataclass(frozen=True)
class Register:
    block: str
    name: str
    address: int
    reset: int
    fields: dict[str, Field]

    def __str__(self) -> str:
        return f"{self.block} {self.name}"

    @property
    def reserved(self) -> int:
        return 0xFFFFFFFF - sum(field.mask for field in self.fields.values())


@functools.cache
def blocks() -> dict[str, dict[str, Register]]:
    file = pins.PICO_SDK.locate().path / "src/rp2040/hardware_regs/RP2040.svd"
    elements = {element.findtext("name"): element for element in ElementTree.parse(file).iter("peripheral")}
    found = {}
    for name, element in elements.items():
        title, base = _TITLES.get(name, name), int(element.findtext("baseAddress"), 0)
        registers = [
            _register(title, base, each) for each in elements[element.get("derivedFrom", name)].iter("register")
        ]
        found[title] = {register.name: register for register in registers}
    return found


def find(name: str) -> Register:
    """A register by its block and its name, as in `UART0 UARTCR`."""
    block, register = name.split()
    return blocks()[block][register]


def _register(block: str, base: int, element: ElementTree.Element) -> Register:
    address, reset = base + int(element.findtext("addressOffset"), 0), int(element.findtext("resetValue", "0"), 0)
    fields = {field.name: field for field in map(_field, element.iter("field"))}
    return Register(block, element.findtext("name"), address, reset, fields)


def _field(element: ElementTree.Element) -> Field:
    highest, lowest = map(int, element.findtext("bitRange").strip("[]").split(":"))
    access = "write-to-clear" if element.findtext("modifiedWriteValues") == "oneToClear" else element.findtext("access")
    return Field(element.findtext("name"), (2 << highest) - (1 << lowest), access)
