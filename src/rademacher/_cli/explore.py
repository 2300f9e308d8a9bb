"""rademacher explore"""

import threading
from importlib.util import find_spec

import click

from rademacher._cli.commands import Command
from rademacher._core import InputError


@click.command("explore", cls=Command)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, help="The port on 127.0.0.1.  [default: any free one]"
)
@click.option("--open/--no-open", "opens", default=True, help="Open the page in a browser.  [default: open]")
def command(port: int, opens: bool) -> None:
    """Serve an interactive page on this computer alone, until Ctrl-C."""
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise InputError(
            "explore needs Starlette and uvicorn. In a clone of rademacher, run: pip install '.[explore]'",
            code="unavailable",
        )
    import webbrowser

    from rademacher._explorer.server import serve

    def announce(address: str) -> None:
        click.echo(address)
        click.echo("The explorer is running. Press Ctrl-C to stop it.", err=True)
        if opens:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    serve(port, announce)
