"""The runs of one task, side by side."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rademacher._core import FloatArray, Note, doubt, fault, info
from rademacher._core.phrases import listed, path_text, quoted
from rademacher._tables.formats.json_lines import spelt
from rademacher._tables.runs.run import Choice, Run, Samples
from rademacher._tables.shaping.widening import means_by


class Task:
    """Each run is cut down to one number an item as it comes."""

    def __init__(self, name: str, choice: Choice) -> None:
        self.name, self.choice = name, choice
        self.sources: dict[str, str] = {}
        self.higher_is_better: bool | None = None
        self.n_unscored: dict[str, int] = {}
        self.n_errors: dict[str, int] = {}
        self.most_repeats = 1
        self.notes: list[Note] = []
        self._means: dict[str, FloatArray] = {}
        self._places: dict[str, int] = {}  # by text, since one file's 7 is another's "7"
        self._labels: list[Any] = []
        self._last: tuple[list[Any], NDArray[np.intp]] = [], np.zeros(0, np.intp)
        self._marked: tuple[str, dict[Any, tuple[Any, ...]]] | None = None

    def add(self, run: Run, samples: Samples) -> None:
        scores = samples.scores[self.choice]
        self._require_same_items(run, samples.marks)
        places, values = self._placed(scores.items), np.asarray(scores.values, np.float64)
        if np.isinf(values).any():
            item = quoted(scores.items[int(np.isinf(values).argmax())])
            raise fault(
                run.source, f"has an infinite {quoted(self.choice.score)} for {item}. Correct it", "bad_value"
            )
        means, counts = means_by(places, values)
        self._means[run.model], self.sources[run.model] = means, run.source
        self.n_unscored[run.model], self.n_errors[run.model] = int(len(values) - counts.sum()), samples.n_errors
        self.most_repeats = max(self.most_repeats, int(counts.max(initial=0)))
        self.higher_is_better = scores.higher_is_better
        self.notes += [*samples.notes, *_about_mean(run, means[counts > 0], scores.reported)]

    def frame(self) -> pd.DataFrame:
        """Without the items that no model has a score for."""
        values = np.full((len(self._means), len(self._labels)), np.nan)
        for row, means in zip(values, self._means.values(), strict=True):
            row[: len(means)] = means
        is_numbered = all(type(label) is int for label in self._labels)
        labels = pd.Index(self._labels if is_numbered else list(map(spelt, self._places)), name="item")
        frame = pd.DataFrame(values.T, labels, list(self._means), copy=False)
        if (is_empty := np.isnan(values).all(axis=0)).any():
            where = f" of {quoted(self.name)}" if self.name else ""
            message = (
                f"Left out, as no model has a score for them: the items {listed(labels[is_empty], 6)}{where}."
            )
            self.notes.append(info("unscored_items", message))
            frame = frame[~is_empty]
        return frame.sort_index() if is_numbered else frame

    def _placed(self, items: list[Any]) -> NDArray[np.intp]:
        if items != self._last[0]:  # most runs have the same items in the same order
            texts = list(map(str, items))
            for text, item in zip(texts, items, strict=True):
                if text not in self._places:
                    self._places[text] = len(self._labels)
                    self._labels.append(item)
            self._last = items, np.fromiter(map(self._places.__getitem__, texts), np.intp, len(texts))
        return self._last[1]

    def _require_same_items(self, run: Run, marks: dict[Any, tuple[Any, ...]]) -> None:
        """Items that were shuffled and then numbered have the same ids, and are not the same items."""
        source, known = self._marked = self._marked or (run.source, {})
        if marks == known:
            return
        # One that all the items share, such as an empty target, tells nothing.
        kinds = list(zip(*marks.values(), strict=True))
        telling = [at for at, kind in enumerate(kinds) if len(set(kind)) > 1] or range(len(kinds))
        for item, own in marks.items():
            theirs = known.setdefault(item, own)
            if not any(own[at : at + 1] == theirs[at : at + 1] for at in telling):
                problem = f"has another question than {source} under the id {quoted(item)}"
                raise fault(run.source, f"{problem}. Compare only runs on the same items", "mismatch")


def _about_mean(run: Run, means: FloatArray, reported: float | None) -> Iterator[Note]:
    if (
        reported is not None
        and len(means)
        and not math.isclose(reported, means.mean(), rel_tol=1e-6, abs_tol=1e-9)
    ):
        yield doubt(
            "reported_mean",
            path_text(run.source) + f" reports a mean of {reported:.4g}, while its samples give "
            f"{means.mean():.4g}. Its task may turn grades into numbers in a way of its own.",
            f"the mean of {quoted(run.model)} is not the one in its log",
        )
