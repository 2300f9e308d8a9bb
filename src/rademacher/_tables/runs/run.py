"""One model's run of one task, as every tool's reader gives it, and the runs of one task side by side."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rademacher._core import FloatArray, Note, doubt, fault, info
from rademacher._core.labels import folded
from rademacher._core.phrases import listed, path_text, quoted
from rademacher._tables.formats.json_lines import spelt
from rademacher._tables.options import Reading
from rademacher._tables.shaping.repeats import means_by

NO_FILTER = "none"


class Choice(NamedTuple):
    score: str
    filter: str = NO_FILTER


@dataclass(frozen=True, kw_only=True)
class Wanted:
    tasks: tuple[str, ...] = ()
    scores: tuple[str, ...] = ()
    filters: tuple[str, ...] = ()
    reading: Reading = field(default_factory=Reading)
    may_lack: bool = True  # whether a model may have no score for an item

    def allows(self, choice: Choice) -> bool:
        return is_among(choice.score, self.scores) and is_among(choice.filter, self.filters)


@dataclass(kw_only=True)
class Scores:
    """One value a sample, with NaN for none. An item comes once for each of its repeats."""

    items: list[Any]
    values: Sequence[float] | FloatArray
    reported: float | None = None  # the tool's own mean
    higher_is_better: bool | None = None


@dataclass(kw_only=True)
class Samples:
    scores: dict[Choice, Scores] = field(default_factory=dict)
    offered: list[Choice] = field(default_factory=list)  # with those that were not wanted, and so not kept
    unusable: dict[str, str] = field(default_factory=dict)  # why, by the score's name
    n_errors: int = 0
    marks: dict[Any, tuple[Any, ...]] = field(default_factory=dict)  # any one of which shows which item it is
    notes: list[Note] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Run:
    model: str
    task: str  # empty if the tool does not say
    source: str
    load: Callable[[], Samples]
    time: str = ""  # which sorts as the runs were made
    failure: str = ""  # why it did not finish
    settings: Mapping[str, Any] = field(default_factory=dict)


def is_among(name: str, wanted: Sequence[str]) -> bool:
    """Anything is among nothing in particular."""
    return not wanted or folded(name) in map(folded, wanted)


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
    if reported is None or not len(means):
        return
    if not math.isclose(reported, means.mean(), rel_tol=1e-6, abs_tol=1e-9):
        yield doubt(
            "reported_mean",
            path_text(run.source) + f" reports a mean of {reported:.4g}, while its samples give "
            f"{means.mean():.4g}. Its task may turn grades into numbers in a way of its own.",
            f"the mean of {quoted(run.model)} is not the one in its log",
        )
