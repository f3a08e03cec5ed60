"""`sweep` and `merge`."""

from collections.abc import Callable

COMMANDS: dict[str, Callable[..., None]] = {}
