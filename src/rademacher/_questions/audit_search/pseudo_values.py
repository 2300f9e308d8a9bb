"""The candidates' pseudo-values as estimates: of each one's own score, and of the gaps between them."""

from dataclasses import dataclass, replace

from rademacher._core import FloatArray
from rademacher._inference.designs.blocks import Blocks, blocks_for, blocks_for_gaps
from rademacher._inference.designs.clusters import Design, independent
from rademacher._inference.statistics.estimates import Estimates, of_rows
from rademacher._questions.audit_search.splits import Splits

# Row i trains the model that predicts row j, and j the one that predicts i. What the pair adds to the score is
# thus counted twice, which doubles its variance in a way that no resample of the predictions can see.
PAIRS_COUNT_TWICE = 2.0


@dataclass(frozen=True, eq=False)
class CrossValidated:
    own: Estimates
    paired: Estimates  # with the noise of fitting too
    blocks: Blocks | None  # of the best candidate's scores, in a series


def cross_validated(values: FloatArray, fold_scores: FloatArray | None, splits: Splits) -> CrossValidated:
    """`values` has one row a candidate, whose mean is its score, and the best comes first."""
    units, blocks = independent(values.shape[1]), None

    def estimates(design: Design) -> Estimates:
        found = of_rows(values.copy(), design)
        size = min(found.effective_size, splits.effective_units)
        return replace(found, effective_size=size, dof=size - 1)

    if splits.is_series:
        blocks = blocks_for(units, values[:1], splits.periods_a_unit)
        own, paired = estimates(blocks), estimates(blocks_for_gaps(units, values, splits.periods_a_unit))
    else:
        own = paired = estimates(units)
    paired = replace(paired, sums=paired.sums * PAIRS_COUNT_TWICE**0.5, replicates=fold_scores)
    return CrossValidated(own, paired, blocks)
