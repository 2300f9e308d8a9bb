"""A log's score is its tool's own, and the clusters, weights and settings that it declares are used.

The tools themselves wrote the logs in tests/runs, by the scripts in tests/runs/makers.
"""

import json
import shutil

import logs
import numpy as np
import pandas as pd
import pytest
from logs import inspect_log, inspect_sample, written
from paths import FAULTS, RUNS
from support import answer, assert_names, codes, note_of, option, refused, run_or_raise

import rademacher as rd
from rademacher._tables.runs.board import read_board
from rademacher._tables.runs.run import Wanted

INSPECT, LM_EVAL, PROMPTFOO, TREC = (
    RUNS / name for name in ("inspect_kinds", "lm_eval_kinds", "promptfoo", "trec_eval")
)
GOOD, POOR = [1] * 18 + [0] * 2, [1] * 4 + [0] * 16
ASH_AND_ELM = {"mockllm/ash": 9 / 12, "mockllm/elm": 5 / 12}


def ranked(path, **choices):
    """The command and Python must agree, and find no fault with the tool's own figure."""
    board = rd.leaderboard(rd.read_runs(path, **choices), rng=0, n_draws=199)
    flags = [word for name, value in choices.items() for word in (f"--{name}", value)]
    paths = path if isinstance(path, list) else [path]
    assert (
        answer("leaderboard", *paths, *flags, "--seed", 0, "--draws", 199)["table"] == board.to_dict()["table"]
    )
    assert "reported_mean" not in codes(board)
    return board


def scores(path, **choices):
    return pytest.approx(ranked(path, **choices).table["score"].to_dict(), abs=1e-4)


def save_inspect(folder, *each):
    for at, log in enumerate(each):
        written(folder / f"{at}.json", json.dumps(log))
    return folder


def save_lm_eval(folder, model, values, *, day=5, **changes):
    """`changes` are to the results."""
    files = logs.lm_eval_files(model, {"quiz": values}, time=f"2026-01-{day:02}T10-00-00.000000")
    for name, text in files.items():
        written(folder / name, json.dumps(json.loads(text) | changes) if "results" in name else text)


def harness_scores(folder, task, key="acc,none"):
    results = [json.loads(path.read_text()) for path in folder.rglob("results_*")]
    return {each["model_name"]: each["results"][task][key] for each in results}


class TestGroupsOfTasks:
    @pytest.mark.parametrize("choice", [{}, {"task": "quizbank"}])
    def test_a_group_weighs_by_size(self, choice):
        assert scores(FAULTS / "lm_eval_group_quizbank", **choice) == {"lab/heron": 0.6944, "lab/otter": 0.6194}

    @pytest.mark.parametrize("task", ["all", "rest"])
    def test_each_of_two_nested_groups_is_weighted_as_its_config_says(self, task):
        assert scores(LM_EVAL / "groups", task=task) == harness_scores(LM_EVAL / "groups", task)

    def test_a_score_that_the_group_does_not_report_is_weighted_alike(self):
        assert scores(LM_EVAL / "groups", score="acc_norm") == harness_scores(LM_EVAL / "groups", "all")

    def test_a_group_is_one_benchmark_beside_another_task(self):
        law, rest = (harness_scores(LM_EVAL / "groups", task) for task in ("law", "rest"))
        board = rd.leaderboard(rd.read_runs(LM_EVAL / "groups", task=["law", "rest"], score="acc"))
        assert board.table["score"].to_dict() == pytest.approx({one: (law[one] + rest[one]) / 2 for one in law})

    def test_no_item_counts_twice(self):
        with refused("ambiguous", "'art'", option("task")):
            rd.read_runs(LM_EVAL / "groups", task=["rest", "art"])

    def test_a_group_with_no_score_of_its_own_only_names_its_tasks(self, tmp_path):
        for name, text in logs.lm_eval_files("a", {"x": GOOD, "y": POOR * 2, "z": POOR}).items():
            more = {"group_subtasks": {"both": ["x", "y"]}}
            written(tmp_path / name, json.dumps(json.loads(text) | more) if "results" in name else text)
        assert rd.read_runs(tmp_path, task="both").groupby("task").size().to_dict() == {"x": 20, "y": 40}

    def test_a_lost_subtask_is_a_doubt(self, tmp_path):
        shutil.copytree(FAULTS / "lm_eval_group_quizbank", tmp_path, dirs_exist_ok=True)
        for path in list(tmp_path.rglob("samples_quizbank_art*")):
            path.unlink()
        assert {"failed_runs", "reported_mean"} <= set(codes(rd.read_runs(tmp_path)))

    def test_inspects_groups_may_count_equally(self):
        assert scores(INSPECT / "grouped") == {"mockllm/ash": 0.625, "mockllm/elm": 0.3125}

    def test_bits_per_byte_is_a_loss_weighted_by_bytes(self):
        board = ranked(LM_EVAL / "bytes")
        expected = harness_scores(LM_EVAL / "bytes", "prose", "bits_per_byte,none")
        assert (board.table["score"].to_dict(), board.best) == (pytest.approx(expected), "demo/ash")


class TestMetadata:
    def test_a_declared_cluster_is_used(self):
        board = ranked(FAULTS / "inspect_clustered")
        assert (board.n_groups, board.winner) == (30, None)
        assert ranked(INSPECT / "clustered").n_groups == 6

    @pytest.mark.parametrize(
        ("path", "choices", "n_groups"),
        [
            (INSPECT / "headline", {"groups": "passage"}, 6),
            (LM_EVAL / "groups", {"groups": "Pair", "task": "law", "score": "acc"}, 6),
        ],
    )
    def test_any_key_can_be_the_group(self, path, choices, n_groups):
        assert ranked(path, **choices).n_groups == n_groups

    def test_any_key_can_be_the_weight(self):
        words = 1 + np.arange(12) % 3
        expected = {"mockllm/ash": words[:9].sum() / 24, "mockllm/elm": words[:5].sum() / 24}
        assert scores(INSPECT / "grouped", weights="words") == expected

    @pytest.mark.parametrize(
        ("choice", "refusal"),
        [
            ({"groups": "pasage"}, refused("bad_option", "'passage'", option("groups"))),
            ({"weights": "subject"}, refused("bad_value", "'law'", option("weights"))),
        ],
    )
    def test_a_key_that_will_not_serve_is_refused(self, choice, refusal):
        with refusal:
            rd.read_runs(INSPECT / "clustered", **choice)

    def test_only_what_every_run_says_alike_is_a_slice(self, tmp_path):
        def log(model, turns):
            about = [{"topic": f"t{at % 4}", "turns": at % turns, "serial": at} for at in range(20)]
            return inspect_log(model, [inspect_sample(at, 1, metadata=own) for at, own in enumerate(about)])

        table = read_board([str(save_inspect(tmp_path, log("a", 2), log("b", 3)))], Wanted(), for_call=True)
        assert {name: table.roles[name].role for name in table.found} == {"topic": "slice"}
        with refused("mismatch", "'turns'"):
            rd.read_runs(tmp_path, groups="turns")

    def test_each_task_has_its_own_clusters(self, tmp_path):
        declared = {"metrics": [{"name": "grouped", "options": {"metric": {"params": {"cluster": "doc"}}}}]}
        samples = [inspect_sample(at, value, metadata={"doc": at // 2}) for at, value in enumerate(GOOD)]
        tasks = {"x": declared, "y": declared, "z": {}}
        each = [inspect_log(model, samples, task=task, **own) for model in "ab" for task, own in tasks.items()]
        assert ranked(save_inspect(tmp_path, *each)).n_groups == 10 + 10 + 20

    def test_a_declared_headline_settles_the_score(self):
        assert_names(note_of(rd.read_runs(INSPECT / "headline"), "runs"), "'includes'")


class TestSettings:
    def test_a_sweep_gives_a_candidate_for_each_value(self):
        efforts = {"high": 0.8125, "medium": 0.7, "low": 0.375}
        expected = {f"acme/heron (reasoning_effort={effort})": mean for effort, mean in efforts.items()}
        assert scores(FAULTS / "inspect_effort_sweep") == expected | {"acme/otter": 0.75}

    @pytest.mark.parametrize(("name", "n_left"), [("acme/heron", 1), ("acme/heron (reasoning_effort=low)", 3)])
    def test_a_model_or_one_of_its_candidates_can_be_left_out(self, name, n_left):
        assert rd.read_runs(FAULTS / "inspect_effort_sweep", exclude=name).shape[1] == n_left

    def test_revisions_are_ranked_apart_and_their_shards_joined(self):
        expected = {"demo/ash (revision=final)": 11 / 12, "demo/ash (revision=step100)": 7 / 12}
        assert scores(LM_EVAL / "revisions", score="acc") == expected

    def test_a_name_holds_no_secret(self, tmp_path):
        each = [
            inspect_log(
                "m", GOOD, model_args={"dsn": word}, task_args={"password": word, "system": f"Be {word}"}
            )
            for word in ("swordfish", "opensesame")
        ]
        saved = json.dumps(ranked(save_inspect(tmp_path, *each)).to_dict())
        assert ("dsn=#2" in saved, "swordfish" in saved, "opensesame" in saved) == (True, False, False)

    def test_speed_makes_no_other_candidate_and_seeds_are_repeats(self, tmp_path):
        save_lm_eval(tmp_path, "m", [0] * 20, day=1, config={"model_args": "batch_size=8", "random_seed": 0})
        save_lm_eval(tmp_path, "m", GOOD, day=2, config={"model_args": {"batch_size": 1}, "random_seed": 0})
        save_lm_eval(tmp_path, "m", POOR, day=3, config={"random_seed": 1})
        assert rd.read_runs(tmp_path).mean().to_dict() == {"m": 0.55}

    @pytest.mark.parametrize(
        ("key", "change"),
        [
            ("task_version", {"versions": {"quiz": 2.0}}),
            ("chat_template", {"chat_template_sha": "f00d"}),
            ("system_instruction", {"system_instruction_sha": "f00d"}),
            ("gen_kwargs.temperature", {"config": {"gen_kwargs": "temperature=0.7"}}),
            ("gen_kwargs.until", {"configs": {"quiz": {"generation_kwargs": {"until": ["."]}}}}),
        ],
    )
    def test_unlike_conditions_of_the_harness_are_named(self, tmp_path, key, change):
        save_lm_eval(tmp_path, "a", GOOD)
        save_lm_eval(tmp_path, "b", POOR, **change)
        note = note_of(rd.leaderboard(rd.read_runs(tmp_path)), "task_settings")
        assert (note.severity, repr(key) in note.message) == ("doubt", True)

    def test_each_models_own_template_is_no_doubt(self, tmp_path):
        for model in "ab":
            save_lm_eval(tmp_path, model, GOOD, chat_template_sha=model)
        assert note_of(rd.leaderboard(rd.read_runs(tmp_path)), "task_settings").severity == "info"

    def test_unlike_conditions_of_inspect_are_named(self, tmp_path):
        message = note_of(ranked(INSPECT / "sweep"), "task_settings").message
        assert ["message_limit" in message, "max_connections" in message] == [True, False]
        hot = inspect_log("b", POOR) | {"plan": {"config": {"temperature": 1}}}
        hot["samples"] = hot.pop("samples")
        frame = rd.read_runs(save_inspect(tmp_path, inspect_log("a", GOOD), hot))
        assert_names(note_of(frame, "task_settings"), "'temperature'")


class TestPartsOfARun:
    def test_shards_are_joined_and_a_merged_log_stands_for_its_own(self):
        assert scores(INSPECT / "shards") == ASH_AND_ELM
        assert rd.read_runs(INSPECT / "shards" / "all.shards").mean().to_dict() == {"mockllm/elm": 5 / 12}

    def test_a_merged_log_goes_by_when_it_was_completed(self, tmp_path):
        merged = {"stats": {"completed_at": "2026-01-09T10:00:00+00:00"}} | inspect_log("m", GOOD, day=1)
        assert rd.read_runs(save_inspect(tmp_path, merged, inspect_log("m", POOR, day=5)))["m"].tolist() == GOOD

    def test_a_later_run_of_a_few_mends_errors_and_not_wrong_answers(self, tmp_path):
        errored = inspect_sample(3, None, scores=None, error={"message": "timeout"})
        whole = inspect_log("m", ["C", "I", errored], dataset={"samples": 3})
        again = [inspect_sample(2, "C"), inspect_sample(3, "C")]
        again = inspect_log("m", again, day=2, dataset={"samples": 3}, config={"sample_id": [2, 3]})
        frame = rd.read_runs(save_inspect(tmp_path, whole, again))
        assert (frame["m"].tolist(), "errored_samples" in codes(frame)) == ([1, 0, 1], False)

    def test_a_whole_run_replaces_an_earlier_one_on_other_questions(self, tmp_path):
        old = inspect_log("m", [inspect_sample(at, "I", input=f"Old {at}") for at in range(30)])
        new = inspect_log("m", GOOD, day=2, dataset={"samples": 20})
        assert rd.read_runs(save_inspect(tmp_path, old, new))["m"].tolist() == GOOD

    def test_an_invalidated_log_is_no_finished_run(self, tmp_path):
        frame = rd.read_runs(INSPECT / "invalidated")
        assert list(frame) == ["mockllm/elm"]
        assert_names(note_of(frame, "failed_runs"), "invalidated")
        with refused("bad_file", "invalidated"):
            rd.read_runs(save_inspect(tmp_path, inspect_log("m", GOOD) | {"invalidated": True}))

    def test_errors_that_were_scored_count_and_are_said_to(self):
        board = ranked(INSPECT / "scored_errors")
        assert board.table["score"].to_dict() == pytest.approx(ASH_AND_ELM)
        assert_names(note_of(board, "errored_samples"), "4 samples errored and got a score")

    def test_chosen_samples_that_an_older_harness_miscounts(self, tmp_path):
        save_lm_eval(tmp_path, "m", GOOD, **{"n-samples": {"quiz": {"original": 500, "effective": 500}}})
        assert rd.read_runs(tmp_path)["m"].tolist() == GOOD
        (samples,) = tmp_path.rglob("samples*")
        samples.write_text("".join(samples.read_text().splitlines(keepends=True)[:-1]))
        with refused("bad_file", 19, 500):
            rd.read_runs(tmp_path)


class TestSameQuestions:
    def test_a_prompt_longer_than_a_summary_hides_no_shuffle(self):
        folder = INSPECT / "long_prompt"
        assert scores([folder / "in_order", folder / "also_in_order"]) == ASH_AND_ELM
        with refused("mismatch", "question"):
            rd.read_runs([folder / "in_order", folder / "shuffled"])

    @pytest.mark.parametrize(("order", "system"), [(range(20), "Be brief. "), (range(19, -1, -1), "Be kind. ")])
    def test_a_system_prompt_may_change_and_the_questions_may_not(self, tmp_path, order, system):
        def log(model, order, system):
            inputs = [
                [{"content": system * 900}, {"content": [{"type": "text", "text": f"Q{at}"}]}] for at in order
            ]
            return inspect_log(model, [inspect_sample(at, 1, input=own) for at, own in enumerate(inputs)])

        save_inspect(tmp_path, log("a", range(20), "Be kind. "), log("b", order, system))
        if order == range(20):
            assert rd.read_runs(tmp_path).shape == (20, 2)
        else:
            with refused("mismatch", "question"):
                rd.read_runs(tmp_path)

    def test_an_images_place_in_memory_is_no_part_of_its_question(self, tmp_path):
        assert scores(LM_EVAL / "images", score="acc") == harness_scores(LM_EVAL / "images", "see")
        shutil.copytree(LM_EVAL / "images", tmp_path, dirs_exist_ok=True)
        path = next(tmp_path.rglob("samples*"))
        records = [json.loads(line) for line in path.read_text().splitlines()]
        path.write_text(logs.json_lines(record | {"doc_id": 5 - record["doc_id"]} for record in records))
        with refused("mismatch", "question"):
            rd.read_runs(tmp_path, score="acc")


class TestHelm:
    def save(self, folder, name, model, values, **files):
        files |= {"per_instance_stats": logs.helm_stats({"test": values})}
        files |= {"run_spec": {"name": name, "adapter_spec": {"model": model}}}
        for stem, content in files.items():
            written(folder / name.replace(":", "-") / f"{stem}.json", json.dumps(content))

    def test_folders_may_have_been_renamed(self):
        assert scores(FAULTS / "helm_safe_names") == {"acme/heron": 0.75, "acme/otter": 0.625}

    def test_a_suffix_is_a_setting_and_no_other_task(self, tmp_path):
        self.save(tmp_path, "quiz:subject=law,model=lab_a", "lab/a", GOOD)
        self.save(tmp_path, "quiz:subject=law,model=lab_b,stop=none", "lab/b", POOR)
        self.save(tmp_path, "quiz:subject=art,model=lab_c", "lab/c", POOR)
        frame = rd.read_runs(tmp_path, task="quiz:subject=law", score="exact_match")
        assert frame.mean().to_dict() == {"lab/a": 0.9, "lab/b": 0.2}
        assert_names(note_of(frame, "task_settings"), "'stop'")
        assert_names(note_of(frame, "other_models"), "'lab/c'")

    @pytest.mark.parametrize("mean", [0.9, 0.8])
    def test_its_own_mean_is_checked(self, tmp_path, mean):
        stats = [{"name": {"name": "exact_match", "split": "test"}, "mean": mean}]
        self.save(tmp_path, "quiz:model=a", "a", GOOD, stats=stats)
        assert ("reported_mean" in codes(rd.read_runs(tmp_path, score="exact_match"))) == (mean != 0.9)

    def test_toxicity_is_a_loss(self, tmp_path):
        self.save(tmp_path, "quiz:model=a", "a", GOOD)
        self.save(tmp_path, "quiz:model=b", "b", POOR)
        for path in tmp_path.rglob("per_instance*"):
            path.write_text(path.read_text().replace("exact_match", "toxic_frac"))
        assert ranked(tmp_path, score="toxic_frac").winner == "b"


class TestListsOfWhatWasResolved:
    def test_the_total_is_asked_for_and_used(self):
        with refused("ambiguous", 74, 53, option("total")):
            run_or_raise("leaderboard", FAULTS / "resolved_lists")
        assert scores(FAULTS / "resolved_lists", total=500) == {
            "20260101_agentA": 0.148,
            "20260202_agentB": 0.106,
        }

    @pytest.mark.parametrize(("path", "total"), [(FAULTS / "resolved_lists", 74), (INSPECT / "clustered", 12)])
    def test_a_total_that_cannot_be_or_is_not_needed_is_refused(self, path, total):
        with refused("bad_option", option("total")):
            rd.read_runs(path, total=total)

    def test_the_counts_by_repository_give_the_total(self, tmp_path):
        shutil.copytree(FAULTS / "resolved_lists", tmp_path, dirs_exist_ok=True)
        counts = {"org/a": {"resolved": 70, "total": 150}, "org/b": {"resolved": 4, "total": 50}}
        written(tmp_path / "20260101_agentA" / "results" / "resolved_by_repo.json", json.dumps(counts))
        assert rd.read_runs(tmp_path).mean().tolist() == [74 / 200, 53 / 200]

    def test_a_run_that_lists_every_item_gives_it_too(self, tmp_path):
        written(tmp_path / "a.json", json.dumps(logs.swe_bench_details(GOOD)))
        written(tmp_path / "b" / "results" / "results.json", json.dumps({"resolved": ["repo__bug-19"]}))
        assert rd.read_runs(tmp_path).mean().to_dict() == {"a": 0.9, "b": 0.05}


class TestPromptfoo:
    @pytest.mark.parametrize("name", ["repeats.json", "errors.json"])
    @pytest.mark.parametrize("score", [None, "score", "right"])
    def test_scores_are_its_own(self, name, score):
        totals = [one["metrics"] for one in json.loads((PROMPTFOO / name).read_text())["results"]["prompts"]]
        n_results = 12 if name == "repeats.json" else 6
        expected = [
            own["namedScores"]["right"] / own["namedScoreWeights"]["right"]
            if score == "right"
            else own[score or "testPassCount"] / n_results
            for own in totals
        ]
        board = ranked(PROMPTFOO / name, **({"score": score} if score else {}))
        assert board.table["score"].tolist() == pytest.approx(expected)
        assert ("errored_samples" in codes(board)) == (name == "errors.json")

    def test_repeats_are_one_item_even_where_the_output_does_not_number_them(self, tmp_path):
        text = (PROMPTFOO / "repeats.json").read_text().replace("repeatGroupId", "other")
        frame = rd.read_runs(written(tmp_path / "old.json", text))
        assert (list(frame), len(frame)) == (["echo (prompt=careful)", "echo (prompt=hasty)"], 6)
        assert frame.to_dict() == rd.read_runs(PROMPTFOO / "lines.jsonl").to_dict()

    def test_one_evaluation_in_two_formats_is_read_once(self, tmp_path):
        shutil.copy(PROMPTFOO / "repeats.json", tmp_path / "out.json")
        shutil.copy(PROMPTFOO / "lines.jsonl", tmp_path / "out.jsonl")
        assert rd.read_runs(tmp_path).shape == (6, 2)

    def test_providers_that_are_alike_or_secret_stay_apart_and_unquoted(self, tmp_path):
        text = (PROMPTFOO / "errors.json").read_text().replace('"temperature": 1', '"temperature": 0')
        path = written(tmp_path / "out.json", text.replace('"echo"', '"https://example.com/?key=swordfish"'))
        assert list(rd.read_runs(path)) == ["https", "https (copy=2)"]


def trec_means(folder, measure):
    lines = {path.stem: map(str.split, path.read_text().splitlines()) for path in folder.iterdir()}
    return {run: float(line[2]) for run, own in lines.items() for line in own if line[:2] == [measure, "all"]}


class TestTrecEval:
    @pytest.mark.parametrize(("folder", "measure"), [("complete", "map"), ("one_measure", "ndcg_cut_10")])
    def test_a_query_with_no_results_counts_as_zero_under_c(self, folder, measure):
        assert scores(TREC / folder) == trec_means(TREC / folder, measure)
        assert len(rd.read_runs(TREC / folder)) == 12

    def test_and_is_missing_without_it(self):
        frame = rd.read_runs(TREC / "answered", score="P_5")
        assert frame.mean().to_dict() == pytest.approx(trec_means(TREC / "answered", "P_5"), abs=1e-4)
        with refused("bad_value", "'311'", option("shared_items", True)):
            run_or_raise("leaderboard", TREC / "answered", "--score", "map")
        with refused("ambiguous", "'map'", "'P_5'"):
            rd.read_runs(TREC / "answered")

    def test_runs_may_share_a_file_or_an_id(self, tmp_path):
        texts = [path.read_text() for path in sorted((TREC / "complete").iterdir())]
        assert scores(written(tmp_path / "all.txt", "".join(texts))) == trec_means(TREC / "complete", "map")
        for name, text in zip("ab", texts, strict=True):
            written(tmp_path / "alike" / name, "Results:\n" + text.replace("dense", "bm25"))
        assert list(rd.read_runs(tmp_path / "alike")) == ["a", "b"]

    def test_a_summary_alone_says_how_to_get_more(self, tmp_path):
        with refused("too_little_data", "-q"):
            rd.read_runs(written(tmp_path / "run.txt", "runid\tall\tbm25\nmap\tall\t0.4\n"))


class TestOneTableForEachModel:
    def save(self, folder, long, suffix=".csv"):
        for model, own in long.groupby("model"):
            own = own.drop(columns="model")
            text = own.to_csv(index=False) if suffix == ".csv" else own.to_json(orient="records", indent=1)
            written(folder / f"{model}{suffix}", text)
        return folder

    def long(self, **levels):
        levels = {"model": ["a", "b"], "id": [f"q{at:02}" for at in range(30)]} | levels
        long = pd.MultiIndex.from_product(levels.values(), names=levels).to_frame(index=False)
        return long.assign(score=np.random.default_rng(0).integers(10, size=len(long)))

    @pytest.mark.parametrize("suffix", [".csv", ".json"])
    def test_seeds_and_topics_count_as_in_one_long_table(self, tmp_path, suffix):
        long = self.long(seed=range(4), sample=range(2)).query("model == 'a' or seed < 3")
        long = long.assign(topic="t" + long["id"].str[-1], score=long["score"] + 3 * long["seed"])
        expected = rd.leaderboard(long, rng=0, n_draws=199)
        pd.testing.assert_frame_equal(ranked(self.save(tmp_path, long, suffix)).table, expected.table)
        table = read_board([str(tmp_path)], Wanted(), for_call=True)
        assert (table.repeats.name, len(table.repeats.values), list(table.found)) == ("seed", 7 * 30, ["topic"])

    def test_a_slip_in_one_cell_hides_no_topic(self, tmp_path):
        long = self.long(seed=range(2)).assign(topic=lambda long: "t" + long["id"].str[-1])
        long.loc[[0, 2], "topic"] = ["T0.", None]
        table = read_board([str(self.save(tmp_path, long))], Wanted(), for_call=True)
        assert table.found["topic"].notna().all()

    def test_options_name_its_columns(self, tmp_path):
        long = self.long(part=["x", "y"], init=range(3))
        long = long.assign(doc_id=long["id"].str[-1], size=1 + long["id"].str[1].astype(int))
        keys = {"benchmarks": "part", "seeds": "init", "groups": "doc_id", "weights": "size"}
        flags = [word for name, key in keys.items() for word in (f"--{name}", key)]
        found = answer("leaderboard", self.save(tmp_path, long), *flags, "--seed", 0)
        expected = {name: np.average(own["score"], weights=own["size"]) for name, own in long.groupby("model")}
        assert {row["name"]: row["score"] for row in found["table"]} == pytest.approx(expected)
        with refused("bad_option", "'init'", option("seeds")):
            run_or_raise("leaderboard", INSPECT / "clustered", "--seeds", "init")

    def test_grades_and_failed_judgements(self, tmp_path):
        long = self.long()
        graded = self.save(
            tmp_path / "graded", long.assign(score=np.where(long["score"] > 4, "C", "I")), ".json"
        )
        assert scores(graded) == (long["score"] > 4).groupby(long["model"]).mean().to_dict()
        judged = self.save(tmp_path / "judged", long.replace({"score": {0: -1}}))
        assert (
            rd.read_runs(judged).mean().to_dict()
            == long.query("score > 0").groupby("model")["score"].mean().to_dict()
        )
