"""`leaderboard` on the command line and in the explorer."""

from collections.abc import Sequence

from rademacher._core import InputError, option
from rademacher._core.table import Table
from rademacher._options import Given, Options
from rademacher._questions.file import File, columns_in
from rademacher._questions.leaderboard.call import leaderboard
from rademacher._questions.leaderboard.options import OPTIONS
from rademacher._questions.leaderboard.result import Leaderboard
from rademacher._questions.question import Page, Question
from rademacher._tables import Purpose
from rademacher._tables.name_prefixes import name_prefixes
from rademacher._tables.options import slices_key


def read_items(file: File, given: Given, score: str | None = None) -> Table:
    """`score` is the one to read, of a table or of runs that have several."""
    if "groups" in given and "groups_before" in given:
        both = option("groups") + " and " + option("groups_before")
        raise InputError("Give one of " + both + ", not both.", code="conflicting_options")
    roles = columns_in(given)
    choices = {name: given.get(name, ()) for name in ("tasks", "scores", "filters")}
    by_run = "aggregate" in given and "y" not in given
    missing = by_run or "shared_items" in given
    if not file.holds_runs():
        for name in filter(given.get, ("tasks", "filters", "total")):
            rest = f" is for evaluation runs, and {file.path} is one table. Leave it out."
            raise InputError(option(name) + rest, code="conflicting_options")
        chosen = file.read_with(columns=(*file.reading.columns, *choices["scores"]))
        return chosen.table(Purpose("items", roles, score=score, missing=missing, keeps_runs=by_run))
    for name in filter(given.get, ("y", "long", "transpose")):
        problem = option(name) + " is for one table, and these are evaluation runs. Leave it out."
        raise InputError(problem, code="conflicting_options")
    keys = {name: names[0] for name, names in roles.items() if name != "slices"}
    keys |= {slices_key(name): name for name in roles.get("slices", ())}
    choices |= {"scores": (score,), "scores_beside": given["scoring"]} if score else {}
    return file.runs(missing=missing, keys=keys, total=given.get("total"), **choices)


def _read_human(file: File, judged: Table, given: Given) -> Table:
    """The second file is read as the first was, and its columns take the same roles."""
    from rademacher._tables.human import how_to_read

    other = file.beside(given["human"])
    if other.holds_runs():
        return other.runs(
            missing=True, **{name: given.get(name, ()) for name in ("tasks", "scores", "filters")}
        )
    reading, purpose = how_to_read(judged, other.column_names(), other.shown_as or other.path)
    return other.read_with(transpose=file.reading.transpose, **reading).table(purpose)


def keywords_for(options: Options, file: File, table: Table, given: Given, scores: Sequence[str] = ()) -> Given:
    """`scores` are those that were read from runs, if no option says."""
    keywords = options.keywords(given)
    if "groups_before" in given:
        keywords["groups"] = name_prefixes(table, given["groups_before"], "groups_before")
    if "human" in given:
        keywords["human"] = _read_human(file, table, {"scores": scores} | given)
    return keywords


def _answer(file: File, table: Table, given: Given) -> Leaderboard:
    return leaderboard(table, **keywords_for(OPTIONS, file, table, given))


QUESTION = Question(
    call=leaderboard,
    options=OPTIONS,
    command="leaderboard",
    help="Compare models on the same items.\n\n"
    "FILE has a row for each item and a column for each model. Or give evaluation runs, as a folder or as "
    "files: the logs of Inspect, lm-evaluation-harness, HELM, promptfoo, SWE-bench or trec_eval, or one "
    "table for each model.",
    files="several",
    page=Page("Leaderboard", "Scores or predictions, one column a model"),
    read=read_items,
    answer=_answer,
)
