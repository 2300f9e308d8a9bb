"""The one way in: files and frames become checked tables. pandas is imported only when one is read.

`formats` makes either a `Grid` of named cells, and `cells` reads their text. `exports` knows the tables of
other tools, `roles` says what each column means, and `shaping` makes a long or transposed grid wide. `intake`
takes those steps in order.
"""

from rademacher._tables.options import Purpose, Reading
from rademacher._tables.read import read_runs, read_table

__all__ = ["Purpose", "Reading", "read_runs", "read_table"]
