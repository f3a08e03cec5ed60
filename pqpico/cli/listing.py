"""`list` and `build`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from pqpico import catalog
from pqpico.catalog import Field
from pqpico.catalog.foreign import Unusable
from pqpico.cli import options as o
from pqpico.cli import output
from pqpico.errors import InputError
from pqpico.images.settings import BuildSettings
from pqpico.table import Table


def list_schemes(selectors: o.Selectors = None, scheme_dir: o.SchemeDirs = None, as_json: o.Json = False) -> None:
    """Schemes and implementations, with each operation's inputs and outputs."""
    chosen = catalog.select(catalog.load(scheme_dir or ()), selectors or ())
    problems = [item.problem for item in chosen if isinstance(item, Unusable)]
    chosen = [item for item in chosen if not isinstance(item, Unusable)]
    if problems and not chosen:
        raise InputError("\n".join(problems))
    for problem in problems:
        output.say(f"Left out: {problem}")
    if as_json:
        output.print_json(
            [
                {"scheme": item.scheme.name, "impl": item.name, "description": item.manifest.description}
                | item.scheme.model_dump(include={"kind", "standard", "nist_level"})
                | {"reference": item.manifest.reference}
                | {
                    "operations": {
                        name: value.model_dump(include={"inputs", "outputs"})
                        for name, value in item.scheme.operations.items()
                    }
                }
                for item in chosen
            ]
        )
        return

    def describe(fields: tuple[Field, ...]) -> str:
        return ", ".join(f"{field.name}[{field.length.replace('any number of', 'any')}]" for field in fields)

    for item in chosen:
        level = f", NIST level {item.scheme.nist_level}" if item.scheme.nist_level else ""
        print(f"{item}  {item.scheme.standard}{level}; {item.manifest.description}")
        encodings: dict[str, str] = {}
        for name, operation in item.scheme.operations.items():
            print(f"    {name:<14}{describe(operation.inputs)} -> {describe(operation.outputs) or 'status'}")
            for field in (*operation.inputs, *operation.outputs):
                if field.encoding != "bytes":
                    taken = encodings.get(field.name, field.encoding) != field.encoding
                    encodings[f"{name}'s {field.name}" if taken else field.name] = field.encoding
        print("".join(f"      {name}: {encoding}\n" for name, encoding in encodings.items()))


@o.builds()
def build(
    selectors: o.Selectors = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Copy the ELF and UF2 files here.")] = None,
    settings: BuildSettings = o.DEFAULT_BUILD,
    scheme_dir: o.SchemeDirs = None,
    as_json: o.Json = False,
) -> None:
    """Build images, and print their sizes and where they are."""
    from pqpico.build import builder
    from pqpico.files import write_together
    from pqpico.images.image import Image

    images = builder.build(catalog.select(catalog.load(scheme_dir or ()), selectors or ()), settings)
    if out:
        out.mkdir(parents=True, exist_ok=True)
        write_together({out / file.name: file.read_bytes() for image in images for file in (image.elf, image.uf2)})
        images = [Image(image.record, out) for image in images]

    if as_json:
        output.print_json(
            [image.record.model_dump() | {"elf": str(image.elf), "uf2": str(image.uf2)} for image in images]
        )
        return
    rows = [
        (
            str(image.record),
            str(image.uf2),
            f"{image.record.sizes.flash_bytes:,}",
            f"{image.record.sizes.static_ram_bytes:,}",
        )
        for image in images
    ]
    output.print_table(Table(("image", "file", "flash bytes", "static RAM bytes"), 2, rows))
