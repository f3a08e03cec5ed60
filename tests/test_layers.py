"""An import that goes up or across the layers fails `make lint`."""

import shutil
import subprocess

import pytest

from tests.support import ROOT


@pytest.fixture
def checkout(tmp_path):
    for folder in ("pqpico", "analysis", "hw-validation", "robot"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / file, tmp_path)
    (tmp_path / ".venv").symlink_to(ROOT / ".venv")
    return tmp_path


@pytest.mark.parametrize(
    ("file", "line", "complaint"),
    [
        ("pqpico/handshake/costs.py", "import pqpico.analysis", "handshake is not allowed to import pqpico.analysis"),
        ("pqpico/runs/folder.py", "import pqpico.simulator", "runs is not allowed to import pqpico.simulator"),
        ("pqpico/in_no_layer.py", "", "pqpico.in_no_layer"),
    ],
)
def test_a_wrong_way_import_fails_the_build(checkout, file, line, complaint):
    with (checkout / file).open("a") as source:
        print(line, file=source)
    result = subprocess.run(
        ["make", "lint", "ENV=", "-o", "build/renode"], cwd=checkout, capture_output=True, text=True
    )
    assert result.returncode != 0
    assert complaint in result.stdout
