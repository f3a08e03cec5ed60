"""Writes a folder to start from: a copy of PQClean's code for one scheme, in PQClean's own layout."""

import shutil
from pathlib import Path
from typing import NamedTuple

from pqpico import resources
from pqpico.catalog import kernels
from pqpico.catalog.families import checked_name
from pqpico.catalog.model import Scheme
from pqpico.errors import InputError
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
    shutil.copytree(source, folder, ignore=shutil.ignore_patterns("Makefile*"))
    for declarations in (resources.FIRMWARE / "schemes" / scheme.family).glob("clean/inspect.toml"):
        shutil.copy(declarations, folder)

    selectors = [f"{scheme.name}:{name}"]
    if scheme.family in _COEFFICIENTS:
        plain, (coefficient, q) = scheme.name.replace("-", ""), _COEFFICIENTS[scheme.family]
        kernel, function = f"{plain}_ntt", f"PQCLEAN_{plain.upper()}_CLEAN_ntt"
        text = _KERNEL.format(kernel=kernel, function=function, original=original, type=coefficient, most=q - 1, q=q)
        (folder / kernels.FILE).write_text(text)
        selectors.append(f"{kernel}:{name}")
    return Written(folder, selectors)
