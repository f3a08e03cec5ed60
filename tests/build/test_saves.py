"""A file that is saved during a build never leaves an old image under the new contents, or the other way round."""

import secrets

import pytest

from pqpico import tools
from pqpico.errors import InputError
from pqpico.oracles.host import shared_library
from tests.catalog.own_schemes import KERNEL, built, kernel

pytestmark = pytest.mark.xdist_group("build")

SOURCE = """
#include "near.h"
#include "../far.inc"
volatile const unsigned marks[] = {NEAR, FAR, MANIFEST, %s};
void twice(int *sum, const int *term) { *sum = marks[*term]; }
"""


class Project:
    """A kernel with a number in each of its files, which shows in the image. They are random, so nothing is cached."""

    def __init__(self, root):
        self.root, self.folder = root, kernel(root)
        self.texts = {
            "twice.c": SOURCE,
            "near.h": "#define NEAR %s\n",
            "../far.inc": "#define FAR %s\n",
            "kernels.toml": KERNEL.replace('["twice.S"]', '["twice.c"]\ndefines = ["MANIFEST=%s"]'),
        }
        self.marks = {}
        for name in self.texts:
            self.save(name)

    def save(self, name, mark=None):
        self.marks[name] = mark or secrets.randbits(31) | 1 << 31
        (self.folder / name).write_text(self.texts[name] % hex(self.marks[name]))

    def builds_as_saved(self):
        flash = built(self.root, "double")[1].flash()
        return all(mark.to_bytes(4, "little") in flash for mark in self.marks.values())


def after_running(monkeypatch, words, action, times=1):
    """Acts just after a tool has run whose command has all these words."""
    run, left = tools.run, [times]

    def run_and_act(*command, **options):
        output = run(*command, **options)
        if left[0] and all(any(str(item).endswith(word) for item in command) for word in words):
            left[0] -= 1
            action()
        return output

    monkeypatch.setattr(tools, "run", run_and_act)
    return left


@pytest.mark.parametrize(
    ("name", "step"),
    [("twice.c", "-E"), ("twice.c", "-c"), ("near.h", "-c"), ("../far.inc", "-E"), ("kernels.toml", "-c")],
)
def test_each_version_of_a_file_keeps_its_own_image(tmp_path, monkeypatch, name, step):
    project = Project(tmp_path)
    old = project.marks[name]
    left = after_running(monkeypatch, [step, "twice.c"], lambda: project.save(name))
    built(tmp_path, "double")
    assert left == [0]
    assert project.builds_as_saved()
    project.save(name, old)
    assert project.builds_as_saved()


def test_a_header_that_is_away_for_a_moment_is_still_watched(tmp_path, monkeypatch):
    """Some editors save by moving the old file aside and writing a new one."""
    project = Project(tmp_path)
    after_running(monkeypatch, ["-c", "twice.c"], (tmp_path / "far.inc").unlink)
    with pytest.raises(InputError, match=r"far\.inc"):
        built(tmp_path, "double")
    project.save("../far.inc")
    assert project.builds_as_saved()


def test_a_file_that_never_settles_is_named(tmp_path, monkeypatch):
    project = Project(tmp_path)
    after_running(monkeypatch, ["-E", "twice.c"], lambda: project.save("near.h"), times=100)
    with pytest.raises(InputError, match=r"near\.h was saved during the build"):
        built(tmp_path, "double")


def test_a_reference_on_the_host_follows_every_file_that_it_includes(tmp_path, monkeypatch):
    source, number = tmp_path / "reference.c", tmp_path / "number.inc"
    source.write_text(f'/* {secrets.token_hex()} */ int number(void) {{ return\n#include "number.inc"\n; }}')
    number.write_text("1")
    after_running(monkeypatch, ["library.so"], lambda: number.write_text("2"))
    assert shared_library("it", [source], pinned=False).number() == 2
    number.write_text("1")
    assert shared_library("it", [source], pinned=False).number() == 1
