"""Results go to standard output; progress and messages go to standard error. Without a terminal, nothing animates."""

import io
import json
import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from pqpico.table import Table

_PLAIN_PROGRESS_EVERY_S = 20
_FIRST_ESTIMATE_AT = 0.05

_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(0x20), *range(0x7F, 0xA0)) if chr(code) not in "\n\t"}
"""A terminal would obey these, and they may come from someone else's file."""


class PlainText(io.TextIOWrapper):
    """For standard output. It shows a control character by its number."""

    def write(self, text: str) -> int:
        super().write(text.translate(_CONTROLS))
        return len(text)


def say(message: str) -> None:
    print(message.translate(_CONTROLS), file=sys.stderr, flush=True)


class _StandardOutput(io.FileIO):
    """Names itself when a write fails. It then drops the rest, which would fail again as Python exits."""

    _has_failed = False

    def write(self, data: Any) -> int:
        if self._has_failed:
            return len(data)
        try:
            return super().write(data)
        except OSError as error:
            self._has_failed, error.filename = True, "Standard output"
            raise


@contextmanager
def checked_stdout() -> Iterator[None]:
    """Raises OSError if what was printed did not all arrive, as when it is redirected to a full disk."""
    if isinstance(stream := sys.stdout, io.TextIOWrapper):
        is_redirected = stream is sys.__stdout__ and not stream.isatty()
        buffer = io.BufferedWriter(_StandardOutput(1, "w", closefd=False)) if is_redirected else stream.buffer
        by_line = stream.line_buffering or stream.write_through
        # A name that the terminal cannot show is no reason to stop.
        sys.stdout = PlainText(buffer, stream.encoding, "backslashreplace", line_buffering=by_line)
    try:
        yield
    finally:
        with suppress(BrokenPipeError):  # a reader such as `head` has all that it wants
            print(end="", flush=True)


class _Say(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def log_to_stderr() -> None:
    logger = logging.getLogger("pqpico")
    logger.setLevel(logging.INFO)
    logger.handlers = [_Say()]


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_long_json(
    fields: Mapping[str, object], lists: Mapping[str, Iterable[object]], texts: Mapping[str, Iterable[str]]
) -> None:
    """One object, some of whose fields come an item or a piece of text at a time, and are never whole in memory."""
    write = sys.stdout.write
    write(
        json.dumps({name: value for name, value in fields.items() if name not in lists}, indent=2).removesuffix("\n}")
    )
    for name, items in lists.items():
        write(f',\n  "{name}": [')
        for number, item in enumerate(items):
            write(f"{',' if number else ''}\n    {json.dumps(item)}")
        write("\n  ]")
    for name, pieces in texts.items():
        write(f',\n  "{name}": "')
        for piece in pieces:
            write(json.dumps(piece)[1:-1])
        write('"')
    write("\n}\n")


def print_table(table: Table) -> None:
    for line in table.lines():
        print(line)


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
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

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
