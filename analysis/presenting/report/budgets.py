"""The sections on what a device must budget besides time: memory, bytes on the wire, and energy."""

from collections.abc import Iterator, Sequence

from pqpico import links
from pqpico.analysis.presenting.report import charts, tables
from pqpico.analysis.presenting.report.blocks import Block, Figure, Heading, Notes
from pqpico.analysis.presenting.report.contents import Contents, operation_title
from pqpico.analysis.statistics import costs
from pqpico.analysis.statistics.sizes import wire_bytes
from pqpico.table import Table, number, significant

_SENT = {"pk": "public key", "ct": "ciphertext", "sig": "signature"}


def memory(contents: Contents) -> Iterator[Block]:
    shown = [
        (entry, table)
        for entry in contents.entries
        if (table := tables.memory(entry)).rows or tables.too_big(entry).rows
    ]
    if shown:
        yield (
            "In bytes, for a device that does one operation. Stack and heap are the most that any timed call reached. "
            "Flash and static RAM are from a link of that operation alone, with the library routines that it calls. "
            "RFC 7228's Class 1 has about 10 KiB of RAM and 100 KiB of flash, and Class 2 about 50 and 250 KiB; "
            "the application needs its share of both."
        )
    for entry, table in shown:
        yield from contents.heading(entry)
        for kind, group in costs.by_kind(entry.costs).items():
            if group[0].scheme.kind in ("kem", "signature", "key_agreement", "encryption"):
                yield Figure(charts.memory(entry, group), f"{kind}: stack, heap, static data, keys and buffers.")
        yield table
        if (too_big := tables.too_big(entry)).rows:
            yield Heading("What does not fit the RP2040")
            yield too_big
        if any(cost.image is None for cost in entry.costs):
            yield Notes(["An imported run gives no heap, static RAM or flash, so its totals are lower bounds."])
        elif not all(cost.image and cost.image.parts for cost in entry.costs):
            yield Notes(["This run has no link for each operation, so flash and static RAM are of the whole scheme."])


def wire(contents: Contents) -> Iterator[Block]:
    schemes = {cost.scheme.name: cost.scheme for entry in contents.entries for cost in entry.costs}
    rows: list[Sequence[str]] = []
    for scheme in schemes.values():
        if scheme.kind in ("kem", "signature", "key_agreement", "encryption"):
            for name, size in wire_bytes(scheme, scheme.all_operations).items():
                frames = (number(links.frames(size, payload)) for payload in links.LINKS.values())
                rows.append((scheme.name, _SENT[name], number(size), *frames))
    if rows:
        yield "A frame holds 222 bytes for LoRa at its best rate, and 244 for BLE. Fragments' headers are not counted."
        headings = (f"{links.TITLES[name]} frames" for name in links.LINKS)
        yield Table.of("wire", ("Scheme", "Message", "Bytes", *headings), 2, rows)


def energy(contents: Contents) -> Iterator[Block]:
    supply = contents.options.supply
    timed = [entry for entry in contents.entries if any(row.mean for row in entry.figures)]
    if timed:
        yield (
            f"An estimate, not a measurement: the mean time at a constant {supply}. "
            "The report command has options for your own supply and battery. A battery is taken to give all its "
            "nominal energy to the computation, and none to the radio or to sleep."
        )
    for entry in timed:
        rows = []
        for cost in entry.costs:
            for item in cost.operations:
                if timing := cost.timing(item):
                    joules = supply.joules(timing.mean / entry.cycles_per_ms / 1000)
                    counts = (number(float(f"{battery.joules / joules:.3g}")) for battery in supply.batteries)
                    rows.append((str(cost), operation_title(item.figures), significant(1000 * joules, 3), *counts))
        headings = (f"Operations on {item.name} ({item.mah:,g} mAh, {item.volts:g} V)" for item in supply.batteries)
        yield from contents.heading(entry)
        yield Table.of("energy", ("Implementation", "Operation", "Estimated mJ", *headings), 2, rows)
