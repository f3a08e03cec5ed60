"""What the keywords work with: this process's job, its target, and the line back to the command."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from types import FrameType

from robot.api import FatalError, SkipExecution, logger

from pqpico.calls import judging
from pqpico.calls.round_trip import judge_for
from pqpico.campaign import job
from pqpico.errors import PqpicoError
from pqpico.faults import CallError, MisfitError
from pqpico.inspection import shares
from pqpico.protocol.messages import Request
from pqpico.runs.cases import Case
from pqpico.runs.folder import Run
from pqpico.runs.record import Campaign
from pqpico.simulator.target import Simulator
from pqpico.target import Target

_TIMED_RUNS_KEPT = 100


class Bench:
    def __init__(self, description: job.Job | None = None, previous: "Bench | None" = None) -> None:
        """It takes over the target of the process's previous image, since Renode is slow to start."""
        self.job = description or job.Job.of_this_process()
        self._opened: Target | None = previous._opened if previous else None
        signal.signal(signal.SIGTERM, self._end_now)
        if previous is None:
            # On Windows this ends the process at once, with no handler. A board's port needs no more than that.
            job.when_orphaned(lambda: os.kill(os.getpid(), signal.SIGTERM), self.job.lifeline)
            os.chdir(self.job.working_folder or ".")

        self.outcomes: list[judging.Outcome] = []
        self.run = Run.open(self.job.folder)
        self.image = next(image for image in self.run.images() if image.record.name == self.job.image)
        self.scheme = self.run.record.schemes[self.image.record.scheme]
        self.cases = self.run.stored_cases(self.scheme.name)
        self.checks = [case for case in self.cases if case.group != "timed"]
        """All the cases but the timed runs, which may be too many to keep in memory."""
        self.saved = {
            (sample.operation, sample.msg_bytes, sample.run): sample
            for sample in self.run.samples()
            if sample.image == self.job.image
        }
        self.unfit = {name for name in self.scheme.operations if not self.image.record.has(name)}
        """The operations that have proved too big for the chip, or were left out of this image to make room."""
        self._campaign = self.run.record.campaign or Campaign()
        self.oracle = judge_for(self.scheme, lambda: self.target, self._campaign.timeout_s)

    @cached_property
    def target(self) -> Target:
        self._opened = self._opened or self.job.target.open(self.run)
        first = next((case for case in self.cases if case.in_flash), None)
        self._opened.flash_inputs = self.request(first).flash_inputs() if first else b""  # saves flashing twice
        self._opened.load(self.image)
        return self._opened

    def keep(self, outcome: judging.Outcome) -> None:
        """Keeps a timed call for the witness tests. To bound memory, later runs are kept only if they are wrong."""
        if outcome.case.run <= _TIMED_RUNS_KEPT or judging.impossible_counts(outcome):
            self.outcomes.append(outcome)

    def request(self, case: Case) -> Request:
        operation = self.scheme.operations[case.operation]
        return judging.request_for(case, operation, self.image.record, self._campaign)

    def note_substitutes(self, request: Request) -> None:
        """Makes the call again under the profiler, to find the share of the primitives that pqpico supplied."""
        if self.image.record.substitutes and isinstance(self.target, Simulator):
            share = shares.of_repeated_call(self.target, request)
            percents = {name: round(percent, 2) for name, percent in share.substitutes.items()}
            self.job.tell(job.Notice(image=self.job.image, substitute_percents={request.operation.name: percents}))

    def note_done(self, case: Case) -> None:
        self.job.tell(
            job.Notice(image=self.job.image, done_ms=judging.weight_ms(case, self.scheme.operations[case.operation]))
        )

    @contextmanager
    def unless_too_big(self, case: Case) -> Iterator[None]:
        """A call that does not fit is a result. Its operation is not tried again."""
        try:
            yield
        except MisfitError as error:
            logger.info(str(error))
            if error.misfit.operation not in self.unfit:
                self.job.tell(job.Notice(image=self.job.image, misfit=error.misfit))
            self.unfit |= {case.operation, error.misfit.operation}

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """A failed call fails its test. Anything else ends the job, and leaves the run to be resumed."""
        try:
            yield
        except MisfitError as error:  # in a round trip's own call
            raise SkipExecution(str(error)) from None
        except CallError as error:
            raise AssertionError(str(error)) from None
        except PqpicoError as error:
            self.job.tell(job.Notice(image=self.job.image, fatal=str(error), exit_code=error.exit_code))
            raise FatalError(str(error)) from None
        except OSError as error:
            message = f"{error.filename or self.run.path} cannot be written: {error.strerror}."
            self.job.tell(job.Notice(image=self.job.image, fatal=message, exit_code=3))
            raise FatalError(message) from None

    def close(self) -> None:
        if self._opened:
            self._opened.close()

    def _end_now(self, number: int, frame: FrameType | None) -> None:
        try:
            self.close()
        finally:
            os._exit(128 + number)
