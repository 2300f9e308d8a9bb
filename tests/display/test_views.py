"""Each kind of result has one record that says how it is shown."""

import re
from dataclasses import dataclass, fields, replace

import pytest
from paths import SAMPLES
from results import MAKERS, result

import rademacher as rd
from rademacher._display.view import View, register, view_of
from rademacher._results.result import RESULT_TYPES, Result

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


@pytest.mark.parametrize("name", ["audit-reason", "audit_search-withheld", "leaderboard-withheld"])
def test_a_withheld_result_shows_nothing_that_rests_on_its_draws(name):
    loaded = rd.load(SAMPLES / f"{name}-format-1.json")
    view, marked = view_of(loaded), 0.4321
    kept = {"score", "sharpe", "n"}
    table = loaded.table.assign(**dict.fromkeys(set(loaded.table.select_dtypes("float")) - kept, marked))
    figures = {field.name for field in fields(loaded) if isinstance(getattr(loaded, field.name), float)} - kept
    planted = replace(loaded, table=table, **dict.fromkeys(figures - {"delta", "periods_per_year"}, marked))
    assert str(marked) not in planted.to_text(verbose=True) + planted._repr_html_()
    assert (list(view.figures_of(planted)), list(view.whole_table(planted))) == (["scores"], ["score"])
    assert (view.kinds(planted), view.assumptions(planted), view.passed(planted)) == ({"exact"}, (), {})


def test_a_new_kind_of_result_is_printed_saved_and_reported_with_no_other_change(tmp_path, monkeypatch):
    monkeypatch.setitem(RESULT_TYPES, "heads", None)  # so that it is forgotten afterwards

    @dataclass(frozen=True, eq=False, repr=False, kw_only=True)
    class Heads(Result):
        question = "heads"
        count: int

    view = View(
        title="Heads",
        finding=lambda one: f"{one.count} heads.",
        numbers=lambda one: (),
        kinds=lambda one: (),
        figures={},
    )
    register(Heads, view)
    Heads(count=7).save(tmp_path / "saved.json")
    rd.report(loaded := rd.load(tmp_path / "saved.json"), path=tmp_path / "report.html")
    assert (type(loaded), str(loaded).strip()) == (Heads, "7 heads.")
    assert "7 heads." in (tmp_path / "report.html").read_text(encoding="utf-8")
