"""Options as the page labels them."""

from rademacher._core import InputError, Note
from rademacher._core.messages import Mention, as_keyword, words_of
from rademacher._display.flags import as_flag
from rademacher._explorer.fields import FieldError

# The fields for reading a file are labelled with their flags.
READING_LISTS = ("columns", "exclude", "text", "na", "not_na")
READING_WORDS = ("index", "sheet", "dates", "decimal")
READING_COUNTS = ("table", "skip")
READING_SWITCHES = ("header", "transpose")
AS_FLAGS = (*READING_LISTS, *READING_WORDS, *READING_COUNTS, "long", *READING_SWITCHES)
LABELS = {
    "baseline": "Baseline model",
    "benchmark": "Benchmark",
    "benchmarks": "Benchmarks column",
    "block": "Block length",
    "cash_flows": "Cash flows",
    "compare": "Add other methods",
    "control": "Error rate",
    "cumulative": "Running totals",
    "cv": "Folds",
    "delta": "Risk, δ",
    "early_stop": "Stop once it cannot be significant",
    "factors": "Factor columns",
    "folds": "Folds in a repeat",
    "groups": "Groups column",
    "groups_before": "Group names before",
    "hedge": "Hedge with the benchmark",
    "higher_is_better": "Lower is better",
    "independent": "The rows are independent",
    "levels": "The columns hold",
    "margin": "Margin",
    "metric": "Measure",
    "model": "Model",
    "n_draws": "Draws",
    "noise": "Noise",
    "periods_per_year": "Periods a year",
    "pooled": "Pool the folds",
    "pos_label": "Positive class",
    "risk_free": "Risk-free rate",
    "rng": "Seed",
    "sample_weight": "Weights column",
    "scoring": "Score",
    "sequential": "Stop once it is settled",
    "shared_items": "Keep only shared items",
    "split": "Split",
    "task": "Task",
    "y": "True values column",
}
CHOICES: dict[tuple[str, object], str] = {
    ("levels", True): "equity curves (--levels)",
    ("levels", False): "returns (--no-levels)",
}
# The other fields are named as their options are.
_FIELD_NAMES = {
    "higher_is_better": "lower_is_better",
    "n_draws": "draws",
    "rng": "seed",
    "sample_weight": "weights",
}
IN_PYTHON = ("params", "progress")  # they have neither a field nor a flag


def field_name(option: str) -> str:
    return _FIELD_NAMES.get(option, option)


def as_field(option: Mention) -> str:
    if option.name in AS_FLAGS:
        return as_flag(option)
    if option.name in IN_PYTHON:
        return f"{as_keyword(option)} in Python"
    if option.name not in LABELS:
        return f"{as_flag(option)} on the command line"
    label, choice = LABELS[option.name], CHOICES.get((option.name, option.value), option.value)
    if option.name == "higher_is_better" and choice is True:
        return f"“{label}” switched off"
    return f"“{label}”" if choice is None or isinstance(choice, bool) else f"“{label}: {choice}”"


def label(option: str) -> str:
    return as_field(Mention(option))


def spelt(said: Note | InputError) -> str:
    return words_of(said).spelt(as_field)


def fields_named(error: InputError) -> list[str]:
    named = [field_name(part.name) for part in words_of(error).parts if isinstance(part, Mention)]
    return [error.field, *named] if isinstance(error, FieldError) else named
