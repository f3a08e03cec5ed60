"""Reads a serial capture as plain lines, without the colours and timestamps that a terminal adds."""

import re
from pathlib import Path

from pqpico.files import decode_text, read_input

_COLOURS = re.compile(rb"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\0\[\0(?:[0-?]\0)*[@-~]\0")
"""Colour codes, in 8-bit text and in UTF-16. They are removed first, since they mislead the guess of the encoding."""


_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07]*\x07|[@-Z\\-_c])|[\x00-\x08\x0b-\x1f\x7f\ufeff]")


_TIMESTAMP = re.compile(
    r"""^\s*(?:
        \[[^\]]*\d[^\]]*\]                                   # [12:00:01.250], [   3.1415]
      | (?:\d{4}-\d\d-\d\d[T ]|[A-Z][a-z]{2}\ +\d{1,2}\ )?\d{1,2}:\d\d:\d\d(?:[.,:]\d+)?(?:Z|[+-]\d\d:?\d\d)?(?=\s|-?>)
      | \d+\.\d+(?=\s+[A-Za-z#])                             # seconds
    )\s*(?:->|>|:|\|)?\s*""",
    re.VERBOSE,
)


def read_lines(path: Path) -> list[str]:
    text = decode_text(_COLOURS.sub(b"", read_input(path)))
    return [_TIMESTAMP.sub("", _ESCAPES.sub("", raw)).strip(" \xa0") for raw in text.split("\n")]
