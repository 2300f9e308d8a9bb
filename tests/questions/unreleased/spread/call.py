import numpy as np

from rademacher._results.call_options import with_options
from rademacher._results.result import by_name

from .options import OPTIONS
from .result import Spread


@with_options(OPTIONS)
def spread(table, *, less=None, trim=0):
    frame = table.frame if less is None else table.frame.sub(table.aside[less], axis=0)
    ordered = np.sort(frame, axis=0)
    widths = ordered[-1 - trim] - ordered[trim]
    return Spread(width=float(widths.max()), table=by_name({"width": widths}, list(frame)))
