"""Results as HTML: a whole offline report, or a table for a notebook."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from rademacher._results import Comparison
from rademacher._results.result import Result
from rademacher._views import view_of
from rademacher._views.layout import Paragraph, TextTable, printable

_KINDS = {
    "exact": "Counted in full, or given by a closed form. It describes these rows.",
    "sampled": "From random draws of noise. Another seed would move it a little. More draws steady it.",
    "certified": "A theorem guarantees it with the stated confidence, if the assumptions hold.",
    "asymptotic": "Right in the limit of much data. Its error rate is measured on simulations, not proven.",
    "estimate": "A best guess. It is no guarantee, and can err in either direction.",
}


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("rademacher._views"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    templates.tests["grid"] = lambda block: isinstance(block, TextTable)
    return templates


def page(results: Sequence[Result], *, command: str | None = None) -> str:
    """`command` stands in for the results' own."""
    from rademacher._views.plotting import as_svgs

    sections = [
        _section(result)
        | {
            # matplotlib has escaped all the text in it.
            "figures": [(title, Markup(svg)) for title, svg in as_svgs(result, str(at))],
            "record": _record(result, command or result.command),
        }
        for at, result in enumerate(results)
    ]
    return _templates().get_template("report.html").render(sections=sections)


def fragment(result: Result) -> str:
    return _templates().get_template("notebook.html").render(section=_section(result))


def _section(result: Result) -> dict[str, Any]:
    view = view_of(result)
    kinds, blocks = view.kinds(result), filter(None, [*view.numbers(result), *view.details(result)])
    return {
        "title": view.title,
        "verdict": view.verdict(result),
        "numbers": [Paragraph(block, "") if isinstance(block, str) else block for block in blocks],
        "kinds": {kind: meaning for kind, meaning in _KINDS.items() if kind in kinds},
        "assumptions": view.assumptions(result),
        "notes": list(dict.fromkeys(note.message for note in result.notes)),
    }


def _record(result: Result, command: str | None) -> dict[str, str]:
    """What it takes to repeat the run."""
    counted = next(iter(result.assessments.values())) if isinstance(result, Comparison) else result
    n_draws = getattr(counted, "n_draws", None)
    record = {
        "Command": command,
        "Input hash": getattr(result, "input_hash", None),
        "Seed": getattr(result, "seed", None),
        "Draws": f"{n_draws:,}" if n_draws else None,
        "δ": getattr(result, "delta", None),
        "Versions": ", ".join(f"{name} {version}" for name, version in result.versions.items()),
    }
    return {name: str(value) for name, value in record.items() if value is not None}
