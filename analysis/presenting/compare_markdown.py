"""A comparison as Markdown, for a pull request."""

from pqpico.analysis.judging.changes import Change
from pqpico.analysis.judging.compare import Comparison
from pqpico.analysis.presenting import export
from pqpico.analysis.presenting.export import markdown_text
from pqpico.table import Table, number

_METRICS = {"cycles": "cycles", "stack": "stack", "heap": "heap", "flash": "flash", "static": "static RAM"}
_VERDICTS = {"worse": "WORSE", "unsure": "too few calls to tell", "same": "within tolerance", "better": "better"}


def render(result: Comparison) -> str:
    """What fails comes first. Figures that did not move are only counted."""
    moved = [row for row in result.rows if row.old != row.new or row.verdict in ("worse", "unsure")]
    moved.sort(key=lambda row: list(_VERDICTS).index(row.verdict))
    counts = {verdict: sum(row.verdict == verdict for row in result.rows) for verdict in _VERDICTS}
    summary = (
        f"{markdown_text(result.new)} against {markdown_text(result.old)}, with a tolerance of "
        f"{result.tolerance_percent:g}%. Of {len(result.rows)} figures, {counts['worse']} are worse, "
        f"{counts['better']} better and {len(result.rows) - len(moved)} identical."
    )
    if counts["unsure"]:
        summary += (
            f" For {counts['unsure']}, n is too small to tell: "
            "give both runs the same `--seed`, so that calls pair, or more `--runs`."
        )
    if_passed = "no regression shown" if counts["unsure"] else "no regression"
    outcome = if_passed if result.passed else "regression"
    parts = [f"### pqpico: {outcome}", summary, _bullets("Failures", result.problems)]
    if moved:
        headings = ("Implementation", "Figure", "Verdict", "Compared by", "Old", "New", "Change", "Old / new")
        parts.append(export.to_markdown(Table.of("changes", headings, 4, map(_row, moved))).rstrip())
    parts += [_bullets("The runs also differ in", result.differences), _bullets("Notes", result.notes)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _bullets(heading: str, items: list[str]) -> str:
    return "\n".join([f"**{heading}**\n", *(f"- {markdown_text(item)}" for item in items)]) if items else ""


def _row(row: Change) -> list[str]:
    basis = "" if row.basis == "exact" else f"{row.n_new} paired calls"
    if row.basis not in ("exact", "paired"):
        basis = f"{row.basis}, n = {row.n_old} and {row.n_new}"
        basis += f", p = {row.p_value:.2g}" if row.p_value is not None else ""
        basis += f", g = {row.effect_size:.2f}" if row.effect_size is not None else ""
    return [
        str(row),
        _METRICS[row.metric],
        _VERDICTS[row.verdict],
        basis,
        number(row.old),
        number(row.new),
        number(row.change_percent, "+.2f", "%"),
        number(row.ratio, ".2f"),
    ]
