import io
import re

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.figure import Figure
from results import MAKERS, result
from support import option, refused

import rademacher as rd

pytestmark = pytest.mark.filterwarnings("ignore:Glyph .* missing")


def drawn(result, **options):
    ax = Figure().add_subplot()
    assert result.plot(ax, **options) is ax
    ax.figure.savefig(io.BytesIO(), format="png", dpi=30)
    return ax


def marks(ax):
    return [line.get_xdata()[0] for line in ax.lines]


@pytest.mark.parametrize("name", MAKERS)
@pytest.mark.slow
def test_every_result_draws_with_a_title(name):
    assert drawn(result(name)).get_title("left")


def test_plot_makes_axes_when_given_none():
    mpl.use("agg")
    from matplotlib import pyplot

    ax = result("bound").plot()
    assert ax.figure is pyplot.gcf()
    pyplot.close(ax.figure)


def test_the_noise_distribution_holds_every_draw_with_the_hurdle_and_the_score():
    test = result("shuffle_test")
    ax = drawn(test)
    assert ax.patches[0].get_data().values.sum() == test.n_draws
    assert marks(ax) == [test.hurdle, test.score]


def test_bars_are_whole_steps_of_a_score_that_lies_on_a_lattice():
    ax = drawn(rd.complexity(np.ones((400, 1)) * [-1, 1], method="sample", n_draws=5000, rng=0))
    steps = np.diff(ax.patches[0].get_data().edges) / (2 / 400)
    assert steps == pytest.approx(np.round(steps))


@pytest.mark.parametrize(("name", "line"), [("bound", 0.5), ("loss bound", 3)])
def test_a_bound_is_its_terms_end_to_end(name, line):
    limit = result(name)
    ax = drawn(limit)
    assert [bar.get_width() for bar in ax.patches] == pytest.approx(list(limit.terms.values()))
    assert ax.patches[-1].get_x() + ax.patches[-1].get_width() == pytest.approx(limit.value)
    assert marks(ax) == [line]


def test_a_capacity_curve_runs_in_the_order_of_its_setting():
    curve = result("regression")
    (line,) = drawn(curve).lines
    assert list(line.get_xdata()) == [0.01, 1, 100]
    assert list(line.get_ydata()) == list(curve.table["noise_fit"].iloc[[1, 2, 0]])
    assert len(drawn(curve, figure="errors").lines) == 3  # training, cross-validated and a constant guess


@pytest.mark.parametrize(
    ("options", "refusal"),
    [
        ({"figure": "pie"}, refused("bad_option", option("figure"), "'errors'", "'noise'")),
        ({"ax": "noise"}, refused("bad_option", option("ax"), "figure")),
    ],
)
def test_a_wrong_figure_is_refused(options, refusal):
    with refusal:
        result("assess").plot(**options)


def test_a_few_candidates_are_named_and_drawn_with_their_limits():
    board = result("leaderboard")
    ax = drawn(board)
    spans = [segment[:, 0].tolist() for lines in ax.collections for segment in lines.get_segments()]
    assert spans == board.table[["lower", "upper"]].to_numpy().tolist()
    assert ax.get_yticklabels()[0].get_text() == board.best


@pytest.mark.slow
def test_thousands_of_candidates_are_thinned_but_the_leaders_kept(tmp_path):
    audit = rd.audit(np.random.default_rng(0).normal(0, 0.01, (100, 5000)), n_draws=39, rng=0)
    scores = np.concatenate([line.get_ydata() for line in drawn(audit, figure="candidates").lines[:2]])
    assert len(scores) <= 400
    assert set(audit.table["sharpe"].nlargest(30)) <= set(scores)
    rd.report(audit, path=tmp_path / "report.html")
    markup = (tmp_path / "report.html").read_bytes()
    assert len(re.sub(rb"data:text/csv[^>]*", b"", markup)) < 200_000  # only the table's download grows
