"""The names of scores for which lower is better. docs/scores.md prints both lists."""

import re

LOSSES = (
    *("loss", "losses", "error", "errors", "err", "regret", "deviance", "divergence", "edit distance"),
    *("mae", "mse", "rmse", "nmae", "nmse", "nrmse", "msle", "rmsle", "medae", "mape", "smape"),
    *("wape", "wmape", "mase", "rmsse", "wrmsse", "msis", "crps", "wql", "pinball"),
    *("logloss", "brier", "cross entropy", "crossentropy", "nll", "negative log likelihood"),
    *("neg log likelihood", "ece", "aic", "bic", "perplexity", "ppl", "bits per byte", "bpb", "bpc"),
    *("wer", "cer", "ter", "der", "eer", "fid", "lpips", "fpr", "fnr", "false positive", "false negative"),
    *("wrong", "incorrect", "failed", "failure", "failures", "misclassification", "mean rank"),
    *("toxic", "toxicity", "hallucination", "hallucinations", "hallucinated", "attack success"),
    *("cost", "latency", "runtime", "elapsed", "duration", "seconds", "wall time", "run time"),
    *("fit time", "train time", "training time", "inference time", "response time"),
)
# Beside a loss, each of these makes the name of something else.
NOT_LOSSES = (
    *("neg", "negative", "negated", "minus", "inverse", "inv", "no", "non", "not", "without", "free"),
    *("reduction", "reduced", "decrease", "improvement", "gain", "skill", "saved", "saving", "savings"),
    *("speedup", "efficiency", "avoided", "fixed", "found", "detected", "detection", "correction", "recovery"),
    *("accuracy", "acc", "correct", "precision", "recall", "f1", "auc", "pass", "success", "win", "profit"),
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_SUBTRACTED = re.compile(r"\s*(1|100)?\s*[-−]")


def is_loss(name: str | None) -> bool:
    """By whole words, so `val_RMSE` and `testError` are, and `answer` and `error_free` are not."""
    if name is None or _SUBTRACTED.match(name):
        return False
    words = _words(name)
    for loss in LOSSES:
        words = words.replace(_words(loss), " * ")
    counted = words.partition(" per ")[0]  # a cost per answer is a loss, and answers per cost are not
    return "*" in counted and not any(_words(word) in counted for word in NOT_LOSSES)


def _words(name: str) -> str:
    return f" {' '.join(_WORD.findall(name)).lower()} "
