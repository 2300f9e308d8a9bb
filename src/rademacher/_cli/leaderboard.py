"""rademacher leaderboard"""

import sys
from dataclasses import replace
from typing import Any

import click
from click.core import ParameterSource

from rademacher import InputError, leaderboard
from rademacher._cli import files, flags, output
from rademacher._tables.name_prefixes import name_prefixes


@click.command("leaderboard")
@click.option(
    "--y", "--target", "y", metavar="NAME", help="The column of true values. The rest are predictions."
)
@click.option("--scoring", metavar="NAME", help="With --y: accuracy, f1, roc_auc, log_loss, r2 and the like.")
@click.option(
    "--pos-label", metavar="LABEL", help="The positive class, unless the labels are like 0/1 or no/yes."
)
@click.option(
    "--higher-is-better/--lower-is-better", default=True, help="Scores, or losses.  [default: higher is better]"
)
@click.option("--baseline", metavar="NAME", help="The model to set the others against.")
@click.option("--margin", type=float, help="How much worse than the baseline still counts as no worse.")
@click.option("--require-better", is_flag=True, help="Exit 1 unless some model is better than the baseline.")
@click.option(
    "--require-no-worse", is_flag=True, help="Exit 1 unless every model is no worse, within --margin."
)
@click.option("--groups", metavar="NAME", help="The column that says which items belong together.")
@click.option("--groups-before", metavar="TEXT", help="Group items by the part of their name before this.")
@click.option("--benchmarks", metavar="NAME", help="The column of each item's benchmark. All count equally.")
@click.option("--folds", type=int, metavar="K", help="Each row is a fold of K-fold cross-validation.")
@click.option("--block", type=int, metavar="PERIODS", help="Resample in blocks.  [default: found, if dated]")
@click.option("--shared-items", is_flag=True, help="Keep only the items that every model has a score for.")
@click.option(
    "--task", "tasks", multiple=True, metavar="NAME", help="Of evaluation runs. Repeatable.  [default: all]"
)
@click.option(
    "--score", "scores", multiple=True, metavar="NAME", help="The runs' scorer or metric. Repeatable."
)
@click.option(
    "--filter", "filters", multiple=True, metavar="NAME", help="The runs' filter or split. Repeatable."
)
@files.argument(several=True)
@flags.run
@files.csv_path
@flags.as_json
def command(
    file: files.File,
    groups_before: str | None,
    require_better: bool,
    require_no_worse: bool,
    csv_path: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Compare models on the same items.

    FILE has a row for each item and a column for each model. Or give evaluation runs, as a folder or as files:
    the logs of Inspect, lm-evaluation-harness, HELM or SWE-bench, or one table for each model.
    """
    if settings["groups"] is not None and groups_before is not None:
        raise InputError("Give one of --groups and --groups-before, not both.", code="conflicting_options")
    if require_better and settings["baseline"] is None:
        raise InputError("--require-better needs --baseline.", code="conflicting_options")
    if require_no_worse and settings["margin"] is None:
        raise InputError("--require-no-worse needs --baseline and --margin.", code="conflicting_options")
    roles = {role: settings[role] for role in ("y", "groups", "benchmarks") if settings[role] is not None}
    choices = {name: settings.pop(name) for name in ("tasks", "scores", "filters")}
    table = _read(file, roles, choices, missing=settings["shared_items"])
    settings |= {role: table.aside[name].to_numpy() for role, name in roles.items()}
    source = click.get_current_context().get_parameter_source("higher_is_better")
    if table.stated.higher_is_better is False:  # which only the user's own flag overrules
        settings["higher_is_better"] &= source is not ParameterSource.DEFAULT
        table = replace(table, stated=replace(table.stated, higher_is_better=None))
    if groups_before is not None:
        settings["groups"] = name_prefixes(table, groups_before, "--groups-before")
    result = leaderboard(table, progress=flags.shows_progress(), **settings)
    result = replace(result, provenance=replace(result.provenance, target=roles.get("y")))
    if csv_path:
        files.write_csv(result._whole_table(), csv_path)
    output.show(result, as_json=as_json)
    has_failed = (require_better and not result.better) or (
        require_no_worse and len(result.no_worse) < len(result.table) - 1
    )
    sys.exit(1 if has_failed else 0)


def _read(file: files.File, roles: dict[str, str], choices: dict[str, Any], *, missing: bool) -> "files.Table":
    from rademacher._tables.runs.finding import are_runs

    if not are_runs([file.path, *file.others]):
        if choices["tasks"] or choices["filters"]:
            problem = f"--task and --filter are for evaluation runs, and {file.path} is one table."
            raise InputError(f"{problem} Leave them out.", code="conflicting_options")
        reading = replace(file.reading, columns=(*file.reading.columns, *choices["scores"]))
        return replace(file, reading=reading).items(roles, missing=missing)
    if given := [*roles, *(name for name in ("long", "transpose") if getattr(file.reading, name))]:
        problem = f"--{given[0]} is for one table, and these are evaluation runs."
        advice = "Leave it out. Each task is a benchmark, and --groups-before groups the items by their names."
        raise InputError(f"{problem} {advice}", code="conflicting_options")
    return file.runs(missing=missing, **choices)
