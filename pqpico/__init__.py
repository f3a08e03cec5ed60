"""What post-quantum cryptography costs on a Cortex-M0+. docs/python.md describes the names that this module exports.

Each name is imported when it is first used, so `import pqpico` does not wait for pandas or Robot. To export a name,
add it twice below: to the imports that type checkers and editors read, and to the table that Python reads.
"""

import importlib
from typing import TYPE_CHECKING

from pqpico import _released

__version__ = "0.1.0"

if TYPE_CHECKING:
    from pqpico.api.listing import list_schemes as list_schemes
    from pqpico.catalog.model import Implementation as Implementation
    from pqpico.errors import CheckError as CheckError
    from pqpico.errors import InputError as InputError
    from pqpico.errors import MissingError as MissingError
    from pqpico.errors import PqpicoError as PqpicoError
else:
    _EXPORTS = {
        "api.listing": ("list_schemes",),
        "catalog.model": ("Implementation",),
        "errors": ("CheckError", "InputError", "MissingError", "PqpicoError"),
    }
    __all__ = sorted(name for names in _EXPORTS.values() for name in names)

    def __getattr__(name: str) -> object:
        for module, names in _EXPORTS.items():
            if name in names:
                return getattr(importlib.import_module(f"pqpico.{module}"), name)
        raise AttributeError(f"module 'pqpico' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


_released.install()
