"""Resolves a manifest into the files and options of one image."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pqpico import limits, resources
from pqpico.build import keccak
from pqpico.build.compiling import TARGET, WARNINGS, Unit
from pqpico.catalog import Implementation
from pqpico.catalog.foreign import Foreign, Unusable
from pqpico.catalog.paths import Resolver
from pqpico.errors import InputError
from pqpico.files import digest_of
from pqpico.images.settings import BuildSettings
from pqpico.protocol import attached, messages
from pqpico.sources import toolchain
from pqpico.sources.source import Located, Source

HARNESS = resources.FIRMWARE / "harness"

_OPTIONS = (*TARGET, "-g", "-DNDEBUG", "-std=gnu11", "-ffunction-sections", "-fdata-sections")
_COMPILED = (".c", ".S", ".s")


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
    keccak_units: tuple[Unit, ...] = ()
    has_chosen_keccak: bool = False
    """Whether its own files have the permutation that --keccak names."""

    @staticmethod
    def of(
        implementation: Implementation, settings: BuildSettings, locate: Callable[[Source], Located] = Source.locate
    ) -> "Recipe":
        if isinstance(implementation, Unusable):
            raise InputError(implementation.problem)
        scheme = implementation.scheme
        manifest = implementation.manifest.of_scheme(scheme.name)
        resolver = Resolver(implementation.folder, locate)
        paths, sources = resolver.paths, resolver.sources
        files = [file for file in paths(manifest.files) if file.suffix in _COMPILED]
        if not files:
            raise InputError(f"{implementation.folder} has no .c, .S or .s file to compile.")
        pqclean = sources["pqclean"].path if "pqclean" in sources else None
        swap = keccak.swap(files, manifest.keccak, settings.keccak, pqclean)
        options = [*(f"-D{define}" for define in manifest.defines), *manifest.cflags, *settings.compiler_options()]
        keccak_units = []
        if swap.permutation:
            permutation = keccak.PERMUTATIONS[swap.permutation]
            options.append(f"-DPQ_KECCAK_INTERLEAVED={int(permutation.interleaved)}")
            # The same code under every implementation: so without the manifest's options, and without LTO.
            keccak_units = _units(
                [file for file in paths(permutation.files) if file not in swap.files],
                [keccak.FOLDER / "include", *paths(permutation.includes)],
                [*settings.compiler_options(), "-fno-lto", *permutation.options],
                settings,
            )
        operations = list(scheme.operations.values())
        if isinstance(implementation, Foreign) and scheme.kind == "signature" and not scheme.oracle:
            longest_bytes = max(settings.asked_message_bytes, int(limits.RESPONSE_MESSAGE_BYTES.most))
            settings = settings.model_copy(update={"message_bytes": min(settings.message_bytes, longest_bytes)})
        if implementation.is_attached:
            operations = [attached.in_sram(item, settings.message_bytes, len(operations) == 1) for item in operations]
        return Recipe(
            implementation=implementation,
            settings=settings,
            sources=sources,
            files=swap.files,
            includes=list(dict.fromkeys([*paths(manifest.includes), *swap.includes])),
            options=options,
            request_bytes=max(messages.request_room(item, settings.message_bytes) for item in operations),
            result_bytes=max(messages.result_room(item) for item in operations),
            keccak_units=tuple(keccak_units),
            has_chosen_keccak=swap.already_chosen,
        )

    @property
    def heap_bytes(self) -> int:
        return self.implementation.manifest.of_scheme(self.implementation.scheme.name).heap_bytes

    @property
    def adapter_bytes(self) -> int:
        """What the adapter takes of the heap, whether or not the scheme has one."""
        item, message_bytes = self.implementation, self.settings.message_bytes
        return attached.heap_bytes(item.scheme, message_bytes) if item.is_attached else 0

    @property
    def libraries(self) -> tuple[str, ...]:
        """Ours need no libm. Merely naming it reorders the linker's veneers, and so would outdate their results."""
        return () if self.implementation.is_ours else ("-lm",)

    @property
    def buffer_bytes(self) -> int:
        return self.request_bytes + self.result_bytes + self.adapter_bytes

    @property
    def places(self) -> dict[Path, str]:
        """The name that each folder has in the image's debug information. Of two that match, the later wins."""
        ours = {resources.FIRMWARE: "firmware", self.implementation.folder: "scheme"}
        return ours | {source.path: name for name, source in self.sources.items()}

    def units(self) -> list[Unit]:
        return [*_units(self.files, self.includes, self.options, self.settings), *self.keccak_units]

    def digest(self) -> str:
        """Of all that decides the scheme's part of the image, but for the contents of the files that are not pinned."""
        return digest_of(
            str(self.implementation),
            self.settings.model_dump(),
            [self.request_bytes, self.result_bytes, self.heap_bytes, list(self.implementation.scheme.operations)],
            {"cores": self.implementation.cores},
            {name: source.sha256 for name, source in self.sources.items()},
            [[portable(str(word)) for word in (unit.source, *unit.options)] for unit in self.units()],
            # A new header may hide another of the same name.
            [sorted(str(header.relative_to(folder)) for header in found) for folder, found in self._headers().items()],
            *([] if self.implementation.is_ours else [self.adapter_bytes, self.implementation.manifest.generator]),
            *self.libraries,
        )

    def own_files(self) -> set[Path]:
        """The sources and headers that are not pinned, as far as they are known without compiling."""
        headers = [header for found in self._headers().values() for header in found]
        return {*filter(self._is_own, self.files), *headers}

    def _is_own(self, path: Path) -> bool:
        return not any(path.is_relative_to(source.path) for source in self.sources.values())

    def _headers(self) -> dict[Path, list[Path]]:
        folders = dict.fromkeys([*self.includes, *(file.parent for file in self.files)])
        return {folder: list(folder.rglob("*.h")) for folder in folders if self._is_own(folder)}


def warnings(settings: BuildSettings) -> tuple[str, ...]:
    """None under the user's own compiler, whose new warning about a file of ours must not stop their build."""
    return WARNINGS if settings.compiler in (None, *toolchain.NAMES) else ()


def _units(files: list[Path], includes: list[Path], options: list[str], settings: BuildSettings) -> list[Unit]:
    """Other people's files and then ours, which is their order in flash."""
    common = (*_OPTIONS, *(f"-I{folder}" for folder in (HARNESS / "include", *includes)), *options)
    ours = [file for file in files if file.is_relative_to(resources.FIRMWARE)]
    return [
        *(Unit(file, common) for file in files if file not in ours),
        *(Unit(file, (*common, *warnings(settings))) for file in ours),
    ]


def portable(text: str) -> str:
    """With our own files named from the firmware's folder, so that it is the same in every checkout."""
    return text.replace(f"{resources.FIRMWARE}/", "")
