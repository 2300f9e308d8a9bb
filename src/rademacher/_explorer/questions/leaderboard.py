"""A comparison of the file's models, by their scores or their predictions."""

import math
from dataclasses import replace

import rademacher as rd
from rademacher._core import InputError, option
from rademacher._core.table import Table
from rademacher._explorer.fields import Fields, blaming
from rademacher._explorer.questions.question import Options, Question, count, switches, texts
from rademacher._explorer.spelling import label
from rademacher._explorer.upload import Upload
from rademacher._tables.name_prefixes import name_prefixes

_ROLES = ("y", "groups", "benchmarks")


def _aside(fields: Fields) -> list[str]:
    return list(texts(fields, *_ROLES).values())


def _read(upload: Upload, fields: Fields, aside: list[str]) -> Table:
    roles = {role: name for role, name in texts(fields, *_ROLES).items() if name in aside}
    return upload.items(roles, missing=fields.is_on("shared_items"))


def _answer(fields: Fields, table: Table, run: Options) -> tuple[rd.Leaderboard, Options]:
    roles, by_name = texts(fields, *_ROLES), texts(fields, "groups_before")
    given = {
        **texts(fields, "scoring", "pos_label", "baseline"),
        **switches(fields, "shared_items"),
        "margin": fields.optional(fields.number, "margin", 0, math.inf, label("margin")),
        "folds": count(fields, "folds", 2),
        "block": count(fields, "block", 1),
    }
    # The command would otherwise follow what the file states, where the page follows its switch.
    if (is_lower := fields.is_on("lower_is_better")) or table.stated.higher_is_better is False:
        given["higher_is_better"] = not is_lower
    beside: Options = {role: table.aside[name].to_numpy() for role, name in roles.items()}
    if by_name and "groups" in roles:
        both = option("groups") + f" and {label('groups_before')}"
        raise InputError("Give one of " + both + ", not both.", code="conflicting_options")
    if by_name:
        with blaming("groups_before"):
            beside["groups"] = name_prefixes(table, by_name["groups_before"], label("groups_before"))
    result = rd.leaderboard(table, **given, **beside, **run)
    result = replace(result, provenance=replace(result.provenance, target=roles.get("y")))
    return result, roles | by_name | given


QUESTION = Question(aside=_aside, read=_read, answer=_answer, whole_table=lambda result: result._whole_table())
