"""What the tests of the profiler and of the constant-time checker share."""

from pqpico import catalog
from pqpico.images.settings import BuildSettings
from pqpico.inspection.program import ProgramInspection
from pqpico.inspection.subject import Subject
from pqpico.simulator import execution
from pqpico.timing import TimingModel
from tests.support import TESTS

SCHEMES = TESTS / "programs/schemes"


def subject_of(simulator, selector, declarations=(), **settings):
    implementation = catalog.select_one(catalog.load([SCHEMES]), selector)
    return Subject(simulator, implementation, BuildSettings(**settings), declarations)


def inspect(machine, tool, path, *measure, translate=True, **marking):
    """Runs a file as `pqpico exec` does. Gives the inspection, the core's report, and the execution."""
    firmware = execution.Firmware.read(path)
    inspection = ProgramInspection(tool, firmware, measure, **marking)
    commands = inspection.brief.commands(machine, each_call=False)
    reports = []
    options = execution.Options(TimingModel.default(), measure, 10**9, translate, commands)
    result = execution.execute(machine, firmware, options, len, print, reports.append)
    assert result.error is None
    return inspection, reports[0], result
