"""The user's research, run on the real prices and on each draw of noise."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from rademacher import _engine
from rademacher._core import FloatArray, Note
from rademacher._pipelines import attempts
from rademacher._pipelines.refit import NotANumber, UserFunction
from rademacher._questions.market_test.containers import Container
from rademacher._questions.market_test.kernels import Flips
from rademacher._questions.market_test.markets import N_QUARTERS, NoiseMarkets


@dataclass(frozen=True, eq=False)
class Research:
    function: UserFunction
    markets: NoiseMarkets
    container: Container
    seed: int

    def real_score(self) -> tuple[float, list[Note]]:
        seed = _engine.real_seed(self.seed)

        def work() -> float:
            try:
                return self.function(seed, self.container.filled(self.markets.real.copy()))
            except NotANumber as error:
                error.advice = " Have it skip rules with no trades, and periods with no price."
                raise

        return attempts.on_real_labels(work, seed, "The research", data="prices")

    def on_noise(self, less_drift: float = 0.0) -> _engine.Job:
        """With `less_drift`, each draw has the coins and the seed that it has without."""
        series = f"draws, less {less_drift:g} of the drift" if less_drift else "draws"
        return self._job(series, partial(self._flipped, less_drift))

    def on_new_luck(self) -> _engine.Job:
        return self._job("draws with new luck", self._new_luck)

    def on_fair_games(self) -> _engine.Job:
        return self._job("fair games", partial(self._fair_game, None))

    def on_quarters(self) -> list[_engine.Job]:
        """Fair games that move in one quarter of the history alone, from the latest back."""
        quarters = reversed(range(N_QUARTERS))
        return [self._job(f"fair games in quarter {at}", partial(self._fair_game, at)) for at in quarters]

    def _job(self, series: str, market: Callable[[Flips, int], FloatArray]) -> _engine.Job:
        compute = partial(self._scores, market)
        return _engine.Job(series=series, compute=compute, threads=False, label="Searching noise markets")

    def _flipped(self, less_drift: float, coins: Flips, seed: int) -> FloatArray:
        return self.markets.flipped(coins, less_drift)

    def _new_luck(self, coins: Flips, seed: int) -> FloatArray:
        return self.markets.flipped(coins, new_luck=True)

    def _fair_game(self, quarter: int | None, coins: Flips, seed: int) -> FloatArray:
        return self.markets.fair_game(coins, self.markets.coins(seed, 0, 1)[0], quarter)

    def _scores(self, market: Callable[[Flips, int], FloatArray], start: int, stop: int) -> _engine.Scores:
        coins = self.markets.coins(self.seed, start, stop)

        def score(index: int, seed: int) -> float:
            return self.function(seed, self.container.filled(market(coins[index - start], seed)))

        seeds = _engine.learner_seeds(self.seed, start, stop).tolist()
        return attempts.on_noise(score, range(start, stop), seeds, 1)
