"""Writes a folder to start from: a copy of PQClean's code for one scheme, in PQClean's own layout."""

import shutil
from pathlib import Path
from typing import NamedTuple

from pqpico import resources
from pqpico.catalog import kernels
from pqpico.catalog.families import checked_name
from pqpico.catalog.model import Scheme
from pqpico.errors import InputError
from pqpico.files import files_below, save
from pqpico.sources import pins

_KERNEL = """\
# Functions to check and time by themselves:  pqpico sim {kernel} --scheme-dir DIR
[kernels.{kernel}]
function = "{function}"
files = ["ntt.c", "reduce.c"]
includes = ["{{pqclean}}/common"]
reference = "{function}"
reference_files = ["{{pqclean}}/{original}/{{ntt,reduce}}.c"]
# The function's arguments, in order. With a modulus, results need only be congruent to the reference's.
buffers = [{{ name = "poly", use = "inout", type = "{type}", count = 256, range = [-{most}, {most}], modulus = {q} }}]
"""
_COEFFICIENTS = {"ml-kem": ("int16", 3329), "ml-dsa": ("int32", 8380417)}


class Written(NamedTuple):
    folder: Path
    selectors: list[str]


def write(root: Path, scheme: Scheme, name: str) -> Written:
    pqclean = pins.PQCLEAN.locate().path
    source = next(pqclean.glob(f"crypto_*/{scheme.name}/clean"), None)
    if source is None:
        raise InputError(f"PQClean has no {scheme.name} to start from. docs/schemes.md shows how to write a manifest.")
    original = source.relative_to(pqclean)
    folder = root / original.with_name(checked_name(name, root))
    if folder.exists():
        raise InputError(f"{folder} is there already. Choose another folder, or another --name.")
    copied = [file for file in files_below(source) if not file.name.startswith("Makefile")]
    contents = {folder / file.relative_to(source): file.read_bytes() for file in copied}
    for declarations in (resources.FIRMWARE / "schemes" / scheme.family).glob("clean/inspect.toml"):
        contents[folder / declarations.name] = declarations.read_bytes()

    selectors = [f"{scheme.name}:{name}"]
    if scheme.family in _COEFFICIENTS:
        plain, (coefficient, q) = scheme.name.replace("-", ""), _COEFFICIENTS[scheme.family]
        kernel, function = f"{plain}_ntt", f"PQCLEAN_{plain.upper()}_CLEAN_ntt"
        text = _KERNEL.format(kernel=kernel, function=function, original=original, type=coefficient, most=q - 1, q=q)
        contents[folder / kernels.FILE] = text.encode()
        selectors.append(f"{kernel}:{name}")
    folder.mkdir(parents=True)
    try:
        save(contents)
    except BaseException:
        shutil.rmtree(folder)  # otherwise the next try would be refused as "there already"
        raise
    return Written(folder, selectors)
