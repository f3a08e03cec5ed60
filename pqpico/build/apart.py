"""Gives each operation an image of its own, where one image would charge it for the others' memory."""

from collections.abc import Iterable, Sequence

from pqpico.build.linking import DoesNotFitError
from pqpico.build.recipe import Recipe
from pqpico.catalog import Implementation
from pqpico.catalog.foreign import Foreign
from pqpico.errors import InputError
from pqpico.images.footprint import footprint
from pqpico.images.image import Image
from pqpico.images.settings import BuildSettings

MOST_SPARE_BYTES = 16 * 1024
"""The most SRAM that an operation may lose to the others' buffers and data, before each gets an image of its own."""


def alone(implementation: Implementation, operations: Iterable[str]) -> list[Implementation]:
    """The implementation once for each operation. Empty unless its adapter is ours, and so can leave some out."""
    return [implementation.only(name) for name in operations] if isinstance(implementation, Foreign) else []


def pieces(
    item: Implementation, whole: Image | InputError, operations: Sequence[str], settings: BuildSettings
) -> list[Implementation]:
    """The implementation once for each operation, if one image will not do. The host must then make the inputs."""
    has_inputs = item.scheme.oracle or (item.reference and item.manifest.host_build)
    if not has_inputs or not isinstance(whole, Image | DoesNotFitError):
        return []
    is_needed = any(spare_bytes(item, whole, name, settings) > MOST_SPARE_BYTES for name in operations)
    return alone(item, operations) if is_needed else []


def spare_bytes(
    implementation: Implementation, whole: Image | DoesNotFitError, operation: str, settings: BuildSettings
) -> int:
    """The SRAM that an operation would gain from an image of its own, built so. If there is no image, all of it."""
    if isinstance(whole, DoesNotFitError):
        return whole.room_bytes
    if not isinstance(implementation, Foreign):
        return 0
    record = whole.record
    needed = footprint([(record, [operation])])
    static_bytes = max(0, record.sizes.static_ram_bytes - needed.static_ram_bytes) if needed else 0
    shared = Recipe.of(implementation, record.settings).buffer_bytes
    return static_bytes + shared - Recipe.of(implementation.only(operation), settings).buffer_bytes
