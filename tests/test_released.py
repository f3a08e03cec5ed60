"""A program written against the last release keeps working: every name outside `cli` is where it was."""

import ast
import dataclasses
import importlib
import inspect
import re

import griffe
import pytest

from pqpico import _released
from tests.support import ROOT, has_attribute

POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
VARIADIC = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


def defined_in(parent):
    """Its public members, without those that it only imports."""
    return [item for name, item in parent.members.items() if not item.is_alias and not name.startswith("_")]


def modules_of(package):
    yield package
    for member in defined_in(package):
        if member.is_module and member.path not in ("pqpico.cli", "pqpico.data"):
            yield from modules_of(member)


def broken_calls(old, function):
    """Says how a call that was valid for the released function would now fail or mean something else."""
    new = [item for item in inspect.signature(function).parameters.values() if item.name not in ("self", "cls")]
    before = [item for item in old.parameters if item.name not in ("self", "cls")]
    positional, by_name = [item.name for item in new if item.kind in POSITIONAL], {item.name: item for item in new}
    for index, parameter in enumerate(before):
        kind = parameter.kind.value
        if kind.startswith("variadic"):
            if not any(item.kind.description == kind for item in new):
                yield f"{old.path} has lost its {kind} arguments"
        elif parameter.name not in by_name:
            yield f"{old.path} has lost {parameter.name}"
        elif kind.startswith("positional") and positional[index : index + 1] != [parameter.name]:
            yield f"{old.path} has moved {parameter.name}"
    required = {item.name for item in before if item.default is None}
    for item in new:
        if item.default is item.empty and item.kind not in VARIADIC and item.name not in required:
            yield f"{old.path} now requires {item.name}"


def breakages(old, owner):
    for member in defined_in(old):
        if member.is_module:
            continue
        if not has_attribute(owner, member.name):
            yield f"{member.path} is gone"
        elif member.is_function:
            yield from broken_calls(member, getattr(owner, member.name))
        elif member.is_class:
            new = getattr(owner, member.name)
            yield from breakages(member, new)
            if "__init__" in member.members and (dataclasses.is_dataclass(new) or inspect.isfunction(new.__init__)):
                yield from broken_calls(member["__init__"], new.__init__)


@pytest.fixture(scope="module")
def release(released_package):
    return griffe.load("pqpico", search_paths=[released_package], try_relative_path=False, allow_inspection=False)


def test_every_released_name_works_from_its_old_path_with_its_old_arguments(release):
    modules = list(modules_of(release))
    assert len(modules) > 100
    assert [line for old in modules for line in breakages(old, importlib.import_module(old.path))] == []


def test_that_check_sees_a_lost_name_and_a_changed_argument(release, monkeypatch):
    files = importlib.import_module("pqpico.files")
    monkeypatch.delattr(files, "file_digest")
    monkeypatch.setattr(files, "tree_digest", lambda files, root, algorithm: None)
    assert list(breakages(release["files"], files)) == [
        "pqpico.files.file_digest is gone",
        "pqpico.files.tree_digest has moved root",
        "pqpico.files.tree_digest has moved files",
        "pqpico.files.tree_digest now requires algorithm",
    ]


def test_an_old_module_is_the_new_one_and_not_a_copy():
    for old, new in _released.MOVED_MODULES.items():
        assert importlib.import_module(old) is importlib.import_module(new)


def test_the_command_line_is_still_an_app():
    assert callable(importlib.import_module("pqpico.cli").app)


def test_our_own_code_uses_no_old_path():
    names = [f"{module}.{name}" for module, moved in _released.MOVED_NAMES.items() for name in moved]
    old = re.compile("|".join(rf"{re.escape(path)}(\.|$)" for path in (*_released.MOVED_MODULES, *names)))
    for folder in ("pqpico", "analysis", "hw-validation", "robot"):
        for file in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_text())):
                if isinstance(node, ast.ImportFrom):
                    assert not [item.name for item in node.names if old.match(f"{node.module}.{item.name}")], file
