"""What all results share."""

import math
from dataclasses import dataclass, fields, is_dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, ClassVar

import numpy as np

from rademacher._core import Note

FORMAT = 1


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result:
    question: ClassVar[str]
    notes: tuple[Note, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """Every field, as values that strict JSON can hold. NaN and infinity become None."""
        return {"format": FORMAT, "question": self.question, **_fields(self)}

    def __str__(self) -> str:
        from rademacher._views import as_text

        return as_text(self)

    def __repr__(self) -> str:
        return str(self)


def _fields(value: Any) -> dict[str, Any]:
    return {field.name.lstrip("_"): plain(getattr(value, field.name)) for field in fields(value)}


def plain(value: Any) -> Any:
    if is_dataclass(value):
        return value.to_dict() if isinstance(value, Result) else _fields(value)
    if hasattr(value, "columns"):
        return plain(value.rename_axis("name").reset_index().to_dict("records"))
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist() if value.dtype.kind != "f" or np.isfinite(value).all() else plain(value.tolist())
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, Fraction):
        return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}"  # str(int) stops at 4,300 digits
    return value
