"""What holds of one model, in a few sentences: the limit, the figure behind it, and a constant guess."""

from rademacher._core.phrases import quoted
from rademacher._results import Assessment
from rademacher._views.layout import confidence, figure

# Notes whose words are part of the verdict.
_SAID_WHOLE = ("certificate_above_baseline", "no_better_than_baseline")
_FOLLOW_FROM_ERROR = ("accuracy", "neg_mean_squared_error", "neg_root_mean_squared_error")


def verdict(result: Assessment) -> str:
    said = {note.code: note.message for note in result.notes if note.code in _SAID_WHOLE}
    above = said.get("certificate_above_baseline")
    limit = result.certificate if result.certificate and not result.certificate.vacuous else None
    how = f"certified with {confidence(result.delta)} confidence from {source(result)}"
    if result.score_certificate:
        lower = figure(result.score_certificate.lower, down=True)
        sentences = [f"The true {score_name(result)} of {result.model} is at least {lower}, {how}."]
        is_about_error = result.scoring in ("recall", "specificity")
        sentences.append(_measured(result, "It", with_baseline=is_about_error or not above))
        if limit and result.scoring not in _FOLLOW_FROM_ERROR:
            guess = (
                ""
                if is_about_error and above
                else f", and a constant guess errs {figure(result.baseline_error)}"
            )
            sentences.append(
                f"Separately certified, its true error is at most {figure(limit.value, up=True)}{guess}."
            )
        sentences.insert(len(sentences) if is_about_error else 2, above or "")
    elif limit and not result.scoring:
        sentences = [
            f"The true {error_name(result)} of {result.model} is at most {figure(limit.value, up=True)}, {how}."
        ]
        sentences += [_measured(result, "It", with_baseline=not above), above or ""]
    elif limit:
        sentences = [_measured(result, result.model), "That score is not certified."]
        sentences.append(f"The true {error_name(result)} is at most {figure(limit.value, up=True)}, {how}.")
        sentences.append(above or "")
    else:
        nothing = "No useful limit is certified." if result.certificate else "Nothing is certified."
        sentences = [_measured(result, result.model), nothing]
    return " ".join(filter(None, [*sentences, said.get("no_better_than_baseline")]))


def _measured(result: Assessment, subject: str, *, with_baseline: bool = True) -> str:
    """The most telling figure that there is, on the score if any rows define it."""
    figures = (result.test_score, result.cv_score, result.train_score)
    does, guess = (
        f"has {result.scoring if result.score_certificate else score_name(result)}",
        result.baseline_score,
    )
    if all(value is None for value in figures):
        figures = (result.test_error, result.cv_error, result.train_error)
        does = "errs" if result.loss == "0-1" else "has a mean squared error of"
        guess = result.baseline_error
    places = ("{} on the held-out rows", "about {} in cross-validation", "{} on its training rows")
    found = next(
        place.format(figure(value)) for place, value in zip(places, figures, strict=True) if value is not None
    )
    beside = f", against {figure(guess)} for a constant guess" if with_baseline and guess is not None else ""
    return f"{subject} {does} {found}{beside}."


def source(result: Assessment) -> str:
    units = "groups" if result.grouped else "rows"
    if result.n_test:
        return f"{result.n_test:,} held-out {held_out_units(result)}"
    if result.certificate and "disagreement" in result.certificate.terms:
        return f"its training {units} and unlabelled ones"
    return f"its training {units} alone"


def error_name(result: Assessment) -> str:
    return "error" if result.loss == "0-1" else "mean squared error"


def held_out_units(result: Assessment) -> str:
    is_grouped = result.grouped if result._test_is_grouped is None else result._test_is_grouped
    return "groups" if is_grouped else "rows"


def score_name(result: Assessment) -> str:
    return (
        f"{result.scoring} (positive: {quoted(result.pos_label)})" if result.pos_label else str(result.scoring)
    )
