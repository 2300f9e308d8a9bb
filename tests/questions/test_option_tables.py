"""Each question's table of options agrees with its call, and with the other questions' tables."""

import inspect
from collections import defaultdict
from dataclasses import fields
from typing import Literal, get_args, get_origin

import pytest
from support import refused

import rademacher as rd
from rademacher._core.messages import Mention
from rademacher._options import Choice, Number, PythonOnly, Switch, WholeNumber
from rademacher._questions.catalogue import questions
from rademacher._questions.shared_options import RUN
from rademacher._results.call_options import defaults_of
from rademacher._tables import Reading
from rademacher._tables.options import READING

TYPES = {Number: float, WholeNumber: int, Switch: bool}
each_question = pytest.mark.parametrize("question", questions().values(), ids=questions())


def checked_keywords(question):
    """Those whose values the table checks for Python too."""
    of_call = (option for option in question.options if option.name in question.defaults)
    return [one for one in of_call if not one.takes_objects and isinstance(one.kind, (*TYPES, Choice))]


@each_question
def test_the_table_has_the_calls_keywords_and_says_which_are_not(question):
    assert getattr(rd, question.call.__name__) is question.call
    said = {option.name for option in question.options if option.is_keyword}
    # not_na reaches a call with its table. The command `bound` hands a run's options to `complexity`.
    elsewhere = {option.name for option in RUN} - {"delta"} if question.command == "bound" else set()
    assert said - elsewhere == question.defaults.keys() - READING.by_name.keys()


@each_question
def test_a_kind_agrees_with_its_keywords_type_and_default(question):
    parameters = inspect.signature(question.call).parameters
    for option in checked_keywords(question):
        hint, default = parameters[option.name].annotation, parameters[option.name].default
        assert option.is_required == (default is inspect.Parameter.empty)
        if default is not None and not option.is_required:
            assert option.kind.checked(option.name, default) == default
        if literals := [one for one in (hint, *get_args(hint)) if get_origin(one) is Literal]:
            assert get_args(literals[0]) == tuple(option.kind.choices)
        else:
            expected = next((TYPES[kind] for kind in TYPES if isinstance(option.kind, kind)), str)
            assert set(get_args(hint) or [hint]) - {type(None)} == {expected}, option.name


@each_question
def test_a_value_of_another_kind_is_refused_before_any_data_is_read(question):
    data = [None] * (len(inspect.signature(question.call).parameters) - len(question.defaults))
    for option in checked_keywords(question):
        with refused("bad_option", Mention(option.name)):
            question.call(*data, **{option.name: "neither"})


def test_the_options_of_reading_are_the_readers():
    assert READING.by_name.keys() == {field.name for field in fields(Reading)}
    assert READING.by_name.keys() == defaults_of(rd.read_table).keys() - {"features"}


def test_a_keyword_has_one_flag_and_one_label_in_every_question():
    flags, labels = defaultdict(set), defaultdict(set)
    for option in (option for question in questions().values() for option in question.options):
        assert bool(option.help) != isinstance(option.kind, PythonOnly), option.name
        flags[option.name].add(option.flag)
        if option.field:
            labels[option.name].add((option.field.label, option.field.name))
    assert [name for spelt in (flags, labels) for name in spelt if len(spelt[name]) > 1] == []
