"""From draws of noise to the labels that a pipeline is given."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rademacher._core import FloatArray, InputError, Noise, option, options
from rademacher._core.contracts import Reordering
from rademacher._core.labels import Codes, first_rows
from rademacher._inference.dependence import Dependence
from rademacher._pipelines import autocorrelation, label_weights, own_noise, time_noise
from rademacher._pipelines.rows import Rows
from rademacher.noise import Shift, Shuffle, Signs
from rademacher.noise._shuffle import Unit

NOISES = ("auto", "shuffle", "within", "whole", "blocks", "shift", "signs")
_FEWEST_BLOCKS = 5  # 120 orders, enough for a p-value of 0.01
_EXCHANGEABLE = {
    "row": "any order of the labels would be as likely, as it is for independent rows",
    "row in group": "any order of the labels within a group would be as likely",
    "group": "the groups would be as likely to have one another's labels",
    "period": "the labels would be a stationary series, in time order, whose memory is short beside its length",
}


class Relabelling(NamedTuple):
    """One row a draw: whose label each row takes and, for a flipped number, the sign it gets."""

    sources: Codes
    signs: NDArray[np.int8] | None


class Relabeller:
    def __init__(self, rows: Rows, noise: Noise | str | None) -> None:
        self.rows, self.noise = rows, _chosen(noise, rows)
        self.block = self.noise._block if isinstance(self.noise, Shuffle) else None
        self.too_short_for_blocks = isinstance(noise, str) and noise.casefold() == "blocks" and not self.block
        if rows.dates is not None and self.block:
            assert isinstance(self.noise, Shuffle)
            self.noise = time_noise.InTimeOrder(self.noise, rows.time_order)
        elif type(self.noise) is Shift:
            self.noise = time_noise.shifts(rows)
        if rows.codes.max() == 0:
            raise InputError(
                "Every row has the same label, so there is nothing to learn. Check the target.",
                code="too_little_data",
            )
        if isinstance(self.noise, Reordering):
            self.log_arrangements = self.noise.log_arrangements(rows.codes)
        elif rows.values.ndim > 1:
            raise InputError(
                "Coin flips need one column of labels. Use a shuffle for several.", code="unsupported"
            )
        elif self.is_own and rows.classify and rows.n_classes > 2:
            raise InputError(
                f"Signs cannot choose among {rows.n_classes:,} classes. Use a noise that reorders the rows.",
                code="unsupported",
            )
        else:
            self.log_arrangements = rows.n_units * math.log(rows.n_classes if rows.classify else 2)
        if self.log_arrangements < math.log(1.5):
            advice = "Choose another noise" if rows.groups is None else "Shuffle whole groups instead"
            raise InputError(
                f"{self.noise.name.capitalize()} never change these labels. {advice}.", code="unsupported"
            )
        # Weights made from the labels, such as class weights, would give the real labels away if they stayed.
        self.weights_follow = rows.weights is not None and label_weights.made_from_labels(rows.weights, rows)

    @property
    def is_own(self) -> bool:
        return isinstance(self.noise, own_noise.OwnOrders | own_noise.OwnSigns)

    @property
    def name(self) -> str:
        if self.is_own or isinstance(self.noise, Reordering):
            return self.noise.name
        flips = "sign flips" if not self.rows.classify else "coin flips" if self.rows.n_classes == 2 else "dice"
        return flips if self.rows.groups is None else f"{flips}, one a group"

    @property
    def unit(self) -> Unit | None:
        """What the noise takes to be interchangeable, if that is known."""
        if self.is_own:
            return None
        if isinstance(self.noise, Shuffle):
            return self.noise._unit
        if isinstance(self.noise, Signs):
            return "row" if self.rows.groups is None else "group"
        return "period"

    @property
    def assumption(self) -> str:
        if self.unit is None:
            return (
                f"With nothing to find, the real labels would be as likely as any draw of {self.name}. Those "
                "draws are uniform over a group of rearrangements: no change is one of them, and so is any two "
                "in turn."
            )
        if not isinstance(self.noise, Signs):
            return f"With nothing to find, {_EXCHANGEABLE[self.unit]}."
        chance = (
            "class would be as likely" if self.rows.classify else "target would be as likely as its negative"
        )
        return f"With nothing to find, each {chance}, independently for each {self.unit}."

    def draw(self, seed: int, start: int, stop: int) -> Relabelling:
        rows = self.rows
        if isinstance(self.noise, Reordering):
            return Relabelling(self.noise.draw(seed, start, stop, rows.n), None)
        if not rows.classify:
            signs = self.noise.draw(seed, start, stop, rows.n_units)[:, rows.units]
            return Relabelling(np.broadcast_to(np.arange(rows.n), signs.shape), signs)
        if self.is_own:  # its signs may go together, so they flip the real labels
            flips = self.noise.draw(seed, start, stop, rows.n_units)[:, rows.units] < 0
            return Relabelling(first_rows(rows.codes)[rows.codes ^ flips], None)
        # One throw a group. Rows whose labels differ within a group go on differing.
        apart = rows.codes - rows.codes[first_rows(rows.units)][rows.units]
        throws = _dice(seed, start, stop, rows.n_units, rows.n_classes)[:, rows.units]
        return Relabelling(first_rows(rows.codes)[(throws + apart) % rows.n_classes], None)

    def labels(self, seed: int, index: int) -> tuple[Any, FloatArray | None]:
        """One draw's labels, in the container of the real ones, and its weights."""
        (sources,), signs = self.draw(seed, index, index + 1)
        rows = self.rows
        y = rows.reordered(sources) if signs is None else rows.like_y(rows.values * signs[0])
        return y, rows.weights[sources] if rows.weights is not None and self.weights_follow else rows.weights


def _dice(seed: int, start: int, stop: int, n: int, sides: int) -> NDArray[Any]:
    if sides == 2:
        return Signs().draw(seed, start, stop, n) > 0
    raw = np.random.PCG64(seed).advance(start * n).random_raw((stop - start, n))
    return (raw % np.uint64(sides)).astype(np.intp)


def _chosen(noise: Noise | str | None, rows: Rows) -> Noise:
    if isinstance(noise, Noise):
        is_ours = type(noise).draw in (Shuffle.draw, Shift.draw, Signs.draw, time_noise.SeriesShifts.draw)
        return noise if is_ours else own_noise.checked(noise, rows)
    if not isinstance(noise, str | None):
        options.refuse("noise", f"a Noise, such as Shuffle(...), or one of {NOISES}, not {noise!r:.60}.")
    name = options.one_of("noise", noise or "auto", NOISES)
    name = _usual(rows) if name == "auto" else name
    if name in ("within", "whole"):
        if rows.groups is None:
            raise InputError(
                option("noise", name) + " needs " + option("groups") + ": one for each row.",
                code="conflicting_options",
            )
        return Shuffle(within=rows.groups) if name == "within" else Shuffle(whole=rows.groups)
    if name == "blocks":
        return _blocks(rows)
    return {"shuffle": Shuffle(), "shift": Shift(), "signs": Signs()}[name]


def _usual(rows: Rows) -> str:
    if rows.groups is None:
        return "shuffle" if rows.dates is None else "shift"
    if rows.dates is None:
        return "whole" if rows.one_label_a_group else "within"
    # Groups that are dates, with rows that come and go, hold no series to shift.
    return "shift" if rows.one_label_a_group or rows.series_of_rows is not None else "within"


def is_chosen_for_user(noise: Noise | str | None) -> bool:
    return noise is None or (isinstance(noise, str) and noise.casefold() == "auto")


def keeps_time_order(noise: Noise | str | None) -> bool:
    """Whether this noise is one for a time series."""
    if isinstance(noise, str):
        return noise.casefold() in ("shift", "blocks")
    return isinstance(noise, Shift) or (isinstance(noise, Shuffle) and noise._unit == "period")


def _blocks(rows: Rows) -> Noise:
    """Nothing adds back what these miss, so they suit all the likely dependence, or give way to shifts."""
    likely = autocorrelation.serial_dependence(rows).likely
    found = Dependence(likely, sure=likely)
    length = int(found.block_lengths(rows.n, fewest=_FEWEST_BLOCKS).item())
    return Shuffle(block=length) if found.missed(length).max() <= autocorrelation.MOST_MISSED else Shift()
