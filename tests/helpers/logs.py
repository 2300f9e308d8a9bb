"""Small logs in each evaluation tool's layout."""

import io
import json
import warnings
import zipfile

TIME = "2026-01-05T10-00-00.000000"


def written(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def inspect_sample(item, value, epoch=1, **more):
    scores = {"match": {"value": value}}
    return {"id": item, "epoch": epoch, "input": f"Question {item}", "target": "A", "scores": scores} | more


def inspect_log(model, values, *, task="quiz", day=1, status="success", **about):
    """`values` are the grades of the items 1, 2 and so on, or whole samples."""
    samples = [
        value if isinstance(value, dict) and "epoch" in value else inspect_sample(item, value)
        for item, value in enumerate(values, 1)
    ]
    about = {"model": model, "task": task, "created": f"2026-01-{day:02}T10:00:00+00:00"} | about
    return {"version": 2, "status": status, "eval": about, "results": {"scores": []}, "samples": samples}


def inspect_archive(log, *, summaries=True):
    """Deflated, as older versions write it. A sample that comes twice gives a member that does."""
    header = {key: value for key, value in log.items() if key not in ("samples", "reductions")}
    members = [(f"samples/{each['id']}_epoch_{each['epoch']}.json", each) for each in log["samples"]]
    members += [("summaries.json", log["samples"])] * summaries
    members += [("reductions.json", log.get("reductions", [])), ("header.json", header)]
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive, warnings.catch_warnings(action="ignore"):
        for name, content in members:
            archive.writestr(zipfile.ZipInfo(name), json.dumps(content), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def lm_eval_files(model, by_task, *, time=TIME, metric="acc", higher_is_better=True, **config):
    """By their paths."""
    folder = model.replace("/", "__")
    results = {
        "results": {task: {f"{metric},none": sum(own) / len(own)} for task, own in by_task.items()},
        "higher_is_better": {task: {metric: higher_is_better} for task in by_task},
        "n-samples": {task: {"effective": len(values)} for task, values in by_task.items()},
        "config": config,
        "model_name": model,
    }
    files = {f"{folder}/results_{time}.json": json.dumps(results)}
    for task, values in by_task.items():
        files[f"{folder}/samples_{task}_{time}.jsonl"] = json_lines(
            {"doc_id": item, "doc_hash": f"{task}{item}", "filter": "none", "metrics": [metric], metric: value}
            for item, value in enumerate(values)
        )
    return files


def helm_stats(by_split):
    return [
        {
            "instance_id": f"{split}{item}",
            "train_trial_index": 0,
            "stats": [
                {"name": {"name": "exact_match", "split": split}, "count": 1, "mean": value},
                {"name": {"name": "num_tokens", "split": split}, "count": 1, "mean": 100 + item},
                {"name": {"name": "training_co2_cost", "split": split}, "count": 0},
            ],
        }
        for split, values in by_split.items()
        for item, value in enumerate(values)
    ]


def swe_bench_details(resolved):
    return {
        f"repo__bug-{item}": {"resolved": bool(value), "cost": 0.5 + item - value, "api_calls": 3}
        for item, value in enumerate(resolved)
    }
