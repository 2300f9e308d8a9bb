"""The forms that an argument may take."""

import importlib.metadata
import inspect
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np
import pytest
from results import LABELS, TREE, X
from support import answer, option, refused, run

import rademacher as rd

SIGNS = np.sign(X)


def test_the_version():
    assert rd.__version__ == importlib.metadata.version("rademacher")
    assert run("--version").stdout == f"rademacher, version {rd.__version__}\n"


def test_a_seed_sequence_repeats_and_its_children_differ():
    def measured(rng):
        return rd.complexity(SIGNS, method="sample", n_draws=50, rng=rng)

    sequence = np.random.SeedSequence(7)
    first = measured(sequence)
    assert list(first.draws) == list(measured(sequence).draws) == list(measured(first.seed).draws)
    assert len({first.seed, *(measured(child).seed for child in sequence.spawn(3))}) == 4


@pytest.mark.parametrize(
    ("name", "noise"), [("signs", rd.Signs()), ("Gaussian", rd.Gaussian()), ("halves", rd.Halves())]
)
def test_a_noise_by_name(name, noise):
    by_name, by_object = (rd.complexity(X, noise=given, n_draws=50, rng=0) for given in (name, noise))
    assert by_name.to_dict() == by_object.to_dict()


def test_an_unknown_noise_lists_the_names():
    with refused("bad_option", "'signs'", "'gaussian'", "'halves'", "'normal'", option("noise")):
        rd.complexity(X, noise="normal")


@pytest.mark.parametrize(("name", "label"), [("mcdiarmid", "B3"), ("Bousquet", "B4"), ("union", "U1")])
def test_a_bound_by_name(name, label):
    measured = rd.complexity(SIGNS, rng=0)
    by_name, by_label = (rd.bound(measured, train_error=0.1, method=given) for given in (name, label))
    assert by_name.to_dict() == by_label.to_dict()
    assert (
        answer("bound", "-", "--train-error=0", "--method", name, text="a,b\n1,-1\n-1,-1\n")["method"] == label
    )


SWITCHES = {
    "compare": lambda **given: rd.audit(X / 100, n_draws=19, **given),
    "hedge": lambda **given: rd.audit(X / 100, benchmark="0", n_draws=19, **given),
    "levels": lambda **given: rd.audit(9 + X, n_draws=19, **given),
    "early_stop": lambda **given: rd.shuffle_test(TREE, X, LABELS, n_draws=1, **given),
    "bartlett_mendelson": lambda **given: rd.complexity(X, n_draws=9, **given),
    "progress": lambda **given: rd.complexity(X, n_draws=9, **given),
    "two_sided": lambda **given: rd.complexity(rd.Thresholds([1, 2], **given)),
}


@pytest.mark.parametrize("name", SWITCHES)
def test_a_word_is_no_switch(name):
    with refused("bad_option", option(name), "'no'"):
        SWITCHES[name](**{name: "no"})


@pytest.mark.parametrize(("value", "is_on"), [(1, True), (np.True_, True), (0, False), (None, False)])
def test_what_plainly_means_on_or_off_is_a_switch(value, is_on):
    assert (SWITCHES["compare"](compare=value).compare is not None) == is_on


def test_no_public_signature_takes_or_gives_just_anything():
    for module in (rd, rd.classes, rd.noise, rd.theory):
        for name in set(module.__all__) - {"read_table", "read_runs"}:  # they name pandas without importing it
            thing = getattr(module, name)
            function = vars(thing).get("__init__") if inspect.isclass(thing) else thing
            if inspect.isfunction(function) and not hasattr(thing, "question"):
                for hint in get_type_hints(function).values():
                    assert Any not in (get_args(hint) if get_origin(hint) in (Union, UnionType) else [hint]), (
                        name
                    )
