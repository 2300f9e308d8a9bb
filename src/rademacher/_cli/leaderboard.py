"""rademacher leaderboard"""

from typing import TYPE_CHECKING, Any

import click

from rademacher import InputError, leaderboard
from rademacher._cli import files, flags, output

if TYPE_CHECKING:
    import pandas as pd


@click.command("leaderboard")
@click.option(
    "--higher-is-better/--lower-is-better", default=True, help="Scores, or losses.  [default: higher is better]"
)
@click.option("--groups", metavar="NAME", help="The column that says which items belong together.")
@click.option("--groups-before", metavar="TEXT", help="Group items by the part of their name before this.")
@files.argument()
@flags.run
@files.csv_path
@flags.as_json
def command(
    file: files.File,
    groups: str | None,
    groups_before: str | None,
    csv_path: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Find which models tie with the best. FILE has a row for each item and a column for each model."""
    if groups is not None and groups_before is not None:
        raise InputError("Give one of --groups and --groups-before, not both.", code="conflicting_options")
    table = file.numbers(*[groups] if groups is not None else [])
    if groups is not None:
        settings["groups"] = table.aside[groups].to_numpy()
    elif groups_before is not None:
        settings["groups"] = _prefixes(table.frame.index, groups_before)
    result = leaderboard(table, progress=flags.shows_progress(), **settings)
    if csv_path:
        files.write_csv(result.table.assign(tied=result.table.index.isin(result.tied)), csv_path)
    output.show(result, as_json=as_json)


def _prefixes(items: "pd.Index[Any]", mark: str) -> list[str]:
    names = [str(item) for item in items]
    for name in names:
        if not mark or mark not in name:
            raise InputError(
                f"The item {name!r:.60} has no {mark!r} in its name. Check --groups-before and --index.",
                code="bad_option",
            )
    return [name.partition(mark)[0] for name in names]
