"""What a report records of a result: what its verdict is about, and how to repeat the run."""

from rademacher._core.phrases import counted, listed, roll_call
from rademacher._display.view import view_of
from rademacher._results.result import Result

_MOST_MODELS, _MOST_FEATURES = 200, 1_000  # a saved result holds them all


def summary(result: Result) -> dict[str, str]:
    """Which model, data and dates, and who passed."""
    view, known = view_of(result), result.provenance
    data = [
        known.source,
        view.rows(result),
        counted(known.n_features, "feature") if known.n_features else None,
        f"predicting {known.target!r}" if known.target else None,
    ]
    facts = {
        **(view.subject(result) or {"Model": _names_of(known.models)}),
        "Data": "; ".join(filter(None, data)),
        "Dates": " to ".join(known.dates or ()),
        **view.passed(result),
    }
    return {name: value for name, value in facts.items() if value}


def to_repeat(result: Result) -> dict[str, list[str]]:
    """Each entry's lines."""
    drawn = result._representative()
    known, n_draws = result.provenance, getattr(drawn, "n_draws", None)
    record = {
        "Command": result.command,
        "Model": _models(known.models),
        "Target": known.target,
        "Features": listed(known.features, _MOST_FEATURES, repr),
        "Folds": getattr(drawn, "folds", None),
        "Options": None if result.command else [f"{name}={text}" for name, text in known.options.items()],
        "Input hash": getattr(result, "input_hash", None),
        "Seed": getattr(result, "seed", None),
        "Draws": f"{n_draws:,}" if n_draws else None,
        "δ": getattr(result, "delta", None),
        "Versions": ", ".join(
            f"{name} {version}" for name, version in (result.versions | known.libraries).items()
        ),
    }
    return {
        name: value if isinstance(value, list) else [str(value)]
        for name, value in record.items()
        if value not in (None, "", [])
    }


def _names_of(models: dict[str, str]) -> str:
    """A lone model has no name of the user's."""
    return roll_call(list(models.values() if len(models) == 1 else models)) if models else ""


def _models(models: dict[str, str]) -> list[str]:
    if len(models) == 1:
        return list(models.values())
    lines = [f"{name}: {call}" for name, call in models.items()]
    n_left = len(lines) - _MOST_MODELS
    return lines[:_MOST_MODELS] + [f"… and {n_left:,} more, in the saved result."] * (n_left > 0)
