"""Runs the Robot suites on each image of a run folder, several at a time."""

import os
import subprocess
import sys
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import ValidationError
from robot.api import ExecutionResult
from robot.rebot import rebot

from pqpico import cache, resources
from pqpico.build.image import ImageRecord
from pqpico.campaign import job, judging
from pqpico.campaign.round_trip import judge_name
from pqpico.errors import CheckError, InputError, MissingError, PqpicoError
from pqpico.runs.folder import Run
from pqpico.runs.record import Campaign, Checks

Progress = Callable[[float, float], None]
"""Is told how much work is done, and how much there is."""

_ERRORS = {error.exit_code: error for error in (CheckError, InputError, MissingError)}


def run_suites(run: Run, target: job.TargetSpec, jobs: int, progress: Progress) -> None:
    """Does whatever of the run is not done yet. If it is interrupted, all finished samples are kept."""
    lock = FileLock(run.path / ".lock", timeout=0)
    try:
        with lock, cache.scratch() as scratch:
            run.replace_samples(run.samples())  # drops a row that was half written
            _Runner(run, target, progress, scratch).run_all(jobs)
            _finish(run)
    except Timeout:
        raise InputError(f"Another pqpico is working on {run.path}.") from None
    Path(lock.lock_file).unlink(missing_ok=True)


class _Runner:
    def __init__(self, run: Run, target: job.TargetSpec, progress: Progress, scratch: Path) -> None:
        self._run, self._target, self._progress, self._scratch = run, target, progress, scratch
        self._cases = {name: run.cases(name) for name in run.record.schemes}
        self._waiting = [image for image in run.record.images if image.name not in run.record.checks]
        self._total_ms = sum(map(self._weight_ms, self._waiting))
        self._done_ms = 0.0
        self._lock = threading.Lock()
        self._processes: list[subprocess.Popen[str]] = []
        self._stopping = False

    def run_all(self, jobs: int) -> None:
        self._progress(0, self._total_ms)
        with ThreadPoolExecutor(jobs) as pool:
            try:
                longest_first = sorted(self._waiting, key=self._weight_ms, reverse=True)
                for future in as_completed([pool.submit(self._run_one, image) for image in longest_first]):
                    future.result()
            finally:
                self._stop()

    def _weight_ms(self, image: ImageRecord) -> float:
        operations = self._run.record.schemes[image.scheme].operations
        return sum(judging.weight_ms(case, operations[case.operation]) for case in self._cases[image.scheme])

    def _stop(self) -> None:
        """Each Renode ends by itself once its Robot process has."""
        with self._lock:
            self._stopping = True
            for process in self._processes:
                process.terminate()

    def _advance(self, done_ms: float) -> None:
        with self._lock:
            self._done_ms += done_ms
            self._progress(self._done_ms, self._total_ms)

    def _run_one(self, image: ImageRecord) -> None:
        with self._lock:
            if self._stopping:
                return
            process = self._start(image)
            self._processes.append(process)
        left_ms, stray, fatal = self._weight_ms(image), [], None
        assert process.stdout is not None
        with process:
            for line in process.stdout:
                try:
                    notice = job.Notice.model_validate_json(line)
                except ValidationError:
                    stray.append(line)
                    continue
                fatal = fatal or (notice.fatal and _ERRORS[notice.exit_code](notice.fatal))
                left_ms -= notice.done_ms
                self._advance(notice.done_ms)
            process.wait()
        if self._stopping:
            return
        if fatal:
            raise fatal
        if process.returncode != 0:
            raise PqpicoError(f"Robot could not run the suites for {image}:\n{''.join(stray[-20:])}")
        self._advance(left_ms)
        with self._lock:
            self._run.record.checks[image.name] = self._read_checks(image)
            self._run.save()

    def _start(self, image: ImageRecord) -> "subprocess.Popen[str]":
        scheme = self._run.record.schemes[image.scheme]
        kind = scheme.kind if scheme.oracle or scheme.kind == "kernel" else "round_trip"
        suites = [resources.SUITES / f"{name}.robot" for name in ("identity", kind, "measurements")]
        options = [
            "--name",
            str(image),
            "--output",
            str(_output(self._run, image)),
            "--log",
            "NONE",
            "--report",
            "NONE",
        ]
        description = job.Job(folder=self._run.path.resolve(), image=image.name, target=self._target)
        # -P keeps the working folder, which may have a robot/ of its own, off the import path.
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "robot", "--console", "none", "--nostatusrc", *options, *suites],
            env={
                **os.environ,
                job.VARIABLE: description.model_dump_json(),
                "TMPDIR": str(self._scratch),
                "ROBOT_OPTIONS": "",
            },
            stdin=subprocess.PIPE,  # it ends when this closes, so it cannot outlive us
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,  # Ctrl-C is ours to handle
        )

    def _read_checks(self, image: ImageRecord) -> Checks:
        tests = list(ExecutionResult(str(_output(self._run, image))).suite.all_tests)
        return Checks(
            passed=sum(test.passed for test in tests),
            skipped=sum(test.skipped for test in tests),
            failures={test.name: test.message for test in tests if test.failed},
            oracle=judge_name(self._run.record.schemes[image.scheme]),
            cases=dict(Counter(case.group for case in self._cases[image.scheme])),
        )


def _output(run: Run, image: ImageRecord) -> Path:
    return (run.path / "robot" / f"{image.name}.xml").resolve()


def _finish(run: Run) -> None:
    """Puts everything in an order that does not depend on which job finished first."""
    record, campaign = run.record, run.record.campaign or Campaign()
    order = [
        (image.name, operation) for image in record.images for operation in record.schemes[image.scheme].operations
    ]
    run.replace_samples(
        sorted(
            run.samples(),
            key=lambda sample: (
                order.index((sample.image, sample.operation)),
                0 if campaign.messages else sample.msg_bytes or 0,
                sample.run,
            ),
        )
    )
    record.checks = {image.name: record.checks[image.name] for image in record.images}

    outputs = [path for image in record.images if (path := _output(run, image)).exists()]
    with Path(os.devnull).open("w") as quiet:
        rebot(
            *outputs,
            name="pqpico",
            outputdir=run.path / "robot",
            output="output.xml",
            xunit="junit.xml",
            report=None,
            stdout=quiet,
        )
    record.complete = True
    run.save()
    for output in outputs:
        output.unlink()
