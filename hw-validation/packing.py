"""Makes one UF2 of an image and the inputs that go into flash after it, so that any flashing tool writes both."""

import hashlib
import struct
from pathlib import Path

from pqpico.images.image import Image
from pqpico.images.program import FLASH
from pqpico.protocol.messages import FLASH_INPUTS_OFFSET

# A block's magic numbers, flags and family are those of the image's own first block.
_BLOCK_BYTES, _ADDRESS_AT, _FAMILY_AT, _PAYLOAD_AT = 512, 12, 28, 32

_PAGE_BYTES = 256
_SECTOR_BYTES = 4096
"""The boot ROM may not write a sector that a UF2 fills only in part (erratum RP2040-E14)."""


def pack(image: Image, contents: bytes, folder: Path) -> Image:
    """`contents` is all of flash, from its start. The gap after the image is left out. The result has no ELF."""
    spans = (range(len(image.flash())), range(FLASH_INPUTS_OFFSET, len(contents)))
    sectors = [offset for span in spans for offset in span[::_SECTOR_BYTES]]
    pages = [sector + page for sector in sectors for page in range(0, _SECTOR_BYTES, _PAGE_BYTES)]
    template = image.uf2.read_bytes()[:_BLOCK_BYTES]
    data = b"".join(
        template[:_ADDRESS_AT]
        + struct.pack("<4I", FLASH.start + at, _PAGE_BYTES, number, len(pages))
        + template[_FAMILY_AT:_PAYLOAD_AT]
        + contents[at : at + _PAGE_BYTES].ljust(_PAGE_BYTES, b"\xff")
        + template[_PAYLOAD_AT + _PAGE_BYTES :]
        for number, at in enumerate(pages)
    )
    packed = Image(image.record.model_copy(update={"sha256": hashlib.sha256(data).hexdigest()}), folder)
    packed.uf2.write_bytes(data)
    return packed
