"""Tables of a run's figures, and of a comparison's."""

from collections.abc import Iterable, Sequence

from pqpico.analysis.presenting.error_cells import cycle_cells
from pqpico.analysis.presenting.report.contents import Comparison, Entry, operation_title
from pqpico.analysis.reading.runs import build_labels
from pqpico.analysis.statistics import costs, stats
from pqpico.analysis.statistics.costs import Cost
from pqpico.analysis.statistics.figures import Figures
from pqpico.runs.samples import DOES_NOT_FIT
from pqpico.table import UNKNOWN, Number, Table, number, significant


def comparison(item: Comparison) -> Table:
    theirs = item.measured_title
    rows: list[Sequence[str]] = []
    for row in item.result.rows:
        name = f"{row.scheme}:{row.impl}"
        operation = item.result.operation_title(row)
        split = (number(row.core_error_cycles, "+,"), number(row.cache_error_cycles, "+,"))
        stack = (number(row.simulated_stack_bytes), number(row.measured_stack_bytes))
        rows.append(
            (name, operation, row.basis, *cycle_cells(row), *split, number(row.stalled_percent, ".1f", "%"), *stack)
        )
        rows += [(name, operation, f"each {step.name}", *cycle_cells(step), *[""] * 5) for step in row.steps]
    headings = ("Implementation", "Operation", "Compared", "Simulated cycles", f"{theirs} cycles", "Error")
    more = ("From the core", "From misses", "Stalled on flash", "Simulated stack", f"{theirs} stack")
    return Table.of("errors", headings + more, 3, rows)


def probes(item: Comparison) -> Table:
    """The timing probes. Those that do not hold come first."""
    verdicts = sorted(item.result.probes, key=lambda verdict: verdict.outcome == "holds")
    rows = (
        (row.probe, row.outcome, row.rule, *map(number, (row.cycles, row.expected_cycles, row.xip_misses)))
        for row in verdicts
    )
    headings = ("Probe", "Outcome", "Rule", f"{item.measured_title} cycles", "Expected", "Misses")
    return Table.of("probes", headings, 3, rows)


def percentile(value: float | None, percent: float, per_ms: float) -> str:
    """The percentile in ms. If there were too few calls for it, the cell says how many it needs."""
    return significant(value / per_ms) if value else Number(None, f"n < {stats.least_n(percent)}")


def statistics(entry: Entry, cache: str) -> Table:
    def ms(cycles: float | None) -> str:
        return significant(None if cycles is None else cycles / entry.cycles_per_ms)

    def line(row: Figures) -> Sequence[str]:
        half_width = None if row.mean_high is None or row.mean is None else row.mean_high - row.mean
        sampled = bool(entry.samples(row))
        return (
            entry.implementation(row),
            operation_title(row),
            number(row.n),
            ms(row.mean),
            significant(half_width and half_width / entry.cycles_per_ms, 2),
            *map(ms, (row.median, row.median_low, row.median_high, row.least, row.most)),
            significant(row.sd and row.sd / entry.cycles_per_ms, 2),
            number(row.cv_percent, ".2f", "%"),
            percentile(row.p95, 95, entry.cycles_per_ms) if sampled else UNKNOWN,
            percentile(row.p99, 99, entry.cycles_per_ms) if sampled else UNKNOWN,
        )

    headings = ("Implementation", "Operation", "n", "Mean", "\N{PLUS-MINUS SIGN} 95%", "Median", "95% from", "95% to")
    rows = (line(row) for row in entry.figures if row.cache == cache and row.median)
    return Table.of(f"{cache or 'all'}-times-ms", (*headings, "Min", "Max", "SD", "CV", "p95", "p99"), 2, rows)


def timings(entry: Entry) -> Table:
    headings = ("Implementation", "Operation", "Cache", "Median cycles", "Model's low", "Model's high", "Instructions")
    rows = (
        (
            entry.implementation(row),
            operation_title(row),
            row.cache,
            row.failure.replace("_", " ") or number(row.median),
            number(row.low_percent, "+.1f", "%"),
            number(row.high_percent, "+.1f", "%"),
            number(row.instructions),
            number(row.xip_misses),
            number(row.stalled_percent, ".1f", "%"),
            row.leans_on if entry.source == "projection" else "",
        )
        for row in entry.figures
    )
    return Table.of("cycles", (*headings, "Cache misses", "Stalled on flash", "Leans on the RP2040's"), 3, rows)


def device_class(ram_bytes: int, flash_bytes: int) -> str:
    """The smallest RFC 7228 class that has this much memory. Nothing is set aside for the application."""
    fitting = (name for name, (ram, flash) in costs.DEVICE_CLASSES.items() if ram_bytes <= ram and flash_bytes <= flash)
    return next(fitting, "neither")


def memory(entry: Entry) -> Table:
    def lines(cost: Cost) -> Iterable[Sequence[str]]:
        for row in (item.figures for item in cost.operations):
            linked = costs.link([(cost, [row.operation])])
            if ram := cost.ram(row):
                sizes = ram.stack, row.heap_bytes, linked and ram.static, ram.buffers, ram.total
                flash = linked and linked.flash_bytes
                yield (
                    str(cost),
                    operation_title(row),
                    *map(number, (*sizes, flash)),
                    device_class(ram.total, flash or 0),
                )

    headings = ("Implementation", "Operation", "Stack", "Heap", "Static", "Keys and buffers", "RAM in all", "Flash")
    rows = (line for cost in entry.costs for line in lines(cost))
    return Table.of("memory-bytes", (*headings, "Least class"), 2, rows)


def too_big(entry: Entry) -> Table:
    rows = (
        (entry.implementation(row), row.operation, row.need) for row in entry.figures if row.failure == DOES_NOT_FIT
    )
    return Table.of("does-not-fit", ("Implementation", "Operation", "It would need"), 3, rows)


def checks(entry: Entry) -> Table:
    record, builds, rows = entry.run.record, build_labels(entry.run), []
    for image in record.images:
        name = f"{image} {builds[image.name]}".rstrip()
        if result := record.checks.get(image.name):
            outcome = f"{len(result.failures)} failed" if result.failures else "passed"
            groups = ("published", "nistkat", "seeded", "damaged", "timed")
            rows.append((name, outcome, result.oracle, *(number(result.cases.get(group)) for group in groups)))
        else:
            rows.append((name, "not finished", *[""] * 6))
    headings = ("Implementation", "Suites", "Outputs judged by", "Published vectors", "NIST KAT calls")
    return Table.of("checks", (*headings, "Seeded", "Damaged", "Timed"), 3, rows)


def images(entry: Entry) -> Table:
    rows = (
        (
            str(image),
            image.settings.as_options(),
            image.sha256,
            *map(number, (image.sizes.flash_bytes, image.sizes.static_ram_bytes, image.sizes.harness_flash_bytes)),
        )
        for image in entry.run.record.images
    )
    headings = ("Implementation", "Build", "SHA-256 of the UF2", "Scheme's flash", "Static RAM", "Harness's flash")
    return Table.of("images", headings, 3, rows)


def provenance(entry: Entry) -> list[tuple[str, str]]:
    record = entry.run.record

    def listed(values: dict[str, object]) -> str:
        return ", ".join(f"{name} {value}" for name, value in values.items() if value not in (None, ()))

    facts = {
        "Source": entry.source,
        "Credit": record.credit,
        "Made": record.created,
        "Clock": f"{record.clock_mhz} MHz",
        "Seed": record.seed,
        "Campaign": record.campaign and listed(record.campaign.model_dump(exclude={"messages", "names_msg_bytes"})),
        "Messages": f"{len(record.campaign.messages)} of the user's own"
        if record.campaign and record.campaign.messages
        else None,
        "Timing model": record.timing_model and listed(record.timing_model.model_dump()),
        "Board": record.board and listed(record.board.model_dump(exclude={"probes", "silicon"})),
        "Versions": listed(dict(record.tools)),
        "Commit": record.commit,
        "Notes": " ".join(record.warnings),
    }
    return [(name, str(value)) for name, value in facts.items() if value not in (None, "")]
