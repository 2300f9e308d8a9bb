"""Any log gives a table or an InputError.

`PYTHONPATH=tests/helpers python tests/tables/test_fuzzing_runs.py N` runs N cases of each kind.
"""

import json
import random
import sys
import tempfile
from pathlib import Path

import logs
import pytest
from mutations import ODD_VALUES, changed, flipped, long_run, places, repacked, spoilt
from paths import RUNS

import rademacher as rd

N_CASES = 150
VALUES = [1, 0, 1, 1]
REAL_ARCHIVE = next((RUNS / "inspect_errors").glob("*tolerated*"))
INSPECT = logs.inspect_log("m", ["C", "I", 0.5, True], config={"epochs": 1})
INSPECT["results"]["scores"] = [{"name": "match", "scorer": "match", "metrics": {"mean": {"value": 0.625}}}]
REDUCED = logs.inspect_log("m", [{"a": 1}, {"a": 0}], config={"epochs_reducer": ["max"]})
REDUCED["reductions"] = [{"scorer": "match", "reducer": "max", "samples": [{"sample_id": 1, "value": 1}]}]
DETAILS = logs.swe_bench_details(VALUES)
REPORT = {"total_instances": 3, "resolved_ids": ["x"], "unresolved_ids": ["y"], "error_ids": ["z"]}
RECORDS = [{"id": f"q{at}", "seed": 0, "score": value, "text": "x"} for at, value in enumerate(VALUES)]
HELM = json.dumps(logs.helm_stats({"test": VALUES}))


def real(folder, pattern="*.*", suffix=""):
    return {f"{path.relative_to(folder)}{suffix}": path.read_bytes() for path in sorted(folder.rglob(pattern))}


FOLDERS = {
    "inspect archive": [{"m.eval": logs.inspect_archive(log)} for log in (INSPECT, REDUCED)],
    "inspect json": [{"m.json": json.dumps(log)} for log in (INSPECT, REDUCED)],
    "lm eval": [logs.lm_eval_files("a", {"quiz": VALUES}) | logs.lm_eval_files("b", {"quiz": VALUES}, limit=4)],
    "helm": [{f"quiz:model={model}/per_instance_stats.json": HELM for model in "ab"}],
    "swe bench": [
        {"all.json": json.dumps({"a": DETAILS, "b": DETAILS})},
        {"a.json": json.dumps(DETAILS)},
        {"a.json": json.dumps(REPORT), "b.json": json.dumps(REPORT)},
    ],
    "plain": [
        {"a.jsonl": logs.json_lines(RECORDS), "b.csv": "id,seed,score\nq0,0,1\nq0,1,0\nq1,0,1\n"},
        {"a.json": json.dumps(RECORDS)},
    ],
    "real": [
        real(RUNS / "lm_eval_kinds" / "groups" / "demo__ash"),
        real(RUNS / "lm_eval_kinds" / "bytes"),
        real(RUNS / "promptfoo", "errors.json"),
        real(RUNS / "trec_eval" / "one_measure", suffix=".txt"),
    ],
}


def with_odd_value(data, rng):
    """Still JSON, or JSON Lines, with one field changed."""
    lines = data.splitlines()
    at = rng.randrange(len(lines))
    if found := list(places(stored := json.loads(lines[at]))):
        lines[at] = json.dumps(changed(stored, rng.choice(found), rng.choice(ODD_VALUES))).encode()
    return b"\n".join(lines)


def case(name, data, rng):
    spoil = rng.choice([spoilt, flipped] + [with_odd_value] * 3 * (not name.endswith((".csv", ".txt"))))
    if not name.endswith(".eval"):
        return spoil(data, rng)
    if rng.random() < 0.3:
        return flipped(rng.choice([data, REAL_ARCHIVE.read_bytes()]), rng)
    part = rng.choice(["header", "summaries", "reductions"])
    return repacked(data, lambda member, content: spoil(content, rng) if part in member else content)


def outcome(kind, seed, _=None):
    rng = random.Random(f"{kind} {seed}")
    files = rng.choice(FOLDERS[kind])
    with tempfile.TemporaryDirectory() as folder:
        paths = [logs.written(Path(folder, name), content) for name, content in files.items()]
        path = rng.choice(paths)
        path.write_bytes(case(path.name, path.read_bytes(), rng))
        try:
            frame = rd.read_runs(folder, score="exact_match" if kind == "helm" else None)
        except rd.InputError:
            return "refused"
    assert frame.size
    assert frame.to_csv().encode()
    return "read"


@pytest.mark.slow
@pytest.mark.parametrize("kind", FOLDERS)
def test_any_log_is_read_or_refused(kind):
    assert {outcome(kind, seed) for seed in range(N_CASES)} == {"read", "refused"}


if __name__ == "__main__":
    long_run(outcome, range(int(sys.argv[1])), sys.argv[2:] or FOLDERS)
