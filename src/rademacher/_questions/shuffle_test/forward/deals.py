"""Dealing the rows into blocks, and the shuffles of each block's labels that a noise allows."""

from dataclasses import dataclass

import numpy as np

from rademacher._core import InputError, option
from rademacher._core.contracts import Reordering
from rademacher._core.labels import Codes, first_rows, is_constant_within
from rademacher._pipelines.null_labels import Relabeller
from rademacher._questions.shuffle_test.forward.law import WEIGHTS
from rademacher.noise import Shift, Shuffle

N_BLOCKS = len(WEIGHTS) + 1
USE_REFITS = "Leave out " + option("method") + ", to refit on each draw of noise."


@dataclass(frozen=True, eq=False)
class Block:
    rows: Codes  # in the order that the model gets them
    units: Codes  # for each of those rows, its place among the things that have one label each
    labels: Codes  # of the units
    strata: Codes  # of the units. No label leaves its own
    noise: Reordering  # of the units

    @property
    def can_tell(self) -> bool:
        return not is_constant_within(self.labels, self.strata)


def suits(relabeller: Relabeller) -> bool:
    """Whether the proof covers this noise."""
    noise, rows = relabeller.noise, relabeller.rows
    if type(noise) is not Shuffle or relabeller.unit == "period" or rows.values.ndim > 1:
        return False
    return relabeller.unit != "group" or is_constant_within(rows.codes, _groups(relabeller))


def require_suited(relabeller: Relabeller) -> None:
    if suits(relabeller):
        return
    start, advice = option("method", "forward") + " has no proof for ", USE_REFITS
    if relabeller.rows.values.ndim > 1:
        case = "a target of several columns"
    elif relabeller.unit == "period":
        case = "a time series, whose earlier labels tell of later ones"
        if relabeller.rows.dates is not None:
            advice += " If the dates are incidental, give " + option("independent", True) + "."
    else:
        case = relabeller.name + " whose labels vary" * (type(relabeller.noise) is Shuffle)
    raise InputError(start + f"{case}. " + advice, code="unsupported")


def at_random(relabeller: Relabeller, rng: np.random.Generator) -> list[Block] | None:
    """Groups stay whole. It is None if the rows are too few for any shuffle to tell."""
    codes, groups = relabeller.rows.codes, _groups(relabeller)
    is_within = relabeller.unit == "row in group"
    # Dealt in this order, each block gets its share of each label or, where labels vary, of the rows.
    keys = codes[first_rows(groups)]
    if is_within:  # groups whose labels vary go last, so that no seed decides which blocks can tell
        keys = np.bincount(groups) + len(codes) * (np.bincount(groups, codes != keys[groups]) > 0)
    if len(keys) < N_BLOCKS:
        return None
    block_of = np.empty(len(keys), np.intp)
    block_of[np.lexsort((rng.permutation(len(keys)), keys))] = np.arange(len(keys)) % N_BLOCKS
    # A new order, since the model must not learn the labels from the deal's, or from a sorted file's.
    order, blocks = rng.permutation(len(codes)), []
    for at in range(N_BLOCKS):
        rows = order[block_of[groups[order]] == at]
        members = np.unique(groups[rows], return_inverse=True)[1]
        if is_within:
            blocks.append(Block(rows, np.arange(len(rows)), codes[rows], members, Shuffle(within=members)))
        else:
            labels = codes[rows[first_rows(members)]]
            blocks.append(Block(rows, members, labels, np.zeros_like(labels), Shuffle()))
    return blocks if any(block.can_tell for block in blocks[1:]) else None


def for_second_reading(relabeller: Relabeller, rng: np.random.Generator) -> list[Block] | None:
    """One series is cut into stretches of time, and each is shifted. That can only take a verdict away."""
    rows = relabeller.rows
    if suits(relabeller):
        return at_random(relabeller, rng)
    is_one_series = rows.groups is None and (rows.dates is None or rows.dates.max() + 1 == rows.n)
    if relabeller.unit != "period" or not is_one_series or rows.n < N_BLOCKS:
        return None
    blocks = [
        Block(part, np.arange(len(part)), rows.codes[part], np.zeros_like(part), Shift())
        for part in np.array_split(rows.time_order, N_BLOCKS)
    ]
    return blocks if any(block.can_tell for block in blocks[1:]) else None


def _groups(relabeller: Relabeller) -> Codes:
    """Those of the noise, or else each row alone."""
    assert isinstance(relabeller.noise, Shuffle)
    groups = relabeller.noise._groups
    return np.arange(relabeller.rows.n) if groups is None else groups
