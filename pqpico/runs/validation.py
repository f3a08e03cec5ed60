"""A run folder may come from anyone, so it is checked as it is opened.

What passes has only plain files, and names that are safe in a path, a Robot suite and a command.
"""

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pqpico import limits
from pqpico.catalog.model import Scheme
from pqpico.errors import InputError
from pqpico.images.image import ImageRecord
from pqpico.limits import Limit
from pqpico.runs.record import Campaign, RunRecord

_NAME = r"[A-Za-z0-9][A-Za-z0-9_+-]{0,239}"
_NAMES = rf"{_NAME}(:{_NAME})?"
_DIGEST = r"[0-9a-f]{64}"
_PARTS = r"(\s*[^\s:]+(:[0-9]{1,10}){1,2}(?!\S))*\s*"

_Problems = Iterator[str | None]
"""A clause for each thing that is wrong, and None for each that is right."""


def check_files(folder: Path) -> None:
    """Reads no file, and follows no link."""
    waiting, count, total_bytes = [(folder, 0)], 0, 0
    while waiting:
        below, depth = waiting.pop()
        limits.NESTING.check(f"The depth of the folders in {folder}", depth)

        with os.scandir(below) as entries:
            for entry in entries:
                count = limits.FOLDER_FILES.check(f"The number of files in {folder}", count + 1)
                if entry.is_symlink():
                    raise InputError(
                        f"{entry.path} is a symbolic link, and a run folder may have none. "
                        "Remove it, or put a copy of the file in its place."
                    )
                if entry.is_dir():
                    waiting.append((Path(entry.path), depth + 1))
                elif not entry.is_file():
                    raise InputError(f"{entry.path} is a pipe, a socket or a device, not a regular file. Remove it.")
                else:
                    with suppress(FileNotFoundError):  # a campaign that is under way replaces its files
                        total_bytes += entry.stat().st_size
                    limits.FOLDER_BYTES.check(f"With {entry.path}, the size of {folder}", total_bytes)


def check_record(record: RunRecord, file: Path) -> None:
    if problem := next(filter(None, _problems(record)), None):
        raise InputError(f"{file} is damaged: {problem}.")


def _problems(record: RunRecord) -> _Problems:
    yield _within("clock_mhz", record.clock_mhz, limits.CLOCK_MHZ)
    yield _within("seed", record.seed, limits.SEED)
    if record.format < 1:
        yield f"there is no format {record.format}"
    if record.replay_of is not None and (record.source in ("simulated", "imported") or "\0" in record.replay_of):
        yield f"replay_of is {record.replay_of[:80]!r}, and only a run of `hw` has one, which is a path"
    for name, scheme in record.schemes.items():
        yield from _of_scheme(name, scheme)
    yield from _of_images(record)
    if record.campaign:
        yield from _of_campaign(record.campaign)
    if shard := record.shard:
        yield _within("shard.count", shard.count, limits.SHARDS)
        yield _within("shard.index", shard.index, Limit(1, shard.count))
        yield from (_named("a member of the shard", member, _NAMES) for member in shard.members)
    if model := record.timing_model:
        numbers = {name: value for name, value in model if isinstance(value, int | float)}
        yield from (_within(f"timing_model.{name}", value, limits.TIMING_CYCLES) for name, value in numbers.items())
    for name, cycles in record.board.silicon.items() if record.board else ():
        yield _within(f"the reading of {name[:80]!r}", cycles, limits.FIGURE)
    for name, reading in record.board.probes.items() if record.board else ():
        yield _named("a probe", name)
        yield from (_within(f"{key} of the probe {name}", value, limits.FIGURE) for key, value in reading)


def _of_images(record: RunRecord) -> _Problems:
    everything = [*record.images, *filter(None, [record.probes])]
    for image in everything:
        yield from _of_image(image)
    for name, count in Counter(image.name for image in everything).items():
        if count > 1:
            yield f"{count} images have the name {name}"
    for misfit in record.does_not_fit:
        yield from (_named("does_not_fit", name) for name in (misfit.scheme, misfit.impl, misfit.operation))
        yield _named("an image in does_not_fit", misfit.image, f"({_NAMES})?")
        yield _within("needed_bytes", misfit.needed_bytes, limits.DEVICE_BYTES)
        yield _within("stack_bytes", misfit.stack_bytes, limits.DEVICE_BYTES)
    for scheme in (item.scheme for items in (record.images, record.does_not_fit) for item in items):
        if record.campaign and scheme not in record.schemes:
            yield f"it uses the scheme {scheme}, which is not among its schemes"
    names = {image.name for image in record.images}
    for name, checks in record.checks.items():
        yield _named("an image in checks", name, _NAMES)
        if name not in names:
            yield f"it has checks of {name}, which is not among its images"
        counts = (checks.passed, checks.skipped, *checks.cases.values())
        yield from (_within(f"a count in the checks of {name}", count, Limit(0, 10**9)) for count in counts)


def _of_image(image: ImageRecord) -> _Problems:
    yield _named("an image", image.name, _NAMES)
    yield _named(f"the scheme of {image.name}", image.scheme)
    yield _named(f"the implementation of {image.name}", image.impl)
    if not re.fullmatch(_DIGEST, image.sha256):
        yield f"the sha256 of {image.name} is not 64 hex digits"
    if not all(re.fullmatch(_PARTS, parts) for parts in image.parts.values()):
        yield f"the parts of {image.name} are not of the form IDENTITY:FLASH_BYTES[:RAM_BYTES]"
    yield _within(f"the clock of {image.name}", image.settings.clock_mhz, limits.CHIP_CLOCK_MHZ)
    yield _within(f"the stack of {image.name}", image.settings.stack_bytes, limits.STACK_BYTES)
    yield _within(f"the message of {image.name}", image.settings.message_bytes, limits.MESSAGE_BYTES)
    sizes = {name: size for name, size in image.sizes if isinstance(size, int)}
    yield from (_within(f"{name} of {image.name}", size, limits.DEVICE_BYTES) for name, size in sizes.items())


def _of_scheme(name: str, scheme: Scheme) -> _Problems:
    yield from (_named("a scheme", text) for text in (name, scheme.name))
    if name != scheme.name:
        yield f"the scheme {scheme.name} is listed as {name}"
    yield _within(f"the NIST level of {name}", scheme.nist_level, limits.NIST_LEVEL)
    yield _within(f"most_published of {name}", scheme.most_published, limits.RUNS)
    yield from (_within(f"a message of {name}", size, limits.MESSAGE_BYTES) for size in scheme.msg_bytes)
    for key, size in scheme.too_big.items():
        yield _named(f"an operation of {name}", key)
        yield _within(f"too_big of {name}", size, limits.DEVICE_BYTES)
    for key, operation in (*scheme.operations.items(), *scheme.host_operations.items()):
        yield from (_named(f"an operation of {name}", text) for text in (key, operation.name))
        if key != operation.name:
            yield f"the operation {operation.name} of {name} is listed as {key}"
        if key in scheme.operations or operation.typical_ms:  # the host's have no time
            yield _within(f"typical_ms of {name} {key}", operation.typical_ms, limits.TYPICAL_MS)
        yield _within(f"paper_runs of {name} {key}", operation.paper_runs, limits.RUNS)
        for field in (*operation.inputs, *operation.outputs):
            yield _named(f"a field of {name} {key}", field.name)
            for length in (field.min_bytes, field.max_bytes):
                yield _within(f"{field.name} of {name} {key}", length, limits.FIELD_BYTES)


def _of_campaign(campaign: Campaign) -> _Problems:
    yield from (_named("an operation of the campaign", name) for name in campaign.operations)
    yield _within("campaign.runs", campaign.runs, limits.RUNS)
    yield _within("campaign.msg_bytes", campaign.msg_bytes, limits.MESSAGE_BYTES)
    yield _within("campaign.timeout_s", campaign.timeout_s, limits.TIMEOUT_S)


def _named(what: str, name: str, pattern: str = _NAME) -> str | None:
    if re.fullmatch(pattern, name):
        return None
    return f"{what} has the name {name[:80]!r}, and a name has at most 240 letters, digits, '-', '_' and '+'"


def _within(what: str, amount: float | None, limit: Limit) -> str | None:
    return (problem := limit.problem(amount)) and f"{what} {problem}"
