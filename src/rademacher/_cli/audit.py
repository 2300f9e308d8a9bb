"""rademacher audit"""

import os
import sys
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import click

from rademacher import InputError, audit
from rademacher._cli import files, flags, output
from rademacher._core.phrases import listed
from rademacher._questions.audit.call import CONTROLS, METRICS
from rademacher._questions.audit.companions import yearly_rate
from rademacher._questions.audit.factors import CASH

_ROLES = ("benchmark", "risk_free", "factors", "cash_flows")
_SOURCES = "a column of FILE, another file, FILE2:COLUMN, one period's return, or a yearly rate such as 5%"


@click.command("audit")
@click.option("--benchmark", metavar="SERIES", help=f"What to beat: {_SOURCES}.  [default: zero]")
@click.option(
    "--risk-free", metavar="SERIES", help="The return on cash in each period, given in the same ways."
)
@click.option("--hedge", is_flag=True, help="Subtract each strategy's own beta times the benchmark.")
@click.option(
    "--factors",
    metavar="TABLE",
    help="Test alphas against these: a file, FILE2:A,B or the columns A,B of FILE.",
)
@click.option("--levels/--no-levels", default=None, help="The strategies and benchmark are equity curves.")
@click.option("--cash-flows", metavar="SERIES", help="With --levels, the money paid in each period, or 0.")
@click.option(
    "--cumulative", is_flag=True, help="The columns, or with --levels the cash flows, are running totals."
)
@click.option(
    "--control",
    type=click.Choice(CONTROLS, case_sensitive=False),
    default="fwer",
    show_default=True,
    help="Limit the chance of any false discovery, or their expected share.",
)
@click.option(
    "--metric",
    type=click.Choice(METRICS, case_sensitive=False),
    default="sharpe",
    show_default=True,
    help="ic is for a table of information coefficients.",
)
@click.option(
    "--periods-per-year",
    type=float,
    metavar="N",
    help="For display and yearly rates.  [default: from the dates]",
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
    require_survivor: bool,
    csv_path: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Find which backtests are more than luck. FILE has a row a period and a column a strategy."""
    given = {role: text for role in _ROLES if (text := settings[role]) is not None}
    if "factors" in given and given.get("risk_free", "").casefold() == CASH:
        del given["risk_free"]  # the library looks for it among the factors too
    columns = {role: _names(role, text) for role, text in given.items() if _is_column(text)}
    table = file.numbers(*chain(*columns.values()), missing=True)
    for role, text in given.items():
        settings[role] = table.column(*columns[role]) if role in columns else _from_elsewhere(file, role, text)
    result = audit(table, progress=flags.shows_progress(), **settings)
    if csv_path:
        files.write_csv(result._whole_table(), csv_path)
    output.show(result, as_json=as_json)
    sys.exit(1 if require_survivor and not result.survivors else 0)


def _names(role: str, text: str) -> list[str]:
    return [name.strip() for name in text.split(",")] if role == "factors" else [text]


def _path_and_columns(text: str) -> tuple[str, str] | None:
    path, _, columns = text.rpartition(":")
    if _is_file(text):
        return text, ""
    return (path, columns) if _is_file(path) else None


def _as_rate(text: str) -> float | str | None:
    try:
        return float(text)
    except ValueError:
        return None if yearly_rate(text) is None else text


def _is_column(text: str) -> bool:
    return _path_and_columns(text) is None and _as_rate(text) is None


def _from_elsewhere(file: files.File, role: str, text: str) -> Any:
    if not (found := _path_and_columns(text)):
        return _as_rate(text)
    path, columns = found
    other, chosen = file.beside(path), tuple(_names(role, columns)) if columns else ()
    other = replace(other, reading=replace(other.reading, columns=chosen))
    table = other.items({}, missing=True) if role == "cash_flows" else other.numbers(missing=True)
    if table.frame.shape[1] > 1 and role in ("benchmark", "risk_free"):
        raise InputError(
            f"{path} has the columns {listed(table.frame.columns, 8)}. Choose one as {path}:COLUMN.",
            code="ambiguous",
        )
    return table


def _is_file(path: str) -> bool:
    return os.access(path, os.F_OK) and not Path(path).is_dir()  # Path alone raises on a very long name
