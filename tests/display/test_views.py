"""Each kind of result has one record that says how it is shown."""

import re

import pytest
from results import MAKERS, result

from rademacher._display.view import view_of
from rademacher._results.result import RESULT_TYPES

# What a table's third column, or its second row of headings, calls each kind.
WORDS = {
    "exact": "exact",
    "sampled": r"\bsampled",
    "certified": "(?<!Not )(?i:certified)",
    "asymptotic": "asymptotic",
    "estimate": "estimate",
}


def test_every_kind_of_result_is_made_and_shown_here():
    assert {type(result(name)) for name in MAKERS} == set(RESULT_TYPES.values())


@pytest.mark.parametrize("name", sorted(set(MAKERS) - {"verify"}))
def test_a_page_explains_just_the_kinds_of_number_that_it_shows(name):
    view = view_of(shown := result(name))
    text = "\n".join(map(str, [*view.numbers(shown), *view.details(shown)]))
    assert view.kinds(shown) == {kind for kind, pattern in WORDS.items() if re.search(pattern, text)}
