"""All that the command line and the explorer know of a question."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from rademacher._core.table import Table
from rademacher._options import Given, Options
from rademacher._questions.file import File, columns_in
from rademacher._results.call_options import defaults_of
from rademacher._results.result import Result
from rademacher._tables import Purpose

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Page:
    """Its entry in the explorer's "Your data"."""

    title: str
    takes: str
    download: Callable[[Any], "pd.DataFrame"] = lambda result: result._whole_table()  # as CSV


def _numbers(file: File, given: Given) -> Table:
    return file.table(Purpose("periods", columns_in(given)))


@dataclass(frozen=True, kw_only=True)
class Question:
    """A call that takes one table of numbers needs neither `read` nor `answer`."""

    call: Callable[..., Result]
    options: Options
    command: str
    help: str
    files: Literal["one", "several", "optional", "none"] = "one"
    has_csv: bool = True
    has_markdown: bool = False
    page: Page | None = None
    read: Callable[[File, Given], Table] = _numbers
    answer: Callable[[File, Table, Given], Result] | None = None
    has_failed: Callable[[Any], bool] = lambda result: False  # so that the command exits 1

    @property
    def defaults(self) -> dict[str, Any]:
        return defaults_of(self.call)

    def ask(self, file: File, table: Table, given: Given) -> Result:
        if self.answer:
            return self.answer(file, table, given)
        return self.call(table, **self.options.keywords(given))
