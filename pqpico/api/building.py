"""Images, and a starting folder for your own code."""

from typing import Unpack

from pqpico import catalog
from pqpico.api import arguments
from pqpico.api.arguments import AnyPath, Paths, Texts
from pqpico.api.failures import our_errors
from pqpico.api.listing import available
from pqpico.api.settings import BuildOptions, build_settings
from pqpico.build import builder
from pqpico.catalog import starting
from pqpico.catalog.starting import Written
from pqpico.files import write_together
from pqpico.images.image import Image


@our_errors()
def build_images(
    selectors: Texts = None, *, out: AnyPath | None = None, scheme_dir: Paths = None, **build: Unpack[BuildOptions]
) -> list[Image]:
    """Builds an image of each implementation. The files are in the cache, or in `out` if that is given."""
    settings, folder = build_settings(build), arguments.optional_path("--out", out)
    images = builder.build(catalog.select(available(scheme_dir), arguments.texts("A selector", selectors)), settings)
    if folder is None:
        return images
    folder.mkdir(parents=True, exist_ok=True)
    write_together({folder / file.name: file.read_bytes() for image in images for file in (image.elf, image.uf2)})
    return [Image(image.record, folder) for image in images]


@our_errors()
def new(folder: AnyPath, *, scheme: str = "ml-kem-768", name: str = "mine") -> Written:
    """Copies PQClean's code for a scheme into `folder`, as your own implementation. Give `folder` as `scheme_dir`."""
    original = catalog.select_one(catalog.load(), arguments.text("--scheme", scheme))
    return starting.write(arguments.path("The folder", folder), original.scheme, arguments.text("--name", name))
