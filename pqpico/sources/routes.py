"""Ways to fetch a source. Each goes through its registry's own client, so none names an address."""

import io
import os
import sys
import tarfile
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pqpico import tools
from pqpico.errors import MissingError
from pqpico.files import file_digest
from pqpico.sources import apt, node

Wanted = Callable[[str], bool]


class BrokenDownloadError(MissingError):
    """Something arrived, but not what is pinned. It is worth one more try."""


class Route(ABC):
    @abstractmethod
    def fetch(self, scratch: Path, wanted: Wanted) -> Path:
        """Returns a folder, within `scratch`, that has at least the wanted files."""


@dataclass(frozen=True)
class Git(Route):
    url: str
    commit: str

    def __str__(self) -> str:
        return self.url

    def fetch(self, scratch: Path, wanted: Wanted) -> Path:
        git = partial(tools.run, "git", "-C", scratch, env={**os.environ, "GIT_TERMINAL_PROMPT": "0"})
        git("init", "--quiet")
        git("fetch", "--quiet", "--depth=1", self.url, self.commit)
        git("-c", "core.autocrlf=false", "-c", "core.eol=lf", "checkout", "--quiet", "FETCH_HEAD")
        return scratch


@dataclass(frozen=True)
class Archive(Route):
    """A package in a registry. `root` is the folder within it that is the source."""

    package: str
    sha256: str
    root: str = ""

    @abstractmethod
    def download(self, folder: Path) -> list[Path]:
        """Returns the files that arrived, of which one should be the archive."""

    def verified(self, folder: Path) -> Path:
        for file in self.download(folder):
            if file_digest(file) == self.sha256:
                return file
        raise BrokenDownloadError(f"what arrived for {self.package} does not have the SHA-256 {self.sha256}")

    def fetch(self, scratch: Path, wanted: Wanted) -> Path:
        tree = scratch / "unpacked"
        for name, read in _members(self.verified(scratch)):
            path = Path(os.path.normpath(name))
            if path.is_relative_to(self.root) and wanted((inside := path.relative_to(self.root)).as_posix()):
                (tree / inside).parent.mkdir(parents=True, exist_ok=True)
                (tree / inside).write_bytes(read())
        return tree


@dataclass(frozen=True)
class Debian(Archive):
    release: str = "trixie"
    source: bool = False

    def __str__(self) -> str:
        return f"Debian {self.release}"

    def download(self, folder: Path) -> list[Path]:
        command = ("source", "--download-only", "--tar-only") if self.source else ("download",)
        apt.get(self.release, *command, self.package, cwd=folder)
        return [path for path in folder.iterdir() if path.is_file()]


@dataclass(frozen=True)
class PyPI(Archive):
    sdist: bool = False

    def __str__(self) -> str:
        return "PyPI"

    def download(self, folder: Path) -> list[Path]:
        # pip runs a source distribution's build hooks, so it is given the digest to check first.
        requirement = folder / "requirement.txt"
        requirement.write_text(f"{self.package} --hash=sha256:{self.sha256}\n")
        form = (
            [f"--no-binary={self.package.partition('==')[0]}"]
            if self.sdist
            else ["--only-binary=:all:", "--platform=manylinux2014_x86_64", "--python-version=3.11"]
        )
        pip = [
            sys.executable,
            "-m",
            "pip",
            "download",
            "--no-deps",
            "--no-cache-dir",
            "--disable-pip-version-check",
        ]
        try:
            tools.run(*pip, *form, "--requirement", requirement, cwd=folder)
        except tools.ToolError as error:
            if "DO NOT MATCH THE HASHES" not in error.output:
                raise
        return list(folder.iterdir())


@dataclass(frozen=True)
class Npm(Archive):
    install_client: bool = False
    """True first takes npm from conda-forge, for a machine with neither npm nor a git host."""
    retry: bool = True
    """False for what we can do without, since with no network npm goes on trying for over a minute."""

    def __str__(self) -> str:
        return "npm, with conda-forge's client" if self.install_client else "npm"

    def download(self, folder: Path) -> list[Path]:
        npm, env = Path("npm"), dict(os.environ)
        if self.install_client:
            npm = node.install() / "npm"
            env["PATH"] = f"{npm.parent}{os.pathsep}{env.get('PATH', '')}"
        env |= {} if self.retry else {"npm_config_fetch_retries": "0"}
        tools.run(npm, "pack", self.package, "--ignore-scripts", "--cache", folder / "cache", cwd=folder, env=env)
        return list(folder.glob("*.tgz"))


@dataclass(frozen=True)
class Crate(Archive):
    def __str__(self) -> str:
        return "crates.io"

    def download(self, folder: Path) -> list[Path]:
        tools.run("cargo", "info", self.package, cwd=folder)
        home = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo")
        return list(home.glob(f"registry/cache/*/{self.package.replace('@', '-')}.crate"))


@dataclass(frozen=True)
class GoModule(Archive):
    def __str__(self) -> str:
        return "Go's module proxy"

    def download(self, folder: Path) -> list[Path]:
        # Go would make its cache read-only, and so hard to remove.
        env = os.environ | {"GOMODCACHE": str(folder / "modules"), "GOFLAGS": "-modcacherw"}
        tools.run("go", "mod", "download", self.package, cwd=folder, env=env)
        return list(folder.glob("modules/cache/download/**/*.zip"))


def _members(archive: Path) -> Iterator[tuple[str, Callable[[], bytes]]]:
    """The name of each regular file in an archive, and a function that reads it."""
    if archive.suffix in (".whl", ".zip"):
        with zipfile.ZipFile(archive) as files:
            yield from ((item.filename, partial(files.read, item)) for item in files.infolist() if not item.is_dir())
    elif archive.suffix == ".deb":
        tree = archive.with_suffix(".tree")
        tools.run("dpkg-deb", "--extract", archive, tree)
        yield from ((str(path.relative_to(tree)), path.read_bytes) for path in tree.rglob("*") if path.is_file())
    else:
        with tarfile.open(archive) as tar:
            yield from ((item.name, (tar.extractfile(item) or io.BytesIO()).read) for item in tar if item.isfile())
