"""Results as HTML: a whole offline report, or a table for a notebook."""

import base64
import math
import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from rademacher._core.own_files import sealed
from rademacher._core.phrases import counted
from rademacher._core.safe_csv import as_csv
from rademacher._display.layout import Paragraph, TextTable, printable, table
from rademacher._display.ranking import laid_out
from rademacher._display.view import Shown, view_of

if TYPE_CHECKING:
    import pandas as pd

_LEADING_ROWS = 20
_MOST_CELLS = 10_000  # a larger table is only offered as a file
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
        loader=PackageLoader("rademacher._display"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    templates.tests["grid"] = lambda block: isinstance(block, TextTable)
    return templates


def page(
    entries: Sequence[tuple[Shown, Mapping[str, Any]]], *, remarks: str | None = None, **cover: str | None
) -> str:
    """Each result comes with its `name`, `summary` and `record`. `cover` has any `title` and `author`."""
    from rademacher._display.plotting import drawings

    sections = [
        {
            **_section(result, has_summary=True),
            **about,
            "figures": drawings(result, str(at)),
            "whole": _whole_table(result),
        }
        for at, (result, about) in enumerate(entries)
    ]
    paragraphs = [part.splitlines() for part in re.split(r"\n\s*\n", remarks or "") if part.strip()]
    template = _templates().get_template("report.html")
    return sealed(
        template.render({"title": None, "author": None} | cover, remarks=paragraphs, sections=sections)
    )


def fragment(result: Shown) -> str:
    return _templates().get_template("notebook.html").render(section=_section(result))


def _section(result: Shown, *, has_summary: bool = False) -> dict[str, Any]:
    """A report's summary gives the roles."""
    view = view_of(result)
    notes = view.further_notes(result)
    numbers = view.numbers(result) if has_summary else view.main_parts(result)
    most_rows = None if view.shows_every_row else _LEADING_ROWS
    kinds, blocks = view.kinds(result), laid_out([*numbers, *view.details(result)], most_rows)
    return {
        "title": view.title,
        "verdict": str(view.verdict(result)),
        "numbers": [Paragraph(block) if isinstance(block, str) else block for block in blocks if block],
        "kinds": {kind: meaning for kind, meaning in _KINDS.items() if kind in kinds},
        "assumptions": view.assumptions(result),
        "doubts": [note.message for note in notes if note.severity == "doubt"],
        "notes": [note.message for note in notes if note.severity != "doubt"],
    }


def _whole_table(result: Shown) -> dict[str, Any] | None:
    if (whole := view_of(result).whole_table(result)) is None:
        return None
    return {
        "n_rows": counted(len(whole), "row"),
        "grid": _as_grid(whole) if whole.size <= _MOST_CELLS else None,
        "csv": base64.b64encode(as_csv(whole).encode()).decode(),
    }


def _as_grid(whole: "pd.DataFrame") -> TextTable:
    """Who passed comes next to the name, so that a phone shows both."""
    whole = whole[sorted(whole.columns, key=lambda name: whole[name].dtype.kind != "b")]
    rows = [list(map(_spelt, row)) for row in whole.itertuples()]
    right = [at for at, dtype in enumerate(whole.dtypes, 1) if dtype.kind in "iuf"]
    return table([[str(whole.index.name), *map(str, whole.columns)], *rows], right, headings=1)


def _spelt(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.6g}"
    return "" if value is None else str(value)
