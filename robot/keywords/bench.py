"""What the keywords work with: this process's job, its target, and the line back to the command."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from types import FrameType

from robot.api import FatalError

from pqpico.campaign import job, judging
from pqpico.campaign.round_trip import judge_for
from pqpico.errors import PqpicoError
from pqpico.faults import CallError
from pqpico.protocol.messages import Request
from pqpico.runs.cases import Case
from pqpico.runs.folder import Run
from pqpico.runs.record import Campaign
from pqpico.target import Target


class Bench:
    def __init__(self) -> None:
        self._job = job.Job.model_validate_json(os.environ[job.VARIABLE])
        self._opened: Target | None = None
        signal.signal(signal.SIGTERM, self._end_now)
        threading.Thread(target=_await_parent, daemon=True).start()

        self.run = Run.open(self._job.folder)
        self.image = next(image for image in self.run.images() if image.record.name == self._job.image)
        self.scheme = self.run.record.schemes[self.image.record.scheme]
        self.cases = self.run.cases(self.scheme.name)
        self.saved = {
            (sample.operation, sample.msg_bytes, sample.run): sample
            for sample in self.run.samples()
            if sample.image == self._job.image
        }
        self._campaign = self.run.record.campaign or Campaign()
        self.oracle = judge_for(self.scheme, lambda: self.target, self._campaign.timeout_s)

    @cached_property
    def target(self) -> Target:
        self._opened = self._job.target.open(self.run)
        if first := next((case for case in self.cases if case.in_flash), None):
            self._opened.flash_inputs = self.request(first).flash_inputs()  # saves flashing twice
        self._opened.load(self.image)
        return self._opened

    def request(self, case: Case) -> Request:
        operation = self.scheme.operations[case.operation]
        return judging.request_for(case, operation, self.image.record, self._campaign)

    def note_done(self, case: Case) -> None:
        _tell(job.Notice(done_ms=judging.weight_ms(case, self.scheme.operations[case.operation])))

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """A failed call fails its test. Anything else ends the job, and leaves the run to be resumed."""
        try:
            yield
        except CallError as error:
            raise AssertionError(str(error)) from None
        except PqpicoError as error:
            _tell(job.Notice(fatal=str(error), exit_code=error.exit_code))
            raise FatalError(str(error)) from None
        except OSError as error:
            message = f"{self.run.path} could not be written: {error.strerror}."
            _tell(job.Notice(fatal=message, exit_code=3))
            raise FatalError(message) from None

    def close(self) -> None:
        if self._opened:
            self._opened.close()

    def _end_now(self, number: int, frame: FrameType | None) -> None:
        try:
            self.close()
        finally:
            os._exit(128 + number)


def _tell(notice: job.Notice) -> None:
    # Robot captures sys.stdout for its log.
    print(notice.model_dump_json(), file=sys.__stdout__, flush=True)


def _await_parent() -> None:
    """The command holds our standard input open for as long as it lives."""
    while os.read(0, 1):
        pass
    os.kill(os.getpid(), signal.SIGTERM)
