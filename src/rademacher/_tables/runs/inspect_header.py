"""What the header of one of Inspect's logs declares: its settings, its clusters and its own scores."""

import math
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from rademacher._core.phrases import quoted
from rademacher._tables.runs.run import NO_FILTER, Choice, Run, Samples

_MEANS = ("accuracy", "mean")
_LIMITS = (
    "message_limit",
    "token_limit",
    "token_limit_type",
    "turn_limit",
    "time_limit",
    "working_limit",
    "cost_limit",
)


def run_of(header: dict[str, Any], path: Path, load: Callable[[], Samples]) -> Run:
    about, status = header["eval"], header.get("status", "started")
    config = about.get("config", {})
    # A merged log keeps the time of its first merge as `created`.
    time = datetime.fromisoformat((header.get("stats") or {}).get("completed_at") or about["created"])
    failure = "" if status == "success" else f"its status is {quoted(status)}"
    is_whole = config.get("limit") is None and config.get("sample_id") is None
    size = about.get("dataset", {}).get("samples") if is_whole else None
    return Run(
        model=str(about["model"]),
        task=str(about["task"]),
        source=str(path),
        load=load,
        time=(time.astimezone(UTC) if time.tzinfo else time).isoformat(),
        failure="it has samples that were invalidated" if header.get("invalidated") else failure,
        n_items=float(size or math.inf),
        settings={"model_args": about.get("model_args")},
        conditions=_conditions(about, header.get("plan") or {}) | {name: config.get(name) for name in _LIMITS},
    )


def _conditions(about: dict[str, Any], plan: dict[str, Any]) -> dict[str, Any]:
    """What Inspect itself tells the tasks of a set apart by."""
    steps = plan.get("steps") or []
    roles = about.get("model_roles") or {}
    return {
        **(about.get("model_generate_config") or {}),
        **(plan.get("config") or {}),
        "task_version": about.get("task_version"),
        "task_args": about.get("task_args"),
        "solver": about.get("solver") or " ".join(step["solver"] for step in steps),
        "solver_args": about.get("solver_args"),
        "steps": {str(at): step.get("params_passed", step.get("params")) for at, step in enumerate(steps, 1)},
        "model_roles": {name: list(_under("model", role)) for name, role in roles.items()},
    }


def cluster_keys(header: dict[str, Any]) -> list[str]:
    """The metadata that `stderr`, `ci` or any other metric clusters by, even within `grouped`."""
    about = header["eval"]
    holders = [about, *(about.get("scorers") or ()), *_scores(header)]
    return list(dict.fromkeys(_under("cluster", [holder.get("metrics") for holder in holders])))


def headline(header: dict[str, Any]) -> Choice | None:
    """If the task declares one. Inspect's fallback is merely the first."""
    if not (declared := header["eval"].get("headline_metric")):
        return None
    found = (header.get("results") or {}).get("headline") or declared
    return Choice(_name(found.get("scorer"), found.get("score")), found.get("reducer") or NO_FILTER)


def reported(header: dict[str, Any], reducer: str | None) -> dict[str, tuple[float, str | None]]:
    """Each score's first metric that is a mean, with the key whose groups count equally in it, if any."""
    means, first = (
        dict[str, tuple[float, str | None]](),
        (header["eval"].get("headline_metric") or {}).get("metric"),
    )
    for score in _scores(header):
        metrics = score.get("metrics") or {}
        for key in (
            sorted(metrics, key=lambda key: key != first) if reducer in (None, score.get("reducer")) else ()
        ):
            kind, options = metrics[key].get("name", key), metrics[key].get("params") or {}
            if "group_key" in options:
                is_overall = kind == options.get("all_label", "all")
                kind = (
                    options["metric"]["name"] if is_overall and isinstance(options.get("metric"), dict) else ""
                )
            if kind.rpartition("/")[2] in _MEANS:
                strata = str(options["group_key"]) if options.get("all") == "groups" else None
                means.setdefault(
                    _name(score.get("scorer"), score["name"]), (float(metrics[key]["value"]), strata)
                )
    return means


def _scores(header: dict[str, Any]) -> list[dict[str, Any]]:
    return (header.get("results") or {}).get("scores") or []


def _name(scorer: str | None, score: str | None) -> str:
    return ".".join(dict.fromkeys(filter(None, [scorer, score])))


def _under(key: str, value: Any) -> Iterator[str]:
    """The texts under this key, at any depth."""
    if isinstance(value, dict) and isinstance(value.get(key), str):
        yield value[key]
    for part in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _under(key, part)
