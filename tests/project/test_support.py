"""The helpers that check errors must themselves be able to fail."""

import pytest
from support import option, refused, run_or_raise, unnamed

import rademacher as rd
from rademacher._core import messages

ERROR = rd.InputError(
    "At line 13, column 'ab' is 0.25 of 3,000. Give " + messages.option("na", "x") + ".", code="bad_value"
)


def test_a_fact_is_named_only_if_it_is_there_whole():
    assert unnamed(ERROR, "line 13", "'ab'", 0.25, "3,000", option("na"), option("na", "x")) == []
    absent = ["line 1", "b", 3, 25, 0.2, 0, option("na", "y"), option("line")]
    assert unnamed(ERROR, *absent) == absent


@pytest.mark.parametrize("wrong", [refused("bad_shape"), refused("bad_value", option("skip"))])
def test_another_refusal_will_not_do(wrong):
    with pytest.raises(AssertionError), wrong:
        raise ERROR


def test_an_answer_or_a_crash_is_no_refusal():
    with pytest.raises(AssertionError), refused("usage"):
        run_or_raise("--version")
    with pytest.raises(KeyError), refused("bad_value"):
        raise KeyError


def test_a_command_raises_the_error_that_it_showed():
    with refused("bad_option", option("train_error")):
        run_or_raise("bound", "--complexity", 0.1, "--n", 9, "--train-error", 10)
    with refused("usage", "--nothing"):
        run_or_raise("bound", "--nothing")
