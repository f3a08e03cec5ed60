"""Checks the arguments of the public functions. The commands pass theirs on, so both give the same errors.

Each function here is given the name of the command's option, such as "--runs", to use in its error.
"""

import os
from collections.abc import Callable, Iterable, Sequence
from numbers import Integral, Real
from pathlib import Path
from typing import TypeVar

from pqpico.errors import InputError
from pqpico.limits import Limit

AnyPath = str | os.PathLike[str]
Paths = AnyPath | Iterable[AnyPath] | None
"""One path, several, or none."""
Texts = str | Iterable[str] | None
"""One name, several, or none."""

_Amount = TypeVar("_Amount", int, float)
_Choice = TypeVar("_Choice", bound=str)


def wrong(option: str, value: object, expected: str) -> InputError:
    shown = repr(value)
    return InputError(f"{option} is {shown if len(shown) <= 80 else shown[:77] + '...'}, and must be {expected}.")


def flag(option: str, value: object) -> bool:
    """Refuses a text such as "off", which Python would take as true."""
    if value not in (True, False):
        raise wrong(option, value, "True or False")
    return bool(value)


def text(option: str, value: object) -> str:
    if not isinstance(value, str) or "\0" in value:
        raise wrong(option, value, "a text")
    return str(value)


def texts(option: str, value: object) -> list[str]:
    return [text(option, item) for item in several(value)]


def some_texts(option: str, value: object) -> list[str]:
    if not (found := texts(option, value)):
        raise InputError(f"{option} is needed, and none was given.")
    return found


def choice(option: str, value: object, choices: Sequence[_Choice]) -> _Choice:
    for item in choices:
        if isinstance(value, str) and value.strip().lower() == item.lower():
            return item
    raise InputError(f"{option} is {value!r}. Choose from: {', '.join(choices)}.")


def path(option: str, value: object) -> Path:
    """Expands a leading ~, as the shell does for the command."""
    if not isinstance(value, str | os.PathLike) or "\0" in (name := os.fsdecode(value)):
        raise wrong(option, value, "a path")
    return Path(os.path.expanduser(name))  # noqa: PTH111 (Path.expanduser raises for a file named ~draft)


def optional_path(option: str, value: AnyPath | None) -> Path | None:
    return None if value is None else path(option, value)


def paths(option: str, value: Paths) -> list[Path]:
    return [path(option, item) for item in several(value)]


def whole(option: str, value: object, limit: Limit | None = None) -> int:
    """An integer: Python's or NumPy's, but not a bool."""
    if not isinstance(value, Integral) or isinstance(value, bool):
        raise wrong(option, value, "a whole number")
    return limit.check(option, int(value)) if limit else int(value)


def optional_whole(option: str, value: int | None, limit: Limit) -> int | None:
    return None if value is None else whole(option, value, limit)


def amount(option: str, value: object, parse: Callable[[str], _Amount], limit: Limit) -> _Amount:
    """A text with a unit, such as "16K", or a number in the limit's unit. `parse` is from pqpico.units."""
    if isinstance(value, str):
        try:
            parsed = parse(value)
        except InputError as error:
            raise InputError(f"{option}: {error}") from None
        return limit.check(option, parsed)
    kind: type[_Amount] = parse.__annotations__["return"]
    checked = limit.check(option, number(option, value))
    if kind is int and checked % 1:
        raise wrong(option, value, "a whole number")
    return kind(checked)


def number(option: str, value: object) -> float:
    if not isinstance(value, Real) or isinstance(value, bool):
        raise wrong(option, value, "a number, or a text with a unit")
    return int(value) if isinstance(value, Integral) else float(value)


def several(value: object) -> list[object]:
    """The values of an argument that takes one, several, or none."""
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]
