"""Reads Robot's results from a run folder, which may be someone else's."""

from collections.abc import Collection
from pathlib import Path

from robot.api import ExecutionResult, ResultVisitor
from robot.errors import DataError
from robot.result import Keyword, Message, TestCase, TestSuite

from pqpico import limits
from pqpico.campaign.parallel import TOP_SUITE
from pqpico.errors import InputError


def suites_in(path: Path, images: Collection[str]) -> list[TestSuite]:
    """The suite of each image that the file has. All its text will show in Robot's log as text."""
    limits.FILE_BYTES.check(f"The size of {path}", path.stat().st_size)
    try:
        with path.open("rb") as file:
            top = ExecutionResult(file).suite
        top.visit(_AsText())
    except (DataError, RecursionError) as error:
        raise InputError(f"{path} is damaged: {error}") from error
    suites = list(top.suites) if top.name == TOP_SUITE else [top]
    for suite in suites:
        if (image := suite.metadata.get("Image", "")) not in images:
            raise InputError(f"{path} is damaged: it has results for {image[:80]!r}, which is not an image of the run.")
    return suites


class _AsText(ResultVisitor):  # type: ignore[misc]
    """Robot shows a message as HTML if it is marked so, and makes links and pictures of addresses in documentation."""

    def start_suite(self, suite: TestSuite) -> None:
        suite.metadata = {name: value for name, value in suite.metadata.items() if name == "Image"}
        self._defuse(suite)

    def start_test(self, test: TestCase) -> None:
        self._defuse(test)

    def start_body_item(self, item: Keyword) -> None:
        self._defuse(item)

    def visit_message(self, message: Message) -> None:
        message.html = False

    @staticmethod
    def _defuse(item: TestSuite | TestCase | Keyword) -> None:
        if item.message.startswith("*HTML*"):
            item.message = f" {item.message}"
        if "[" in (doc := getattr(item, "doc", "")) or "://" in doc:
            item.doc = ""
