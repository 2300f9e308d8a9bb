"""Optuna studies with constraints or several objectives, and those that are opened again."""

import numpy as np
import optuna
import pytest
from optuna import samplers
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score
from support import assert_names, cautions, codes, note_of, option, refused

import rademacher as rd

X = np.random.default_rng(0).normal(size=(60, 4))
X, y = X[:, :3], X[:, 0] + X[:, 3] / 2
ALPHAS = [1.0, 30.0, 300.0]
optuna.logging.set_verbosity(optuna.logging.ERROR)
pytestmark = pytest.mark.filterwarnings(
    "ignore::FutureWarning", "ignore::optuna.exceptions.ExperimentalWarning"
)


def audit(study, **options):
    return rd.audit_search(
        study, X, y, build=lambda params: Ridge(**params), cv=2, rng=0, n_draws=99, **options
    )


def r2(trial):
    return cross_val_score(Ridge(trial.suggest_float("alpha", 1, 300)), X, y, cv=2).mean()


def of_alphas(objective, **options):
    study = optuna.create_study(**{"directions": ["maximize"]} | options)
    for alpha in ALPHAS:
        study.enqueue_trial({"alpha": alpha})
    study.optimize(objective, n_trials=3)
    return study


def by_the_sampler(least):
    return of_alphas(
        r2, sampler=samplers.TPESampler(constraints_func=lambda trial: [least - trial.params["alpha"]])
    )


def by_the_trial(least):
    def objective(trial):
        score = r2(trial)
        trial.set_constraint("penalty", least - trial.params["alpha"])
        return score

    return of_alphas(objective)


@pytest.mark.parametrize("constrained", [by_the_sampler, by_the_trial])
def test_only_feasible_trials_take_part(constrained):
    study = constrained(30)
    result = audit(study)
    assert list(result.table.index) == ["trial 1: alpha=30", "trial 2: alpha=300"]
    assert (result.best_params, result.score) == (study.best_params, pytest.approx(study.best_value))
    assert_names(note_of(result, "trials"), "1 trial", "constraints")
    assert "other_winner" not in codes(result)
    with refused("too_little_data", "constraints"):
        audit(constrained(1000))


def test_a_trial_that_was_pruned_before_its_constraint_is_left_out():
    def objective(trial):
        score = r2(trial)
        if trial.number == 0:
            raise optuna.TrialPruned
        trial.set_constraint("penalty", -1)
        return score

    assert audit(of_alphas(objective)).best == "trial 1: alpha=30"


@pytest.mark.parametrize(("names", "advised"), [(None, "r2"), (["penalty", "mae"], "mae")])
def test_of_several_objectives_one_must_be_asked_for(names, advised):
    study = of_alphas(lambda trial: (r2(trial), trial.params["alpha"])[::-1], directions=["maximize"] * 2)
    if names:
        study.set_metric_names(names)
    with refused("ambiguous", 2, option("scoring", advised)):
        audit(study)
    result = audit(study, scoring=advised)
    assert (result.best_params, result.withheld) == ({"alpha": 1}, False)
    assert_names(cautions(result)["several_objectives"], 2)


@pytest.mark.parametrize(
    ("make", "n_trials", "live", "reopened"),
    [
        (lambda: samplers.GridSampler({"alpha": ALPHAS}), 3, False, False),
        (lambda: samplers.RandomSampler(0), 3, False, None),
        (samplers.RandomSampler, 3, False, None),
        (samplers.QMCSampler, 3, False, None),
        (lambda: samplers.TPESampler(n_startup_trials=2, multivariate=False), 4, True, None),
        (lambda: samplers.TPESampler(n_startup_trials=2, multivariate=True, constant_liar=True), 4, True, True),
    ],
)
def test_nothing_false_is_said_of_a_sampler(make, n_trials, live, reopened, tmp_path):
    storage = optuna.storages.JournalStorage(optuna.storages.journal.JournalFileBackend(str(tmp_path / "log")))
    study = optuna.create_study(storage=storage, sampler=make(), direction="maximize")
    study.optimize(r2, n_trials=n_trials)
    assert audit(study).adaptive is live
    for sampler in (None, samplers.RandomSampler(1)):
        result = audit(optuna.load_study(study_name=None, storage=storage, sampler=sampler))
        assert result.adaptive is reopened
        assert ("adaptive" in codes(result), "TPE" in result.search) == (reopened is True,) * 2
        assert ("unknown_sampler" in codes(result)) == (reopened is None)
    result.save(tmp_path / "search.json")
    assert rd.load(tmp_path / "search.json").adaptive is reopened


def test_the_trials_as_a_dict_are_taken_to_be_chosen_blindly():
    study = of_alphas(r2)
    models = {trial.number: Ridge(**trial.params) for trial in study.trials}
    known, unknown = rd.audit_search(models, X, y, cv=2, rng=0, n_draws=99), audit(study)
    assert (known.adaptive, unknown.adaptive) == (False, None)
    assert unknown.lower <= known.lower


def test_trials_that_a_constraint_ruled_out_still_count_as_tries():
    def objective(trial):
        alpha = trial.suggest_float("alpha", 1, 300)
        trial.set_constraint("penalty", alpha - 1)
        return r2(trial)

    study = optuna.create_study(direction="maximize", sampler=samplers.GridSampler({"alpha": range(1, 21)}))
    study.optimize(objective, n_trials=20)
    result, alone = audit(study), rd.audit_search([Ridge()], X, y, cv=2, rng=0, n_draws=99)
    assert (len(result.table), result.score) == (1, alone.score)
    assert result.lower < alone.lower
    assert "owes nothing" in alone.verdict
    assert "owes nothing" not in result.verdict
    assert "constraints" in cautions(result)
