"""Builds images, and keeps each in the cache under a digest of the options and files that went into it."""

import json
import logging
import re
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache as remember
from functools import cached_property
from pathlib import Path
from typing import TypeVar, cast

from pqpico import cache, diagnosis, resources, saves, tools
from pqpico.build import armv6m, boards, keccak, linking, parts, placement, sdk, sections
from pqpico.build.compiling import Compiled, Unit, compile_unit
from pqpico.build.linking import DoesNotFitError
from pqpico.build.objects import Section, is_bitcode, kept_sections, read_sections
from pqpico.build.recipe import HARNESS, Recipe, portable, warnings
from pqpico.build.sdk import sdk_options
from pqpico.catalog import Implementation
from pqpico.catalog.foreign import Foreign
from pqpico.errors import InputError
from pqpico.files import digest_of, file_digest, files_below, tree_digest, write_atomically
from pqpico.images.elf import Elf
from pqpico.images.image import Image, ImageRecord
from pqpico.images.settings import BuildSettings
from pqpico.images.substitutes import SUBSTITUTES
from pqpico.sources import picotool, pins, toolchain
from pqpico.sources.source import Source
from pqpico.sources.toolchain import Toolchain

__all__ = ["DoesNotFitError", "build", "build_each", "build_or_explain", "rebuilding", "recorded", "sdk_options"]

log = logging.getLogger(__name__)

_REVISION = 4
"""Raise it when this package would make another image or record from the same options and files."""
_RECORD = "image.json"
_MOST_ERROR_LINES = 40

_Given = TypeVar("_Given")
_Made = TypeVar("_Made")


def build(implementations: Sequence[Implementation], settings: BuildSettings) -> list[Image]:
    images = []
    for outcome in build_each(implementations, settings):
        if isinstance(outcome, DoesNotFitError):
            raise outcome
        images.append(outcome)
    return images


def build_each(implementations: Sequence[Implementation], settings: BuildSettings) -> list[Image | DoesNotFitError]:
    """As `build`, but an image that is too big for the chip does not stop the others."""
    outcomes = _build(implementations, settings, DoesNotFitError)
    return cast(list[Image | DoesNotFitError], outcomes)


def build_or_explain(implementations: Sequence[Implementation], settings: BuildSettings) -> list[Image | InputError]:
    """As `build`, but nothing that is wrong with one implementation stops the others."""
    return _build(implementations, settings, InputError)


def _build(
    implementations: Sequence[Implementation], settings: BuildSettings, tolerated: type[InputError]
) -> list[Image | InputError]:
    def tolerantly(step: Callable[[_Given], _Made], given: _Given) -> _Made | InputError:
        try:
            return step(given)
        except tolerated as error:
            return error

    settings.check()
    compiler = toolchain.locate(settings.compiler)
    settings, locate = recorded(settings, compiler), remember(Source.locate)
    recipes = [tolerantly(lambda item: Recipe.of(item, settings, locate), item) for item in implementations]
    compilers, linkers = ThreadPoolExecutor(tools.cores()), ThreadPoolExecutor(tools.cores())
    with cache.scratch() as scratch:
        builder = _Builder(settings, compiler, scratch.resolve(), compilers)
        try:
            found = [(builder.find(item) or item) if isinstance(item, Recipe) else item for item in recipes]
            if missing := [item for item in found if isinstance(item, Recipe)]:
                log.info("Building %s", ", ".join(str(recipe.implementation) for recipe in missing))
                builder.prepare({recipe.implementation.cores for recipe in missing})
            built = linkers.map(lambda recipe: tolerantly(builder.build, recipe), missing)
            return [next(built) if isinstance(item, Recipe) else item for item in found]
        finally:
            linkers.shutdown(wait=False, cancel_futures=True)
            compilers.shutdown(cancel_futures=True)
            linkers.shutdown()


class Rebuilder:
    """Builds one image after another, as `build` would. It finds the tools and compiles the harness only once."""

    def __init__(self, builder: "_Builder") -> None:
        self._builder, self.settings = builder, builder.settings
        self._core_counts: set[int] = set()
        self.locate = remember(Source.locate)
        self.read: set[Path] = set()
        """The files that the builds are known to have read, but for those of pinned sources."""

    def build(self, implementation: Implementation) -> Image:
        recipe = Recipe.of(implementation, self.settings, self.locate)
        self.read |= recipe.own_files()
        if implementation.cores not in self._core_counts:
            self._builder.prepare(self._core_counts | {implementation.cores})
            self._core_counts.add(implementation.cores)
        image = self._builder.find(recipe) or self._builder.build(recipe)
        self.read |= self._builder.files_read(recipe)
        return image


@contextmanager
def rebuilding(settings: BuildSettings) -> Iterator[Rebuilder]:
    compiler = toolchain.locate(settings.compiler)
    with cache.scratch() as scratch, ThreadPoolExecutor(tools.cores()) as compilers:
        yield Rebuilder(_Builder(recorded(settings, compiler), compiler, scratch.resolve(), compilers))


def recorded(settings: BuildSettings, compiler: Toolchain | None = None) -> BuildSettings:
    """The settings as a run records them: with the name of the compiler that they lead to, and never a path."""
    name = (compiler or toolchain.locate(settings.compiler)).name
    return settings.model_copy(update={"compiler": None if name == toolchain.DEFAULT else name})


def _open(folder: Path) -> Image:
    return Image(ImageRecord.model_validate_json((folder / _RECORD).read_text()), folder)


def _is_intact(folder: Path) -> bool:
    try:
        _open(folder).flash()
    except (InputError, ValueError):
        return False
    return True


def _substitutes(recipe: Recipe, origins: Mapping[Path, Path], elf: Path) -> dict[str, str]:
    """ImageRecord.substitutes. Under link-time optimisation it has all that were compiled, since no map shows more."""
    kept = {item.file for item in kept_sections(elf.with_suffix(".map"))}
    linked = {source for path, source in origins.items() if path.name in kept or recipe.settings.lto}
    permutation = recipe.settings.keccak or recipe.implementation.manifest.keccak
    return {
        item.name: item.description.format(keccak=permutation)
        for item in SUBSTITUTES
        if resources.FIRMWARE / item.file in linked
    }


class _Builder:
    """Which headers a recipe reads is known only once it is compiled. So the cache keeps their names
    under the recipe's digest, and the image under a digest of the recipe and of their contents."""

    def __init__(self, settings: BuildSettings, compiler: Toolchain, scratch: Path, compilers: Executor) -> None:
        self.settings, self.toolchain, self.scratch, self.compilers = settings, compiler, scratch, compilers
        self.sources = {source.name: source.locate() for source in (pins.PICO_SDK, pins.TINYUSB)}
        boards.check(settings.pico_board, self.sources[pins.PICO_SDK.name].path)
        self.harness_watch = saves.Watch([*files_below(HARNESS), sdk.PROJECT])
        self.digest = digest_of(
            _REVISION,
            [*(part.sha256 for part in compiler.parts.values()), *(compiler.clang.options if compiler.clang else ())],
            sdk.digest(self.toolchain, self.sources, settings.code, settings.pico_board),
            tree_digest(HARNESS, files_below(HARNESS)),
        )

    def find(self, recipe: Recipe) -> Image | None:
        try:
            digest = recipe.digest()
            folder = cache.find(self._entry(digest, json.loads(self._inputs(digest).read_text())))
        except (OSError, ValueError):
            return None
        return _open(folder) if folder and _is_intact(folder) else None

    def files_read(self, recipe: Recipe) -> set[Path]:
        """Of a recipe that has been built."""
        with suppress(OSError):
            return {resources.FIRMWARE / name for name in json.loads(self._inputs(recipe.digest()).read_text())}
        return set()

    def prepare(self, core_counts: set[int]) -> None:
        """Makes what the images share."""
        self.converter = picotool.locate()
        self.harness = {cores: self._compile_harness(cores) for cores in core_counts}

    def _compile_harness(self, cores: int) -> list[Path]:
        options = (
            *self.sdk.compile_options,
            f"-I{HARNESS}/include",
            f"-DPQ_CLOCK_KHZ={self.settings.clock_mhz * 1000}",
            f"-DPQ_CORES={cores}",
            *warnings(self.settings),
        )
        patterns = ("*.c", "*.S", "dual/*.[cS]") if cores == 2 else ("*.c", "*.S")
        units = [Unit(file, options) for pattern in patterns for file in sorted(HARNESS.glob(pattern))]
        places = {resources.FIRMWARE: "firmware", self.sdk.folder: "build"}
        places |= {source.path: name for name, source in self.sources.items()}
        gcc = replace(self.toolchain, clang=None)
        compiled = self._compile(units, gcc, self.scratch / f"harness-{cores}", places, self.harness_watch)
        return [item.path for item in compiled]

    @cached_property
    def sdk(self) -> sdk.Sdk:
        return sdk.locate(self.toolchain, self.sources, self.settings.code, self.settings.pico_board)

    def build(self, recipe: Recipe) -> Image:
        try:
            return saves.until_undisturbed(lambda watch: self._attempt(recipe, watch), recipe.own_files())
        except tools.ToolError as error:
            lines = error.output.splitlines()[:_MOST_ERROR_LINES]
            is_for_m4 = armv6m.REASON in "".join(lines[:1])
            cause = f"{lines.pop(0)} {diagnosis.PORTABLE}." if is_for_m4 else diagnosis.first_cause(error.output)
            raise InputError("\n".join([f"{recipe.implementation} does not build: {cause}", *lines])) from error

    def _attempt(self, recipe: Recipe, watch: saves.Watch) -> Image:
        """Raises SavedError unless the files are the same for the digest as they were for the compiler."""
        digest = recipe.digest()
        with cache.scratch() as scratch:
            compiled = self._compile(recipe.units(), self.toolchain, scratch.resolve(), recipe.places, watch)
            pinned = [*self.toolchain.places, *(source.path for source in recipe.sources.values())]
            prefixes = tuple(f"{folder}/" for folder in pinned)
            read = {path for item in compiled for path in item.read if not str(path).startswith(prefixes)}
            inputs = sorted(portable(str(path)) for path in read)
            entry = self._entry(digest, inputs)
            watch.check(read)
            if recipe.digest() != digest:  # a header has come or gone
                raise saves.SavedError([recipe.implementation.folder])
            folder = cache.ensure(entry, lambda folder: self._link(recipe, compiled, folder), _is_intact)
        self._inputs(digest).parent.mkdir(exist_ok=True)
        write_atomically(self._inputs(digest), json.dumps(inputs))
        return _open(folder)

    def _inputs(self, recipe_digest: str) -> Path:
        return cache.root() / f"inputs/{digest_of(self.digest, recipe_digest)[:16]}.json"

    def _entry(self, recipe_digest: str, inputs: list[str]) -> str:
        contents = {name: saves.contents_of(resources.FIRMWARE / name) for name in inputs}
        return f"images/{digest_of(self.digest, recipe_digest, contents)[:16]}"

    def _compile(
        self, units: Sequence[Unit], compiler: Toolchain, folder: Path, places: dict[Path, str], watch: saves.Watch
    ) -> list[Compiled]:
        def one(number: int, unit: Unit) -> Compiled:
            output = folder / re.sub(r"[^\w.-]", "_", f"{number}-{unit.source.name}.o", flags=re.ASCII)
            try:
                return compile_unit(unit, output, compiler, places, watch)
            except tools.ToolError as error:
                with suppress(tools.ToolError):
                    compile_unit(Unit(unit.source, (*unit.options, *armv6m.M4_TARGET)), output, compiler, places)
                    error.output = f"{unit.source} {armv6m.REASON}.\n{error.output}"
                raise

        folder.mkdir(exist_ok=True)
        return list(self.compilers.map(one, range(len(units)), units))

    def _checked(self, recipe: Recipe, path: Path, source: Path) -> list[Section]:
        if is_bitcode(path):
            return []
        found = read_sections(path)
        if instruction := armv6m.first_foreign(path, found, self.toolchain):
            cause = f"{source} {armv6m.REASON}. The first is {instruction}"
            raise InputError(f"{recipe.implementation}: {cause}. {diagnosis.PORTABLE}.")
        armv6m.drop_attributes(path, found, self.toolchain)
        return found

    def _link(self, recipe: Recipe, compiled: Sequence[Compiled], folder: Path) -> None:
        origins = {item.path: item.source for item in compiled}
        objects = {path: self._checked(recipe, path, source) for path, source in origins.items()}
        if self.settings.lto:
            whole = linking.optimise_together(list(objects), self.settings, self.toolchain)
            origins = {whole: recipe.implementation.folder}
            objects = {whole: self._checked(recipe, whole, recipe.implementation.folder)}
        for path, source in origins.items():
            sections.give_homes(path, objects[path], f"{recipe.implementation}: {source}", self.toolchain)
        placement.move_to_sram(recipe, objects, self.toolchain)
        waste_bytes = sections.most_padding_bytes([item for found in objects.values() for item in found], self.settings)
        harness = self.harness[recipe.implementation.cores]
        implementation = recipe.implementation
        linking.archive(list(objects), self.toolchain)
        needs = parts.measure(recipe, objects, origins, self.sdk, self.toolchain)
        # Our own keep the layout that the shipped results were measured with. All of them fit beside a heap.
        has_heap = needs.allocates or implementation.is_ours
        elf = linking.link(recipe, harness, list(objects), self.sdk, self.toolchain, waste_bytes, has_heap)
        self.harness_watch.check()
        linked_image = Elf(elf)
        sections.refuse_orphans(linked_image, str(recipe.implementation))
        if self.settings.keccak:
            kept = {(item.file, item.section) for item in kept_sections(elf.with_suffix(".map"))}
            linked = [item for path in objects for item in objects[path] if (path.name, item.name) in kept]
            if keccak.is_bypassed(linked, recipe.has_chosen_keccak):
                raise InputError(
                    f"{recipe.implementation} has a Keccak of its own, which --keccak cannot replace. "
                    "Leave out --keccak, or have it call fips202.h or pq_keccak.h: see docs/schemes.md."
                )

        uf2 = folder / "image.uf2"
        tools.run(self.converter, "uf2", "convert", "--quiet", elf, uf2, "--family", "rp2040")
        sha256, scheme = file_digest(uf2), implementation.scheme
        is_foreign = isinstance(implementation, Foreign)
        is_alone = isinstance(implementation, Foreign) and implementation.is_alone
        sources = {**self.toolchain.parts, **self.sources, **recipe.sources}
        record = ImageRecord(
            name=f"{implementation.scheme.name}-{implementation.name}-{sha256[:8]}",
            scheme=implementation.scheme.name,
            impl=implementation.name,
            sha256=sha256,
            settings=recipe.settings,
            sizes=linking.sizes(linked_image, self.settings),
            tools={name: source.version for name, source in sources.items()},
            sources={name: source.sha256 for name, source in sources.items()},
            parts=needs.table,
            substitutes=_substitutes(recipe, {item.path: item.source for item in compiled}, elf) if is_foreign else {},
            operations=tuple(scheme.operations) if is_alone else (),
            attached=implementation.is_attached,
            generator=implementation.manifest.generator,
            cores=implementation.cores,
            has_pico_flash=boards.has_pico_flash(linked_image.program().flash),
        )
        image = Image(record, folder)
        uf2.rename(image.uf2)
        shutil.copyfile(elf, image.elf)
        (folder / _RECORD).write_text(record.model_dump_json())
