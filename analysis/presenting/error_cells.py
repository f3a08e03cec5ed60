"""The cells that every table of simulated against measured cycles has."""

from pqpico.analysis.judging.cycle_errors import Row, Step
from pqpico.table import number


def cycle_cells(item: Row | Step) -> tuple[str, str, str]:
    return number(item.simulated_cycles), number(item.measured_cycles), number(item.error_percent, "+.2f", "%")
