"""How much of this result could noise alone have produced?"""

from typing import TYPE_CHECKING

# A running program gets these on first use, so that `rademacher --help` waits for none of them.
if TYPE_CHECKING:
    from rademacher import classes, noise, theory
    from rademacher._core import InputError, Note
    from rademacher._questions.assess import Assessment, Comparison, assess
    from rademacher._questions.audit import Audit, audit
    from rademacher._questions.audit_search import SearchAudit, audit_search
    from rademacher._questions.bound import Bound, bound
    from rademacher._questions.complexity import Complexity, complexity
    from rademacher._questions.gate import Gate, gate
    from rademacher._questions.leaderboard import Leaderboard, leaderboard
    from rademacher._questions.market_test import MarketTest, market_test
    from rademacher._questions.shuffle_test import ShuffleTest, shuffle_test
    from rademacher._questions.verify import Verification, verify
    from rademacher._results.loading import load
    from rademacher._results.report import report
    from rademacher._tables import read_runs, read_table
    from rademacher.classes import (
        Finite,
        Fitted,
        Halfplanes,
        Intervals,
        Kernel,
        Linear,
        Lipschitz,
        Monotone,
        Stumps,
        Thresholds,
        Trees,
    )
    from rademacher.noise import Gaussian, Halves, Shift, Shuffle, Signs

__version__ = "0.1.0"

__all__ = [
    "Assessment",
    "Audit",
    "Bound",
    "Comparison",
    "Complexity",
    "Finite",
    "Fitted",
    "Gate",
    "Gaussian",
    "Halfplanes",
    "Halves",
    "InputError",
    "Intervals",
    "Kernel",
    "Leaderboard",
    "Linear",
    "Lipschitz",
    "MarketTest",
    "Monotone",
    "Note",
    "SearchAudit",
    "Shift",
    "Shuffle",
    "ShuffleTest",
    "Signs",
    "Stumps",
    "Thresholds",
    "Trees",
    "Verification",
    "assess",
    "audit",
    "audit_search",
    "bound",
    "classes",
    "complexity",
    "gate",
    "leaderboard",
    "load",
    "market_test",
    "noise",
    "read_runs",
    "read_table",
    "report",
    "shuffle_test",
    "theory",
    "verify",
]

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        from importlib import import_module
        from pkgutil import iter_modules

        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        if name in ("classes", "noise", "theory"):  # the package's own modules ask for these as they load
            return import_module(f"{__name__}.{name}")
        # All at once, since `load` knows only the results of the questions that have been imported.
        folders = iter_modules(import_module(f"{__name__}._questions").__path__)
        questions = [f"_questions.{found.name}" for found in folders if found.ispkg]
        for home in ("_core", "_tables", "classes", "noise", "_results.loading", "_results.report", *questions):
            offered = vars(import_module(f"{__name__}.{home}"))
            globals().update({public: offered[public] for public in __all__ if public in offered})
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*__all__, *(name for name in globals() if name.startswith("_"))})
