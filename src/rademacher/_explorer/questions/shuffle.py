"""A preset's shuffle test on the file's features."""

from dataclasses import replace

import pandas as pd

import rademacher as rd
from rademacher._core import InputError, Noise, Note, info, option
from rademacher._core.table import Table
from rademacher._explorer.fields import Fields, blaming
from rademacher._explorer.questions.question import Options, Question, count, switches, texts
from rademacher._explorer.upload import Upload
from rademacher._pipelines import presets
from rademacher._pipelines.named_splits import SPLITS, splitter
from rademacher._pipelines.null_labels import NOISES
from rademacher._results.reading_notes import with_reading

_ROLES = ("target", "groups", "weights")


def _aside(fields: Fields) -> list[str]:
    if not (fields.has("target") or fields.is_on("preview")):
        with blaming("target"):
            raise InputError(
                "Choose the target column, which the model is to predict.", code="conflicting_options"
            )
    return list(texts(fields, *_ROLES).values())


def _read(upload: Upload, fields: Fields, aside: list[str]) -> Table:
    return upload.features(aside)


def _noise(name: str, block: int | None) -> Noise | str:
    if block is None:
        return name
    if name not in ("auto", "blocks"):
        problem = option("block") + " goes with " + option("noise", "blocks") + "."
        raise InputError(problem, code="conflicting_options")
    return rd.Shuffle(block=block)


def _task_note(y: "pd.Series[float]", *, classify: bool) -> Note:
    taken = f"{y.nunique():,} classes" if classify else "numbers"
    return info("task", f"{y.name!r} is predicted as {taken} (see " + option("task") + ").")


def _answer(fields: Fields, table: Table, run: Options) -> tuple[rd.ShuffleTest, Options]:
    roles = texts(fields, *_ROLES)
    y, groups, weights = (table.aside[roles[role]] if role in roles else None for role in _ROLES)
    assert y is not None
    model, noise = fields.one_of("model", presets.PRESETS), fields.one_of("noise", NOISES)
    task = fields.optional(fields.one_of, "task", ("classify", "regress"))
    classify = task == "classify" if task else presets.holds_classes(y)
    folds, split = count(fields, "cv", 2), fields.optional(fields.one_of, "split", SPLITS)
    block = count(fields, "block", 1)
    given: Options = {
        **texts(fields, "scoring", "pos_label"),
        **switches(fields, "independent", "pooled", "sequential", "early_stop"),
    }
    result = rd.shuffle_test(
        presets.preset(model, table.frame, classify=classify),
        table.frame,
        y,
        cv=splitter(folds, split, grouped=groups is not None),
        groups=groups,
        sample_weight=weights,
        noise=_noise(noise, block),
        **given,
        **run,
    )
    result = with_reading(result, table, roles["target"])
    guessed = () if task else (_task_note(y, classify=classify),)
    provenance = replace(result.provenance, source=table.source)
    result = replace(result, notes=(*result.notes, *guessed), provenance=provenance)
    given |= {"model": model, "task": "classify" if classify else "regress", "noise": noise}
    return result, roles | given | {"cv": folds, "split": split, "block": block}


def _draws(result: rd.ShuffleTest) -> pd.DataFrame:
    """The score on the real labels, and then on each draw of noise."""
    labels = pd.Index(["real", *(f"noise {at + 1}" for at in range(len(result.draws)))], name="labels")
    return pd.DataFrame({result.scoring: [result.score, *result.draws]}, labels)


QUESTION = Question(aside=_aside, read=_read, answer=_answer, whole_table=_draws)
