"""Fetching, against local repositories and archives."""

import shutil
import subprocess
import tarfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

import pytest

from pqpico import tools
from pqpico.errors import MissingError
from pqpico.files import file_digest
from pqpico.sources import pins, toolchain
from pqpico.sources.routes import Archive, Debian, Git
from pqpico.sources.source import Source


def commit(folder):
    def git(*arguments):
        identity = (
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.invalid",
            "-c",
            "commit.gpgsign=false",
        )
        return subprocess.check_output(["git", "-C", folder, *identity, *arguments], text=True).strip()

    git("init", "--quiet")
    git("add", "--force", ".")
    git("commit", "--quiet", "--message", "A version")
    return git("rev-parse", "HEAD")


@dataclass(frozen=True)
class Downloads(Archive):
    """Gives each of its contents in turn."""

    contents: list = field(default_factory=list)

    def download(self, folder):
        (folder / "lib.tar").write_bytes(self.contents.pop(0))
        return [folder / "lib.tar"]


@pytest.fixture
def upstream(tmp_path):
    (tmp_path / "lib/src").mkdir(parents=True)
    (tmp_path / "lib/src/a.c").write_text("int a;\n")
    (tmp_path / "lib/README").write_text("Not used.\n")
    return tmp_path / "lib"


@pytest.fixture
def source(upstream, tmp_path, monkeypatch):
    monkeypatch.setenv("PQPICO_CACHE", str(tmp_path / "cache"))
    unpinned = Source("lib", "1", ("src/*",), "", (), "PQPICO_LIB_PATH")
    return replace(unpinned, sha256=unpinned.digest(upstream))


@pytest.fixture
def archive(upstream, tmp_path):
    with tarfile.open(tmp_path / "lib.tar", "w") as tar:
        tar.add(upstream, "lib-1")
    return lambda *contents: Downloads(
        "lib",
        file_digest(tmp_path / "lib.tar"),
        "lib-1",
        [item or (tmp_path / "lib.tar").read_bytes() for item in contents],
    )


def test_git_gives_the_pinned_commit_and_is_not_asked_again(source, upstream):
    source = replace(source, routes=(Git(upstream.as_uri(), commit(upstream)),))
    (upstream / "src/a.c").write_text("int later;\n")
    commit(upstream)
    path = source.locate().path
    assert {file.name: file.read_text() for file in path.rglob("*.*")} == {"a.c": "int a;\n"}
    shutil.rmtree(upstream)
    assert source.locate().path == path


@pytest.mark.parametrize(
    "pinned",
    [pins.PICO_SDK, pins.TINYUSB, pins.PICOTOOL, pins.PQCLEAN, pins.MBEDTLS],
    ids=lambda pin: pin.name,
)
def test_a_machine_without_apt_or_npm_gets_the_same_files_by_git(pinned, tmp_path, monkeypatch):
    located = pinned.locate()
    pinned = replace(pinned, sha256=located.sha256, fallback=None)
    shutil.copytree(located.path, tmp_path / "upstream")
    local = Git((tmp_path / "upstream").as_uri(), commit(tmp_path / "upstream"))
    routes = tuple(local if isinstance(route, Git) else route for route in pinned.routes)

    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    (tmp_path / "gitconfig").write_text("[core]\n\tautocrlf = true\n")
    for name, value in {"PATH": "bin", "PQPICO_CACHE": "cache", "GIT_CONFIG_GLOBAL": "gitconfig"}.items():
        monkeypatch.setenv(name, str(tmp_path / value))
    monkeypatch.delenv(pinned.variable, raising=False)
    fetched = replace(pinned, routes=routes).locate().path
    assert fetched.is_relative_to(tmp_path / "cache")
    assert pinned.digest(fetched) == located.sha256


def test_a_broken_download_is_fetched_again(source, archive):
    assert (replace(source, routes=(archive(b"cut off", None),)).locate().path / "src/a.c").exists()


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_text("int b;\n")], ids=["deleted", "edited"])
def test_damage_in_the_cache_is_noticed_and_mended(source, archive, damage):
    source = replace(source, routes=(archive(None, None),))
    damage(source.locate().path / "src/a.c")
    assert (source.locate().path / "src/a.c").read_text() == "int a;\n"


def test_other_contents_are_refused_and_every_route_is_accounted_for(source, archive, upstream, monkeypatch):
    (upstream / "src/a.c").write_text("int tampered;\n")
    monkeypatch.setattr(tools, "which", lambda name: None if name == "apt-get" else shutil.which(name))
    routes = (Debian("lib=1", "0"), archive(b"x", b"y"), Git(upstream.as_uri(), commit(upstream)))
    with pytest.raises(MissingError) as caught:
        replace(source, routes=routes).locate()
    for part in (
        "apt-get is not installed",
        "does not have the SHA-256",
        "its files have the digest",
        "PQPICO_LIB_PATH",
    ):
        assert part in str(caught.value)
    assert source.find() is None


def test_another_version_serves_when_the_pinned_one_has_gone(source, archive):
    gone = replace(source, version="2", sha256="0" * 64, fallback=replace(source, routes=(archive(None),)))
    assert gone.locate().version == gone.locate().version == "1"


def test_two_at_once_fetch_once(source, archive):
    source = replace(source, routes=(archive(None),))
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: source.locate(), range(4)))) == 1


def test_a_users_own_copy_is_used_and_recorded(source, upstream, monkeypatch):
    monkeypatch.setenv("PQPICO_LIB_PATH", str(upstream))
    assert (source.locate().path, source.locate().version) == (upstream, "1")
    (upstream / "src/a.c").write_text("int mine;\n")
    assert source.locate().version == "from PQPICO_LIB_PATH"
    assert source.locate().sha256 != source.sha256


def test_without_a_compiler_to_unpack_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PQPICO_CACHE", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("PICO_TOOLCHAIN_PATH", raising=False)
    with pytest.raises(MissingError, match="sudo apt-get install gcc-arm-none-eabi"):
        toolchain.locate()
