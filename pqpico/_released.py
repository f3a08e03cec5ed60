"""Keeps released names working from the paths that they had. Nothing else in pqpico needs this file.

When you move a module, a function or a class that a release had, add it here.
tests/test_released.py checks every name of the last release.
"""

import importlib
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

MOVED_MODULES: dict[str, str] = {
}
"""Old name to new. A package takes its modules with it."""

MOVED_NAMES: dict[str, dict[str, str]] = {
}
"""For each module, by its present name: the names that have left it, and where each is now."""


def install() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder:
    """Steps into an import only for the modules that the tables name."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        for old, new in MOVED_MODULES.items():
            if name == old or name.startswith(f"{old}."):
                return ModuleSpec(name, _Alias(new + name.removeprefix(old)))  # type: ignore[arg-type]
        if name in MOVED_NAMES and (spec := PathFinder.find_spec(name, path)) and spec.loader:
            create_module = spec.loader.create_module

            def with_moved_names(spec: ModuleSpec) -> ModuleType:
                module = create_module(spec) or ModuleType(name)
                vars(module)["__getattr__"] = lambda attribute: _moved(name, attribute)
                return module

            spec.loader.create_module = with_moved_names  # type: ignore[method-assign]
            return spec
        return None


class _Alias:
    """A loader that makes the old name and the new one the same module."""

    def __init__(self, new_name: str) -> None:
        self._new_name = new_name

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(self._new_name)


def _moved(module: str, attribute: str) -> object:
    if attribute not in MOVED_NAMES[module]:
        raise AttributeError(f"module {module!r} has no attribute {attribute!r}")
    home, _, name = MOVED_NAMES[module][attribute].rpartition(".")
    return getattr(importlib.import_module(home), name)
