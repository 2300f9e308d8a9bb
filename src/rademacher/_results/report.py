"""Several results on one page, with what each is about and how to repeat it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from rademacher._core import InputError, options
from rademacher._core.own_files import REPORT
from rademacher._core.phrases import counted, listed, roll_call
from rademacher._core.roles import in_one_line
from rademacher._core.writing import FilePath
from rademacher._display.view import view_of
from rademacher._options import Field, Option, Options, Paragraphs, Text
from rademacher._results.result import Result, as_saved

_MOST_MODELS, _MOST_FEATURES = 200, 1_000  # a saved result holds them all
# The user's own words on a report, which every command and the explorer take too.
COVER = Options(
    Option("title", Text(), "The report's heading.", Field("Title", "report")),
    Option(
        "author",
        Text(),
        "Who the report is from.",
        Field("Author", "report", is_about_file=False),
    ),
    Option(
        "remarks",
        Paragraphs(),
        "Your own words, shown under the report's heading.",
        Field("Remarks", "report", note="one paragraph a line"),
    ),
)


def report(
    *results: Result | Mapping[str, Result],
    path: FilePath,
    title: str | None = None,
    author: str | None = None,
    remarks: str | None = None,
    overwrite: bool = False,
) -> None:
    """Write results as one HTML file that needs no network, for someone who did not run them.

    A summary says which model, data and dates each verdict is about, and who passed. Each result then has its
    figures, numbers, assumptions and notes, its whole table, and what it takes to repeat the run.

    Parameters
    ----------
    *results : result, or dict of results by name
        What `audit`, `leaderboard`, `load` or any other question returned, in the order to show them. A name
        becomes its result's heading.
    path : str or path
        Where to write it. The file is written whole or not at all. An earlier report there is replaced, unless
        it has been edited.
    title : str, optional
        The report's heading.
    author : str, optional
        Who it is from.
    remarks : str, optional
        Your own words, shown under the heading as plain text. A blank line starts a paragraph.
    overwrite : bool, default False
        Replace any other file that is there.

    Raises
    ------
    InputError
        If there is no result, something else is among them, a name or one of the texts is not a string, the
        file cannot be written, or another file is in its place.

    See Also
    --------
    load : Open a saved result, to report on it later.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import numpy as np
    >>> import rademacher as rd
    >>> returns = np.random.default_rng(0).normal(0, 0.01, size=(250, 5))
    >>> results = {"Momentum rules": rd.audit(returns, rng=0)}
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "review.html")
    ...     rd.report(results, path=path, title="Quarterly review", author="Research")
    ...     "Momentum rules" in path.read_text(encoding="utf-8")
    True
    """
    cover = checked_cover(title, author, remarks)
    names, shown = zip(*(pair for given in results or [None] for pair in _by_name(given)), strict=True)
    REPORT.require_free(path, overwrite=overwrite)
    REPORT.write(path, as_page(shown, names, **cover).encode(), overwrite=overwrite)


def checked_cover(title: str | None, author: str | None, remarks: str | None) -> dict[str, str | None]:
    cover = {"title": title, "author": author, "remarks": remarks}
    for keyword, text in cover.items():
        if not isinstance(text, str | None):
            options.refuse(keyword, f"text, not {text!r:.60}.")
    return cover


def as_page(results: Sequence[Result], names: Sequence[str | None] = (), **cover: str | None) -> str:
    from rademacher._display.page import page

    entries = [
        (result, {"name": name, "summary": _summary(result), "record": _to_repeat(result)})
        for result, name in zip_longest(as_saved(list(results)), names)
    ]
    return page(entries, **cover)


def _by_name(given: object) -> Iterator[tuple[str | None, Result]]:
    by_name = given if isinstance(given, Mapping) else {}
    for name, result in by_name.items() or [(None, given)]:
        if not isinstance(result, Result):
            raise InputError(
                "report takes results, as in report(first, second, path='report.html'), or a dict of them by "
                f"name. It cannot take {result!r:.60}.",
                code="bad_option",
            )
        if by_name and not isinstance(name, str):
            raise InputError(f"A result's name must be text, not {name!r:.60}.", code="bad_option")
        yield name, result


def _summary(result: Result) -> dict[str, str]:
    """Which model, data and dates, and who passed."""
    view, known = view_of(result), result.provenance
    data = [
        known.source,
        view.rows(result),
        counted(known.n_features, "feature") if known.n_features else None,
        f"predicting {known.target!r}" if known.target else None,
    ]
    facts = {
        **(view.subject(result) or {"Model": _names_of(known.models)}),
        "Data": "; ".join(filter(None, data)),
        "Roles": in_one_line(known.roles),
        "Dates": " to ".join(known.dates or ()),
        **view.passed(result),
    }
    return {name: value for name, value in facts.items() if value}


def _to_repeat(result: Result) -> dict[str, list[str]]:
    """Each entry's lines."""
    drawn = result._representative()
    known, n_draws = result.provenance, getattr(drawn, "n_draws", None)
    record = {
        "Command": result.command,
        "Model": _models(known.models),
        "Target": known.target,
        "Features": listed(known.features, _MOST_FEATURES, repr),
        "Folds": getattr(drawn, "folds", None),
        "Options": None if result.command else [f"{name}={text}" for name, text in known.options.items()],
        "Input hash": getattr(result, "input_hash", None),
        "Seed": getattr(result, "seed", None),
        "Draws": f"{n_draws:,}" if n_draws else None,
        "δ": getattr(result, "delta", None),
        "Versions": ", ".join(
            f"{name} {version}" for name, version in (result.versions | known.libraries).items()
        ),
    }
    return {
        name: value if isinstance(value, list) else [str(value)]
        for name, value in record.items()
        if value not in (None, "", [])
    }


def _names_of(models: dict[str, str]) -> str:
    """A lone model has no name of the user's."""
    return roll_call(list(models.values() if len(models) == 1 else models)) if models else ""


def _models(models: dict[str, str]) -> list[str]:
    if len(models) == 1:
        return list(models.values())
    lines = [f"{name}: {call}" for name, call in models.items()]
    n_left = len(lines) - _MOST_MODELS
    return lines[:_MOST_MODELS] + [f"… and {n_left:,} more, in the saved result."] * (n_left > 0)
