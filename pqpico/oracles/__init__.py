"""Independent judges of the firmware's answers. Each is found by its `key`, so adding one edits no other file."""

import importlib
import pkgutil
from functools import cache

from pqpico.catalog import Scheme
from pqpico.errors import InputError, suggestion
from pqpico.oracles.base import Oracle


@cache
def _oracles() -> dict[str, type[Oracle]]:
    modules = (importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__))
    classes = (item for module in modules for item in vars(module).values() if isinstance(item, type))
    return {item.key: item for item in classes if issubclass(item, Oracle) and "key" in vars(item)}


def oracle_for(scheme: Scheme) -> Oracle:
    if scheme.oracle not in _oracles():
        raise InputError(f"{scheme.name} names the oracle {scheme.oracle!r}. {suggestion(scheme.oracle, _oracles())}")
    return _oracles()[scheme.oracle](scheme)
