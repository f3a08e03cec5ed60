"""The section on the profiles that were stored in a run."""

import json
from collections.abc import Iterator

from pqpico.analysis.presenting import flame, profile_tables
from pqpico.analysis.presenting.report.blocks import Block, Figure, Heading, Key
from pqpico.analysis.presenting.report.contents import Contents
from pqpico.runs.profile import profiles_in, short_name
from pqpico.table import Table, number

_MOST_FUNCTIONS = 12


def section(contents: Contents) -> Iterator[Block]:
    for entry in contents.entries:
        for profile in profiles_in(entry.run.path):
            colours = flame.colours(profile)
            yield Heading(profile.title, "projection" if profile.projection else "simulated")
            yield Key(
                {f"{name} {cycles / profile.cycles:.1%}": colours[name] for name, cycles in profile.groups.items()}
            )
            yield Figure(
                json.loads(flame.flame_graph(profile).to_json()),
                f"{profile_tables.headline(profile)} A click zooms in.",
            )
            rows = (
                (
                    short_name(item.name),
                    *map(number, (item.self_cycles, item.total_cycles, item.calls, item.stall_cycles)),
                )
                for item in profile.functions[:_MOST_FUNCTIONS]
            )
            headings = ("Costliest functions", "Self cycles", "Total cycles", "Calls", "Stalled on flash")
            yield Table.of("profile", headings, 1, rows)
