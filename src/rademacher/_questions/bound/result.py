"""The result of `bound`, and the certificate of an assessment."""

import math
from dataclasses import dataclass
from typing import Literal

from rademacher._core.phrases import quoted
from rademacher._results import consistency
from rademacher._results.consistency import Rules
from rademacher._results.result import Result

# Each one's name for people, and what it stands for.
TERMS = {
    "train_error": ("training error", ""),
    "test_error": ("held-out error", ""),
    "margin_loss": ("margin loss", "training rows that are wrong, or only just right"),
    "twin_error": ("twin's error", "of the same model fitted to fewer rows, on the rest"),
    "disagreement": ("disagreement", "between the two, on the unlabelled rows"),
    "complexity": ("complexity", "what the class gains by fitting noise"),
    "sampling": ("sampling", "the complexity comes from a finite number of draws"),
    "sample_variation": ("sample variation", "other rows could give another complexity"),
    "confidence": ("confidence", "the luck of these rows"),
    "union": ("union", "Clopper–Pearson, with δ split over the list"),
}


@dataclass(frozen=True, kw_only=True)
class RowsNeeded:
    """The rows at which the bound is at most `goal` with the same training error. None is never.

    `fixed` holds the complexity where it is. `projected` lets it fall as 1/√n, which is a projection.
    """

    goal: float
    fixed: int | None
    projected: int | None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Bound(Result):
    """An upper limit on a true error or loss. `bound` makes it, and so does `assess` as its certificate.

    The true error is the error on the population that the rows were drawn from.

    Its figure for `plot` is ``"terms"``: its terms laid end to end, against the error of guessing.

    Attributes
    ----------
    value : float
        The limit, which is the sum of `terms`. A printout rounds it up if it is certified.
    certified : bool
        Whether a theorem guarantees it, given the `assumptions`. If not, a note says why.
    kind : {"certified", "estimate"}
        The same, as a kind of number.
    vacuous : bool
        Whether it is no better than guessing: at least 0.5 for two classes, 1 − 1/k for k classes, or the top
        of `loss_range`.
    method : str
        Which theorem gave it. The methods are listed below.
    terms : dict
        The parts that add up to it, by name. They are listed below.
    assumptions : tuple of str
        What the theorem needs and the library cannot check.
    textbook, union : float or None
        For comparison, what `bound` would give by the textbook form and, for a finite list of classifiers, by
        the union bound.
    rows_needed : record or None
        If `goal` was given, the sample size at which the bound would fall to its `goal`, at the same training
        error. `fixed` holds the complexity where it is, and `projected` lets it fall as 1/√n. None is never.
    train_error : float
        The error, mean loss or margin loss on the training rows.
    complexity : float or None
        The Rademacher complexity that went in, if the method is built on one.
    loss_range : (float, float) or None
        The range of the loss. It is None for an error rate.
    margin, lipschitz : float or None
        For real-valued scores, the margin or the steepest slope of the loss.
    n_classes : int or None
        The number of classes of a margin bound with one score for each.
    n : int
        The rows, or groups, that the limit counts. For a limit from held-out rows, it counts those.
    delta : float
        The chance that the limit is wrong.
    seed : int or None
        The seed of the run behind it. It is None for a plain number.
    input_hash : str or None
        A fingerprint of that run's input.

    Notes
    -----
    The methods are these. `assess` may give any but the textbook form, Bousquet's and the union bound.

    ``"textbook"``, ``"B3"``, ``"B4"``
        Rademacher bounds: the textbook form, and those by McDiarmid's and Bousquet's inequalities.
    ``"U1"``
        The union bound over a finite list of classifiers.
    ``"hypergeometric"``, ``"PAC-Bayes"``
        Other bounds from the training rows alone.
    ``"Clopper–Pearson"``, ``"Chernoff–Hoeffding"``
        Limits from held-out rows. The second is for groups, or a loss within a range.
    ``"transfer"``
        A limit from unlabelled rows, through a twin of the model that is fitted to fewer labelled rows.

    The terms are these.

    `train_error`, `margin_loss`, `test_error`
        What was observed: the training error, its stricter form at a margin, or the error on held-out rows.
    `twin_error`, `disagreement`
        The twin's error on the rows kept from it, and how often it disagrees with the model.
    `complexity`
        What the class gains by fitting noise.
    `sampling`
        An allowance for measuring the complexity from a finite number of draws.
    `sample_variation`
        An allowance for other rows giving another complexity.
    `confidence`
        An allowance for the luck of these rows.
    `union`
        The whole width of the union bound.

    A result of `bound` may have the note `repeated_rows` from its complexity, and notes with these codes.

    `plain_number`, `refit`, `not_coin_flips`, `no_upper_limit`
        It is not certified, because the complexity was typed in, came from a refitted learner, used other noise
        than coin flips, or has no limit on its sampling error.
    `time_series`
        It is not certified, because the rows are dated and `independent` was not given.
    `train_error_mismatch`
        It is not certified, because `train_error` lies outside the mean losses of the columns.
    `vacuous`
        The bound says nothing about the model, good or bad.
    `union_is_tighter`
        The union bound would give less.

    Examples
    --------
    >>> import rademacher as rd
    >>> limit = rd.bound(0.1, train_error=0.05, n=2000, goal=0.2)
    >>> {name: round(term, 3) for name, term in limit.terms.items()}
    {'train_error': 0.05, 'complexity': 0.1, 'confidence': 0.091}
    >>> limit.kind, limit.rows_needed.fixed
    ('estimate', 6640)
    """

    question = "bound"

    value: float
    kind: Literal["certified", "estimate"]
    terms: dict[str, float]
    method: str
    certified: bool
    vacuous: bool
    textbook: float | None
    union: float | None
    rows_needed: RowsNeeded | None
    train_error: float
    loss_range: tuple[float, float] | None
    n: int
    delta: float
    assumptions: tuple[str, ...]
    complexity: float | None
    seed: int | None
    input_hash: str | None
    margin: float | None = None
    lipschitz: float | None = None
    n_classes: int | None = None

    def _rules(self) -> Rules:
        yield from consistency.finite(self, "value", "train_error", "loss_range", "margin")
        yield self.method.isprintable(), f"there is no method {quoted(self.method)}"
        for name in self.terms:
            yield name in TERMS, f"there is no term {quoted(name)}"
        terms = list(self.terms.values())
        slack = consistency.ROUNDING * sum(map(abs, terms))
        yield terms and abs(sum(terms) - self.value) <= slack < math.inf, "value is not the sum of its terms"
        yield self.certified == (self.kind == "certified"), "certified and kind disagree"
        if self.n_classes is not None:
            yield 2 <= self.n_classes < consistency.MOST_COUNTED, "n_classes is not 2 or more"
        # A model's certificate does not say how many classes there were, and a guess among many mostly errs.
        least, most = (1 - 1 / self.n_classes,) * 2 if self.n_classes else (0.5, 1)
        least, most = (self.loss_range[1],) * 2 if self.loss_range else (least, most)
        follows = self.value >= least if self.vacuous else self.value < most
        yield follows, "vacuous does not follow from its value"
