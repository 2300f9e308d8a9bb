"""The self-check, shown."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rademacher._display.figures.canvas import GREEN, VERMILION, frame, literal, name_rows
from rademacher._display.layout import Block, table
from rademacher._display.view import Figure, View, register
from rademacher._questions.verify.result import Verification

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _finding(result: Verification) -> str:
    planted = f", with the {result.tamper!r} fault planted" if result.tamper else ""
    if result.passed:
        return f"All {len(result.checks)} checks passed{planted}."
    failed = sum(not check.passed for check in result.checks)
    return f"The self-check FAILED{planted}: {failed} of {len(result.checks)} checks failed."


def _numbers(result: Verification) -> Iterator[Block]:
    yield table(("ok" if check.passed else "FAILED", check.claim, check.found) for check in result.checks)


def _draw_checks(ax: "Axes", result: Verification) -> None:
    for row, check in enumerate(result.checks):
        word, colour, marker = ("passed", GREEN, "o") if check.passed else ("FAILED", VERMILION, "X")
        ax.plot(0, row, marker, color=colour)
        found = literal(f"{word}: {check.found}", 80, width=40)
        ax.text(0.03, row, found, va="center", fontsize="small", usetex=False)
    name_rows(ax, [check.name.replace("_", " ") for check in result.checks])
    ax.set(xlim=(-0.03, 1), xticks=[])
    ax.spines[["left", "bottom"]].set_visible(False)
    frame(ax, "Known answers, recomputed", "")


VIEW: View[Verification] = View(
    title="Self-check",
    finding=_finding,
    numbers=_numbers,
    kinds=lambda result: set(),
    figures={
        "checks": Figure(
            _draw_checks, "Each row is an answer that is known beforehand, and what the engine found."
        )
    },
)
register(Verification, VIEW)
