"""Complexities, bounds and self-checks as text."""

from collections.abc import Iterator

from rademacher._questions.bound import Bound, RowsNeeded
from rademacher._questions.complexity import Complexity
from rademacher._questions.verify import Verification
from rademacher._views.layout import Block, confidence, figure, paragraph, table, with_error
from rademacher.classes import Stump

_MOST_PATTERNS_UNASKED = 4  # rows
_TERMS = {
    "train_error": ("training error", ""),
    "test_error": ("held-out error", ""),
    "complexity": ("complexity", "what the class gains by fitting noise"),
    "sampling": ("sampling", "R comes from a finite number of draws"),
    "sample_variation": ("sample variation", "other rows could give another R"),
    "confidence": ("confidence", "the luck of these rows"),
    "union": ("union", "Clopper–Pearson, with δ split over the list"),
}


def term_name(term: str) -> str:
    return _TERMS[term][0]


def complexity_lines(result: Complexity, *, patterns: bool = False) -> Iterator[Block]:
    measure = "Rademacher complexity" if result.coin_flips else f"Complexity under {result.noise} noise"
    yield paragraph(f"{measure} of {result.hypotheses}, {result.n:,} row{'' if result.n == 1 else 's'}")
    value = with_error(result.value, result.stderr)
    if result.fraction is not None and 1 < result.fraction.denominator < 10**9:
        value += f" = {result.fraction}"
    if result.exact:
        how = f"the mean over all 2^{result.n} sign patterns"
    else:
        how = f"{result.n_draws:,} draws, seed {result.seed}" + (
            "; ± is a standard error" if result.stderr else ""
        )
    of_sup = " from a ceiling on the sup" if result.sup == "upper" else ""
    rows = [("R", value, f"{result.kind}{of_sup}: {how}")]
    if result.upper is not None and not result.exact:
        rows.append(
            ("Upper limit", figure(result.upper, up=True), f"certified, {confidence(result.delta)} confidence")
        )
    if result.massart is not None:
        rows.append(
            ("Massart's ceiling", figure(result.massart, up=True), "proven, from the number of hypotheses")
        )
    if result.sauer is not None:
        rows.append(("VC dimension", str(result.vc_dimension), "exact, on these rows"))
        rows.append(("Sauer's ceiling", figure(result.sauer, up=True), "proven, from the VC dimension"))
    if result.bartlett_mendelson is not None:
        rows.append(("Bartlett–Mendelson", figure(result.bartlett_mendelson), f"{result.kind}: 2·R(F ∪ −F)"))
    yield table(rows)
    if patterns or (result.exact and result.n <= _MOST_PATTERNS_UNASKED):
        yield ""
        yield _pattern_table(result)


def _pattern_table(result: Complexity) -> Block:
    rows = [(row["name"], row["winner"] or "", f"{row['score']:g}") for row in result.to_dict()["patterns"]]
    return table([("signs", "best hypothesis", "Σ σ·f"), *rows], right=[2], headings=1)


def stump_text(stump: Stump, n: int) -> str:
    errors = f"Training error {figure(stump.train_error)} (exact: {stump.n_errors:,} of {n:,} rows)"
    return f"{paragraph(str(stump), 'Best stump: ')}\n{errors}"


def side_by_side(models: dict[str, tuple[Complexity, Bound]]) -> Block:
    rows = [
        (
            name,
            figure(limit.train_error),
            with_error(measured.value, measured.stderr),
            figure(limit.value, up=limit.certified),
            _verdict(limit),
        )
        for name, (measured, limit) in models.items()
    ]
    return table([("", "training error", "fit to coin flips", "with the bound's terms", ""), *rows], [1, 2, 3])


def _verdict(result: Bound) -> str:
    return f"{result.kind}, vacuous" if result.vacuous else result.kind


def bound_lines(result: Bound) -> Iterator[Block]:
    subject = "true loss" if result.loss_range else "true error"
    setting = f"{result.method}, {result.n:,} rows"
    value = figure(result.value, up=result.certified)
    if result.certified:
        yield f"Certified: {subject} ≤ {value} with {confidence(result.delta)} confidence ({setting})"
    else:
        yield f"Not certified: the formula for the {subject} gives {value} ({setting}, δ = {result.delta:g})"
    rows = [
        (f"{'+' if index else ' '} {_TERMS[name][0]}", figure(term), _TERMS[name][1])
        for index, (name, term) in enumerate(result.terms.items())
    ]
    rows.append(("= bound", value, _verdict(result)))
    if result.textbook is not None and result.method != "textbook":
        rows.append(("  textbook form", figure(result.textbook), "for comparison"))
    if result.union is not None and result.method != "U1":
        rows.append(("  U1", figure(result.union), "for comparison"))
    yield table(rows, right=[1])
    if result.rows_needed:
        yield from _rows_needed(result.rows_needed, result.method)
    yield paragraph(" ".join(result.assumptions), "Assumes: ")


def _rows_needed(needed: RowsNeeded, method: str) -> Iterator[Block]:
    fixed, projected = ("never" if rows is None else f"{rows:,}" for rows in (needed.fixed, needed.projected))
    yield f"Rows needed for a bound of {needed.goal:g}, at the same training error:"
    if method == "U1":
        yield table([("with the same list", fixed)])
    else:
        yield table(
            [("with R held fixed", fixed, ""), ("with R falling as 1/√n", projected, "a projection")], [1]
        )


def verification_lines(result: Verification) -> Iterator[Block]:
    yield "Self-check" + (f", with the {result.tamper!r} fault planted" if result.tamper else "")
    yield table(("ok" if check.passed else "FAILED", check.claim, check.found) for check in result.checks)
    failed = sum(not check.passed for check in result.checks)
    yield (
        f"{failed} of {len(result.checks)} checks failed."
        if failed
        else f"All {len(result.checks)} checks passed."
    )
