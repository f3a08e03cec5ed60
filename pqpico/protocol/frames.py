"""Checksummed frames, and a parser that finds them among noise."""

import struct
import zlib
from enum import IntEnum
from typing import NamedTuple

VERSION = 1
MAGIC = b"PQ"

_HEADER = struct.Struct("<2sBBII")
_CRC_BYTES = 4
_HEADER_BYTES = _HEADER.size + _CRC_BYTES
OVERHEAD_BYTES = _HEADER_BYTES + _CRC_BYTES


class Type(IntEnum):
    HELLO = 0x01
    CALL = 0x02
    IDENTIFY = 0x03
    REBOOT = 0x04
    REBOOT_TO_BOOTSEL = 0x05

    GREETING = 0x81
    RESULT = 0x82
    IDENTITY = 0x83
    ACCEPTED = 0x84
    REFUSED = 0x85


class Frame(NamedTuple):
    type: int
    sequence: int
    payload: bytes = b""
    version: int = VERSION

    def encode(self) -> bytes:
        header = _HEADER.pack(MAGIC, self.version, self.type, self.sequence, len(self.payload))
        return header + _crc(header) + self.payload + _crc(self.payload)


class Parser:
    def __init__(self) -> None:
        self._buffer = bytearray()
        self.damaged = 0
        """How many frames had a good header and a bad payload."""

    @property
    def is_mid_frame(self) -> bool:
        return len(self._buffer) >= _HEADER_BYTES

    def abandon_frame(self) -> list[Frame]:
        """Gives up on a frame whose end never came, and returns any that it had swallowed."""
        del self._buffer[:1]
        return self.feed(b"")

    def feed(self, data: bytes) -> list[Frame]:
        buffer, frames = self._buffer, []
        buffer += data
        while len(buffer) >= _HEADER_BYTES:
            if not buffer.startswith(MAGIC) or buffer[_HEADER.size : _HEADER_BYTES] != _crc(buffer[: _HEADER.size]):
                start = buffer.find(MAGIC[0], 1)
                del buffer[: start if start > 0 else len(buffer)]
                continue
            _, version, kind, sequence, length = _HEADER.unpack_from(buffer)
            end = _HEADER_BYTES + length
            if len(buffer) < end + _CRC_BYTES:
                break
            payload = bytes(buffer[_HEADER_BYTES:end])
            if buffer[end : end + _CRC_BYTES] == _crc(payload):
                frames.append(Frame(kind, sequence, payload, version))
                del buffer[: end + _CRC_BYTES]
            else:
                # If bytes were lost, the next frame starts within what looked like this one's payload.
                self.damaged += 1
                del buffer[:_HEADER_BYTES]
        return frames


def _crc(data: bytes | bytearray) -> bytes:
    return zlib.crc32(data).to_bytes(_CRC_BYTES, "little")
