"""Files in, checked tables out. pandas is imported only when a file is read."""

from rademacher._tables.read import read_table

__all__ = ["read_table"]
