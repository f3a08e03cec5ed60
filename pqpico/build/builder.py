"""Builds images with CMake and the Pico SDK, and keeps each in the cache under a digest of its inputs."""

import logging
import re
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from pqpico import cache, resources, tools
from pqpico.build.elf import Elf
from pqpico.build.image import Image, ImageRecord, Sizes
from pqpico.build.recipe import Recipe
from pqpico.build.settings import BuildSettings
from pqpico.catalog import Implementation
from pqpico.errors import InputError
from pqpico.files import digest_of, file_digest, files_below, tree_digest
from pqpico.sources import picotool, pins, toolchain

log = logging.getLogger(__name__)

_RECORD = "image.json"


def build(implementations: Sequence[Implementation], settings: BuildSettings) -> list[Image]:
    settings.check()
    builder = _Builder(settings)
    recipes = [Recipe.of(implementation, settings) for implementation in implementations]
    keys = [digest_of(builder.digest, recipe.digest())[:16] for recipe in recipes]
    if missing := {key: recipe for key, recipe in zip(keys, recipes, strict=True) if _cached(key) is None}:
        builder.build(missing)
    return [_open(cache.root() / "images" / key) for key in keys]


def sdk_options() -> list[str]:
    """CMake's options for any project that uses the Pico SDK, with our pinned tools."""
    return [
        "-GNinja",
        f"-DCMAKE_MAKE_PROGRAM={tools.which('ninja')}",
        "-DCMAKE_BUILD_TYPE=Release",
        f"-DPICO_TOOLCHAIN_PATH={toolchain.locate().gcc.parent}",
        f"-DPICO_SDK_PATH={pins.PICO_SDK.locate().path}",
        f"-DPICO_TINYUSB_PATH={pins.TINYUSB.locate().path}",
    ]


def _open(folder: Path) -> Image:
    return Image(ImageRecord.model_validate_json((folder / _RECORD).read_text()), folder)


def _is_intact(folder: Path) -> bool:
    try:
        _open(folder).flash()
    except (InputError, ValueError):
        return False
    return True


def _cached(key: str) -> Path | None:
    folder = cache.find(f"images/{key}")
    return folder if folder and _is_intact(folder) else None


class _Builder:
    """One CMake tree, in which the harness and the SDK are compiled once for many images."""

    def __init__(self, settings: BuildSettings) -> None:
        self.settings = settings
        self.toolchain = toolchain.locate()
        self.sources = {source.name: source.locate() for source in (pins.PICO_SDK, pins.TINYUSB)}
        harness = [resources.FIRMWARE / "CMakeLists.txt", *files_below(resources.FIRMWARE / "harness")]
        self.digest = digest_of(
            tree_digest(resources.FIRMWARE, harness),
            tree_digest(Path(__file__).parent, Path(__file__).parent.glob("*.py")),
            self.toolchain.sha256,
            [source.sha256 for source in self.sources.values()],
            [settings.clock_mhz, settings.code],
        )

    def build(self, recipes: dict[str, Recipe]) -> None:
        converter = picotool.locate()
        places = [resources.FIRMWARE, self.toolchain.gcc, *(source.path for source in self.sources.values())]
        with cache.locked(f"build/{digest_of(self.digest, list(map(str, places)))[:16]}") as tree:
            recipes = {key: recipe for key, recipe in recipes.items() if _cached(key) is None}
            if not recipes:
                return  # another command built them while this one waited
            log.info("Building %s", ", ".join(str(recipe.implementation) for recipe in recipes.values()))
            try:
                self._compile(tree, recipes)
                for key, recipe in recipes.items():
                    self._store(key, recipe, tree / f"image_{key}/image.elf", converter)
            finally:
                for leftover in [*tree.glob("image_*"), *tree.glob("CMakeFiles/image_*")]:
                    shutil.rmtree(leftover, ignore_errors=True)

    def _compile(self, tree: Path, recipes: dict[str, Recipe]) -> None:
        tree.mkdir(exist_ok=True)
        listing = tree / "images.cmake"
        listing.write_text("".join(_cmake_call(key, recipe) for key, recipe in recipes.items()))
        places = {resources.FIRMWARE: "firmware", tree: "build"} | {
            item.path: name for name, item in self.sources.items()
        }
        options = [
            f"-DPQ_IMAGES={listing}",
            f"-DPQ_CLOCK_KHZ={self.settings.clock_mhz * 1000}",
            f"-DPQ_CODE={self.settings.code}",
            "-DPQ_PREFIX_MAPS=" + ";".join(f"{path}={name}" for path, name in places.items()),
        ]
        env = tools.build_environment()
        try:
            tools.run("cmake", "-S", resources.FIRMWARE, "-B", tree, *sdk_options(), *options, env=env)
        except tools.ToolError:
            shutil.rmtree(tree)  # a half-configured tree would fail in the same way next time
            raise
        try:
            tools.run("cmake", "--build", tree, "--parallel", str(tools.cores()), env=env)
        except tools.ToolError as error:
            failed = next(
                (recipe for key, recipe in recipes.items() if re.search(f"FAILED:.*{key}", error.output)),
                None,
            )
            if failed is None:
                raise
            raise InputError(_explain(failed, error.output)) from error

    def _store(self, key: str, recipe: Recipe, elf: Path, converter: Path) -> None:
        def fill(folder: Path) -> None:
            uf2 = folder / "image.uf2"
            tools.run(converter, "uf2", "convert", "--quiet", elf, uf2, "--family", "rp2040")
            implementation, sha256 = recipe.implementation, file_digest(uf2)
            sources = self.sources | recipe.sources
            record = ImageRecord(
                name=f"{implementation.scheme.name}-{implementation.name}-{sha256[:8]}",
                scheme=implementation.scheme.name,
                impl=implementation.name,
                sha256=sha256,
                settings=self.settings,
                sizes=_sizes(Elf(elf), self.settings),
                tools={"gcc": self.toolchain.version} | {name: source.version for name, source in sources.items()},
                sources={"gcc": self.toolchain.sha256} | {name: source.sha256 for name, source in sources.items()},
            )
            image = Image(record, folder)
            uf2.rename(image.uf2)
            shutil.copyfile(elf, image.elf)
            (folder / _RECORD).write_text(record.model_dump_json())

        cache.ensure(f"images/{key}", fill, _is_intact)


def _cmake_call(key: str, recipe: Recipe) -> str:
    def quoted(values: Iterable[object]) -> str:
        return " ".join('"' + re.sub(r'([\\"$;])', r"\\\1", str(value)) + '"' for value in values)

    ours = [file for file in recipe.files if file.is_relative_to(resources.FIRMWARE)]
    places = {recipe.implementation.folder: "scheme"} | {item.path: name for name, item in recipe.sources.items()}
    options = [*(f"-ffile-prefix-map={path}={name}" for path, name in places.items()), *recipe.options]
    # As one SHELL: group, because CMake would drop a repeated option such as -include.
    group = "SHELL:" + " ".join("'" + option.replace("'", "'\"'\"'") + "'" for option in options)
    return (
        f"pq_add_image(image_{key} LTO {int(recipe.settings.lto)}\n"
        f"    STACK_BYTES {recipe.settings.stack_bytes or 0} HEAP_BYTES {recipe.implementation.manifest.heap_bytes}\n"
        f"    REQUEST_BYTES {recipe.request_bytes} RESULT_BYTES {recipe.result_bytes}\n"
        f"    SOURCES {quoted(file for file in recipe.files if file not in ours)}\n"
        f"    STRICT_SOURCES {quoted(ours)}\n"
        f"    INCLUDES {quoted(recipe.includes)}\n"
        f"    OPTIONS {quoted([group])}\n"
        f"    LINK_OPTIONS {quoted(recipe.settings.compiler_options())})\n"
    )


def _explain(recipe: Recipe, output: str) -> str:
    overflow = re.search(r"region `RAM' overflowed by (\d+) bytes", output)
    if overflow or "cannot move location counter backwards" in output:
        excess = f"by {int(overflow[1]):,} bytes" if overflow and recipe.settings.stack_bytes else "beside its buffers"
        return (
            f"{recipe.implementation} does not fit in the chip's SRAM {excess}. "
            "Ask for a smaller --stack or a shorter message."
        )
    # Ninja echoes each failed command, which is long and says nothing that the message does not.
    lines = [line for line in output.splitlines() if not re.match(r"\[\d+/\d+\]|ninja:|FAILED:|.* -mcpu=", line)]
    return "\n".join([f"{recipe.implementation} does not build:", *lines[:40]])


def _sizes(elf: Elf, settings: BuildSettings) -> Sizes:
    def between(start: str, end: str) -> int:
        return elf.symbols[end] - elf.symbols[start]

    text, data, bss = (len(elf.section(f".scheme_{name}")) for name in ("text", "data", "bss"))
    static_ram = data + bss + (text if settings.code == "sram" else 0)
    return Sizes(
        flash_bytes=text + data,
        static_ram_bytes=static_ram,
        harness_flash_bytes=between("__flash_binary_start", "__flash_binary_end") - text - data,
        harness_ram_bytes=between("pq_stack_top", "pq_heap_bottom")
        - static_ram
        + between("__StackBottom", "__StackTop"),
        stack_room_bytes=between("pq_stack_bottom", "pq_stack_top"),
        heap_room_bytes=between("pq_heap_bottom", "pq_heap_top"),
    )
