"""Whether the items that people labelled can correct a judge: are they enough, and a random sample?"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, Note, doubt, fault, option
from rademacher._core.labels import Codes, first_rows, is_constant_within, meetings
from rademacher._core.phrases import quoted
from rademacher._core.row_layout import codes_of
from rademacher._inference.designs.clusters import FEWEST_UNITS
from rademacher._inference.random_sample import p_value_of_labels, p_value_of_scores
from rademacher._questions.leaderboard.entries import Entries

_PLAIN = 0.02  # a bound on the chance that any check fails a random sample. It is far from tight
_BY_GROUP = 0.05  # the p-value from which labels that bunch in groups are taken to be drawn by group
_STRETCHES = 10  # of the table, to see whether the labels bunch in one
_Check = tuple[float, str]  # a p-value, and what a small one shows


def labelled_rows(entries: Entries) -> NDArray[np.bool_]:
    assert entries.human is not None
    return np.asarray(~np.isnan(entries.human[0]))


def require_enough_labels(entries: Entries) -> None:
    units, counts = entries.units, _labelled_units(entries)
    if (count := counts.min()) < FEWEST_UNITS:
        kind, names = "groups" if units.n_groups else "items", units.benchmark_names
        where = f" in the benchmark {quoted(names[counts.argmin()])}" if len(counts) > 1 else ""
        problem = f"has labels for {count} of the {kind}{where}, and it takes {FEWEST_UNITS}. Label more"
        raise fault(option("human"), problem, "too_little_data")


def _labelled_units(entries: Entries) -> Codes:
    """How many there are in each benchmark."""
    units, rows = entries.units, labelled_rows(entries)
    pairs = np.unique([units.benchmarks[rows], units.codes[rows]], axis=1)
    return np.bincount(pairs[0], minlength=units.benchmarks.max() + 1)


def not_random(entries: Entries) -> Note | None:
    """The reason to give no verdict, if the labelled items are plainly no random sample."""
    if entries.human is None or not labelled_rows(entries).any():
        return None
    checks = list(_checks(entries))
    p_value, sign = min(checks, key=lambda check: check[0])
    if p_value * len(checks) > _PLAIN:
        return None
    return doubt(
        "labels_not_random",
        f"The labelled items are no random sample: {sign}. So they cannot correct the judge. Draw the items to "
        "label at random from the whole table, or draw whole groups at random and give "
        + option("groups")
        + ".",
        "the labelled items are not a random sample",
    )


@dataclass(frozen=True, eq=False)
class _Drawn:
    """The items or the groups, among these rows, that were drawn to be labelled or not."""

    rows: Codes
    codes: Codes  # of each of the rows
    is_chosen: NDArray[np.bool_]  # of each item or group, as is the next
    strata: Codes

    @classmethod
    def of(cls, entries: Entries, codes: Codes, among: NDArray[np.bool_]) -> "_Drawn":
        rows, benchmarks = np.flatnonzero(among), entries.units.benchmarks[among]
        codes = meetings(benchmarks, codes[rows])
        is_chosen = np.bincount(codes, labelled_rows(entries)[rows]) > 0
        return cls(rows, codes, is_chosen, benchmarks[first_rows(codes)])

    def means(self, scores: FloatArray) -> FloatArray:
        return np.array([np.bincount(self.codes, row[self.rows]) for row in scores]) / np.bincount(self.codes)

    def p_value_of(self, labels: Codes) -> float:
        return p_value_of_labels(labels[self.rows][first_rows(self.codes)], self.is_chosen, self.strata)


def _checks(entries: Entries) -> Iterator[_Check]:
    """Labels may be drawn by item, or by group and then by item, and at any rate in each benchmark."""
    units, is_labelled = entries.units, labelled_rows(entries)
    if not (counts := _labelled_units(entries)).all():
        yield 0, f"none is in the benchmark {quoted(units.benchmark_names[counts.argmin()])}"
    item_codes, everywhere = codes_of(entries.layout.labels), np.ones(len(is_labelled), np.bool_)
    items, slices = _Drawn.of(entries, item_codes, everywhere), entries.layout.slices
    if units.n_groups and (
        is_constant_within(is_labelled, units.codes) or items.p_value_of(units.codes) <= _BY_GROUP
    ):
        groups = _Drawn.of(entries, units.codes, everywhere)
        nested = {name: codes for name, codes in slices.items() if is_constant_within(codes, units.codes)}
        yield from _of_draw(entries, groups, nested)
        items = _Drawn.of(entries, item_codes, groups.is_chosen[groups.codes])
        yield items.p_value_of(units.codes), "some groups have far more than their share"
    yield from _of_draw(entries, items, slices)


def _of_draw(entries: Entries, drawn: _Drawn, slices: dict[str, Codes]) -> Iterator[_Check]:
    for name, codes in slices.items():
        yield drawn.p_value_of(codes), f"some values of {quoted(name)} have far more than their share"
    judge = entries.values / (np.abs(entries.values).max() or 1.0)
    shared = judge.mean(axis=0, keepdims=True)
    kinds = {
        "the judge's scores": np.vstack([judge, shared, np.abs(shared - np.median(shared))]),
        "the judge's gaps between models": judge - shared,
        "the models' disagreements": judge.std(axis=0, keepdims=True),
    }
    series = {kind: drawn.means(scores).round(12) for kind, scores in kinds.items()}  # so that equals tie
    sizes = np.bincount(drawn.codes, entries.units.weights[drawn.rows]).astype(np.float64)
    series["the weights or sizes"] = sizes[None].round(9)
    for kind, scores in series.items():
        yield (
            p_value_of_scores(scores, drawn.is_chosen, drawn.strata),
            f"{kind} differ between them and the rest",
        )
    # The first rows are as good as any, unless the table is sorted. All of its rows show whether it is.
    stretches = np.arange(entries.layout.n_rows) * _STRETCHES // entries.layout.n_rows
    is_early = stretches[drawn.rows][first_rows(drawn.codes)] < _STRETCHES / 2
    if (p_bunched := drawn.p_value_of(stretches)) <= _PLAIN:
        p_sorted = p_value_of_scores(np.vstack(list(series.values())), is_early, drawn.strata)
        yield max(p_bunched, p_sorted), "they lie together in a table that is sorted"
