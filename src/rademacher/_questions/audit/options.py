"""The options of `audit`."""

from rademacher._options import (
    Choice,
    Factors,
    Field,
    Number,
    Option,
    Options,
    Requirement,
    Series,
    Switch,
    WholeNumber,
)
from rademacher._questions.shared_options import BLOCK, RUN
from rademacher._tables.options import READING

_SOURCES = "a column of FILE, another file, FILE2:COLUMN, one period's return, or a yearly rate such as 5%"

OPTIONS = Options(
    Option(
        "levels",
        Switch(off="--no-levels"),
        "The strategies and benchmark are equity curves.",
        Field(
            "The columns hold",
            "main",
            blank="returns, to be checked",
            words={False: "returns (--no-levels)", True: "equity curves (--levels)"},
        ),
    ),
    Option(
        "benchmark",
        Series(),
        f"What to beat: {_SOURCES}.",
        Field("Benchmark", "main", blank="or 5%"),
        usual="zero",
    ),
    Option(
        "risk_free",
        Series(),
        "The return on cash in each period, given in the same ways.",
        Field(
            "Risk-free rate",
            "main",
            note="A number is one period's return. With % it is a yearly rate.",
            blank="or 2%",
        ),
    ),
    Option(
        "hedge",
        Switch(),
        "Subtract each strategy's own beta times the benchmark.",
        Field("Hedge with the benchmark"),
    ),
    Option(
        "factors",
        Factors(),
        "Test alphas against these: a file, FILE2:A,B or the columns A,B of FILE.",
        Field(
            "Factor columns",
            note="Ctrl-click or ⌘-click for several. Factors in another file need the command line.",
        ),
    ),
    Option(
        "cash_flows",
        Series(may_be_rate=False),
        "With --levels, the money paid in each period, or 0.",
        Field("Cash flows", blank="or 0"),
    ),
    Option(
        "cumulative",
        Switch(),
        "The columns, or with --levels the cash flows, are running totals.",
        Field("Running totals", note="Of profit or, with equity curves, of the cash flows"),
    ),
    Option(
        "turnover",
        Series(may_be_rate=False),
        "The share of capital traded in each period: a file with a column a strategy, one column, or a number.",
        Field(
            "Turnover",
            note="The share of capital traded in a period. A column for each strategy needs the command line.",
            blank="or 0.2",
        ),
    ),
    Option(
        "costs",
        Series(may_be_rate=False),
        "The cost of one unit of turnover, in the returns' units. In decimals, 0.001 is 10 basis points.",
        Field(
            "Costs",
            note="Of one unit of turnover. For returns in decimals, 0.001 is 10 basis points.",
            blank="or 0.001",
        ),
    ),
    Option(
        "control",
        Choice(("fwer", "fdr")),
        "Limit the chance of any false discovery, or their expected share.",
        Field(
            "Error rate",
            "main",
            words={"fwer": "any false discovery (fwer)", "fdr": "share of false discoveries (fdr)"},
            is_about_file=False,
        ),
    ),
    Option(
        "metric",
        Choice(("sharpe", "sharpe_difference", "mean", "ic")),
        "sharpe_difference tests for a higher Sharpe ratio than the benchmark's. ic is for a table of "
        "information coefficients.",
        Field("Measure", "main"),
    ),
    Option(
        "periods_per_year",
        Number(1e-3, 1e12),
        "For display and yearly rates.",
        Field("Periods a year", blank="found"),
        metavar="N",
        usual="from the dates",
    ),
    Option("block", WholeNumber(1), "The bootstrap's block.", BLOCK, metavar="ROWS", usual="from the data"),
    Option(
        "trials",
        Number(1, 1e300),
        "The independent tries of the whole search, if only some were kept.",
        Field("Trials", note="Of the whole search, if only some were kept", blank="all are here"),
        metavar="N",
        usual="all are in FILE",
    ),
    Option(
        "anytime",
        Switch(),
        "Claims that hold however often you look as periods arrive.",
        Field("Valid at every look", note="for strategies that are still running"),
    ),
    Option(
        "compare",
        Switch(),
        "Add the Anti-Serum, deflated Sharpe, SPA and overfitting.",
        Field(
            "Add other methods", note="Anti-Serum, deflated Sharpe, SPA and overfitting", is_about_file=False
        ),
    ),
    Option(
        "require_survivor",
        Requirement(lambda audit: audit.survivors),
        "Exit 1 if no strategy survives.",
        is_keyword=False,
    ),
    *READING,
    *RUN,
)
