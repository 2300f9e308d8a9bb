"""What holds of one model, in a few sentences: the limit, the figure behind it, and a constant guess."""

from rademacher._core import Note
from rademacher._core.phrases import quoted
from rademacher._display.layout import confidence, figure
from rademacher._questions.assess.result import Assessment
from rademacher._questions.assess.scoring import FROM_ERROR, OF_ONE_CLASS


def finding(result: Assessment) -> str:
    limit = useful_limit(result)
    if result.score_certificate:
        sentences = _on_the_score(result, result.score_certificate.lower, limit)
    elif limit is None:
        nothing = "No useful limit is certified." if result.certificate else "Nothing is certified."
        sentences = [_measured(result, result.model), nothing]
    elif result.scoring:
        on_error = f"The true {error_name(result)} is at most {limit}, {_how(result)}."
        sentences = [_measured(result, result.model), "That score is not certified.", on_error, _above(result)]
    else:
        sentences = [
            f"The true {error_name(result)} of {result.model} is at most {limit}, {_how(result)}.",
            _measured(result, "It", with_guess=not _above(result)),
            _above(result),
        ]
    return " ".join(filter(None, [*sentences, _message(result, "no_better_than_baseline")]))


def notes_in_finding(result: Assessment) -> list[Note]:
    has_limit = result.score_certificate or useful_limit(result)
    codes = ("no_better_than_baseline", *["certificate_above_baseline"] * bool(has_limit))
    return [note for note in result.notes if note.code in codes]


def useful_limit(result: Assessment) -> str | None:
    limit = result.certificate
    return figure(limit.value, up=True) if limit and not limit.vacuous else None


def _on_the_score(result: Assessment, lower: float, limit: str | None) -> list[str]:
    least = figure(lower, down=True)
    lead = f"The true {score_name(result)} of {result.model} is at least {least}, {_how(result)}."
    on_error, above = f"Within the same confidence, its true error is at most {limit}", _above(result)
    if result.scoring in OF_ONE_CLASS and above:
        return [lead, _measured(result, "It", with_guess=False), f"{on_error}.", above]
    sentences = [
        lead,
        _measured(result, "It", with_guess=not above and result.scoring not in OF_ONE_CLASS),
        above,
    ]
    if limit and result.scoring not in FROM_ERROR:
        sentences.append(f"{on_error}, and a constant guess errs {figure(result.baseline_error)}.")
    return sentences


def _how(result: Assessment) -> str:
    return (
        f"certified with {confidence(max(result.delta, joint_delta(result)))} confidence from {source(result)}"
    )


def joint_delta(result: Assessment) -> float:
    """The chance that either of the model's limits is wrong. One that follows from the other adds nothing."""
    deltas = [one.delta for one in (result.certificate, result.score_certificate) if one]
    return max(deltas, default=result.delta) if result.scoring in FROM_ERROR else min(1.0, sum(deltas))


def _above(result: Assessment) -> str:
    return _message(result, "certificate_above_baseline")


def _message(result: Assessment, code: str) -> str:
    return next((note.message for note in result.notes if note.code == code), "")


def _measured(result: Assessment, subject: str, *, with_guess: bool = True) -> str:
    """The most telling figure that there is, on the score if any rows define it."""
    figures, guess = (result.test_score, result.cv_score, result.train_score), result.baseline_score
    does = "scores" if result.score_certificate else f"has {score_name(result)}"
    if all(value is None for value in figures):
        figures, guess = (result.test_error, result.cv_error, result.train_error), result.baseline_error
        does = "errs" if result.loss == "0-1" else "has a mean squared error of"
    held_out = "them" if subject == "It" else "the held-out rows"
    places = ("{} on " + held_out, "about {} in cross-validation", "{} on its training rows")
    found = next(
        place.format(figure(value)) for place, value in zip(places, figures, strict=True) if value is not None
    )
    beside = f", against {figure(guess)} for a constant guess" if with_guess and guess is not None else ""
    return f"{subject} {does} {found}{beside}."


def source(result: Assessment) -> str:
    units = training_units(result)
    if result.n_test:
        return f"{result.n_test:,} held-out {held_out_units(result)}"
    if result.certificate and "disagreement" in result.certificate.terms:
        return f"its training {units} and unlabelled ones"
    return f"its training {units} alone"


def error_name(result: Assessment) -> str:
    return "error" if result.loss == "0-1" else "mean squared error"


def training_units(result: Assessment) -> str:
    return "groups" if result.grouped else "rows"


def held_out_units(result: Assessment) -> str:
    is_grouped = result.grouped if result._test_is_grouped is None else result._test_is_grouped
    return "groups" if is_grouped else "rows"


def score_name(result: Assessment) -> str:
    return (
        f"{result.scoring} (positive: {quoted(result.pos_label)})" if result.pos_label else str(result.scoring)
    )
