"""A source is known by the digest of the files that we use. Any route that gives that digest will do."""

import fnmatch
import logging
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from pqpico import cache, tools
from pqpico.errors import MissingError
from pqpico.files import tree_digest
from pqpico.sources.routes import BrokenDownloadError, Route

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Located:
    """Where a source is, and what a run should record about it."""

    path: Path
    version: str
    sha256: str


@dataclass(frozen=True)
class Source:
    name: str
    version: str
    files: tuple[str, ...]
    """Patterns for the files that we use, in which * also matches a slash."""
    sha256: str
    routes: tuple[Route, ...]
    variable: str
    """The environment variable that names a user's own copy."""
    fallback: "Source | None" = None
    """Another version, for when no route has this one any more."""

    def locate(self) -> Located:
        """Fetches the source if it is not here yet, or is damaged."""
        if found := self.find():
            return found
        try:
            path = cache.ensure(self._entry, self._fetch, self._is_pinned)
        except MissingError:
            if self.fallback is None:
                raise
            log.warning("%s %s cannot be fetched; trying %s", self.name, self.version, self.fallback.version)
            return self.fallback.locate()
        return Located(path, self.version, self.sha256)

    def find(self) -> Located | None:
        """The user's copy or the cache's, with no download."""
        if own := tools.folder_from_environment(self.variable):
            if not self.used_files(own):
                raise MissingError(f"{self.variable} is {own}, which does not look like {self.name}.")
            digest = self.digest(own)
            return Located(own, self.version if digest == self.sha256 else f"from {self.variable}", digest)
        if (path := cache.find(self._entry)) and self._is_pinned(path):
            return Located(path, self.version, self.sha256)
        return self.fallback.find() if self.fallback else None

    def uses(self, name: str) -> bool:
        return any(fnmatch.fnmatchcase(name, pattern) for pattern in self.files)

    def used_files(self, root: Path) -> list[Path]:
        tops = {top for pattern in self.files for top in root.glob(pattern.split("/")[0])}
        below = [Path(folder, file) for top in tops for folder, _, files in os.walk(top) for file in files]
        return [path for path in [*tops, *below] if path.is_file() and self.uses(path.relative_to(root).as_posix())]

    def digest(self, root: Path) -> str:
        return tree_digest(root, self.used_files(root))

    @property
    def _entry(self) -> str:
        return f"sources/{self.name}-{self.sha256[:12]}"

    def _is_pinned(self, root: Path) -> bool:
        return self.digest(root) == self.sha256

    def _fetch(self, destination: Path) -> None:
        problems = []
        for route in self.routes:
            for attempt in ("", " again"):
                log.info("Fetching %s %s from %s%s", self.name, self.version, route, attempt)
                try:
                    self._fetch_by(route, destination)
                except BrokenDownloadError as error:
                    problem: MissingError = error
                except MissingError as error:
                    problem = error
                    break
                else:
                    return
            problems.append(f"- from {route}: {' '.join(str(problem).split())}")
        advice = f"Check the network, or set {self.variable} to a copy of it."
        raise MissingError("\n".join([f"{self.name} {self.version} could not be fetched.", *problems, advice]))

    def _fetch_by(self, route: Route, destination: Path) -> None:
        with cache.scratch() as scratch:
            root = route.fetch(scratch, self.uses)
            if not self._is_pinned(root):
                raise BrokenDownloadError(f"its files have the digest {self.digest(root)}, not {self.sha256}")
            for file in self.used_files(root):
                copy = destination / file.relative_to(root)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
