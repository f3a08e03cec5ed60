"""`new`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import pqpico
from pqpico.cli import options as o
from pqpico.cli import output


def new(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder to give to --scheme-dir afterwards.")],
    scheme: Annotated[str, Option(metavar="SEL", help="The scheme whose PQClean code to start from.")] = "ml-kem-768",
    name: Annotated[str, Option(metavar="IMPL", help="Your implementation's name.")] = "mine",
    as_json: o.Json = False,
) -> None:
    """Write a folder for your own implementation, which builds and passes as it is."""
    written = pqpico.new(folder, scheme=scheme, name=name)
    if as_json:
        output.print_json({"folder": str(written.folder), "selectors": written.selectors})
        return
    print(f"Wrote {written.folder}. Change its C, or add assembly, and then check and measure it:")
    print(f"  {shlex.join(['pqpico', 'sim', *written.selectors, '--scheme-dir', str(folder)])}")
