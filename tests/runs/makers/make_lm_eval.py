"""Writes tests/runs/lm_eval_kinds with lm-evaluation-harness 0.4.13 and a scripted model.

The models and questions are made up. Run it in an empty folder outside any git repository, with Pillow.
"""

import json
from pathlib import Path

import datasets
import lm_eval
from lm_eval.api.model import LM
from lm_eval.api.registry import register_model
from lm_eval.loggers import EvaluationTracker
from lm_eval.tasks import TaskManager
from PIL import Image

SIZES = {"law": 12, "art": 5, "sea": 6}
SKILLS = {"ash": {"law": 11, "art": 1, "sea": 2}, "elm": {"law": 5, "art": 4, "sea": 4}}


@register_model("scripted")
class Scripted(LM):
    def __init__(self, pretrained, revision="final", **_):
        super().__init__()
        self.skills, self.handicap = SKILLS[pretrained.removeprefix("demo/")], 4 * (revision != "final")

    def loglikelihood(self, requests, **_):
        def chosen(doc):
            return " yes" if doc["place"] < self.skills[doc["topic"]] - self.handicap else " no"

        return [(-1.0 if each.args[1] == chosen(each.doc) else -2.0, False) for each in requests]

    def loglikelihood_rolling(self, requests, **_):
        return [-60.0 / self.skills["law"] - each.doc["place"] for each in requests]

    def generate_until(self, requests, **_):
        raise NotImplementedError


def docs_on(topic):
    return [{"topic": topic, "place": at, "pair": at // 2} for at in range(SIZES[topic])]


def with_images(**_):
    docs = [doc | {"image": Image.new("L", (2, 2), doc["place"])} for doc in docs_on("sea")]
    return {"test": datasets.Dataset.from_list(docs)}


def task(name, topic, **more):
    Path(f"{topic}.json").write_text(json.dumps(docs_on(topic)))
    return {
        "task": name,
        "dataset_path": "json",
        "dataset_kwargs": {"data_files": {"test": f"{topic}.json"}},
        "test_split": "test",
        "output_type": "multiple_choice",
        "doc_to_text": "{{topic}} {{place}}",
        "doc_to_choice": ["yes", "no"],
        "doc_to_target": 0,
        "metric_list": [{"metric": "acc"}, {"metric": "acc_norm"}],
    } | more


def group(name, tasks, *, by_size):
    mean = {"metric": "acc", "aggregation": "mean", "weight_by_size": by_size}
    return {"group": name, "task": tasks, "aggregate_metric_list": [mean]}


def run(folder, model, tasks, samples=None, **arguments):
    tracker = EvaluationTracker(output_path=f"lm_eval_kinds/{folder}")
    results = lm_eval.simple_evaluate(
        "scripted",
        {"pretrained": f"demo/{model}"} | arguments,
        tasks,
        samples=samples,
        evaluation_tracker=tracker,
        task_manager=TaskManager(include_path="tasks", include_defaults=False),
        bootstrap_iters=0,
    )
    kept = results.pop("samples")
    results["pretty_env_info"] = ""
    for config in results["configs"].values():
        config.pop("custom_dataset", None)
        config["metadata"].pop("config_source", None)
    tracker.save_results_aggregated(results, kept)
    for name, own in kept.items():
        tracker.save_results_samples(name, own)


Path("tasks").mkdir()
groups = group("rest", ["art", "sea"], by_size=True), group("all", ["law", "rest"], by_size=False)
for at, config in enumerate([*groups, *(task(topic, topic) for topic in SIZES)]):
    Path(f"tasks/{at}.yaml").write_text(json.dumps(config))

for model in SKILLS:
    run("groups", model, ["all"])
    run("images", model, [task("see", "sea", custom_dataset=with_images)])
    text = {"output_type": "loglikelihood_rolling", "doc_to_text": "", "doc_to_choice": None}
    text |= {"doc_to_target": "{{'word ' * (1 + place)}}", "metric_list": [{"metric": "bits_per_byte"}]}
    run("bytes", model, [task("prose", "sea", **text)])

run("revisions", "ash", ["law"], revision="step100")
for half in (range(6), range(6, 12)):
    run("revisions", "ash", ["law"], samples={"law": list(half)}, revision="final")

for path in Path("lm_eval_kinds").rglob("results_*.json"):
    path.write_text(json.dumps(json.loads(path.read_text())))
