"""rademacher report"""

import click

from rademacher import InputError
from rademacher._cli import destinations, flags, output
from rademacher._core.phrases import counted
from rademacher._results.loading import load_all


@click.command("report")
@click.argument("paths", metavar="JSON...", type=destinations.INPUT, nargs=-1, required=True)
@click.option(
    "--html",
    metavar="PATH",
    default=flags.USUAL_REPORT,
    show_default=True,
    expose_value=False,
    callback=flags.keep_report_path,
    help="Where to write it.",
)
@click.option("--title", metavar="TEXT", help="Its heading.")
@click.option("--author", metavar="TEXT", help="Who it is from.")
@click.option("--remarks", metavar="TEXT", help="Your own words, shown under the heading.")
@click.option("--name", "names", multiple=True, metavar="TEXT", help="Give one for each JSON, in their order.")
@flags.verbose("Also print each result in full.")
@destinations.checked
def command(paths: tuple[str, ...], names: tuple[str, ...], **cover: str | None) -> None:
    """Make one offline report from results that --json or save() wrote."""
    if names and len(names) != len(paths):
        raise InputError(
            f"Give one --name for each file, or none. Here are {counted(len(names), 'name')} for "
            f"{counted(len(paths), 'file')}.",
            code="mismatch",
        )
    found = [(at, result) for at, path in enumerate(paths) for result in load_all(path)]
    if click.get_current_context().meta["verbose"]:
        click.echo("\n\n".join(result.to_text(verbose=True) for _, result in found))
    output.write_report([{names[at]: result} if names else result for at, result in found], **cover)
