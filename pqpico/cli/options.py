"""Options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, TypeVar

from typer import Argument, CallbackParam, Option

from pqpico import limits, units
from pqpico.errors import InputError
from pqpico.images.settings import DEFAULT_MESSAGE_BYTES, BuildSettings
from pqpico.timing import TimingModel

_Amount = TypeVar("_Amount", int, float)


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


def amount(option: str, text: str, parse: Callable[[str], _Amount], limit: limits.Limit) -> _Amount:
    """The value of an option that may have a unit."""
    try:
        value = parse(text)
    except InputError as error:
        raise InputError(f"{option}: {error}") from None
    return limit.check(option, value)


def message_bytes(text: str) -> int:
    return amount("--msg-bytes", text, units.parse_bytes, limits.MESSAGE_BYTES)


Selectors = Annotated[
    list[str] | None,
    Argument(metavar="[SEL]...", help="ml-kem-768, ml-kem-768:clean, or a glob such as 'ml-dsa-*'."),
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON, and nothing else.")]
Out = Annotated[Path | None, Option(metavar="DIR", help="The run folder to make.  [default: runs/<time>-<source>]")]
Seed = Annotated[int, Option(callback=within(limits.SEED), help="Decides every input.")]
Cache = Annotated[CacheState, Option(help="The state of the flash cache when a call is timed.")]
Timeout = Annotated[str | None, Option(metavar="TIME", help="The chip's time after which a call counts as hung.")]

Opt = Annotated[str, Option(metavar="O2|O3|Os", help="The scheme's optimisation level.")]
Lto = Annotated[bool, Option("--lto", help="Optimise across the scheme's files.")]
Clock = Annotated[int, Option(metavar="MHZ", help="The system clock.")]
Code = Annotated[CodePlace, Option(help="Where the code runs from.")]
Stack = Annotated[str | None, Option(metavar="SIZE", help="The scheme's stack, such as 64K.  [default: all free SRAM]")]
Cflags = Annotated[str, Option(metavar="FLAGS", help="More compiler options for the scheme.")]
Keccak = Annotated[KeccakName, Option(case_sensitive=False, help="One Keccak permutation for every implementation.")]
SramFunctions = Annotated[
    list[str] | None, Option(metavar="NAME,...", help="Run these functions of the scheme from SRAM; globs too.")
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


def build_settings(
    opt: Opt = "O3",
    lto: Lto = False,
    clock: Clock = 125,
    code: Code = CodePlace.flash,
    stack: Stack = None,
    cflags: Cflags = "",
    msg_bytes: int = 0,
    *,
    keccak: Keccak = KeccakName.own,
    sram_functions: SramFunctions = None,
) -> BuildSettings:
    """Its parameters, but for `msg_bytes`, are the options of every command that builds."""
    level = {"2": "O2", "3": "O3", "s": "Os"}.get(opt.lower().lstrip("-").removeprefix("o"))
    if level is None:
        raise InputError(f"--opt is {opt!r}. Choose from: O2, O3, Os.")
    settings = BuildSettings.model_validate(
        {
            "opt": level,
            "lto": lto,
            "clock_mhz": clock,
            "code": code.value,
            "stack_bytes": None if stack is None else units.parse_bytes(stack),
            "cflags": cflags,
            "message_bytes": max(msg_bytes, DEFAULT_MESSAGE_BYTES),
            "keccak": None if keccak == KeccakName.own else keccak.value,
            "sram_functions": sorted(
                {name for names in sram_functions or () for name in names.replace(",", " ").split()}
            ),
        }
    )
    settings.check()
    return settings


DEFAULT_BUILD = BuildSettings()


def builds(*without: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Gives a command the build options, but for those named, in place of its parameter `settings`."""
    parameters = inspect.signature(build_settings).parameters
    options = {name: item for name, item in parameters.items() if name not in ("msg_bytes", *without)}

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        own = inspect.signature(command).parameters.values()
        spliced = [item for old in own for item in (options.values() if old.name == "settings" else [old])]
        signature = inspect.Signature(sorted(spliced, key=lambda item: item.kind))

        @functools.wraps(command)
        def with_settings(*arguments: Any, **keywords: Any) -> None:
            given = signature.bind(*arguments, **keywords).arguments
            settings = build_settings(**{name: given.pop(name) for name in options if name in given})
            command(**given, settings=settings)

        # Typer reads both.
        vars(with_settings)["__signature__"] = signature
        with_settings.__annotations__ = {item.name: item.annotation for item in spliced}
        return with_settings

    return decorate


def timing_model(multiplier: int, flash_wait_states: int | None, board: Path | None = None) -> TimingModel:
    if multiplier not in (1, 32):
        raise InputError(f"--multiplier is {multiplier}. A Cortex-M0+ multiplies in either 1 or 32 cycles.")
    model = TimingModel.from_profile(board) if board else TimingModel.default()
    return model.but(multiply_cycles=multiplier, flash_wait_states=flash_wait_states)


def timeout_seconds(timeout: str | None) -> float | None:
    if timeout is None:
        return None
    if limits.TIMEOUT_S.problem(seconds := units.parse_seconds(timeout)):
        raise InputError(f"--timeout is {timeout}, and must be from 1ms to {limits.TIMEOUT_S.most}s.")
    return seconds
