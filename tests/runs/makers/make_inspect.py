"""Writes tests/runs/inspect_kinds with Inspect 0.3.298 and its mock model, which needs no network.

The models and questions are made up. Run it in an empty folder outside any git repository.
"""

import random
from pathlib import Path

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.log import (
    ProvenanceData,
    invalidate_samples,
    merge_eval_log_shards,
    read_eval_log,
    write_eval_log,
)
from inspect_ai.model import ModelOutput
from inspect_ai.scorer import accuracy, grouped, includes, match, stderr
from inspect_ai.solver import solver

N_ITEMS = 12
PREAMBLE = "Read these rules with care. " * 200  # longer than a summary keeps


@solver
def scripted():
    """A model's name, or its effort, says on how many of the first items it is right."""

    async def solve(state, generate):
        from inspect_ai.model._generate_config import active_generate_config

        skill = {"high": 11, "low": 3}.get(active_generate_config().reasoning_effort)
        skill = skill or {"ash": 9, "elm": 5}[state.model.name]
        is_right = state.metadata["place"] < skill
        state.output = ModelOutput.from_content(str(state.model), "yes" if is_right else "no")
        if state.metadata["place"] in state.metadata.get("errors", ()):
            raise RuntimeError("The sandbox stopped")
        return state

    return solve


def quiz(order=range(N_ITEMS), preamble="", errors=(), **options):
    def about(at):
        sizes = {"place": at, "words": 1 + at % 3} | ({"errors": errors} if errors else {})
        return {"passage": f"p{at // 2}", "subject": "law" if at < 8 else "art"} | sizes

    samples = [Sample(f"{preamble}Question {at}", target="yes", metadata=about(at)) for at in order]
    return Task(samples, solver=scripted(), name="quiz", **{"scorer": match()} | options)


def run(folder, model, task, **options):
    """Transcripts and tracebacks hold paths, and are emptied."""
    (log,) = eval(task, model=f"mockllm/{model}", log_dir=f"inspect_kinds/{folder}", display="none", **options)
    log = read_eval_log(log.location)
    for sample in log.samples:
        sample.events, sample.messages, sample.attachments = [], [], {}
        if sample.error:
            sample.error.traceback = sample.error.traceback_ansi = ""
    return saved(log)


def saved(log):
    Path(log.location).unlink()
    write_eval_log(log)
    return log


for model in ("ash", "elm"):
    run("clustered", model, quiz(metrics=[accuracy(), stderr(cluster="passage")]))
    run("grouped", model, quiz(metrics=[grouped(accuracy(), "subject", all="groups")]))
    run("headline", model, quiz(scorer=[match(), includes()], headline_metric="includes.includes"))
    run("scored_errors", model, quiz(errors=[0, 11]), score_on_error=True, fail_on_error=False)

for effort in ("high", "low"):
    run("sweep", "ash", quiz(), reasoning_effort=effort)
run("sweep", "elm", quiz(), message_limit=20, max_connections=2)

run("shards", "ash", quiz(), limit=(0, 5))
run("shards", "ash", quiz(), sample_id=list(range(6, N_ITEMS + 1)))
run("shards/all.shards/0", "elm", quiz(), limit=(0, 6))
merge_eval_log_shards("inspect_kinds/shards/all.eval", quiz(), allow_incomplete=True)
run("shards/all.shards/1", "elm", quiz(), limit=(6, N_ITEMS))
merge_eval_log_shards("inspect_kinds/shards/all.eval", quiz())

run("invalidated", "elm", quiz())
saved(invalidate_samples(run("invalidated", "ash", quiz()), "all", ProvenanceData(author="test")))

run("long_prompt/in_order", "ash", quiz(preamble=PREAMBLE))
run("long_prompt/also_in_order", "elm", quiz(preamble=PREAMBLE))
run("long_prompt/shuffled", "elm", quiz(random.Random(0).sample(range(N_ITEMS), N_ITEMS), PREAMBLE))
