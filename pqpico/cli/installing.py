"""`setup`, `doctor` and `platform`."""

from dataclasses import asdict

import pqpico
from pqpico.cli import options as o
from pqpico.cli import output


def setup() -> None:
    """Fetch and build every tool and source. After this, everything works offline."""
    output.say(f"Everything is ready, in {pqpico.setup()}")


def platform() -> None:
    """Print the script that loads the RP2040 into your own Renode, by `include @PATH`."""
    print(pqpico.platform())


def doctor(as_json: o.Json = False) -> None:
    """Say what is here, what is missing, and how to get it. It downloads nothing."""
    result = pqpico.doctor()
    if as_json:
        output.print_json(list(map(asdict, result.findings)))
    else:
        for finding in result.findings:
            print(f"{'ok' if finding.ok else 'MISSING':<9}{finding.name:<18}{finding.detail}")
    result.check()
