"""Which model and data a result is about, in enough detail to repeat the run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from rademacher._core.model_text import ModelText
from rademacher._core.roles import by_role
from rademacher._core.table import Table


@dataclass(frozen=True, kw_only=True)
class Provenance:
    """What is not known is None or empty."""

    source: str | None = None  # the file that was read
    dates: tuple[str, str] | None = None  # the first and the last
    roles: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the table's columns, by role
    target: str | None = None
    features: tuple[str, ...] = ()
    n_features: int | None = None
    models: dict[str, str] = field(default_factory=dict)  # each as a call, with the settings that were changed
    options: dict[str, str] = field(default_factory=dict)  # those of the call that differ from their defaults
    libraries: dict[str, str] = field(default_factory=dict)  # the versions of those that the models come from


def of_models(models: Mapping[str, Any], X: Any, y: Any) -> Provenance:
    """For estimators or functions, by name, that were fitted to `X` and `y` as the user gave them."""
    features, shape = tuple(map(str, getattr(X, "columns", ()))), list(getattr(X, "shape", ()))
    text = ModelText(columns=features)
    targets = list(map(str, y.columns)) if hasattr(y, "columns") else [getattr(y, "name", None)]
    return Provenance(
        dates=_span(getattr(X, "index", None)) or _span(getattr(y, "index", None)),
        target=", ".join(str(name) for name in targets if name is not None) or None,
        features=features,
        n_features=int(shape[1]) if len(shape) == 2 else None,
        models={name: text.of(model) for name, model in models.items()},
        libraries=text.versions(),
    )


def of_table(table: Table, rows: Any = slice(None)) -> Provenance:
    """For returns or scores, of which `rows` were used."""
    source = table.source if table.is_file else None
    return Provenance(source=source, dates=_span(table.frame.index[rows]), roles=by_role(table.roles))


def _span(index: Any) -> tuple[str, str] | None:
    """Of the first level that holds dates, if this is a pandas index."""
    for level in range(getattr(index, "nlevels", 0)):
        labels = index.get_level_values(level)
        if (labels.dtype.kind == "M" or str(labels.dtype).startswith("period")) and labels.notna().any():
            return _without_midnight(labels.min()), _without_midnight(labels.max())
    return None


def _without_midnight(moment: object) -> str:
    return str(moment).partition(" 00:00:00")[0]
