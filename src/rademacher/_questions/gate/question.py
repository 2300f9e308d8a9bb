"""`gate` on the command line and in the explorer."""

from rademacher._core import InputError, option
from rademacher._core.table import Table
from rademacher._options import Given
from rademacher._questions.file import File
from rademacher._questions.gate.call import gate
from rademacher._questions.gate.options import OPTIONS
from rademacher._questions.gate.result import Gate
from rademacher._questions.gate.scores import with_way_to_several
from rademacher._questions.leaderboard.question import keywords_for, read_items
from rademacher._questions.question import Page, Question
from rademacher._tables.name_prefixes import name_prefixes


def _scores_in(given: Given) -> list[str]:
    """Those to read from the file. Beside true values, they are scores of its predictions."""
    return [] if "y" in given else list(dict.fromkeys(given.get("scoring", ())))


def _read(file: File, given: Given) -> Table:
    """The first score's table."""
    if scores := _scores_in(given):
        return read_items(file, given, scores[0])
    try:
        return read_items(file, given)
    except InputError as error:
        raise (error if "y" in given else with_way_to_several(error)) from None


def _answer(file: File, first: Table, given: Given) -> Gate:
    from rademacher._tables.slices import by_title

    scores = _scores_in(given)
    keywords = keywords_for(OPTIONS, file, first, given, scores)
    if "slices_before" in given:
        prefixes = name_prefixes(first, given["slices_before"], "slices_before")
        keywords["slices"] = by_title(keywords.get("slices")) | {"prefix": prefixes}
    if "margins" in given:
        every = dict.fromkeys(given.get("scoring", ()), given.get("margin"))
        keywords["margin"] = every | dict(map(_margin_of, given["margins"]))
    if "losses" in given:
        every = dict.fromkeys(given.get("scoring", ()), given.get("higher_is_better"))
        keywords["higher_is_better"] = every | dict.fromkeys(given["losses"], False)
    if not scores:
        return gate(first, **keywords)
    tables = {name: read_items(file, given, name) if at else first for at, name in enumerate(scores)}
    return gate(tables, **keywords)


def _margin_of(typed: str) -> tuple[str, float]:
    name, _, value = typed.rpartition("=")
    try:
        return name.strip(), float(value)
    except ValueError:
        problem = f" must be a score's name and a number, as in latency=50, not {typed!r:.60}."
        raise InputError(option("margins") + problem, code="bad_option") from None


QUESTION = Question(
    call=gate,
    options=OPTIONS,
    command="gate",
    help="Fail if a new model is worse than the baseline, overall or on any slice.\n\n"
    "FILE is whatever leaderboard takes: a table of items by models, or evaluation runs. It exits 1 unless the "
    "gate passes.",
    files="several",
    has_markdown=True,
    page=Page("Release gate", "A new model and the one in production, on the same items"),
    read=_read,
    answer=_answer,
    has_failed=lambda result: not result.passed,
)
