"""rademacher audit"""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from rademacher import InputError, audit
from rademacher._cli import files, flags, output
from rademacher._core.phrases import listed
from rademacher._questions.audit import METRICS

_SOURCES = "a column of FILE, another file, FILE2:COLUMN, or one period's return"


@click.command("audit")
@click.option("--benchmark", metavar="SERIES", help=f"What to beat: {_SOURCES}.  [default: zero]")
@click.option(
    "--risk-free", metavar="SERIES", help="The return on cash in each period, given in the same ways."
)
@click.option("--hedge", is_flag=True, help="Subtract each strategy's own beta times the benchmark.")
@click.option("--levels/--no-levels", default=None, help="The strategies and benchmark are equity curves.")
@click.option(
    "--metric",
    type=click.Choice(METRICS, case_sensitive=False),
    default="sharpe",
    show_default=True,
    help="ic is for a table of information coefficients.",
)
@click.option(
    "--periods-per-year", type=float, metavar="N", help="For display only.  [default: from the dates]"
)
@click.option("--block", type=int, metavar="ROWS", help="The bootstrap's block.  [default: from the data]")
@click.option("--compare", is_flag=True, help="Add the Anti-Serum, deflated Sharpe, SPA and overfitting.")
@click.option("--require-survivor", is_flag=True, help="Exit 1 if no strategy survives.")
@files.argument()
@flags.run
@files.csv_path
@flags.as_json
def command(
    file: files.File,
    benchmark: str | None,
    risk_free: str | None,
    require_survivor: bool,
    csv_path: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Find which backtests are more than luck. FILE has a row a period and a column a strategy."""
    given = {"benchmark": benchmark, "risk_free": risk_free}
    columns = {role: text for role, text in given.items() if text is not None and _is_column(text)}
    table = file.numbers(*columns.values(), missing=True)
    for role, text in given.items():
        if text is not None:
            settings[role] = table.column(text) if role in columns else _from_elsewhere(file, text)
    result = audit(table, progress=flags.shows_progress(), **settings)
    if csv_path:
        files.write_csv(result.table.assign(survives=result.table.index.isin(result.survivors)), csv_path)
    output.show(result, as_json=as_json)
    sys.exit(1 if require_survivor and not result.survivors else 0)


def _path_and_column(text: str) -> tuple[str, tuple[str, ...]] | None:
    path, _, column = text.rpartition(":")
    if _is_file(text):
        return text, ()
    return (path, (column,)) if _is_file(path) else None


def _as_number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def _is_column(text: str) -> bool:
    return _path_and_column(text) is None and _as_number(text) is None


def _from_elsewhere(file: files.File, text: str) -> Any:
    if not (found := _path_and_column(text)):
        return _as_number(text)
    path, columns = found
    other = file.beside(path)
    table = replace(other, reading=replace(other.reading, columns=columns)).numbers(missing=True)
    if table.frame.shape[1] > 1:
        raise InputError(
            f"{path} has the columns {listed(table.frame.columns, 8)}. Choose one as {path}:COLUMN.",
            code="ambiguous",
        )
    return table


def _is_file(path: str) -> bool:
    return os.access(path, os.F_OK) and not Path(path).is_dir()  # Path alone raises on a very long name
