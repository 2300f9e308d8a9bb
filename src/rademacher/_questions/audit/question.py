"""`audit` on the command line and in the explorer."""

from rademacher._core import InputError
from rademacher._core.phrases import listed
from rademacher._core.table import Table
from rademacher._options import Columns, Given
from rademacher._questions.audit.call import audit
from rademacher._questions.audit.companions import CASH
from rademacher._questions.audit.options import OPTIONS
from rademacher._questions.audit.result import Audit
from rademacher._questions.file import File, columns_in
from rademacher._questions.question import Page, Question
from rademacher._tables import Purpose


def _read(file: File, given: Given) -> Table:
    if "factors" in given and str(given.get("risk_free")).casefold() == CASH:
        given = given | {"risk_free": None}  # the call looks for it among the factors too
    elsewhere = [value.path for value in given.values() if isinstance(value, Columns) and value.path]
    return file.tables(Purpose("periods", columns_in(given), missing=True), elsewhere)


def _answer(file: File, table: Table, given: Given) -> Audit:
    elsewhere = {
        role: _other_table(file, value.path, value.names, role)
        for role, value in given.items()
        if isinstance(value, Columns) and value.path
    }
    return audit(table, **OPTIONS.keywords(given | elsewhere))


def _other_table(file: File, path: str, columns: tuple[str, ...], role: str) -> Table:
    other = file.beside(path).read_with(columns=columns)
    are_flows = role == "cash_flows"
    table = other.table(Purpose("items" if are_flows else "periods", missing=True, are_amounts=are_flows))
    if table.frame.shape[1] > 1 and role in ("benchmark", "risk_free"):
        raise InputError(
            f"{path} has the columns {listed(table.frame.columns, 8)}. Choose one as {path}:COLUMN.",
            code="ambiguous",
        )
    return table


QUESTION = Question(
    call=audit,
    options=OPTIONS,
    command="audit",
    help="Find which backtests are more than luck.\n\n"
    "FILE has a row a period and a column a strategy. Give several files, or a folder, to count all that they "
    "hold as one search.",
    files="several",
    page=Page("Audit", "Returns, one column a strategy"),
    read=_read,
    answer=_answer,
)
