from rademacher._display.layout import table
from rademacher._display.view import View, register

from .result import Spread

VIEW = View(
    title="Spread",
    finding=lambda result: f"The widest spans {result.width:g}.",
    numbers=lambda result: [table((name, f"{width:g}") for name, width in result.table["width"].items())],
    kinds=lambda result: {"exact"},
    figures={},
)
register(Spread, VIEW)
