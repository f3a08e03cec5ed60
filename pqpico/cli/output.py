"""Results go to standard output; progress and messages go to standard error. Without a terminal, nothing animates."""

import json
import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

_PLAIN_PROGRESS_EVERY_S = 20
_FIRST_ESTIMATE_AT = 0.05


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def log_to_stderr() -> None:
    logger = logging.getLogger("pqpico")
    logger.setLevel(logging.INFO)
    logger.handlers = [logging.StreamHandler(sys.stderr)]


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int) -> None:
    """The first columns are text, set left; the rest are figures, set right. No cell is ever cut short."""
    table = [headings, *rows]
    widths = [max(len(row[column]) for row in table) for column in range(len(headings))]
    for row in table:
        cells = (
            cell.ljust(width) if column < text_columns else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        print("  ".join(cells).rstrip())


def number(value: float | None, form: str = ",.0f") -> str:
    return "-" if value is None else format(value, form)


@contextmanager
def progress(title: str) -> Iterator[Callable[[float, float], None]]:
    """Gives a function to call with the work done and the work in all."""
    started = last_said = time.monotonic()

    def time_left(done: float, total: float) -> str:
        if done <= _FIRST_ESTIMATE_AT * total:
            return "estimating the time left"
        minutes, seconds = divmod(round((time.monotonic() - started) * max(0, total - done) / done), 60)
        return f"about {minutes}:{seconds:02} left"

    def plain(done: float, total: float) -> None:
        nonlocal last_said
        if time.monotonic() - last_said >= _PLAIN_PROGRESS_EVERY_S:
            last_said = time.monotonic()
            say(f"{title}: {done / total:.0%}, {time_left(done, total)}")

    if not sys.stderr.isatty():
        say(title)
        yield plain
        return
    columns = (
        TextColumn(title),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}"),
    )
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, description=time_left(done, total))
