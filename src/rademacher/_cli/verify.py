"""rademacher verify"""

import sys

import click

from rademacher import verify
from rademacher._cli import flags, output
from rademacher._questions.verify.planted_faults import TAMPERS


@click.command("verify")
@click.option(
    "--tamper",
    type=click.Choice(list(TAMPERS), case_sensitive=False),
    help="Plant a fault for the checks to catch: the mean over hypotheses in place of the sup, "
    "an absolute value, or half the sign patterns.",
)
@flags.as_json
def command(tamper: str | None, as_json: bool) -> None:
    """Recompute known answers through the real engine. Exits 1 if any is wrong."""
    result = verify(tamper=tamper)
    output.show(result, as_json=as_json)
    sys.exit(0 if result.passed else 1)
