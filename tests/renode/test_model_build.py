"""What the C# compiler refuses, so that a gap in the model cannot give a plausible count."""

import pytest

from pqpico import tools
from pqpico.simulator import platform
from pqpico.sources import renode
from tests.support import ROOT, STANDALONE_MODEL


@pytest.fixture
def compile_with(tmp_path):
    """Compiles the part of the model that needs no Renode, with some text replaced in some of its files."""
    tool = renode.locate()
    if tool.prefix is None:
        pytest.skip("RENODE_PATH names a Renode that has no C# compiler beside it")

    def compile_with(edits):
        files = {path.name: path for path in platform.sources() if path.parent.name in STANDALONE_MODEL}
        for name, (old, new) in edits.items():
            assert old in files[name].read_text()
            (tmp_path / name).write_text(files[name].read_text().replace(old, new, 1))
            files[name] = tmp_path / name
        platform.compile_csharp(tool, files.values(), tmp_path / "model.dll")

    return compile_with


@pytest.mark.parametrize(
    ("edits", "complaint"),
    [
        ({"InstructionSet.cs": ("Multiplier, Flow.Next,", "flow: Flow.Next,")}, "required parameter 'cost'"),
        ({"Instruction.cs": ("Svc, Bkpt,", "Svc, Bkpt, Udiv,")}, "Op.Udiv' is not covered"),
        ({"Core.cs": ("inspector?.Reset(", "inspector.Reset(")}, "possibly null"),
    ],
    ids=["an instruction with no cost", "an instruction with no row", "a null that is not checked"],
)
def test_the_build_fails_on(compile_with, edits, complaint):
    with pytest.raises(tools.ToolError, match=complaint):
        compile_with(edits)


@pytest.mark.long
def test_the_project_file_builds_as_an_editor_would_build_it():
    output = tools.run("make", "--no-print-directory", "csharp", cwd=ROOT)
    assert "0 Error(s)" in output
