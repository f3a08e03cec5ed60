"""How the public functions fail. docs/python.md gives the rule for which of them raise and which return `passed`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from pqpico.errors import CheckError, from_os_error


class Judged(ABC):
    """A result that is worth reading even if a check failed."""

    @property
    @abstractmethod
    def problem(self) -> str | None:
        """What failed, in the command's words. None if every check held."""

    @property
    def passed(self) -> bool:
        return self.problem is None

    def check(self) -> None:
        """Raises CheckError unless every check held."""
        if problem := self.problem:
            raise CheckError(problem)


@contextmanager
def our_errors() -> Iterator[None]:
    """Decorates a public function, so that a file which cannot be used raises MissingError and not OSError."""
    try:
        yield
    except BrokenPipeError:  # the caller's own output was closed, during one of its callbacks
        raise
    except OSError as error:
        raise from_os_error(error) from error
