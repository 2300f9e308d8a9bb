"""What all results share."""

import json
import math
import platform
from dataclasses import dataclass, field, fields, is_dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from rademacher._core import InputError, Note
from rademacher._core.writing import FilePath, write_whole

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMAT = 1
_LIBRARIES = ("rademacher", "numpy", "scipy", "numba", "pandas", "scikit-learn")


@cache
def _installed() -> dict[str, str]:
    from importlib.metadata import distributions

    found = {name: one.version for name in _LIBRARIES for one in list(distributions(name=name))[:1]}
    return found | {"python": platform.python_version()}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result:
    question: ClassVar[str]
    notes: tuple[Note, ...] = ()
    versions: dict[str, str] = field(default_factory=lambda: dict(_installed()))
    command: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """Every field, as values that strict JSON can hold.

        NaN and infinity become None, and `infinite` gives the sign of each infinity by its place.
        """
        infinite: dict[str, int] = {}
        named = _fields(self, "", infinite)
        return {"format": FORMAT, "question": self.question, **named, "infinite": infinite}

    def save(self, path: FilePath) -> None:
        """Write `to_dict()` as JSON, whole or not at all. `rademacher.load` reads it back."""
        write_whole(path, json.dumps(self.to_dict(), allow_nan=False).encode() + b"\n")

    def plot(self, ax: "Axes | None" = None, *, figure: str | None = None) -> "Axes":
        """Draw on matplotlib axes, or on new ones. `figure` chooses where there are several."""
        axes: Axes = _views().plot(self, ax, figure)
        return axes

    def __str__(self) -> str:
        return str(_views().as_text(self))

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return str(_views().as_html(self))


def report(*results: Result, path: FilePath) -> None:
    """Write one offline HTML file: each verdict, its figures, numbers and caveats, and how to repeat it."""
    for result in results or [None]:
        if not isinstance(result, Result):
            raise InputError(
                f"report takes results, as in report(first, second, path='report.html'), not {result!r:.60}."
            )
    write_whole(path, _views().as_page(list(results)).encode())


def _views() -> ModuleType:
    from rademacher import _views

    return _views


def _fields(value: Any, place: str, infinite: dict[str, int]) -> dict[str, Any]:
    named = {field.name.lstrip("_"): getattr(value, field.name) for field in fields(value)}
    return dict(_plain(named, place, infinite))


def plain(value: Any) -> Any:
    return _plain(value, "", {})


def _plain(value: Any, place: str, infinite: dict[str, int]) -> Any:
    if is_dataclass(value):
        return value.to_dict() if isinstance(value, Result) else _fields(value, place, infinite)
    if hasattr(value, "columns"):
        return _plain(value.rename_axis("name").reset_index().to_dict("records"), place, infinite)
    if isinstance(value, dict):
        return {key: _plain(item, f"{place}/{key}", infinite) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item, f"{place}/{at}", infinite) for at, item in enumerate(value)]
    if isinstance(value, np.ndarray | np.generic):
        is_plain = value.dtype.kind != "f" or np.isfinite(value).all()
        return value.tolist() if is_plain else _plain(value.tolist(), place, infinite)
    if isinstance(value, float) and not math.isfinite(value):
        if math.isinf(value):
            infinite[place] = 1 if value > 0 else -1
        return None
    if isinstance(value, Fraction):
        return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}"  # str(int) stops at 4,300 digits
    return value
