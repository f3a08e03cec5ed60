"""`list` and `build`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import pqpico
from pqpico.cli import options as o
from pqpico.cli import output
from pqpico.table import Table

if TYPE_CHECKING:
    from pqpico.catalog import Field


def list_schemes(selectors: o.Selectors = None, scheme_dir: o.SchemeDirs = None, as_json: o.Json = False) -> None:
    """Schemes and implementations, with each operation's inputs and outputs."""
    chosen = pqpico.list_schemes(selectors, scheme_dir=scheme_dir)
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

    def describe(fields: "tuple[Field, ...]") -> str:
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
    build: o.Build = o.NO_OPTIONS,
    scheme_dir: o.SchemeDirs = None,
    as_json: o.Json = False,
) -> None:
    """Build images, and print their sizes and where they are."""
    images = pqpico.build_images(selectors, out=out, scheme_dir=scheme_dir, **build)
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
