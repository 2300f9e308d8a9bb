"""A complexity, shown."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rademacher._core.phrases import counted
from rademacher._display.figures.canvas import BLUE, PALE, Mark, bars, frame
from rademacher._display.figures.histogram import histogram
from rademacher._display.layout import Block, Paragraph, confidence, figure, table, with_error
from rademacher._display.view import Figure, Kind, View, register
from rademacher._questions.complexity.result import CEILINGS, Complexity

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_PATTERNS_UNASKED = 4  # rows
_MEASURES = {"gaussian": ("Gaussian complexity", "G"), "halves": ("Fit to random halves", "Mean fit")}


def _finding(result: Complexity) -> str:
    scale = ", on a scale from 0 (no choice at all) to 1 (fits anything)" if result.outputs == "±1" else ""
    status = {
        "exact": "That is exact.",
        "sampled": f"That is sampled from {counted(result.n_draws, 'draw')}.",
        "certified": "That is certified.",
        "estimate": "That is an estimate from refits, and may be too low.",
    }[result.kind]
    value = f"at most {figure(result.value, up=True)}" if result.sup == "upper" else figure(result.value)
    return f"The best fit to noise of {result.hypotheses} averages {value}{scale}. {status}"


def _numbers(result: Complexity) -> Iterator[Block]:
    yield from main_figures(result)
    if _lists_patterns(result):
        yield from ("", _pattern_table(result))


def main_figures(result: Complexity) -> Iterator[Block]:
    measure, _ = _names(result)
    yield Paragraph(f"{measure} of {result.hypotheses}, {counted(result.n, 'row')}")
    yield table((name, value, how) for name, value, _, how in _rows(result))


def with_patterns(result: Complexity) -> Iterator[Block]:
    """The numbers, and the table of sign patterns however long it is."""
    yield from main_figures(result)
    yield from ("", str(_pattern_table(result)))


def _lists_patterns(result: Complexity) -> bool:
    return result.exact and result.sup != "upper" and result.n <= _MOST_PATTERNS_UNASKED


def _names(result: Complexity) -> tuple[str, str]:
    if result._basis.coin_flips:
        return "Rademacher complexity", "R"
    return _MEASURES.get(result.noise, (f"Complexity under {result.noise} noise", "R"))


def _rows(result: Complexity) -> Iterator[tuple[str, str, Kind, str]]:
    """Each figure's name, its value, its kind, and that kind in full."""
    (_, symbol), kind = _names(result), result.kind
    is_ceiling = kind == "certified"
    value = figure(result.value, up=True) if is_ceiling else with_error(result.value, result.stderr)
    if result.fraction is not None and 1 < result.fraction.denominator < 10**9:
        value += f" = {result.fraction}"
    yield f"{symbol} at most" if result.sup == "upper" else symbol, value, kind, _method(result)
    if result.discrepancy is not None:
        twice = with_error(result.discrepancy, result.stderr and 2 * result.stderr)
        yield "Maximum discrepancy", twice, kind, f"{kind}: twice that, and close to 2R"
    if result.upper is not None and result.n_draws:
        yield _limit("Upper limit", result.upper, f", {confidence(result.delta)} confidence")
    if result.massart is not None:
        yield _limit("Massart's ceiling", result.massart, ", from the number of hypotheses")
    if result.sauer is not None:
        yield "Vapnik–Chervonenkis dimension", str(result.vc_dimension), "exact", "exact, on these rows"
        yield _limit("Sauer's ceiling", result.sauer, ", from that dimension")
    for name, ceiling in result.ceilings.items():
        yield _limit(CEILINGS[name][0], ceiling, CEILINGS[name][1])
    if result.bartlett_mendelson is not None:
        doubled = figure(result.bartlett_mendelson, up=is_ceiling)
        yield "Bartlett–Mendelson", doubled, kind, f"{kind}: twice {symbol}, with negated hypotheses included"


def _limit(name: str, value: float, how: str) -> tuple[str, str, Kind, str]:
    return name, figure(value, up=True), "certified", f"certified{how}"


def _method(result: Complexity) -> str:
    if not (result.exact or result.n_draws):
        return f"{result.kind}: the least of the ceilings"
    kind = f"{result.kind} from a ceiling on the best fit" if result.sup == "upper" else result.kind
    if result.exact:
        return f"{kind}: the mean over all 2^{result.n} sign patterns"
    draws = f"{kind}: {counted(result.n_draws, 'draw')}, seed {result.seed}"
    return f"{draws}; ± is a standard error" if result.stderr else draws


def _pattern_table(result: Complexity) -> Block:
    rows = [(one.name, one.winner or "", f"{one.score:g}") for one in result._patterns or ()]
    return table([("signs", "best hypothesis", "Σ σ·f"), *rows], right=[2], headings=1)


def _draw_noise(ax: "Axes", result: Complexity) -> None:
    if not len(result.draws):
        _beside_ceilings(ax, result)
        return
    marks = [Mark(result.value, f"Mean {figure(result.value)}\n({result.kind})", BLUE, "-")]
    if result.upper is not None:
        label = f"Mean at most {figure(result.upper, up=True)}\n(certified, {confidence(result.delta)})"
        marks.append(Mark(result.upper, label))
    histogram(ax, result.draws, marks, f"Fit to noise of {result.hypotheses}", "best fit on each draw")


def _beside_ceilings(ax: "Axes", result: Complexity) -> None:
    ceilings = {
        "Massart's ceiling": result.massart,
        "Sauer's ceiling": result.sauer,
        **{CEILINGS[name][0]: value for name, value in result.ceilings.items()},
        "Fitting every pattern": 1.0 if result.outputs == "±1" else None,
    }
    own = f"R ({result.kind})", BLUE, figure(result.value, up=result.sup == "upper")
    bars(ax, [own, *((name, PALE, figure(one, up=True)) for name, one in ceilings.items() if one is not None)])
    frame(ax, f"Fit to noise of {result.hypotheses}", "mean best fit over every sign pattern")


VIEW: View[Complexity] = View(
    title="Fit to noise",
    finding=_finding,
    numbers=_numbers,
    kinds=lambda result: {kind for _, _, kind, _ in _rows(result)},
    figures={
        "noise": Figure(
            _draw_noise,
            "How closely the class's best member follows pure noise. The better it fits noise, the less its "
            "fit to real labels shows.",
        )
    },
    subject=lambda result: {"Class": result.hypotheses},
    commentary={"no_fraction"},
)
register(Complexity, VIEW)
