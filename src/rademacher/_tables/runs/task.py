"""The runs of one task side by side."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rademacher._core import FloatArray, Note, doubt, fault, info, option
from rademacher._core.labels import Codes
from rademacher._core.phrases import listed, path_text, quoted
from rademacher._core.table import Repeats
from rademacher._tables.formats.json_lines import spelt
from rademacher._tables.grid import require_shape
from rademacher._tables.runs.joining import Part
from rademacher._tables.runs.metadata import Metadata
from rademacher._tables.runs.questions import Questions
from rademacher._tables.runs.run import Choice, Run, Scores, Wanted
from rademacher._tables.shaping.repeats import means_by


@dataclass(frozen=True, eq=False)
class Sheet:
    """A task's scores, with a row for each item."""

    frame: pd.DataFrame
    weights: FloatArray
    arrival: Codes  # rises in the order in which the runs list the rows
    repeats: Repeats | None = None


@dataclass(frozen=True, eq=False)
class _Column:
    """By the places of the items, as far as they were known."""

    means: FloatArray
    weights: FloatArray | None
    rules: Scores  # without its samples
    seeded: tuple[Codes, Codes, FloatArray] | None  # each sample's place, seed and value


class Task:
    """Each run is cut down to one number an item as it comes."""

    def __init__(self, name: str, choice: Choice) -> None:
        self.name, self.choice = name, choice
        self.runs: dict[str, list[Run]] = {}  # those that count, by candidate
        self.higher_is_better: bool | None = None
        self.fates: dict[str, Counter[str]] = {fate: Counter() for fate in ("errored", "scored", "unscored")}
        self.most_repeats = 1
        self.notes: list[Note] = []
        self.metadata = Metadata()
        self._questions = Questions()
        self._columns: dict[str, _Column] = {}
        self._logged: list[tuple[str, Run, _Column]] = []  # each whole log that reports a mean
        self._places: dict[str, int] = {}  # by text, since one file's 7 is another's "7"
        self._labels: list[Any] = []
        self._last: tuple[list[Any], Codes] = [], np.zeros(0, np.intp)

    @property
    def strata(self) -> str | None:
        return next(filter(None, (column.rules.strata for column in self._columns.values())), None)

    @property
    def omits_zeros(self) -> bool:
        return any(column.rules.omits_zeros for column in self._columns.values())

    def add(self, model: str, parts: list[Part]) -> None:
        for run, samples, _ in parts:
            self._questions.require_same(run, samples)
            self.metadata.add(run.source, samples)
            self.notes += samples.notes
        counted = parts[0].counted if len(parts) == 1 else _chained([part.counted for part in parts])
        self._columns[model] = column = self._column(parts[0].run, counted)
        self.runs[model], self.higher_is_better = [part.run for part in parts], counted.higher_is_better
        for run, samples, _ in parts:
            if (whole := samples.scores[self.choice]).reported is not None:
                self._logged.append((model, run, column if whole is counted else self._column(run, whole)))
        n_scored = sum(is_scored for _, is_scored in counted.errors)
        n_errored = len(counted.errors) - n_scored
        self.fates["scored"][model], self.fates["errored"][model] = n_scored, n_errored
        self.fates["unscored"][model] = max(0, int(np.isnan(counted.values).sum()) - n_errored)

    def sheet(self, wanted: Wanted) -> Sheet:
        """Without the items that no model has a score for."""
        self._add_unlisted(wanted.total, wanted.reading.max_cells)
        values = np.empty((len(self._columns), len(self._labels)))
        for row, column in zip(values, self._columns.values(), strict=True):
            row[:] = self._padded(column)
        is_numbered = all(type(label) is int for label in self._labels)
        labels = pd.Index(self._labels if is_numbered else list(map(spelt, self._places)), name="item")
        if (is_empty := np.isnan(values).all(axis=0)).any():
            where = f" of {quoted(self.name)}" if self.name else ""
            message = (
                f"Left out, as no model has a score for them: the items {listed(labels[is_empty], 6)}{where}."
            )
            self.notes.append(info("unscored_items", message))
        rows = labels.argsort() if is_numbered else np.arange(len(labels))
        rows = rows[~np.take(is_empty, rows)]
        for model, run, column in self._logged:
            self.notes += self._about_mean(model, run, column)
        frame = pd.DataFrame(values.T, labels, list(self._columns), copy=False)
        is_as_met = np.array_equal(rows, np.arange(len(labels)))
        weights = self._weights(list(self._columns.values()), rows)
        return Sheet(frame if is_as_met else frame.iloc[rows], weights, rows, self._repeats(rows))

    def _column(self, run: Run, scores: Scores) -> _Column:
        places, values = self._placed(scores.items), np.asarray(scores.values, np.float64)
        if np.isinf(values).any():
            item = quoted(scores.items[int(np.isinf(values).argmax())])
            problem = f"has an infinite {quoted(self.choice.score)} for {item}. Correct it"
            raise fault(run.source, problem, "bad_value")
        (means, counts), weights = means_by(places, values), None
        self.most_repeats = max(self.most_repeats, int(counts.max(initial=0)))
        if scores.weights is not None:
            each = np.where(np.isnan(values), 0, scores.weights)
            weights = np.asarray(np.bincount(places, each), np.float64)
            np.divide(np.bincount(places, each * np.nan_to_num(values)), weights, out=means, where=weights > 0)
            means[(weights == 0) & weights.any()] = np.nan  # as they are no part of the tool's mean
        seeded = None if scores.seeds is None else (places, scores.seeds[1], values)
        return _Column(means, weights, replace(scores, items=[], values=(), weights=None, errors=()), seeded)

    def _placed(self, items: list[Any]) -> Codes:
        if items != self._last[0]:  # most runs have the same items in the same order
            texts = list(map(str, items))
            for text, item in zip(texts, items, strict=True):
                if text not in self._places:
                    self._places[text] = len(self._labels)
                    self._labels.append(item)
            self._last = items, np.fromiter(map(self._places.__getitem__, texts), np.intp, len(texts))
        return self._last[1]

    def _padded(self, column: _Column) -> FloatArray:
        means = np.append(column.means, np.full(len(self._labels) - len(column.means), np.nan))
        return np.nan_to_num(means) if column.rules.omits_zeros else means

    def _add_unlisted(self, total: int | None, max_cells: int) -> None:
        """If every run leaves out its failures, no file names the items that all of them failed."""
        if not all(column.rules.omits_zeros for column in self._columns.values()):
            return
        source, n_listed = next(iter(self.runs.values()))[0].source, len(self._labels)
        if total is not None and total < n_listed:
            problem = (
                f"is {total:,}, but the runs name {n_listed:,} items. Give the number in the whole benchmark"
            )
            raise fault(option("total"), problem, "bad_option")
        if not (total := total or max(column.rules.total or 0 for column in self._columns.values())):
            sums = {model: np.nansum(column.means) for model, column in self._columns.items()}
            passed = listed(sums, 6, lambda model: f"{sums[model]:,.0f} for {quoted(model)}")
            problem = (
                f"does not list every item, and nor do the other runs. The numbers that passed are {passed}"
            )
            raise fault(source, f"{problem}. Give the benchmark's size as " + option("total"), "ambiguous")
        require_shape(total, len(self._columns), source, max_cells)
        self._placed([f"unlisted {at + 1}" for at in range(total - n_listed)])

    def _weights(self, columns: list[_Column], rows: Codes) -> FloatArray:
        """An error takes a sample's weight with it, so the largest is the item's own."""
        if self.strata:
            return equal_strata(self.metadata.of(self.strata, (self._labels[row] for row in rows)))
        largest = np.zeros(len(self._labels))
        for own in (column.weights for column in columns if column.weights is not None):
            np.maximum(largest[: len(own)], own, out=largest[: len(own)])
        return largest[rows] if largest.any() else np.ones(len(rows))

    def _repeats(self, rows: Codes) -> Repeats | None:
        """A model whose file numbers no repeats has one run."""
        names = [column.rules.seeds[0] for column in self._columns.values() if column.rules.seeds]
        if not names:
            return None
        parts, row_of = [], np.zeros(len(self._labels), np.intp)
        row_of[rows] = np.arange(len(rows))
        for at, column in enumerate(self._columns.values()):
            every = np.arange(len(column.means))
            places, seeds, values = column.seeded or (every, 0 * every, column.means)
            kept = ~np.isnan(values)
            parts.append((row_of[places[kept]], np.full(kept.sum(), at), seeds[kept], values[kept]))
        return Repeats(names[0], *map(np.concatenate, zip(*parts, strict=True)))

    def _about_mean(self, model: str, run: Run, column: _Column) -> Iterator[Note]:
        means, rules = self._padded(column), column.rules
        rows = np.flatnonzero(~np.isnan(means))
        weights = self._weights([column], rows)
        if rules.reported is not None and weights.any():
            mean = float(np.average(means[rows], weights=weights))
            yield from about_mean(model, run.source, mean, rules.reported, rules.rounding)


def equal_strata(labels: Sequence[Any]) -> FloatArray:
    """Weights by which each label counts equally."""
    codes = pd.factorize(np.array(labels, object), use_na_sentinel=False)[0]
    return np.asarray(1 / np.bincount(codes)[codes], np.float64)


def about_mean(model: str, source: str, mean: float, reported: float, rounding: float = 1e-9) -> Iterator[Note]:
    if not math.isclose(reported, mean, rel_tol=1e-6, abs_tol=rounding):
        yield doubt(
            "reported_mean",
            path_text(source) + f" reports {reported:.4g}, while the mean of its samples is {mean:.4g}. Its "
            "task may turn grades into numbers, or sum them up, in a way of its own.",
            f"the mean of {quoted(model)} is not the one in its log",
        )


def _chained(parts: list[Scores]) -> Scores:
    weights = [np.ones(len(part.items)) if part.weights is None else part.weights for part in parts]
    return replace(
        parts[0],
        items=[item for part in parts for item in part.items],
        values=np.concatenate([part.values for part in parts]),
        weights=None if parts[0].weights is None else np.concatenate(weights),
        errors=[error for part in parts for error in part.errors],
    )
