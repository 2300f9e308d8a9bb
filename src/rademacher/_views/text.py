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
_MEASURES = {"gaussian": ("Gaussian complexity", "G"), "halves": ("Fit to random halves", "Mean fit")}
_CEILINGS = {
    "counting": ("Counting ceiling", "certified, by Massart's lemma"),
    "trace": ("Trace ceiling", "certified: B·√(Σ‖x‖²)/n"),
    "longest_row": ("Longest-row ceiling", "certified: B·X/√n"),
    "moments": ("Moment ceiling", "certified, from the features' lengths"),
    "parts": ("Ceiling from the parts", "certified, from each part's own"),
    "peeling": ("Peeling ceiling", "certified, from the product of the layers' norms"),
}


def term_name(term: str, result: Bound) -> str:
    return "margin loss" if result.margin and term == "train_error" else _TERMS[term][0]


def ceiling_name(name: str) -> str:
    return _CEILINGS[name][0]


def complexity_lines(result: Complexity, *, patterns: bool = False) -> Iterator[Block]:
    measure, symbol = _MEASURES.get(result.noise, (f"Complexity under {result.noise} noise", "R"))
    measure = "Rademacher complexity" if result._basis.coin_flips else measure
    yield paragraph(f"{measure} of {result.hypotheses}, {result.n:,} row{'' if result.n == 1 else 's'}")
    is_ceiling = result.kind == "certified"
    value = figure(result.value, up=True) if is_ceiling else with_error(result.value, result.stderr)
    if result.fraction is not None and 1 < result.fraction.denominator < 10**9:
        value += f" = {result.fraction}"
    if result.exact:
        how = f"the mean over all 2^{result.n} sign patterns"
    elif not result.n_draws:
        how = "the least of the proven ceilings"
    else:
        how = f"{result.n_draws:,} draws, seed {result.seed}" + (
            "; ± is a standard error" if result.stderr else ""
        )
    of_sup = " from a ceiling on the sup" if result.sup == "upper" and (result.exact or result.n_draws) else ""
    rows = [(symbol + " at most" * (result.sup == "upper"), value, f"{result.kind}{of_sup}: {how}")]
    if result.discrepancy is not None:
        twice = with_error(result.discrepancy, result.stderr and 2 * result.stderr)
        rows.append(("Maximum discrepancy", twice, f"{result.kind}: twice that, and close to 2R"))
    if result.upper is not None and result.n_draws:
        rows.append(
            ("Upper limit", figure(result.upper, up=True), f"certified, {confidence(result.delta)} confidence")
        )
    if result.massart is not None:
        rows.append(
            ("Massart's ceiling", figure(result.massart, up=True), "certified, from the number of hypotheses")
        )
    if result.sauer is not None:
        rows.append(("VC dimension", str(result.vc_dimension), "exact, on these rows"))
        rows.append(("Sauer's ceiling", figure(result.sauer, up=True), "certified, from the VC dimension"))
    for name, ceiling in result.ceilings.items():
        rows.append((ceiling_name(name), figure(ceiling, up=True), _CEILINGS[name][1]))
    if result.bartlett_mendelson is not None:
        doubled = figure(result.bartlett_mendelson, up=is_ceiling)
        rows.append(("Bartlett–Mendelson", doubled, f"{result.kind}: 2·{symbol}(F ∪ −F)"))
    yield table(rows)
    if patterns or (result.exact and result.sup != "upper" and result.n <= _MOST_PATTERNS_UNASKED):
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
    terms = _TERMS
    if result.margin:
        terms = terms | {"train_error": ("margin loss", f"on the training rows, at margin {result.margin:g}")}
    rows = [
        (f"{'+' if index else ' '} {terms[name][0]}", figure(term), terms[name][1])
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
