"""A search's figures and notes: on the rows as they were given, and on any other reading that they allow."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from rademacher import _engine
from rademacher._core import InputError, Note, doubt, info
from rademacher._core.digests import digest
from rademacher._core.messages import words_of
from rademacher._core.phrases import quoted
from rademacher._inference.borderline import DrawCount
from rademacher._questions.audit_search import diagnostics, readings, splits, withholding
from rademacher._questions.audit_search.final_fit import FinalFit, final_fit
from rademacher._questions.audit_search.jackknife import Jackknife
from rademacher._questions.audit_search.limit import Scale
from rademacher._questions.audit_search.pseudo_values import cross_validated
from rademacher._questions.audit_search.refits import Refits, refit_all
from rademacher._questions.audit_search.search import Search
from rademacher._questions.audit_search.selection import Winner, best_of, select


class Findings(NamedTuple):
    refits: Refits
    winner: Winner
    final: FinalFit
    notes: list[Note]
    withheld: Note | None  # why nothing is claimed


@dataclass(frozen=True, eq=False, kw_only=True)
class Inquiry:
    search: Search
    jackknife: Jackknife
    run: _engine.Run
    delta: float
    count: DrawCount
    independent: bool

    def findings(self) -> Findings:
        search, jackknife = self.search, self.jackknife
        rows, split = jackknife.rows, jackknife.splits
        refits, unrepeatable = refit_all(search.estimators, jackknife, self.run)
        if len(refits.failed) == len(search.names):
            raise InputError(
                f"Every candidate failed. The first is {quoted(search.names[0])} ({refits.remarks[0]}).",
                code="model_failed",
            )
        best = best_of(refits.scores, search.own_best)
        small_folds = diagnostics.small_folds(jackknife.scorer, refits.supports[best], split)
        final = final_fit(search.estimators[best], jackknife, pool=bool(small_folds))
        winner = select(
            refits,
            best,
            final,
            split,
            self.run,
            score_range=jackknife.scorer.range,
            n_reachable=search.n_reachable,
            delta=self.delta,
            count=self.count,
        )

        reasons = list(withholding.of_the_verdict(search, refits, winner.blocks, rows, split))
        about_rows: list[Note] = []
        is_plain = not (self.independent or split.is_series or rows.groups is not None or reasons)
        for reading in readings.others(rows, split.folds) if is_plain else ():
            agreed, note = self._on_both(reading, winner, final)
            (about_rows if agreed else reasons).append(note)
            winner = agreed or winner
        no_limit = list(withholding.of_the_limit(rows, split, refits.supports[best], final, small_folds))
        winner = winner.with_no_claim() if reasons else winner.with_no_limit() if no_limit else winner

        tied = tuple(search.names[at] for at in winner.tied)
        notes = [
            *(reasons or no_limit),
            *diagnostics.about_search(search, jackknife.scorer.name),
            *diagnostics.about_candidates(search, refits),
            *(() if reasons else diagnostics.about_own_results(search, refits.scores, best, tied)),
            *about_rows,
            *diagnostics.about_few(rows, split, jackknife.deciding_units(), winner),
            *(() if reasons else diagnostics.about_pooling(small_folds, final)),
            *diagnostics.about_winner(winner, search.names, is_explained=bool(reasons or no_limit)),
            *diagnostics.about_classes(rows, split),
            *search.notes,
            *unrepeatable,
        ]
        return Findings(refits, winner, final, notes, next(iter(reasons), None))

    def _on_both(self, reading: readings.Reading, first: Winner, final: FinalFit) -> tuple[Winner | None, Note]:
        """What holds on both readings, or None if the second scores the best below the first's limit."""
        first_way, note = self.jackknife, reading.note
        if reading.rows is None or not all(first_way.scorer.is_defined_on(test) for _, test in reading.folds):
            return first, note
        # Nothing is claimed of the other tied candidates, so they need not be fitted again.
        again = np.r_[first.best, np.setdiff1d(np.flatnonzero(~np.isnan(first.stderrs)), first.tied)]
        split = splits.of_another_reading(reading.folds, reading.rows, first_way.scorer.most_units, self.run)
        split = replace(split, key=f"{split.key} {digest(again)[:16]}")
        second_way = Jackknife(reading.rows, split, first_way.scorer, first_way.params, first_way.seed)
        refits, _ = refit_all([self.search.estimators[at] for at in again], second_way, self.run)
        if math.isnan(score := float(refits.scores[0])):
            return first, note
        found = f" On folds that allow for that, the best candidate scores {score:.4g}."
        if score < first.lower:
            return None, doubt(note.code, words_of(note) + found, note.brief)
        scored = ~np.isnan(refits.scores)
        second = cross_validated(refits.values[scored], None, split)
        if second.blocks and withholding.has_long_memory(second.blocks):
            return None, doubt(note.code, words_of(note) + " As a series, it is too short.", note.brief)
        scale = Scale(*first_way.scorer.range, float(refits.supports[0]))
        both = readings.borne_out(
            first, final, again, scored, second, scale, self.delta, self.search.n_reachable
        )
        words = f"{note.brief.capitalize()}.{found} The limit and the ties hold both ways."
        return both, info(note.code, words)
