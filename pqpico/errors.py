"""The errors that a user sees. Each class is one of the command line's exit codes."""

import difflib
from collections.abc import Iterable

from pydantic import ValidationError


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


def suggestion(typed: str, names: Iterable[str], list_all: bool = True) -> str:
    """A sentence that offers the nearest of the names, or else lists them."""
    choices = list(dict.fromkeys(names))
    nearest = difflib.get_close_matches(typed, choices, n=1) or difflib.get_close_matches(typed.lower(), choices, n=1)
    return f"Did you mean {nearest[0]}?" if nearest else f"Choose from: {', '.join(choices)}." * list_all


def first_problem(error: ValidationError) -> str:
    """What pydantic found wrong, as a clause."""
    problem = error.errors()[0]
    where = ".".join(map(str, problem["loc"]))
    return f"{where}: {problem['msg']}" if where else problem["msg"]
