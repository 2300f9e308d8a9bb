"""Which rows the certificates of one call come from, and whether anything forbids them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from rademacher._core import InputError, Note, doubt, info, option, repeats
from rademacher._core.digests import digest
from rademacher._core.labels import Codes
from rademacher._core.options import checked_range
from rademacher._core.phrases import quoted
from rademacher._pipelines import autocorrelation
from rademacher._pipelines.rows import Rows
from rademacher._questions.assess import other_rows
from rademacher._questions.assess.certificates.leakage import copied_rows

_USUAL_TWIN_SHARE = 0.2


@dataclass(frozen=True, eq=False, kw_only=True)
class Samples:
    """The training, held-out and unlabelled rows."""

    rows: Rows  # that the model is fitted to
    test: Rows | None
    unlabelled: Rows | None
    holdout: float | None
    loss_range: tuple[float, float] | None
    independent: bool
    n_repeats: int  # among all the labelled rows that came as one table
    is_ordered: bool  # whether nearby labels there are related
    has_forward_folds: bool
    held_out: Codes = field(default_factory=lambda: np.empty(0, np.intp))

    @classmethod
    def checked(
        cls,
        rows: Rows,
        groups: Any,
        *,
        test: Any,
        holdout: Any,
        unlabelled: Any,
        loss_range: Any,
        independent: bool,
        cv: Any,
    ) -> "Samples":
        for name, given in {"holdout": holdout, "unlabelled": unlabelled}.items():
            if test is not None and given is not None:
                raise InputError(
                    option("test")
                    + " certifies the model that is fitted to every row. Leave out "
                    + option(name)
                    + ".",
                    code="conflicting_options",
                )
        if loss_range is not None and rows.classify:
            raise InputError(
                option("loss_range") + " is for regressors. A classifier's error needs none.",
                code="conflicting_options",
            )
        is_grouped = rows.groups is not None
        like = rows, groups, independent
        return cls(
            rows=rows,
            test=None if test is None else other_rows.held_out_rows(test, *like),
            unlabelled=None if unlabelled is None else other_rows.unlabelled_rows(unlabelled, *like),
            holdout=None if holdout is None else other_rows.checked_share(holdout),
            loss_range=None if loss_range is None else checked_range("loss_range", loss_range),
            independent=independent,
            n_repeats=_repeats_between_units(rows),
            has_forward_folds=type(cv).__name__ == "TimeSeriesSplit",
            is_ordered=not is_grouped and autocorrelation.are_related(rows),
        )

    @property
    def sets_rows_aside(self) -> bool:
        """From the model itself. With unlabelled rows, they are kept from its twin alone."""
        return self.holdout is not None and self.unlabelled is None

    @property
    def splits_rows(self) -> bool:
        return self.holdout is not None or self.unlabelled is not None

    @property
    def may_be_series(self) -> bool:
        """Though the rows have no dates."""
        return self.is_ordered and not self.independent

    @property
    def twin_share(self) -> float:
        return self.holdout or _USUAL_TWIN_SHARE

    def split(self, seed: int) -> "Samples":
        if not (self.holdout and self.sets_rows_aside):
            return self
        train, test, held_out = other_rows.set_aside(self.rows, self.holdout, seed)
        return replace(self, rows=train, test=test, held_out=held_out)

    def hashed(self, input_hash: str) -> str:
        """With the rows that a checkpoint's draws do not depend on."""
        others = self.test or self.unlabelled
        return input_hash if others is None else digest(input_hash, others.X, others.values, others.groups)

    def obstacle(self) -> Note | None:
        """To any certificate."""
        dated = [rows for rows in (self.rows, self.test, self.unlabelled) if rows and rows.dates is not None]
        if dated or (self.has_forward_folds and not self.independent):
            sign = f"rows are dated by {quoted(dated[0].dated_by)}" if dated else "folds run forward in time"
            return info(
                "no_certificate",
                f"No certificate: the {sign}, and no "
                "limit holds for a time series. If the rows are independent all the same, give "
                + option("independent", True)
                + ".",
            )
        if not self.rows.classify and (self.loss_range is None or self.test is None):
            return info(
                "no_certificate",
                "No certificate: a regressor needs held-out rows, as with "
                + option("holdout", 0.2)
                + ", and the range that one row's loss can ever take, in "
                + option("loss_range")
                + ".",
            )
        if self.test is not None and not self.sets_rows_aside:
            if self.rows.groups is not None and self.test.groups is None:
                return info(
                    "no_certificate",
                    "No certificate: the training rows come in groups, so the held-out rows may not be "
                    "independent. Give their groups too, in " + option("test") + ".",
                )
            return copied_rows(
                self.test, self.rows, called="held-out", keyword="test", independent=self.independent
            )
        # After a random split, copies of one subject look just like chance. Only the user can tell.
        if self.n_repeats and not self.independent:
            return info(
                "no_certificate",
                "No certificate while rows repeat. If that is chance, give "
                + option("independent", True)
                + ". Do not drop the repeats: the rest are not a fair sample, and their limit can be false.",
            )
        if self.unlabelled is not None:
            return copied_rows(
                self.unlabelled,
                self.rows,
                called="unlabelled",
                keyword="unlabelled",
                independent=self.independent,
            )
        return None

    def doubts(self) -> Iterator[Note]:
        if self.n_repeats and not self.independent:
            advice = "every figure here flatters the model: give them one name in " + option("groups")
            yield from repeats.repeated_rows_note(self.n_repeats, self.rows.n + len(self.held_out), advice)

    def doubts_of_a_limit(self) -> Iterator[Note]:
        if self.may_be_series:
            yield doubt(
                "autocorrelated_target",
                "Nearby rows have related labels. If they are a time series, they are not independent and the "
                "limit does not hold. If they are merely sorted, give " + option("independent", True) + ".",
                "nearby labels are related, which voids the limit if the rows are a time series",
            )

    def declarations(self) -> Iterator[str]:
        if self.independent and self.n_repeats:
            yield f"The rows that repeat another, {self.n_repeats:,} in all, do so by chance, as was declared."
        if self.splits_rows:
            yield "The rows were split once: the seed and the settings were not chosen by the limit they give."


def _repeats_between_units(rows: Rows) -> int:
    """Copies inside one group do no harm, since it is kept whole and counts once."""
    hashes = repeats.row_hashes(rows.X)
    return len(np.unique(np.column_stack([hashes, rows.units]), axis=0)) - len(np.unique(hashes))
