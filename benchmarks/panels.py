"""False alarms and power of the default shuffle test at δ = 0.05, on panels and on overlapping targets.

Power is modest because the features move slowly, so that small lags keep much of the signal. Assets that come
and go must pass two readings, which costs more of it.

Give a number of runs as the argument: 1,000 by default, and a fifth as many for power. Any further numbers
choose rows of the table, counting from 0.
"""

import sys
from pathlib import Path

import numpy as np
from sklearn import set_config
from sklearn.linear_model import Ridge, RidgeClassifier

import rademacher as rd

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "helpers"))
from asset_panels import as_arrays, as_frame, numbered, panel

OVERLAP = {"horizon": 12, "lasting": 1}
ALONE = {"horizon": 12, "n_assets": 1, "n_dates": 360}
SHORT = {"lives": (15, 40), "n_assets": 40}
SETTINGS = {
    "A panel, numbers": (as_arrays, 0.3, {"lasting": 1}),
    "A panel, classes, with the dates as 0, 1, 2, …": (numbered, 0.3, {"lasting": 1, "classes": True}),
    "A panel with overlap, numbers": (as_arrays, 1, OVERLAP),
    "The same, assets listed for 30 to 120 months": (as_frame, 1, OVERLAP | {"lives": (30, 120)}),
    "The same, classes, 40 assets listed for 15 to 40": (as_frame, 1, OVERLAP | SHORT | {"classes": True}),
    "One series of 360 months with overlap, numbers": (as_arrays, 1, ALONE),
    "The same, classes": (as_arrays, 1, ALONE | {"classes": True}),
}


def rates(runs, form, signal, settings):
    """Of significant verdicts, and of withheld ones."""
    rng, model = np.random.default_rng(0), RidgeClassifier() if settings.get("classes") else Ridge()
    tests = (
        rd.shuffle_test(model, **form(panel(rng, signal, **settings)), n_draws=39, rng=run)
        for run in range(runs)
    )
    return np.mean([(test.significant, test.withheld) for test in tests], axis=0)


if __name__ == "__main__":
    set_config(assume_finite=True, skip_parameter_validation=True)
    runs, *chosen = [int(word) for word in sys.argv[1:]] or [1000]
    print("| Data | False alarms | Withheld | Signal | Power | Withheld |\n|---|---|---|---|---|---|")
    for at, (name, (form, signal, settings)) in enumerate(SETTINGS.items()):
        if at in chosen or not chosen:
            false, power = (
                " | ".join(f"{rate:.1%}" for rate in rates(count, form, strength, settings))
                for count, strength in ((runs, 0), (runs // 5, signal))
            )
            print(f"| {name} | {false} | {signal} | {power} |", flush=True)
