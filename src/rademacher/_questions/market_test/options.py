"""The options of `market_test`."""

from rademacher._options import Input, Number, Option, Options, Text
from rademacher._questions.monte_carlo import REQUIRE_SIGNIFICANT, STOPPING, TIMEOUT
from rademacher._questions.shared_options import RUN
from rademacher._tables.options import READING

OPTIONS = Options(
    Option(
        "research",
        Input(),
        "A function that takes the prices as a pandas frame, and returns the best annualised Sharpe ratio.",
        alias="--model",
        metavar="FILE.py:NAME",
        is_keyword=False,
    ),
    Option(
        "command",
        Text(),
        "Research in any language, run without a shell. It gets a CSV file's path in place of {}, or last, "
        "and prints its score on its last line.",
        metavar="LINE",
        is_keyword=False,
    ),
    TIMEOUT,
    Option(
        "metric",
        Text(),
        "The name of the score, if it is no annualised Sharpe ratio. It then gets the p-value alone.",
        metavar="NAME",
    ),
    Option(
        "periods_per_year",
        Number(1e-3, 1e12),
        "What the research annualises by.",
        metavar="N",
        usual="from the dates",
    ),
    *STOPPING,
    REQUIRE_SIGNIFICANT,
    # The research gets the table in the shape that it has.
    *(option for option in READING if option.name not in ("long", "transpose")),
    *RUN,
)
