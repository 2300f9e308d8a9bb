"""rademacher search"""

from collections.abc import Mapping
from typing import Any

import click

from rademacher import InputError, audit_search
from rademacher._cli import files, flags, learning, models, output
from rademacher._cli.signing import without_folders
from rademacher._cli.sweeps import parsed_sweep
from rademacher._core.phrases import listed
from rademacher._core.unsaved import saved
from rademacher._pipelines import candidates, presets
from rademacher._pipelines.named_splits import splitter
from rademacher._questions.audit_search.candidates import is_search, with_settings
from rademacher._questions.audit_search.search import spelt
from rademacher._results.reading_notes import with_reading


@click.command("search")
@click.option(
    "--model",
    "specs",
    multiple=True,
    required=True,
    metavar="NAME",
    help=f"{', '.join(presets.PRESETS)}, or FILE.py:NAME, which runs that file for a model, a dict of them, a "
    "search or an Optuna study. Repeatable.",
)
@click.option(
    "--sweep",
    "sweeps",
    multiple=True,
    metavar="SETTING=A,B,…",
    help="Try these values in each model that has the setting. Repeat it for a grid.",
)
@click.option("--build", metavar="FILE.py:NAME", help="For a study: a function from its params to a model.")
@learning.options
@click.option("--weights", metavar="NAME", help="The column of sample weights.")
@click.option("--scoring", help="A scikit-learn scorer's name.  [default: the search's, or accuracy or r2]")
@click.option(
    "--pos-label", metavar="LABEL", help="The positive class, as for f1. Labels like 0/1 or no/yes need none."
)
@learning.independent
@files.argument()
@flags.run
@flags.as_json
@files.csv_path
def command(
    file: files.File,
    specs: tuple[str, ...],
    sweeps: tuple[str, ...],
    build: str | None,
    target: str,
    groups: str | None,
    task: str | None,
    folds: int | None,
    split: str | None,
    weights: str | None,
    as_json: bool,
    csv_path: str | None,
    **settings: Any,
) -> None:
    """Cross-validate a search's candidates on FILE, and take the luck of the choice out of the best score."""
    grid = _grid(sweeps)
    table = file.features(*filter(None, (target, groups, weights)))
    result = audit_search(
        _search(learning.chosen_models(specs, table, target, task), grid),
        table.frame,
        table.aside[target],
        build=None if build is None else models.from_file(build, "--build"),
        groups=table.aside[groups] if groups else None,
        sample_weight=table.aside[weights] if weights else None,
        cv=splitter(folds, split, grouped=bool(groups)),
        progress=flags.shows_progress(),
        **settings,
    )
    output.show(with_reading(result, table, target), as_json=as_json)
    if csv_path:
        files.write_csv(result.table, csv_path)


def _grid(sweeps: tuple[str, ...]) -> dict[str, list[Any]]:
    grid: dict[str, list[Any]] = {}
    for sweep in sweeps:
        for setting, values in parsed_sweep(sweep).items():
            grid.setdefault(setting, []).extend(values)
    return grid


def _search(chosen: dict[str, Any], grid: dict[str, list[Any]]) -> Any:
    """One search as it was given, or else every model at every point of the grid."""
    from sklearn.model_selection import GridSearchCV, ParameterGrid

    if searches := [spec for spec, found in chosen.items() if is_search(found)]:
        if len(chosen) > 1 or grid:
            raise InputError(
                f"{searches[0]} is a whole search. Leave out --sweep and any other --model.",
                code="conflicting_options",
            )
        return chosen[searches[0]]
    named = [pair for spec, found in chosen.items() for pair in _named(spec, found)]
    grids = [_own_grid(name, model, grid) for name, model in named]
    for setting in grid:
        if not any(candidates.full_names(model, setting) for _, model in named):
            choices = listed(candidates.last_settings(named[0][1]), 30, str)
            raise InputError(
                f"No model has a setting named {setting!r}. {named[0][0]} has {choices or 'none'}.",
                code="bad_option",
            )
    if len(named) == 1 and grid:
        return GridSearchCV(named[0][1], grids[0])
    points = [
        _at_point(name, model, point) if point else (name, model)
        for (name, model), own in zip(named, grids, strict=True)
        for point in ParameterGrid(own)
    ]
    names, estimators = zip(*points, strict=True) if points else ((), ())
    return dict(zip(candidates.distinct(list(names)), estimators, strict=True))


def _at_point(name: str, model: Any, point: dict[str, Any]) -> tuple[str, Any]:
    changed = with_settings(model, point)
    return f"{name}, {spelt(point, changed)}", changed


def _named(spec: str, found: Any) -> list[tuple[str, Any]]:
    if isinstance(found, Mapping):
        return [(str(name), model) for name, model in found.items()]
    if isinstance(found, list | tuple):
        return [(type(model).__name__, model) for model in found]
    return [(saved(without_folders(spec)), found)]


def _own_grid(name: str, model: Any, grid: dict[str, list[Any]]) -> dict[str, list[Any]]:
    own: dict[str, list[Any]] = {}
    for setting, values in grid.items():
        matches = candidates.full_names(model, setting)
        if len(matches) > 1:
            raise InputError(
                f"{name} has several settings named {setting!r}. Choose from {', '.join(matches)}.",
                code="ambiguous",
            )
        own |= dict.fromkeys(matches, values)
    return own
