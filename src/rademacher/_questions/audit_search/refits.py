"""Cross-validating every candidate, as a job for the engine. A candidate that fails costs only itself."""

import json
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rademacher import _engine
from rademacher._core import FloatArray, Note, learners
from rademacher._core.digests import digest, open_ended_parts
from rademacher._core.phrases import Unsaved, saved
from rademacher._pipelines import attempts
from rademacher._questions.audit_search.jackknife import Jackknife

_LEADING = 2  # a candidate's score and support, which come before its folds' scores and its pseudo-values


class _Part(NamedTuple):
    figures: FloatArray  # one row a candidate, which is NaN if it failed
    remarks: list[str]  # why each failed, or else its first warning, if any


class Refits:
    """Every candidate's figures, and the engine's ledger of them."""

    def __init__(self, n_candidates: int, n_folds: int, n_units: int) -> None:
        self.done = np.zeros(n_candidates, np.bool_)
        self.remarks = [""] * n_candidates
        self._figures = np.full((n_candidates, _LEADING + n_folds + n_units), np.nan)
        self.scores, self.supports = self._figures[:, 0], self._figures[:, 1]
        self.fold_scores, self.values = np.split(self._figures[:, _LEADING:], [n_folds], axis=1)

    @property
    def failed(self) -> list[int]:
        return [int(at) for at in np.flatnonzero(np.isnan(self.scores))]

    def enter(self, start: int, stop: int, value: _Part) -> bytes:
        self._figures[start:stop], self.remarks[start:stop] = value
        self.done[start:stop] = True
        return value.figures.astype("<f8").tobytes() + json.dumps(list(map(saved, value.remarks))).encode()

    def can_restore(self, start: int, stop: int, stored: bytes) -> bool:
        """Whether its figures end where these would, and its remarks start."""
        try:
            return isinstance(json.loads(stored[self._figures[start:stop].nbytes :]), list)
        except ValueError:
            return False

    def restore(self, start: int, stop: int, stored: bytes) -> None:
        figures = np.frombuffer(stored, "<f8", self._figures[start:stop].size).reshape(stop - start, -1)
        for at, (row, remark) in enumerate(
            zip(figures, json.loads(stored[figures.nbytes :]), strict=True), start
        ):
            # A failure is tried again: the last run may have been short of memory, or being stopped.
            if not np.isnan(row[0]):
                self._figures[at], self.done[at] = row, True
                # A checkpoint of an earlier release holds a warning's text after its type.
                self.remarks[at] = Unsaved(remark, remark.partition(":")[0]) if ":" in remark else remark

    def has_enough(self) -> bool:
        return bool(self.done.all())


def refit_all(estimators: list[Any], jackknife: Jackknife, run: _engine.Run) -> tuple[Refits, list[Note]]:
    from sklearn import get_config

    splits, work = jackknife.splits, _Work(estimators, jackknife, get_config())
    refits = Refits(len(estimators), len(splits.folds), splits.n_units)
    series = "candidates" + splits.key
    # A score that has joined the quick ones is left out by finer units than its stored figures were.
    if run.checkpoint and not all(refits.can_restore(*record) for record in list(run.checkpoint.load(series))):
        series += f" of {splits.n_units} units"
        run.note_new_series()
    job = _engine.Job(series=series, compute=work.part, threads=False, label="Fitting")
    notes: list[Note] = []
    if run.checkpoint:
        for record in run.checkpoint.load(job.series):
            refits.restore(*record)
        notes = _confirm(work, refits, run)
    run.finish(job, refits)
    return refits, notes


def _confirm(work: "_Work", stored: Refits, run: _engine.Run) -> list[Note]:
    """No hash sees all that a candidate depends on, so the first that can be fitted must score as it did."""
    for at in range(len(work.estimators)):
        if not np.isnan(score := work.score(at)):
            name = f"score for candidate {at}{work.jackknife.splits.key}"
            return run.confirm(name, score, partial(work.score, at))[1] or _confirm_others(
                work, stored, run, at
            )
    return []


def _confirm_others(work: "_Work", stored: Refits, run: _engine.Run, first: int) -> list[Note]:
    """So must one fold of each stored candidate that brings other code."""
    splits = work.jackknife.splits
    one_fold = replace(work, jackknife=replace(work.jackknife, splits=replace(splits, folds=splits.folds[:1])))
    confirmed = set(map(digest, open_ended_parts(work.estimators[first])))
    for at in map(int, np.flatnonzero(stored.done)):
        parts = set(map(digest, open_ended_parts(work.estimators[at])))
        if parts - confirmed and not np.isnan(score := one_fold.score(at)):
            confirmed |= parts
            name, again = f"first fold's score for candidate {at}", partial(one_fold.score, at)
            if notes := run.require_same(name, float(stored.fold_scores[at, 0]), score, again):
                return notes
    return []


@dataclass(frozen=True, eq=False)
class _Work:
    estimators: list[Any]
    jackknife: Jackknife
    config: dict[str, Any]  # the caller's scikit-learn settings, which a worker lacks

    def score(self, at: int) -> float:
        return float(self.part(at, at + 1).figures[0, 0])

    def part(self, start: int, stop: int) -> _Part:
        from sklearn import config_context

        splits = self.jackknife.splits
        part = _Part(np.full((stop - start, _LEADING + len(splits.folds) + splits.n_units), np.nan), [])
        for row, estimator in zip(part.figures, self.estimators[start:stop], strict=True):
            with config_context(**self.config), learners.repeatable() as warned:
                try:
                    row[:] = np.hstack(self.jackknife.scored(estimator))
                    warning = warned[0].message if warned else None
                    part.remarks.append(learners.cause(warning) if isinstance(warning, Warning) else "")
                except Exception as error:
                    part.remarks.append(attempts.cause(error, warned))
        return part
