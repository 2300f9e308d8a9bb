"""rademacher search"""

from collections.abc import Mapping
from typing import Any

from rademacher import InputError, SearchAudit, audit_search
from rademacher._cli import models, output
from rademacher._cli.signing import without_folders
from rademacher._cli.sweeps import parsed_sweep
from rademacher._core.phrases import listed, saved
from rademacher._options import Given
from rademacher._pipelines import candidates
from rademacher._questions.audit_search.candidates import is_search, with_settings
from rademacher._questions.audit_search.options import OPTIONS
from rademacher._questions.audit_search.search import spelt
from rademacher._questions.file import File
from rademacher._questions.model_inputs import keywords_for, read_features, target_of, with_reading


def run(file: File, given: Given) -> SearchAudit:
    grid, table = _grid(given.get("sweep", ())), read_features(file, given)
    search = _search(models.chosen_models(given["model"], table, given), grid)
    keywords = keywords_for(OPTIONS, table, given)
    if "build" in given:
        keywords["build"] = models.from_file(given["build"], "--build")
    result = audit_search(search, table.frame, target_of(table, given), **keywords)
    output.show(with_reading(result, table, given))
    output.write_table(result)
    return result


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
