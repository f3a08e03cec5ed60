"""Resolves a manifest into the files and options of one image."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pqpico import resources
from pqpico.build.settings import BuildSettings
from pqpico.catalog import Implementation
from pqpico.errors import InputError
from pqpico.files import digest_of, files_below, tree_digest
from pqpico.protocol import messages
from pqpico.sources import pins
from pqpico.sources.source import Located


@dataclass(frozen=True)
class Recipe:
    implementation: Implementation
    settings: BuildSettings
    sources: dict[str, Located]
    files: list[Path]
    includes: list[Path]
    options: list[str]
    request_bytes: int
    result_bytes: int

    @staticmethod
    def of(implementation: Implementation, settings: BuildSettings) -> "Recipe":
        manifest, scheme = implementation.manifest, implementation.scheme
        named = re.findall(r"\{([\w-]+)\}", " ".join([*manifest.files, *manifest.includes]))
        sources = {name: source.locate() for name, source in pins.FOR_SCHEMES.items() if name in named}
        roots = {"firmware": resources.FIRMWARE} | {name: source.path for name, source in sources.items()}

        def fill_in(text: str) -> str:
            return text.replace("{scheme}", scheme.name).replace("{SCHEME}", scheme.name.replace("-", "").upper())

        def paths(patterns: tuple[str, ...]) -> list[Path]:
            return [path for text in patterns for path in _expand(fill_in(text), roots, implementation.folder)]

        operations = scheme.operations.values()
        return Recipe(
            implementation=implementation,
            settings=settings,
            sources=sources,
            files=paths(manifest.files),
            includes=paths(manifest.includes),
            options=[*(f"-D{fill_in(define)}" for define in manifest.defines), *settings.compiler_options()],
            request_bytes=max(messages.request_room(item, settings.message_bytes) for item in operations),
            result_bytes=max(messages.result_room(item) for item in operations),
        )

    def digest(self) -> str:
        """Of all that decides the scheme's part of the image, wherever its folders are."""
        implementation = self.implementation
        third_party = [source.path for source in self.sources.values()]
        folders = dict.fromkeys([implementation.folder, *self.includes, *(file.parent for file in self.files)])
        return digest_of(
            str(implementation),
            self.settings.model_dump(),
            [self.request_bytes, self.result_bytes],
            {name: source.sha256 for name, source in self.sources.items()},
            [
                tree_digest(folder, files_below(folder))
                for folder in folders
                if not any(folder.is_relative_to(root) for root in third_party)
            ],
        )


def _expand(pattern: str, roots: dict[str, Path], folder: Path) -> Iterator[Path]:
    """A pattern may start with a {root}, and may have wildcards and {one,of,several}."""
    if choice := re.search(r"\{([^{}]*,[^{}]*)\}", pattern):
        for option in choice[1].split(","):
            yield from _expand(pattern[: choice.start()] + option + pattern[choice.end() :], roots, folder)
        return
    head, _, rest = pattern.partition("/")
    base, relative = (roots[head[1:-1]], rest) if head[1:-1] in roots and head[0] == "{" else (folder, pattern)
    is_glob = any(character in relative for character in "*?") and not Path(relative).is_absolute()
    matches = sorted(base.glob(relative)) if is_glob else [base / relative]
    if not matches or not matches[0].exists():
        raise InputError(f"{folder / 'manifest.toml'} names {pattern}, but there is no {base / relative}.")
    yield from (Path(match.parent.resolve(), match.name) for match in matches)
