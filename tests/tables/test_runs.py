"""Evaluation runs as their tools write them. tests/runs has real logs, and the means that they report."""

import gzip
import json
import shutil
import tracemalloc

import logs
import numpy as np
import pandas as pd
import pytest
from logs import inspect_archive, inspect_log, inspect_sample, written
from paths import RUNS
from support import answer, assert_names, cautions, codes, note_of, option, refused, run

import rademacher as rd
from rademacher._tables import grid
from rademacher._tables.runs import json_stream

REPORTED = json.loads((RUNS / "expected.json").read_text())["scores"]
GOOD, POOR = [1] * 18 + [0] * 2, [1] * 4 + [0] * 16


def said(frame, code):
    (message,) = (note["message"] for note in frame.attrs["notes"] if note["code"] == code)
    return message


def save_inspect(folder, name, log):
    return written(folder / name, inspect_archive(log) if name.endswith(".eval") else json.dumps(log))


def save_lm_eval(folder, *args, **options):
    for name, text in logs.lm_eval_files(*args, **options).items():
        written(folder / name, text)


@pytest.mark.parametrize("reported", REPORTED, ids=lambda row: f"{row['model']} {row['task']} {row['filter']}")
def test_means_are_those_that_the_tool_reported(reported):
    choice = {"task": reported["task"], "score": reported.get("scorer", reported["metric"])}
    frame = rd.read_runs(RUNS / reported["folder"], **choice, filter=reported["filter"])
    assert len(frame) == reported["items"]
    assert frame[reported["model"]].mean() == pytest.approx(reported["mean"], abs=1e-12)


def test_a_folder_its_files_and_its_frame_give_one_leaderboard():
    from_folder = answer("leaderboard", RUNS / "inspect", "--seed", 0)
    from_files = answer("leaderboard", *sorted((RUNS / "inspect").iterdir()), "--seed", 0)
    from_frame = rd.leaderboard(rd.read_runs(RUNS / "inspect"), rng=0).to_dict()
    assert from_folder["table"] == from_files["table"] == from_frame["table"]
    assert "mockllm/alder" in run("leaderboard", RUNS / "inspect").stdout


def test_errored_samples_and_failed_runs_are_counted():
    frame = rd.read_runs(RUNS / "inspect_errors", task="errors_tolerated")
    assert frame.mean().item() == 0.625
    assert "errored" in said(frame, "errored_samples")
    assert "errors-fatal" in said(rd.read_runs(RUNS / "inspect_errors"), "failed_runs")


def test_filters_are_listed_and_never_pooled():
    filters = {row["filter"] for row in REPORTED if row["task"] == "write_sum"}
    result = run("leaderboard", RUNS / "lm_eval", "--task", "write_sum")
    assert result.exit_code == 2
    assert all(name in result.stderr for name in [*filters, "--filter"])
    with refused("ambiguous", option("filter")):
        rd.read_runs(RUNS / "lm_eval", task="write_sum", filter=sorted(filters))


@pytest.mark.parametrize(
    ("choice", "code"),
    [({"task": "pick"}, "bad_option"), ({"score": "accc"}, "ambiguous"), ({"filter": "strikt"}, "ambiguous")],
)
def test_a_mistyped_choice_gets_what_is_on_offer(choice, code):
    with refused(code, "'pick_sum'"):
        rd.read_runs(RUNS / "lm_eval", **choice)


def test_tasks_count_equally_whatever_their_size(tmp_path):
    save_lm_eval(tmp_path, "lab/a", {"sum": GOOD, "sum_hard": POOR * 3})
    save_lm_eval(tmp_path, "lab/b", {"sum": POOR, "sum_hard": [0, 1] * 30})
    frame = rd.read_runs(tmp_path)
    assert frame.groupby("task").size().to_dict() == {"sum": 20, "sum_hard": 60}
    scores = rd.leaderboard(frame).table["score"].to_dict()
    assert scores == pytest.approx({"lab/a": (0.9 + 0.2) / 2, "lab/b": (0.2 + 0.5) / 2})
    assert rd.read_runs(tmp_path, task="sum").mean().to_dict() == {"lab/a": 0.9, "lab/b": 0.2}


def test_tasks_that_not_every_model_ran_are_listed(tmp_path):
    save_lm_eval(tmp_path, "a", {"one": GOOD, "two": GOOD})
    save_lm_eval(tmp_path, "b", {"one": POOR})
    with refused("ambiguous", "'b'", "'two'", option("task")):
        rd.read_runs(tmp_path)


def test_tasks_in_other_units_are_not_averaged(tmp_path):
    for model in "ab":
        save_lm_eval(tmp_path, model, {"share": GOOD, "points": [7, 3] * 10})
    with refused("ambiguous", "unit"):
        rd.read_runs(tmp_path)


def test_the_harness_says_which_way_a_score_runs(tmp_path):
    save_lm_eval(tmp_path, "often", {"quiz": GOOD}, metric="rude", higher_is_better=False)
    save_lm_eval(tmp_path, "seldom", {"quiz": POOR}, metric="rude", higher_is_better=False)
    frame = rd.read_runs(tmp_path)
    assert rd.leaderboard(frame).winner == "seldom"
    assert rd.leaderboard(frame, higher_is_better=True).winner == "often"
    assert answer("leaderboard", tmp_path, "--higher-is-better")["winner"] == "often"
    assert answer("leaderboard", tmp_path)["winner"] == "seldom"


def test_the_latest_rerun_counts_and_is_named(tmp_path):
    later = "2026-02-01T09-00-00.000000"
    save_lm_eval(tmp_path, "a", {"quiz": POOR}, limit=20)
    save_lm_eval(tmp_path, "a", {"quiz": GOOD}, time=later)
    frame = rd.read_runs(tmp_path)
    assert frame["a"].tolist() == GOOD
    assert later in said(frame, "reruns")


def test_samples_that_were_cut_at_a_line_end_are_refused(tmp_path):
    save_lm_eval(tmp_path, "a", {"quiz": GOOD})
    (samples,) = tmp_path.rglob("samples*")
    samples.write_text("".join(samples.read_text().splitlines(keepends=True)[:-2]))
    with refused("bad_file", 18, 20):
        rd.read_runs(tmp_path)


def test_other_questions_under_the_same_ids_are_refused(tmp_path):
    for model in "ab":
        save_lm_eval(tmp_path, model, {"quiz": GOOD})
    (samples,) = (tmp_path / "b").glob("samples*")
    samples.write_text(samples.read_text().replace('"quiz3"', '"other"'))
    with refused("mismatch", "question"):
        rd.read_runs(tmp_path)


def test_results_without_samples_say_how_to_get_them(tmp_path):
    save_lm_eval(tmp_path, "a", {"quiz": GOOD})
    next(tmp_path.rglob("samples*")).unlink()
    with refused("too_little_data", "log_samples"):
        rd.read_runs(tmp_path)


@pytest.mark.parametrize("name", ["log.eval", "log.json"])
class TestInspect:
    def test_grades_become_numbers(self, tmp_path, name):
        grades = {"C": 1, "I": 0, "P": 0.5, "N": 0, "Yes": 1, "no": 0, "0.25": 0.25, True: 1, 0.75: 0.75}
        frame = rd.read_runs(save_inspect(tmp_path, name, inspect_log("m", list(grades))))
        assert frame["m"].tolist() == list(grades.values())

    def test_a_grade_that_is_no_number_is_refused(self, tmp_path, name):
        with refused("bad_file", "'maybe'"):
            rd.read_runs(save_inspect(tmp_path, name, inspect_log("m", ["C", "maybe"])))

    def test_a_dictionary_gives_a_score_for_each_key(self, tmp_path, name):
        path = save_inspect(tmp_path, name, inspect_log("m", [{"a": 1, "b": "I"}, {"a": 0, "b": "P"}]))
        with refused("ambiguous", "'match.a'", "'match.b'"):
            rd.read_runs(path)
        assert rd.read_runs(path, score="match.b")["m"].tolist() == [0, 0.5]

    def test_epochs_are_averaged_within_an_item_first(self, tmp_path, name):
        errored = inspect_sample(2, None, 2, scores=None, error={"message": "timeout"})
        samples = [inspect_sample(1, "I"), inspect_sample(1, "I", 2), inspect_sample(2, "C"), errored]
        frame = rd.read_runs(save_inspect(tmp_path, name, inspect_log("m", samples)))
        assert frame["m"].tolist() == [0, 1]
        assert_names(note_of(frame, "errored_samples"), "1 sample")

    def test_a_reducer_of_its_own_is_followed(self, tmp_path, name):
        samples = [inspect_sample(1, "I"), inspect_sample(1, "C", 2)]
        log = inspect_log("m", samples, config={"epochs_reducer": ["max"]})
        log["reductions"] = [{"scorer": "match", "reducer": "max", "samples": [{"sample_id": 1, "value": 1}]}]
        assert rd.read_runs(save_inspect(tmp_path, name, log))["m"].tolist() == [1]

    def test_a_mean_other_than_the_logs_is_a_doubt(self, tmp_path, name):
        log = inspect_log("m", "CI")
        log["results"]["scores"] = [{"name": "match", "metrics": {"accuracy": {"value": 0.25}}}]
        assert "reported_mean" in codes(rd.read_runs(save_inspect(tmp_path, name, log)))

    def test_a_later_run_that_failed_does_not_count(self, tmp_path, name):
        save_inspect(tmp_path, f"1{name}", inspect_log("m", "II", day=1))
        save_inspect(tmp_path, f"0{name}", inspect_log("m", "CI", day=2))
        save_inspect(tmp_path, f"2{name}", inspect_log("m", "CC", day=3, status="error"))
        frame = rd.read_runs(tmp_path)
        assert frame["m"].tolist() == [1, 0]
        assert f"0{name}" in said(frame, "reruns")

    def test_a_file_that_was_cut_is_refused(self, tmp_path, name):
        path = save_inspect(tmp_path, name, inspect_log("m", GOOD))
        path.write_bytes(path.read_bytes()[:-40])
        with refused("bad_file"):
            rd.read_runs(path)


@pytest.mark.parametrize("summaries", [True, False])
def test_of_a_member_that_repeats_the_last_counts(tmp_path, summaries):
    log = inspect_log("m", [inspect_sample(1, "I"), inspect_sample(2, "I"), inspect_sample(1, "C")])
    path = written(tmp_path / "log.eval", inspect_archive(log, summaries=summaries))
    assert rd.read_runs(path)["m"].tolist() == [1, 0]


def test_items_that_a_model_lacks_are_refused_or_counted(tmp_path):
    save_inspect(tmp_path, "a.eval", inspect_log("a", GOOD))
    save_inspect(tmp_path, "b.eval", inspect_log("b", POOR[:17]))
    assert "--shared-items" in run("leaderboard", tmp_path).stderr
    found = answer("leaderboard", tmp_path, "--shared-items")
    assert found["n"] == 17
    assert_names(cautions(found)["shared_items"], 3, 20)


def test_helm_keeps_splits_apart_and_passes_over_empty_stats(tmp_path):
    for model, values in {"lab_a": GOOD, "lab_b": POOR}.items():
        stats = logs.helm_stats({"test": values, "valid": [1 - value for value in values[:5]]})
        written(tmp_path / f"mmlu:subject=law,model={model}" / "per_instance_stats.json", json.dumps(stats))
    with refused("ambiguous", "'exact_match'", "'num_tokens'", "'test'", "'valid'"):
        rd.read_runs(tmp_path)
    frame = rd.read_runs(tmp_path, score="exact_match", filter="test")
    assert frame.mean().to_dict() == {"lab_a": 0.9, "lab_b": 0.2}


def test_swe_bench_in_each_of_its_layouts(tmp_path):
    details = {"a": logs.swe_bench_details(GOOD), "b": logs.swe_bench_details(POOR)}
    written(tmp_path / "all.json", json.dumps(details))
    for model, own in details.items():
        written(tmp_path / "each" / model / "per_instance_details.json", json.dumps(own))
        ids = {kind: [item for item in own if own[item]["resolved"] is kind] for kind in (True, False)}
        report = {"total_instances": 20, "resolved_ids": ids[True], "error_ids": ids[False][:1]}
        written(tmp_path / "reports" / f"{model}.json", json.dumps(report | {"unresolved_ids": ids[False][1:]}))
    for name in ("all.json", "each", "reports"):
        assert rd.read_runs(tmp_path / name).mean().to_dict() == {"a": 0.9, "b": 0.2}
    assert answer("leaderboard", tmp_path / "all.json")["winner"] == "a"
    assert answer("leaderboard", tmp_path / "all.json", "--score", "cost")["higher_is_better"] is False


def test_plain_files_are_matched_by_id_and_not_by_order(tmp_path):
    written(tmp_path / "a.csv", "ID;Correct;Answer\nq1;1;x\nq2;0;y\nq3;1;z\n")
    records = [{"id": item, "Correct": item == "q2", "steps": [1, 2]} for item in ("q3", "q2", "q1")]
    written(tmp_path / "b.jsonl.gz", gzip.compress(logs.json_lines(records).encode()))
    expected = pd.DataFrame({"a": [1.0, 0, 1], "b": [0.0, 1, 0]}, pd.Index(["q1", "q2", "q3"], name="item"))
    pd.testing.assert_frame_equal(rd.read_runs(tmp_path), expected)


def test_plain_files_with_several_scores_need_a_choice(tmp_path):
    for model in "ab":
        written(tmp_path / model / "out.csv", "id,seed,bleu,chrf\n1,0,10,5\n1,1,20,5\n2,0,30,6\n2,1,50,6\n")
    with refused("ambiguous", "'bleu'", "'chrf'"):
        rd.read_runs(tmp_path)
    assert rd.read_runs(tmp_path, score="BLEU").to_dict("list") == {"a": [15, 40], "b": [15, 40]}


def test_a_table_beside_logs_is_not_taken_for_a_model(tmp_path):
    shutil.copytree(RUNS / "inspect", tmp_path, dirs_exist_ok=True)
    written(tmp_path / "summary.csv", "id,score\n1,1\n")
    frame = rd.read_runs(tmp_path)
    assert len(frame.columns) == 3
    assert "summary.csv" in said(frame, "other_files")


def test_what_holds_no_runs_is_refused(tmp_path):
    with refused("bad_file", "log"):
        rd.read_runs(tmp_path)
    with refused("bad_file", "absent", "file"):
        rd.read_runs(tmp_path / "absent")


def test_an_archive_is_measured_before_it_expands(tmp_path, monkeypatch):
    monkeypatch.setattr(grid, "MAX_CELLS", 1000)
    log = inspect_log("m", [inspect_sample(1, "C", input=" " * 5_000_000)])
    with refused("too_large"):
        rd.read_runs(save_inspect(tmp_path, "log.eval", log), max_cells=1000)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["log.json", "log.eval", "m.jsonl"])
def test_memory_does_not_follow_the_transcripts(tmp_path, name):
    transcript = "word " * 2000
    if name.startswith("log"):
        save_inspect(
            tmp_path, name, inspect_log("m", [inspect_sample(i, 1, text=transcript) for i in range(4000)])
        )
    else:
        written(
            tmp_path / name, logs.json_lines({"id": i, "score": 1, "text": transcript} for i in range(4000))
        )
    tracemalloc.start()
    try:
        assert rd.read_runs(tmp_path).shape == (4000, 1)
        assert tracemalloc.get_traced_memory()[1] < 4000 * len(transcript) / 3
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("chunk", [1, 7, 65])
def test_the_stream_parses_as_json_does_wherever_its_chunks_end(tmp_path, monkeypatch, chunk):
    monkeypatch.setattr(json_stream, "_CHUNK", chunk)
    rng = np.random.default_rng(0)
    values = [[1e-300, -12345.678e9, 'é"\\😀' * int(n), {"k": [None, True]}, 10**30][n % 5] for n in range(200)]
    whole = {f"key {n}": [values[at] for at in rng.integers(200, size=n)] for n in range(12)}
    with written(tmp_path / "any.json", json.dumps(whole, indent=chunk % 2 or None)).open("rb") as file:
        stream = json_stream.JsonStream(file, "any.json")
        assert {key: list(stream.elements()) for key in stream.members()} == whole


@pytest.mark.parametrize("first", [2**63, 2**70])
def test_ids_too_long_for_a_float_stay_apart(tmp_path, first):
    path = tmp_path / "model.jsonl"
    path.write_text("".join(json.dumps({"id": first + at, "score": at}) + "\n" for at in range(2)))
    scores = rd.read_runs(path)["model"]
    assert {int(item): score for item, score in scores.items()} == {first: 0, first + 1: 1}
