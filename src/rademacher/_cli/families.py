"""What --class names, and the flags that set each class."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import click

from rademacher import InputError, classes
from rademacher._cli import files, flags

_Command = Callable[..., Any]
_CLASSES: dict[str, tuple[Callable[..., classes.Sup], tuple[str, ...]]] = {
    "matrix": (classes.Finite, ()),
    "thresholds": (classes.Thresholds, ("two_sided",)),
    "intervals": (classes.Intervals, ()),
    "stumps": (classes.Stumps, ()),
    "halfplanes": (classes.Halfplanes, ()),
    "trees": (classes.Trees, ("depth",)),
    "linear": (classes.Linear, ("radius", "norm", "intercept")),
    "kernel": (classes.Kernel, ("radius", "intercept")),
    "monotone": (classes.Monotone, ("value_range",)),
    "lipschitz": (classes.Lipschitz, ("constant", "anchor", "value_range")),
}
_SETTINGS = dict.fromkeys(setting for _, settings in _CLASSES.values() for setting in settings)
_FLAGS = flags.together(
    click.option(
        "--class",
        "family",
        type=click.Choice(list(_CLASSES), case_sensitive=False),
        default="matrix",
        metavar="NAME",
        help=f"One of {', '.join(_CLASSES)}. In a matrix, the default, each column is a hypothesis. A kernel "
        "is a square table. Otherwise the columns are features.",
    ),
    click.option("--two-sided", is_flag=True, default=None, help="thresholds: allow both orientations."),
    click.option("--depth", type=int, help="trees: the most levels of splits. Past 2 it gives a ceiling."),
    click.option("--radius", type=float, help="linear, kernel: the largest norm.  [default: 1]"),
    click.option("--norm", type=float, help="linear: the p of the weights' norm, or inf.  [default: 2]"),
    click.option("--intercept", type=float, help="linear, kernel: the intercept's largest size.  [default: 0]"),
    click.option("--constant", type=float, help="lipschitz: the steepest slope.  [default: 1]"),
    click.option("--anchor", type=float, help="lipschitz: where every function is 0.  [default: 0]"),
    click.option(
        "--value-range",
        type=(float, float),
        metavar="LOW HIGH",
        help="monotone, lipschitz: the functions' range.  [default for monotone: -1 1]",
    ),
)


@dataclass(frozen=True)
class Family:
    name: str
    settings: dict[str, Any]

    def read(self, file: files.File, *aside: str) -> tuple[classes.Sup, "files.Table"]:
        is_features = self.name not in ("matrix", "kernel")
        table = file.features(*aside, numeric=True) if is_features else file.numbers()
        return _CLASSES[self.name][0](table.frame, **self.settings), table


def options(command: _Command) -> _Command:
    """Adds --class and its flags, and hands the command one parameter, `family`."""

    @functools.wraps(command)
    def with_family(family: str, **others: Any) -> Any:
        given = {name: value for name in _SETTINGS if (value := others.pop(name)) is not None}
        for name in given:
            if name not in _CLASSES[family][1]:
                owners = " or ".join(owner for owner, (_, settings) in _CLASSES.items() if name in settings)
                raise InputError(
                    f"--{name.replace('_', '-')} goes with --class {owners}.", code="conflicting_options"
                )
        if family == "trees" and "depth" not in given:
            raise InputError("--class trees needs --depth, such as --depth 2.", code="conflicting_options")
        return command(family=Family(family, given), **others)

    return _FLAGS(with_family)
