"""An experiment tracker's table, which has a row for each run and a column for each setting and result."""

from collections.abc import Sequence

from rademacher._core import fault, option
from rademacher._core.labels import plain_name
from rademacher._core.messages import Words
from rademacher._tables.grid import Grid
from rademacher._tables.options import Reading

KEYS = (
    {"runid", "artifacturi"},  # MLflow's search_runs
    {"runid", "metrics.+", "params.+|status"},
    {"runid", "sourcetype", "status"},  # the CSV from its page
    {"name", "state"},  # Weights & Biases
    {"name", "created", "runtime"},
    {"name", "config", "summary"},
    {"trialid", "trainingiteration", "timetotals"},  # Ray Tune
)
_STATES = ("finished", "running", "failed", "crashed", "killed", "preempted", "pending")


def reshaped(grid: Grid, reading: Reading, aside: Sequence[str]) -> None:
    """Runs that repeat each method with several seeds are a long table, if the user names its columns."""
    columns = {plain_name(name): grid.frame[name] for name in grid.names}
    run = next(columns[name] for name in ("runid", "trialid", "name") if name in columns)
    if "state" in columns:  # which may as well be part of an address
        is_of_runs = bool(columns["state"].dropna().astype(str).str.lower().isin(_STATES).all())
    else:
        is_of_runs = run.is_unique
    if is_of_runs and not reading.long:
        problem = "is a tracker's table, in which each row is a run, and the columns are settings and results. "
        raise fault(grid.source, problem + what_to_bring(are_items=grid.are_items), "unsupported")


def what_to_bring(*, are_items: bool) -> Words:
    """In place of a table of runs."""
    advice = "One figure a run cannot show how noisy it is. Give a column for each run, with its "
    if not are_items:
        return advice + "return in each period"
    advice += "score on each item. If every method was run with several seeds, name the columns of the seed, "
    return advice + "the method and the score with " + option("long")
