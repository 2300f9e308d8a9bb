"""An exact mean, as the sum of its parts."""

from fractions import Fraction

import numpy as np

from rademacher._core import ExactMean
from rademacher._engine.loop import Job, Run


def add_up(series: str, mean: ExactMean, run: Run, *, threads: bool) -> Fraction:
    part, total = mean.part, _Total(mean.n_parts)
    # Stored parts are of use only to a run that cuts the work in the same way.
    name = f"{series}, exact in {mean.n_parts} parts"
    run.finish(Job(series=name, compute=lambda index, _: part(index), threads=threads, size=1), total)
    return total.value


class _Total:
    def __init__(self, n_parts: int) -> None:
        self.value, self.done, self._n_missing = Fraction(0), np.zeros(n_parts, np.bool_), n_parts

    def enter(self, start: int, stop: int, value: Fraction) -> bytes:
        self.value += value
        self.done[start] = True
        self._n_missing -= 1
        return f"{value.numerator:x}/{value.denominator:x}".encode()

    def restore(self, start: int, stop: int, stored: bytes) -> None:
        numerator, denominator = stored.split(b"/")
        self.enter(start, stop, Fraction(int(numerator, 16), int(denominator, 16)))

    def has_enough(self) -> bool:
        return self._n_missing == 0
