"""Options as the command line spells them."""

import shlex

from rademacher._core.messages import Mention

# The others are the keyword with hyphens.
_FLAGS = {
    "columns": "column",
    "cv": "folds",
    "n_draws": "draws",
    "n_jobs": "jobs",
    "rng": "seed",
    "sample_weight": "weights",
}


def flag_words(option: Mention) -> list[str]:
    flag = _FLAGS.get(option.name, option.name.replace("_", "-"))
    if option.name == "higher_is_better" and option.value is False:
        return ["--lower-is-better"]
    if option.value is False:
        return [f"--no-{flag}"]
    if option.value is None or option.value is True:
        return [f"--{flag}"]
    return [f"--{flag}", str(option.value)]


def as_flag(option: Mention) -> str:
    return shlex.join(flag_words(option))
