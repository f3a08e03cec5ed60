"""Options that describe the user's device."""

from typing import Annotated

from typer import Option

Voltage = Annotated[str, Option(metavar="VOLTS", help="The supply, for estimates of energy.")]
Current = Annotated[str, Option(metavar="CURRENT", help="What the chip draws while it computes.")]
