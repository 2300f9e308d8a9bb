"""Files in, checked tables out. Importing this imports pandas."""

from rademacher._tables.csv_file import read_csv
from rademacher._tables.table import Table

__all__ = ["Table", "read_csv"]
