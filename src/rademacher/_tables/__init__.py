"""Files in, checked tables out. pandas is imported only when a file is read.

A file becomes a `Grid` of named cells (`formats`), and a grid becomes a `Table` (`table`).
"""

from rademacher._tables.options import DATE_ORDERS, DECIMAL_MARKS, MAX_CELLS, Reading
from rademacher._tables.read import read_table

__all__ = ["DATE_ORDERS", "DECIMAL_MARKS", "MAX_CELLS", "Reading", "read_table"]
