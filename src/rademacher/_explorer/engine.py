"""Part 1: the complexity of a few label vectors, counted in full view."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations, product

import numpy as np

import rademacher as rd
from rademacher._core import InputError, Profile, Sup
from rademacher._display.layout import confidence, figure, with_error
from rademacher._explorer import formulas
from rademacher._explorer.fields import Fields
from rademacher._explorer.shown import Answer, Shown, rounded, shown
from rademacher._questions.verify.planted_faults import MeanOverHypotheses

MOST_POINTS = 10
MOST_OWN = 32
CLASSES = ("constant", "thresholds", "intervals", "shattering", "own")
_DRAWS = (2, 5, 10, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000)
_MOST_LISTED_DRAWS = 2**MOST_POINTS


class _Listed(rd.Finite):
    """Each of a dozen runs asks for the profile, and its VC dimension is the slow part."""

    _profile: Profile | None = None

    def profile(self) -> Profile:
        if self._profile is None:
            # The library subtracts what all the hypotheses share, and for a lone constant that is all of
            # each draw. Here a draw's score is to be what a reader works out from its signs.
            self._profile = replace(super().profile(), centre=None, draw_scale=1 / math.sqrt(self.n))
        return self._profile


def label_vectors(name: str, n: int) -> list[str]:
    """Every labelling that the class gives n points in a row."""
    if name == "constant":
        return ["+" * n]
    if name == "thresholds":
        return ["-" * cut + "+" * (n - cut) for cut in range(n, -1, -1)]
    if name == "intervals":
        spans = combinations(range(n + 1), 2)
        return ["-" * n, *("-" * start + "+" * (stop - start) + "-" * (n - stop) for start, stop in spans)]
    return ["".join(signs) for signs in product("+-", repeat=n)]


def as_class(vectors: list[str], *, tampered: bool = False) -> Sup:
    values = np.array([[1 if sign == "+" else -1 for sign in vector] for vector in vectors]).T
    return MeanOverHypotheses(_Listed(values), values) if tampered else _Listed(values)


def answer(fields: Fields) -> Answer:
    n, name = fields.whole_number("n", 1, MOST_POINTS), fields.one_of("class", CLASSES)
    vectors = _own_vectors(fields, n) if name == "own" else label_vectors(name, n)
    tampered = fields.is_on("tamper")
    sup = as_class(vectors, tampered=tampered)
    exact = rd.complexity(sup, method="exact")
    runs = _ever_longer_runs(sup, fields) if fields.one_of("method", ("exact", "sample")) == "sample" else []
    result = runs[-1] if runs else exact
    limit = rd.bound(result, train_error=0, method="textbook")

    def marked(number: Shown) -> Shown:
        """The planted fault claims to be an exact sup, so the library would vouch for these."""
        fault = number.how and "from the mean over hypotheses, which is not the definition"
        return replace(number, kind="tampered", how=fault) if tampered else number

    def anchor(name: str, label: str) -> Shown:
        found = rd.complexity(as_class(label_vectors(name, n), tampered=tampered), method="exact")
        return marked(Shown(label, f"{rounded(found.value):g}", found.kind, "", rounded(found.value)))

    patterns = exact.to_dict()["patterns"]
    totals = {row["name"]: rounded(row["score"]) for row in patterns}
    drawn = _drawn_patterns(result)
    return {
        "n": n,
        "tampered": tampered,
        "vectors": vectors,
        "r": marked(_complexity(result)),
        "exact": marked(_complexity(exact)),
        "anchors": [anchor("constant", "One hypothesis"), anchor("shattering", "Shattering class")],
        "numbers": [*_ceilings(exact, len(set(vectors))), *map(marked, _limits(result, limit))],
        "assumptions": limit.assumptions,
        "patterns": [
            (row["name"], row["winner"] and vectors[int(row["winner"])], _score(totals[row["name"]], n))
            for row in patterns
        ],
        "tally": _tally(totals.values(), n),
        "drawn": drawn[:_MOST_LISTED_DRAWS],
        "drawn_tally": _tally((totals[pattern] for pattern in drawn), n),
        "runs": [
            {"draws": run.n_draws, "value": value, "low": value - spread, "high": value + spread}
            for run in runs
            for value, spread in [(rounded(run.value), rounded(run.stderr or 0))]
        ],
    }


def witness(fields: Fields) -> Answer:
    return rd.verify(tamper="mean" if fields.is_on("tamper") else None).to_dict()


def _own_vectors(fields: Fields, n: int) -> list[str]:
    vectors = fields.texts("vectors")
    if not 1 <= len(vectors) <= MOST_OWN:
        raise InputError(
            f"Your class needs from 1 to {MOST_OWN} label vectors, and has {len(vectors):,}.", code="bad_option"
        )
    if any(len(vector) != n or vector.strip("+-") for vector in vectors):
        raise InputError(f"Each label vector must be {n} signs, each + or -.", code="bad_option")
    return list(vectors)


def _ever_longer_runs(sup: Sup, fields: Fields) -> list[rd.Complexity]:
    """One seed gives one stream of draws, so each run extends the one before."""
    most, seed = fields.whole_number("draws", _DRAWS[0], _DRAWS[-1]), fields.seed()
    counts = [*(count for count in _DRAWS if count < most), most]
    return [rd.complexity(sup, method="sample", n_draws=count, rng=seed) for count in counts]


def _drawn_patterns(result: rd.Complexity) -> list[str]:
    """The signs of each draw, which follow from the seed."""
    if result.exact:
        return []
    signs = np.where(rd.Signs().draw(result.seed, 0, result.n_draws, result.n) > 0, b"+", b"-")
    return [draw.tobytes().decode() for draw in signs]


def _tally(totals: Iterable[float], n: int) -> list[tuple[float, int]]:
    return [(total / n, count) for total, count in sorted(Counter(totals).items())]


def _complexity(result: rd.Complexity) -> Shown:
    value = rounded(result.value)
    if not result.exact:
        how = f"{result.n_draws:,} draws; ± is a standard error"
        text = with_error(value, rounded(result.stderr or 0)).replace("-", "−")
        return Shown("R", text, result.kind, how, value)
    how = f"the mean over all {2**result.n:,} sign patterns"
    if result.fraction is not None and result.fraction.denominator > 1:
        how = f"{result.fraction}, {how}"
    return shown("R", value, result.kind, how)


def _ceilings(result: rd.Complexity, n_distinct: int) -> list[Shown]:
    assert result.massart is not None
    assert result.sauer is not None
    assert result.vc_dimension is not None
    massart, sauer = formulas.massart(n_distinct, result.n), formulas.sauer(result.vc_dimension, result.n)
    return [
        Shown("VC dimension", str(result.vc_dimension), "exact", "the most of these points labelled every way"),
        shown(
            "Massart's ceiling", result.massart, "certified", "on R, from the N distinct hypotheses", massart
        ),
        shown("Sauer's ceiling", result.sauer, "certified", "on R, from the VC dimension, d", sauer),
    ]


def _limits(result: rd.Complexity, limit: rd.Bound) -> list[Shown]:
    level = f"{confidence(limit.delta)} confidence"
    how = f"on true minus training error, {level}"
    if limit.vacuous:
        how += ". Vacuous on so few points"
    limits = [shown("Generalisation bound", limit.value, limit.kind, how, formulas.gap(limit, result.n_draws))]
    if not result.exact and result.upper is not None:
        how = f"on R, from the m draws, {level}"
        limits.insert(0, shown("Upper limit", result.upper, "certified", how, formulas.upper_limit(result)))
    return limits


def _score(total: float, n: int) -> str:
    return (f"{total:g}/{n}" if float(total).is_integer() else figure(total / n)).replace("-", "−")
