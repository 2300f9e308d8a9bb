from rademacher._options import Column, Field, Option, Options, Requirement, WholeNumber
from rademacher._tables.options import READING

OPTIONS = Options(
    Option("less", Column(), "Subtract this column.", Field("Column to subtract", "main")),
    Option("trim", WholeNumber(0, 5), "Rows to drop at each end.", Field("Rows to trim")),
    Option("require_wide", Requirement(lambda found: found.width > 5), "Exit 1 if narrow.", is_keyword=False),
    *READING,
)
