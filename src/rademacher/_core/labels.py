"""Class labels in, signs out."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rademacher._core.messages import InputError


def two_classes(y: Any) -> tuple[list[Any], NDArray[np.int8]]:
    """The two labels in order, and −1 or +1 for each row."""
    import pandas as pd

    values = np.asarray(y, dtype=object)
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        raise InputError(f"The labels must be one column, not an array of shape {values.shape}.")
    codes, found = pd.factorize(values, sort=True)
    if (codes < 0).any():
        raise InputError(
            f"The label at row {codes.argmin()} (counting from 0) is missing. Fill it in or leave out the row."
        )
    labels = [label.item() if isinstance(label, np.generic) else label for label in found]
    if len(labels) != 2:
        shown = ", ".join(f"{label!r:.30}" for label in labels[:5]) + (", …" if len(labels) > 5 else "")
        raise InputError(
            f"The labels must take two values and they take {len(labels):,} ({shown}). "
            "Recode them as one class against the rest."
        )
    return labels, (2 * codes - 1).astype(np.int8)
