"""How a table's rows depend on each other, and the designs that follow from that."""

from dataclasses import dataclass

from rademacher._core import FloatArray, Note
from rademacher._core.labels import Codes
from rademacher._inference.designs.blocks import blocks_for, blocks_for_gaps, blocks_of, checked_block
from rademacher._inference.designs.clusters import Design
from rademacher._inference.designs.folds import as_folds


@dataclass(frozen=True, eq=False, kw_only=True)
class Units:
    codes: Codes  # each row's unit
    weights: FloatArray  # of the rows, with a mean of 1 in each benchmark
    benchmarks: Codes
    benchmark_names: tuple[str, ...] = ()
    n_items: int
    n_groups: int | None = None
    times: Codes | None = None  # each row's place among the dates, if rows are to go in blocks
    block: int | None = None
    folds: int | None = None
    doubt: Note | None = None  # why there can be no verdict
    notes: tuple[Note, ...] = ()

    def designs(self, influence: FloatArray, block: int | None) -> tuple[Design, Design]:
        """For the gaps between models, and for each model's own score. A given `block` is taken on trust.

        What the models share cancels in their gaps, so each of the two gets the blocks that it needs.
        """
        units = self.codes if self.times is None else self.times
        design = Design(units=units, weights=self.weights, strata=self.benchmarks, n_items=self.n_items)
        if self.folds:
            design = as_folds(design, self.folds)
        elif self.times is not None and block is not None:
            design = blocks_of(design, 1 if block == 1 else checked_block(block, len(design.sizes)))
        elif self.times is not None:
            return blocks_for_gaps(design, influence), blocks_for(design, influence)
        return design, design
