"""Survivors put in groups, so that hundreds of variants show as the few distinct ideas that they are."""

import numpy as np
from numpy.typing import NDArray

from rademacher._questions.audit.returns import Returns

ALIKE = 0.5**0.5  # the correlation at which two strategies share half of their variance
_MOST_LEADERS = 1000  # that later survivors are compared with, so that the time stays linear
_BATCH = 256


def grouped(returns: Returns, survivors: NDArray[np.intp]) -> list[list[int]]:
    """`survivors` come strongest first. Each joins the leader that it is most like, or else leads a group."""
    if len(survivors) < 2:
        return [[at] for at in survivors.tolist()]
    directions = _directions(returns, survivors)
    groups: dict[int, list[int]] = {}
    for start in range(0, len(survivors), _BATCH):
        leaders = list(groups)[:_MOST_LEADERS]
        batch = directions[start : start + _BATCH]
        places = np.r_[leaders, start : start + len(batch)].astype(np.intp)
        leads = np.arange(len(places)) < len(leaders)
        for row, correlations in enumerate(_correlations(batch, directions[places])):
            nearest = int(np.where(leads, correlations, -1).argmax())
            if not (leads[nearest] and correlations[nearest] >= ALIKE):
                nearest = len(leaders) + row
                leads[nearest] = True
            groups.setdefault(int(places[nearest]), []).append(int(survivors[start + row]))
    return list(groups.values())


def _correlations(rows: NDArray[np.float32], others: NDArray[np.float32]) -> NDArray[np.float32]:
    """Over the periods that both have, if that is half of the shorter history. A gap holds 0."""
    if rows.all() and others.all():
        return rows @ others.T
    present, others_present = ((each != 0).astype(np.float32) for each in (rows, others))
    shorter = np.minimum(present.sum(axis=1)[:, None], others_present.sum(axis=1))
    lengths = np.sqrt((rows**2 @ others_present.T) * (present @ (others**2).T))
    return np.asarray(rows @ others.T / np.where(2 * present @ others_present.T >= shorter, lengths, np.inf))


def _directions(returns: Returns, chosen: NDArray[np.intp]) -> NDArray[np.float32]:
    """Centred rows of length 1."""
    places = np.full(len(returns.names), -1)
    places[chosen] = np.arange(len(chosen))
    directions = np.empty((len(chosen), returns.width), np.float32)
    for tile in returns.tiles(places >= 0):
        kept = places[tile.at] >= 0
        directions[places[tile.at][kept]] = tile.z[kept] / np.sqrt(tile.n[kept, None] - 1)
    return directions
