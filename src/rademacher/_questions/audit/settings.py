"""The options of `audit` that say what is tested, and what the claims must hold against."""

from dataclasses import dataclass

from rademacher._core import InputError, option
from rademacher._core.messages import Words
from rademacher._questions.audit.result import Control, Metric

_YEAR_POWERS = {"sharpe": 0.5, "sharpe_difference": 0.5, "mean": 1.0, "ic": 0.0}


@dataclass(frozen=True, kw_only=True)
class Settings:
    metric: Metric
    control: Control
    delta: float
    trials: float | None
    anytime: bool
    compare: bool
    block_was_given: bool

    @property
    def year_power(self) -> float:
        """A score a period is annualised by the periods in a year, to this power."""
        return _YEAR_POWERS[self.metric]

    def check(self, *, has_turnover: bool) -> None:
        others = "The methods that " + option("compare") + " adds "
        problem: Words
        if has_turnover and self.metric == "ic":
            problem = "Information coefficients are no returns, so they bear no costs. Leave out "
            problem += option("turnover")
        elif self.compare and self.metric != "sharpe":
            problem = others + "are about each strategy's own Sharpe ratio. Leave it out, or leave out "
            problem += option("metric")
        elif self.anytime and self.compare:
            problem = others + "hold for one look only. Leave it out, or leave out " + option("anytime")
        elif self.anytime and self.control == "fdr":
            problem = "Only the chance of any false survivor is held at every look. Leave out "
            problem += option("control") + " or " + option("anytime")
        else:
            return
        raise InputError(problem + ".", code="conflicting_options")
