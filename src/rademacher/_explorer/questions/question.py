"""All that a job needs to know about one question."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from rademacher._core.table import Table
from rademacher._explorer.fields import Fields
from rademacher._explorer.spelling import label
from rademacher._explorer.upload import Upload
from rademacher._results.result import Result

if TYPE_CHECKING:
    import pandas as pd

# By the library's keywords. None is an option that was left out.
Options = dict[str, Any]
_Result = TypeVar("_Result", bound=Result)
_LARGEST_COUNT = 10**9


@dataclass(frozen=True, kw_only=True)
class Question(Generic[_Result]):
    aside: Callable[[Fields], list[str]]  # the columns that were given a role
    read: Callable[[Upload, Fields, list[str]], Table]
    # Of the table and the options of the draws. It also gives the options that would repeat it as a command.
    answer: Callable[[Fields, Table, Options], tuple[_Result, Options]]
    whole_table: Callable[[_Result], "pd.DataFrame"]


def texts(fields: Fields, *names: str) -> dict[str, str]:
    return {name: fields.text(name) for name in names if fields.has(name)}


def switches(fields: Fields, *names: str) -> Options:
    return {name: True for name in names if fields.is_on(name)}


def count(fields: Fields, name: str, fewest: int) -> int | None:
    return fields.optional(fields.whole_number, name, fewest, _LARGEST_COUNT, label(name))
