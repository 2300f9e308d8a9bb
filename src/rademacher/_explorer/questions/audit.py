"""An audit of the file's strategies."""

import math

import rademacher as rd
from rademacher._core import InputError, option
from rademacher._core.table import Table
from rademacher._explorer.fields import Fields, blaming
from rademacher._explorer.questions.question import Options, Question, count, switches, texts
from rademacher._explorer.spelling import label
from rademacher._explorer.upload import Upload
from rademacher._questions.audit.companions import yearly_rate
from rademacher._questions.audit.factors import CASH

_SERIES = ("benchmark", "risk_free", "cash_flows")


def _columns(fields: Fields) -> dict[str, str]:
    columns = texts(fields, *_SERIES)
    if fields.has("factors") and columns.get("risk_free", "").casefold() == CASH:
        del columns["risk_free"]  # the library looks for it among the factors too
    return columns


def _aside(fields: Fields) -> list[str]:
    return [*_columns(fields).values(), *fields.texts("factors")]


def _read(upload: Upload, fields: Fields, aside: list[str]) -> Table:
    return upload.numbers(aside, missing=True)


def _constant(fields: Fields, series: str) -> float | str | None:
    """One figure for every period, in place of a column. A rate in percent is for a year."""
    if not fields.has(name := f"{series}_number"):
        return None
    if fields.has(series):
        raise InputError(option(series) + " has a column and a number. Give one.", code="conflicting_options")
    typed = fields.text(name).strip().replace("−", "-")
    if "%" not in typed:
        return fields.number(name, -math.inf, math.inf, label(series))
    if series == "cash_flows" or yearly_rate(typed) is None:
        allowed = "an amount of money" if series == "cash_flows" else "a yearly rate such as 5%"
        with blaming(name):
            raise InputError(option(series) + f" must be {allowed}, not {typed!r:.60}.", code="bad_option")
    return typed


def _answer(fields: Fields, table: Table, run: Options) -> tuple[rd.Audit, Options]:
    given = {
        **{series: _constant(fields, series) for series in _SERIES},
        **texts(fields, *_SERIES, "control", "metric"),
        **switches(fields, "hedge", "cumulative", "compare"),
        "levels": fields.yes_or_no("levels"),
        "periods_per_year": fields.optional(
            fields.number, "periods_per_year", 1e-3, 1e9, label("periods_per_year")
        ),
        "block": count(fields, "block", 1),
    }
    beside: Options = {series: table.column(name) for series, name in _columns(fields).items()}
    if factors := fields.texts("factors"):
        given["factors"], beside["factors"] = ",".join(factors), table.column(*factors)
    return rd.audit(table, **(given | beside), **run), given


QUESTION = Question(aside=_aside, read=_read, answer=_answer, whole_table=lambda result: result._whole_table())
