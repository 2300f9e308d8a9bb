"""Several results on one page."""

from rademacher._core import InputError
from rademacher._core.writing import FilePath, write_whole
from rademacher._results.result import Result, views


def report(*results: Result, path: FilePath) -> None:
    """Write one offline HTML file: each verdict, its figures, numbers and caveats, and how to repeat it."""
    for result in results or [None]:
        if not isinstance(result, Result):
            raise InputError(
                f"report takes results, as in report(first, second, path='report.html'), not {result!r:.60}.",
                code="bad_option",
            )
    write_whole(path, views().as_page(list(results)).encode())
