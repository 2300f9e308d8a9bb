"""rademacher report"""

from typing import Any

import click

from rademacher import InputError
from rademacher._cli import destinations, output
from rademacher._cli.commands import REPORT_FLAGS, USUAL_REPORT, Command
from rademacher._core.phrases import counted
from rademacher._results.loading import load_all


@click.command("report", cls=Command)
@click.argument("paths", metavar="JSON...", type=destinations.INPUT, nargs=-1, required=True)
@click.option("--html", metavar="PATH", default=USUAL_REPORT, show_default=True, help="Where to write it.")
@click.option("--name", "names", multiple=True, metavar="TEXT", help="Give one for each JSON, in their order.")
@click.option("--verbose", "-v", is_flag=True, help="Also print each result in full.")
def command(paths: tuple[str, ...], names: tuple[str, ...], verbose: bool, **_: Any) -> None:
    """Make one offline report from results that --json or save() wrote."""
    if names and len(names) != len(paths):
        raise InputError(
            f"Give one --name for each file, or none. Here are {counted(len(names), 'name')} for "
            f"{counted(len(paths), 'file')}.",
            code="mismatch",
        )
    found = [(at, result) for at, path in enumerate(paths) for result in load_all(path)]
    if verbose:
        click.echo("\n\n".join(result.to_text(verbose=True) for _, result in found))
    output.write_report([{names[at]: result} if names else result for at, result in found])


command.params += REPORT_FLAGS
