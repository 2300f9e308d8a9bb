"""How an option is declared. Its check, its flag, its field in the explorer and its name in messages follow."""

from rademacher._options.kinds import (
    Chance,
    Choice,
    Column,
    Columns,
    Factors,
    Input,
    Kind,
    Number,
    PythonOnly,
    Range,
    Requirement,
    Series,
    Switch,
    Text,
    WholeNumber,
    yearly_rate,
)
from rademacher._options.option import Field, Given, Option, Options

__all__ = [
    "Chance",
    "Choice",
    "Column",
    "Columns",
    "Factors",
    "Field",
    "Given",
    "Input",
    "Kind",
    "Number",
    "Option",
    "Options",
    "PythonOnly",
    "Range",
    "Requirement",
    "Series",
    "Switch",
    "Text",
    "WholeNumber",
    "yearly_rate",
]
