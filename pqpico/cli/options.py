"""Options that several commands share."""

import functools
import inspect
from collections.abc import Callable, Mapping
from enum import StrEnum
from pathlib import Path
from types import MappingProxyType
from typing import Annotated, Any

from typer import Argument, CallbackParam, Option

from pqpico import limits


class CacheState(StrEnum):
    warm = "warm"
    cold = "cold"


class KeccakName(StrEnum):
    own = "own"
    pqclean = "pqclean"
    xkcp = "xkcp"
    m0plus = "m0plus"


class CodePlace(StrEnum):
    flash = "flash"
    sram = "sram"


def within(limit: limits.Limit) -> Callable[..., Any]:
    """The callback of an option that is a number."""

    def check(option: CallbackParam, value: Any) -> Any:
        return limit.check(option.opts[0], value)

    return check


Selectors = Annotated[
    list[str] | None,
    Argument(metavar="[SEL]...", help="ml-kem-768, ml-kem-768:clean, or a glob such as 'ml-dsa-*'."),
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON, and nothing else.")]
Out = Annotated[Path | None, Option(metavar="DIR", help="The run folder to make.  [default: runs/<time>-<source>]")]
Seed = Annotated[int, Option(callback=within(limits.SEED), help="Decides every input.")]
Cache = Annotated[CacheState, Option(help="The state of the flash cache when a call is timed.")]
MessageBytes = Annotated[str | None, Option(metavar="SIZE", help="The length of the message.")]
Timeout = Annotated[str | None, Option(metavar="TIME", help="The chip's time after which a call counts as hung.")]

Compiler = Annotated[
    str | None,
    Option(metavar="NAME|PATH", help="gcc-12, gcc-14, clang-19, or your own GCC or clang.  [default: gcc-12]"),
]
Compilers = Annotated[
    list[str] | None,
    Option(
        "--compiler", metavar="NAME|PATH,...", help="Any of gcc-12, gcc-14, clang-19 and your own.  [default: gcc-12]"
    ),
]
SchemeDirs = Annotated[list[Path] | None, Option("--scheme-dir", metavar="DIR", help="A folder of your own schemes.")]

Multiplier = Annotated[int, Option(metavar="1|32", help="Project to a chip whose multiplier takes this many cycles.")]
FlashWaitStates = Annotated[
    int | None,
    Option(metavar="N", callback=within(limits.WAIT_STATES), help="Project to a chip with plain flash and no cache."),
]
BoardProfile = Annotated[
    Path | None, Option(metavar="FILE", help="Timing parameters that `calibrate` fitted to a board.")
]


def _build_options(
    opt: Annotated[str, Option(metavar="O1|O2|O3|Os|Oz", help="The scheme's optimisation level.")] = "O3",
    lto: Annotated[bool, Option("--lto", help="Optimise across the scheme's files.")] = False,
    clock: Annotated[int, Option(metavar="MHZ", help="The system clock.")] = 125,
    code: Annotated[CodePlace, Option(help="Where the code runs from.")] = CodePlace.flash,
    stack: Annotated[
        str | None, Option(metavar="SIZE", help="The scheme's stack, such as 64K.  [default: all free SRAM]")
    ] = None,
    cflags: Annotated[str, Option(metavar="FLAGS", help="More compiler options for the scheme.")] = "",
    *,
    keccak: Annotated[
        KeccakName, Option(case_sensitive=False, help="One Keccak permutation for every implementation.")
    ] = KeccakName.own,
    sram_functions: Annotated[
        list[str] | None, Option(metavar="NAME,...", help="Run these functions of the scheme from SRAM; globs too.")
    ] = None,
    compiler: Compiler = None,
    pico_board: Annotated[str, Option(metavar="NAME", help="The board, as the Pico SDK names it.")] = "pico",
) -> None:
    """Its parameters are the options of every command that builds. They match pqpico.BuildOptions."""


Build = Mapping[str, Any]
"""The build options' values, to pass on as keywords."""

NO_OPTIONS: Build = MappingProxyType({})


def builds(*without: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Shows Typer the build options, except those named, in place of a command's parameter `build`."""
    parameters = inspect.signature(_build_options).parameters
    options = {name: item for name, item in parameters.items() if name not in without}

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        own = inspect.signature(command).parameters.values()
        spliced = [item for old in own for item in (options.values() if old.name == "build" else [old])]
        signature = inspect.Signature(sorted(spliced, key=lambda item: item.kind))

        @functools.wraps(command)
        def with_build(*arguments: Any, **keywords: Any) -> None:
            given = signature.bind(*arguments, **keywords).arguments
            build = {name: given.pop(name) for name in options if name in given}
            command(**given, build=build)

        # Typer reads both the signature and the annotations.
        vars(with_build)["__signature__"] = signature
        with_build.__annotations__ = {item.name: item.annotation for item in spliced}
        return with_build

    return decorate
