"""rademacher report"""

import click

from rademacher._cli import flags, output
from rademacher._results.loading import load_all


@click.command("report")
@click.argument("paths", metavar="JSON...", nargs=-1, required=True)
@click.option(
    "--html",
    metavar="PATH",
    default=flags.USUAL_REPORT,
    show_default=True,
    expose_value=False,
    callback=flags.keep_report_path,
    help="Where to write it.",
)
def command(paths: tuple[str, ...]) -> None:
    """Make one offline report from results that --json or save() wrote."""
    output.write_report([result for path in paths for result in load_all(path)])
