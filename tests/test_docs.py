"""The manual names only what exists: pages, anchors, paths, commands, options and targets of make."""

import re
import shlex
from functools import cache
from urllib.parse import urlsplit

import pytest
import typer
from markdown_it import MarkdownIt

from pqpico.cli import app
from tests.support import ROOT

pytestmark = pytest.mark.quick

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
FOLDERS = ("analysis", "docs", "examples", "firmware", "hw-validation", "pqpico", "renode", "robot", "tests")
OPTIONS_OF_OTHER_PROGRAMS = {"--console", "--disable-gui", "--gc-sections"}
TARGETS = set(re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE))
OPTIONS = {
    name: {"--help", *(option for item in command.params for option in (*item.opts, *item.secondary_opts))}
    for name, command in typer.main.get_command(app).commands.items()
}


@cache
def tokens(page):
    """Each block of the page, followed by the spans within it."""
    blocks = MarkdownIt().enable("table").parse(page.read_text())
    return [token for block in blocks for token in (block, *(block.children or ()))]


def anchors(page):
    """The anchors that GitHub gives to the page's headings."""
    found = tokens(page)
    titles = [found[index + 1].content for index, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    """The file and the anchor of each relative link or image."""
    for token in tokens(page):
        if token.type in ("link_open", "image"):
            url = urlsplit(token.attrs.get("href") or token.attrs["src"])
            if not url.scheme:
                yield (page.parent / url.path).resolve() if url.path else page, url.fragment


def code(page):
    """Each span of code, and each line of a block of code that is for a shell."""
    for token in tokens(page):
        if token.type == "code_inline":
            yield token.content
        elif token.type == "fence" and token.info in ("", "sh"):
            yield from (line.removeprefix("$ ") for line in token.content.splitlines())


def broken_links(page):
    for file, anchor in links(page):
        if not file.exists():
            yield f"no file {file.name}"
        elif anchor and anchor not in anchors(file):
            yield f"no anchor {file.name}#{anchor}"


def missing_paths(page):
    for text in code(page):
        for path in re.findall(rf"(?<![\w/.-])(?:{'|'.join(FOLDERS)})/[\w/.*-]*", text):
            is_placeholder = re.search(r"/[A-Z]+\b", path)  # as in firmware/schemes/FAMILY/
            if not is_placeholder and not any(ROOT.glob(path)):
                yield f"no path {path}"


def unknown_commands(page):
    for text in code(page):
        if match := re.match(r"make ([a-z-]+)", text):
            if match[1] not in TARGETS:
                yield f"no target {match[1]}"
        elif match := re.match(r"(?:pqpico |(?=[a-z]+ .*--))([a-z]+)(.*)", text):
            if match[1] in OPTIONS:
                yield from unknown_options(match[2], OPTIONS[match[1]], match[1])
            elif text.startswith("pqpico "):
                yield f"no command {match[1]}"
        elif text.startswith("--"):
            yield from unknown_options(text, OPTIONS_OF_OTHER_PROGRAMS.union(*OPTIONS.values()), "any command")


def unknown_options(arguments, known, owner):
    for word in shlex.split(arguments, comments=True):
        if (option := re.match(r"--[a-z][\w-]*", word)) and option[0] not in known:
            yield f"no option {option[0]} in {owner}"


def problems(page):
    return [*broken_links(page), *missing_paths(page), *unknown_commands(page)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_names_only_what_exists(page):
    assert problems(page) == []


def test_each_kind_of_mistake_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# A `title`\n[fine](#a-title) [a](gone.md) [b](#gone) `renode/timing.toml` `renode/gone.cs` `make gone`\n"
        "`fit --ram 1K` `fit --runs 3` `--gone N`\n```\npqpico gone\npqpico sim --ram 1K  # --comment\n```\n"
    )
    assert problems(page) == [
        "no file gone.md",
        "no anchor page.md#gone",
        "no path renode/gone.cs",
        "no target gone",
        "no option --runs in fit",
        "no option --gone in any command",
        "no command gone",
        "no option --ram in sim",
    ]


def test_the_readme_links_to_every_page():
    linked = {file for file, _ in links(ROOT / "README.md")}
    assert [page.name for page in PAGES if page.name != "README.md" and page.resolve() not in linked] == []


def test_the_manual_shows_every_command():
    shown = {text.split()[0] for text in code(ROOT / "docs/commands.md") if text}
    assert set(OPTIONS) - shown == set()


def test_the_pages_that_the_source_names_exist():
    files = [file for folder in FOLDERS for file in (ROOT / folder).rglob("*.*") if file.suffix != ".pyc"]
    named = {name for file in files if file.is_file() for name in re.findall(rb"docs/[\w-]+\.md", file.read_bytes())}
    assert named
    assert [name for name in named if not (ROOT / name.decode()).exists()] == []
