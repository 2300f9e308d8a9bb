"""Who wins, who is tied and who is beaten."""

from collections.abc import Collection, Sequence

from rademacher._core.phrases import roll_call

TIED_OR_BEATEN = "could be the best", "beaten"  # for a figure's key


def standings(names: Collection[str], tied: Sequence[str], winner: str | None) -> list[str]:
    """It takes two to tie, or to lead."""
    could_be_best, word = set(tied), "tied" if len(tied) > 1 else "leads" * (len(names) > 1)
    return ["winner" if name == winner else word if name in could_be_best else "beaten" for name in names]


def first_place(n_entrants: int, tied: Sequence[str], winner: str | None) -> dict[str, str]:
    if n_entrants == 1:
        return {}
    return {"Winner": winner} if winner else {"Winner": "none is clear", "Could be best": roll_call(tied)}
