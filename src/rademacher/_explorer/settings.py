"""What was set in "Your data", as the options that the command line would have been given."""

import math
from typing import Any

from rademacher._core import InputError, option
from rademacher._core.messages import Mention
from rademacher._explorer import limits
from rademacher._explorer.fields import Fields, blaming
from rademacher._explorer.form import is_list, is_yes_or_no
from rademacher._explorer.spelling import as_field, field_name
from rademacher._options import (
    Column,
    Columns,
    Given,
    Number,
    Option,
    Options,
    Paragraphs,
    Series,
    SeveralColumns,
    Switch,
    WholeNumber,
    yearly_rate,
)

_HIGHEST = {"n_draws": limits.MOST_DRAWS, "rng": limits.LARGEST_SEED}


def given_in(fields: Fields, options: Options) -> Given:
    """Only an option that has a field is read, so a request can name no path and raise no limit."""
    given = {}
    for one in (one for one in options if one.field):
        value = _value(fields, one)
        if isinstance(one.kind, Series) and fields.has(name := f"{one.name}_number"):
            if value is not None:
                problem = option(one.name) + " has a column and a number. Give one."
                raise InputError(problem, code="conflicting_options")
            value = _constant(fields, name, one.name, one.kind)
        if value is not None:
            given[one.name] = value
        elif one.is_required:
            raise InputError(option(one.name) + " needs a value.", code="conflicting_options")
    return options.accepted(given)


def given_for_reading(fields: Fields, options: Options) -> Given:
    """A fault in any other field can wait until the question is run."""
    chosen = (
        one for one in options if one.field and (one.field.changes_reading or isinstance(one.kind, Column))
    )
    return {one.name: value for one in chosen if (value := _value(fields, one)) is not None}


def _value(fields: Fields, one: Option) -> Any:
    name, kind = field_name(one), one.kind
    if not fields.has(name):
        return None
    assert one.field
    label = as_field(Mention(one.name))
    match kind:
        case Switch() if is_yes_or_no(one):
            return fields.one_of(name, ("yes", "no")) == "yes"
        case Switch():
            return fields.is_on(name) or None
        case Number():
            return fields.number(name, -math.inf, math.inf, label)
        case WholeNumber():
            most = _HIGHEST.get(one.name, kind.high or limits.LARGEST_COUNT)
            return fields.whole_number(name, kind.low, most, label)
        case Column():
            return Columns(fields.texts(name) if isinstance(kind, SeveralColumns) else (fields.text(name),))
        case Paragraphs():
            return "\n\n".join(fields.texts(name))
        case _:
            return fields.texts(name) if is_list(one) else fields.text(name)


def _constant(fields: Fields, name: str, series: str, kind: Series) -> float | str:
    """One figure for every period, in place of a column. A rate in percent is for a year."""
    typed = fields.text(name).strip().replace("−", "-")
    if "%" not in typed:
        return fields.number(name, -math.inf, math.inf, as_field(Mention(series)))
    if not kind.may_be_rate or yearly_rate(typed) is None:
        allowed = "a yearly rate such as 5%" if kind.may_be_rate else "an amount"
        with blaming(name):
            raise InputError(option(series) + f" must be {allowed}, not {typed!r:.60}.", code="bad_option")
    return typed
