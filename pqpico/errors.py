"""The errors that a user sees. Each class is one of the command line's exit codes."""

import difflib
import errno
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
"""A full disk, a used-up quota, and a limit on a file's size."""


class PqpicoError(Exception):
    """Its message says what happened, where, and what to do."""

    exit_code = 1


class CheckError(PqpicoError):
    """A check failed: a wrong answer, a firmware fault, a time-out."""


class InputError(PqpicoError):
    """An argument or an input file is wrong."""

    exit_code = 2


class MissingError(PqpicoError):
    """This machine lacks a tool, a board or a permission."""

    exit_code = 3


def unwritable(path: Path | str, error: OSError) -> PqpicoError:
    """The error for a failed write: MissingError if there is no room, and otherwise InputError, for a wrong path."""
    message = f"{path} cannot be written: {error.strerror}."
    return MissingError(f"{message} Make room, and try again.") if error.errno in NO_ROOM else InputError(message)


def from_os_error(error: OSError) -> PqpicoError:
    """The error for an OSError that no other code has explained."""
    if error.errno in NO_ROOM:
        return unwritable(error.filename2 or error.filename or "A temporary file", error)
    return MissingError(f"{error.filename or 'A file'} could not be used: {error.strerror}.")


def suggestion(typed: str, names: Iterable[str], list_all: bool = True) -> str:
    """A sentence that offers the nearest of the names, or else lists them."""
    choices = list(dict.fromkeys(names))
    nearest = difflib.get_close_matches(typed, choices, n=1) or difflib.get_close_matches(typed.lower(), choices, n=1)
    if nearest:
        return f"Did you mean {nearest[0]}?"
    return f"Choose from: {', '.join(choices)}." if list_all else ""


def first_problem(error: "ValidationError") -> str:
    """What pydantic found wrong, as a clause."""
    problem = error.errors()[0]
    where = ".".join(map(str, problem["loc"]))
    return f"{where}: {problem['msg']}" if where else problem["msg"]
