"""What the explorer sends its page, against the library and against figures worked out here."""

import json
import math
import re
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from support import option, refused

import rademacher as rd
from rademacher._explorer import calculator, engine, flexibility, practice
from rademacher._explorer.fields import Fields

ENGINE = {"n": 4, "class": "thresholds", "method": "exact"}
FLEXIBILITY = {"family": "svm", "level": 8, "n": 60, "flipped": 0.1, "seed": 5}
BOUND = {"n": 2000, "train_error": 0.14, "accuracy": 0.53, "delta": 0.05, "goal": 0.25}


def ask(answer, /, *parts, **more):
    return answer(Fields(json.dumps({name: value for part in (*parts, more) for name, value in part.items()})))


@pytest.mark.parametrize("n", [1, 3, 10])
def test_the_listed_classes_are_the_librarys_own(n):
    expected = {
        "constant": (0, 0),
        "thresholds": (rd.complexity(rd.Thresholds(range(n))).value, 1),
        "intervals": (rd.complexity(rd.Intervals(range(n))).value, min(n, 2)),
        "shattering": (1, n),
    }
    for name, (value, vc_dimension) in expected.items():
        found = ask(engine.answer, ENGINE, {"n": n, "class": name})
        assert (found["r"].value, found["r"].kind) == (pytest.approx(value), "exact")
        assert found["numbers"][0].text == str(vc_dimension)
        assert len(found["patterns"]) == sum(count for _, count in found["tally"]) == 2**n


def test_each_winner_is_a_best_hypothesis():
    found = ask(engine.answer, ENGINE, {"class": "own", "vectors": ["++--", "-+-+", "++--", "---+"]})
    for pattern, winner, score in found["patterns"]:
        scores = {
            v: sum(1 if a == b else -1 for a, b in zip(pattern, v, strict=True)) for v in found["vectors"]
        }
        assert scores[winner] == max(scores.values())
        assert score == f"{scores[winner]}/4".replace("-", "−")


@pytest.mark.parametrize("method", ["exact", "sample"])
def test_nothing_that_rests_on_the_tampered_sup_keeps_its_kind(method):
    found = ask(engine.answer, ENGINE, method=method, draws=100, seed=0, tamper=True)
    assert [found["exact"].value, *(anchor.value for anchor in found["anchors"])] == [0, 0, 0]
    numbers = [found["r"], found["exact"], *found["anchors"], *found["numbers"]]
    untouched = {number.label for number in numbers if number.kind != "tampered"}
    assert untouched == {"VC dimension", "Massart's ceiling", "Sauer's ceiling"}


def test_longer_runs_extend_one_stream_of_draws():
    found = ask(engine.answer, ENGINE, method="sample", draws=10_000, seed=1)
    draws = rd.complexity(rd.Thresholds(range(4)), method="sample", n_draws=10_000, rng=1).draws
    assert [run["value"] for run in found["runs"]] == pytest.approx(
        [draws[: run["draws"]].mean() for run in found["runs"]]
    )
    assert (found["r"].kind, found["r"].value) == ("sampled", pytest.approx(19 / 32, abs=0.01))


@pytest.mark.parametrize("family", ["svm", "tree"])
def test_the_pictures_show_the_fits_that_the_numbers_describe(family):
    found = ask(flexibility.answer, FLEXIBILITY, family=family)
    model, _ = flexibility.classifier(family, 8)
    X, y = flexibility.points(60, 0.1)
    assessed = rd.assess(model, X, y, n_draws=8, rng=5)
    training, held_out, noise_fit = found["numbers"]
    assert (noise_fit.value, noise_fit.kind) == (assessed.noise_fit, "estimate")
    coins = found["coins"]["labels"]
    assert 2 * model.fit(X, coins).score(X, coins) - 1 == pytest.approx(assessed.draws[0])
    assert training.value == pytest.approx(1 - model.fit(X, y).score(X, y))
    unseen = flexibility.points(2000, 0.1, held_out=True)
    assert held_out.value == pytest.approx(1 - model.score(*unseen))
    if family == "tree":
        where, boxes = unseen[0], np.array(found["real"]["boxes"])[:, None]
        drawn = ((boxes[..., :2] < where) & (where <= boxes[..., 2:])).all(axis=2).any(axis=0)
    else:
        side, drawn = found["real"]["side"], found["real"]["field"] > 0
        where = np.transpose(np.divmod(np.arange(side**2), side)[::-1]) / (side - 1)
    assert (drawn == model.predict(where)).mean() > 0.999


def test_the_fewest_points_can_be_fitted_at_any_label_noise():
    for flipped in np.arange(9) / 20:
        found = ask(flexibility.answer, FLEXIBILITY, n=20, flipped=flipped, numbers_only=True)
        assert 0 <= found["numbers"][0].value <= 0.5


def test_typed_numbers_are_never_certified():
    found = ask(calculator.bound, BOUND)
    assert [term.text for term in found["terms"]] == ["0.1400", "0.0600", "0.0911"]
    assert (found["total"].text, found["total"].kind) == ("0.2911", "estimate")
    assert found["rows"][0].text == f"{math.ceil(4.5 * math.log(40) / 0.05**2):,}"


def worked_out(formula):
    """The side of a formula that has the numbers, as Python."""
    text = re.sub(r"(?<=\d),(?=\d{3})", "", formula.partition(" = ")[2])
    text = re.sub(r"(?<=\d) ?(?=[√(]|ln)", "*", text)
    for symbol, python in {"√": "sqrt", "ln": "log", "−": "-", "×": "*", "²": "**2"}.items():
        text = text.replace(symbol, python)
    return eval(text, {"sqrt": math.sqrt, "log": math.log})


@pytest.mark.parametrize("name", ["constant", "thresholds", "shattering", "own"])
@pytest.mark.parametrize("draws", [None, 2, 5, 10_000])
def test_the_engines_formulas_give_its_figures(name, draws):
    sampling = {"method": "sample", "draws": draws, "seed": 1} if draws else {}
    found = ask(engine.answer, ENGINE, sampling, {"class": name, "vectors": ["++--", "++--", "-+-+"]})
    limits = [number for number in found["numbers"] if number.kind == "certified"]
    assert len(limits) == (4 if draws else 3)
    assert [worked_out(limit.formula) for limit in limits] == pytest.approx(
        [limit.value for limit in limits], abs=1e-5
    )


@pytest.mark.parametrize("changes", [{}, {"n": 70, "accuracy": 0.5, "delta": 1e-5, "train_error": 0}])
def test_the_calculators_formulas_give_its_figures(changes):
    found, ceiling = ask(calculator.bound, BOUND, changes), ask(calculator.law, radius=2, length=3, n=2000)
    for number in (*found["terms"][1:], found["total"], ceiling["numbers"][0]):
        assert worked_out(number.formula) == pytest.approx(number.value)
    assert [f"{math.ceil(worked_out(rows.formula)):,}" for rows in found["rows"]] == [
        rows.text for rows in found["rows"]
    ]


@pytest.mark.parametrize("name", ["constant", "intervals", "own"])
@pytest.mark.parametrize("tamper", [False, True])
def test_a_sampled_r_is_the_mean_of_the_listed_draws(name, tamper):
    sampling = {"method": "sample", "draws": 20, "seed": 2, "tamper": tamper}
    found = ask(engine.answer, ENGINE, sampling, {"class": name, "vectors": ["----"]})
    drawn, vectors = (
        [[int(sign + "1") for sign in signs] for signs in found[key]] for key in ("drawn", "vectors")
    )
    scores = (np.mean if tamper else np.max)(np.inner(drawn, vectors) / 4, axis=1)
    assert found["r"].value == pytest.approx(scores.mean())
    assert np.repeat(*zip(*found["drawn_tally"], strict=True)) == pytest.approx(np.sort(scores))


@pytest.mark.parametrize("name", ["thresholds", "intervals"])
@pytest.mark.parametrize("n", range(1, 11))
def test_no_rounding_error_shows_in_a_tampered_answer(name, n):
    found = ask(engine.answer, ENGINE, {"class": name, "n": n, "tamper": True})
    assert found["r"].text == "0.0000"
    assert not any(re.search(r"e−\d\d|^−0/", score) for *_, score in found["patterns"])
    assert (np.diff([score for score, _ in found["tally"]]) > 1e-6).all()


def test_numbers_are_read_as_people_type_them():
    typed = {"n": "2,000", "train_error": "0,14", "accuracy": " 53 %", "delta": "5e-2", "goal": "1/4"}
    assert ask(calculator.bound, typed)["read"] == BOUND == ask(calculator.bound, BOUND, n="2e3")["read"]


def test_the_measured_linear_class_follows_the_law():
    found = ask(calculator.law, radius=2, length=3, n=2000)
    ceilings, measured = np.array(found["lines"])
    assert ceilings == pytest.approx(6 / np.sqrt(found["sizes"]))
    assert ((ceilings / math.sqrt(2) < measured) & (measured < ceilings)).all()


@pytest.mark.parametrize("seed", range(12))
def test_practice_problems_can_be_solved_from_their_words(seed):
    texts = ask(practice.questions, seed=seed)["questions"]
    numbers = [[float(n.replace(",", "")) for n in re.findall(r"\d[\d,]*(?:\.\d+)?", text)] for text in texts]
    vectors = re.findall(r"\(([+−]{3})\)", texts[0])
    best = [
        max(sum(1 if a == b else -1 for a, b in zip(signs, vector, strict=True)) for vector in vectors)
        for signs in product("+−", repeat=3)
    ]
    n, error, fit, delta = numbers[2]
    room = numbers[3][2] - numbers[3][0] - numbers[3][1]
    answers = [
        str(Fraction(sum(best), 24)),
        f"{2 * numbers[1][0] - 100}%",
        f"{error + fit + 3 * math.sqrt(math.log(2 / delta) / (2 * n)):.2f}".replace(".", ","),
        f"{math.ceil(4.5 * math.log(40) / room**2):,}" if room > 0 else "Never",
    ]
    for index, typed in enumerate(answers):
        assert ask(practice.check, seed=seed, problem=index, answer=typed)["right"]
        assert ask(practice.check, seed=seed, problem=index, answer="0.99") == {
            "right": False,
            "solution": None,
        }


@pytest.mark.parametrize(
    ("answer", "question", "refusal"),
    [
        (engine.answer, ENGINE | {"n": 11}, refused("bad_option", "n", 1, 10, 11)),
        (engine.answer, ENGINE | {"n": 10**400}, refused("bad_option", "n", "inf")),
        (engine.answer, ENGINE | {"class": ["own"]}, refused("bad_option", "class")),
        (engine.answer, ENGINE | {"class": "own", "vectors": ["++++"] * 33}, refused("bad_option", 32, 33)),
        (engine.answer, ENGINE | {"class": "own", "vectors": ["+x++"]}, refused("bad_option", 4)),
        (
            engine.answer,
            ENGINE | {"method": "sample", "draws": 10**6, "seed": 0},
            refused("bad_option", "draws", "10,000"),
        ),
        (flexibility.answer, FLEXIBILITY | {"n": 201}, refused("bad_option", "n", 20, 200)),
        (calculator.bound, BOUND | {"n": None}, refused("bad_option", "rows")),
        (calculator.bound, BOUND | {"delta": 0}, refused("bad_option", option("delta"), 0)),
        (calculator.bound, BOUND | {"accuracy": math.nan}, refused("bad_option", "accuracy", "nan")),
        (calculator.bound, BOUND | {"n": "2.000"}, refused("bad_option", "'2.000'")),
        (calculator.bound, BOUND | {"goal": "1,500"}, refused("ambiguous", 1500, "1.500")),
        (calculator.bound, BOUND | {"goal": "0,1,2"}, refused("bad_option", "goal", "'0,1,2'")),
        (calculator.law, {"radius": 1, "length": 1, "n": 21}, refused("bad_option", "21")),
        (practice.check, {"seed": 0, "problem": 0, "answer": "1/0"}, refused("bad_value")),
        (practice.check, {"seed": 0, "problem": 0, "answer": "2**3"}, refused("bad_value")),
    ],
)
def test_bad_questions_get_one_message(answer, question, refusal):
    with refusal:
        ask(answer, question)
