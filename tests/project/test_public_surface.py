"""What users have written and stored must keep working.

The lists in samples/public-surface*.txt only grow. To see what they lack:
`PYTHONPATH=tests/helpers python tests/project/test_public_surface.py`
"""

import inspect
import json
from dataclasses import fields, is_dataclass

import click
import pytest
from paths import SAMPLES

import rademacher as rd
from rademacher._cli import main
from rademacher._results.result import RESULT_TYPES, Result

SAVED = sorted(SAMPLES.glob("*.json"))
# Each has its step to upgrade in CHANGELOG.md.
REPLACED = {"rademacher.leaderboard(higher_is_better = True), keyword"}


def arguments(name, function):
    for place, given in enumerate(inspect.signature(function).parameters.values()):
        where = "keyword" if given.kind is given.KEYWORD_ONLY else f"{given.kind.description} {place}"
        default = "" if given.default is given.empty else f" = {given.default!r}"
        yield f"{name}({given.name}{default}), {where}"


def surface():
    for module in (rd, rd.classes, rd.noise, rd.theory):
        for short in module.__all__:
            name, thing = f"{module.__name__}.{short}", getattr(module, short)
            yield name
            if module is not rd and short in rd.__all__:
                continue
            if is_dataclass(thing):
                yield from (f"{name}.{field.name}" for field in fields(thing) if field.name[0] != "_")
            elif callable(thing) and thing is not rd.InputError:
                yield from arguments(name, thing)
    methods = Result.to_dict, Result.to_text, Result.save, Result.plot, rd.Leaderboard.items_needed
    for method in (*methods, rd.Leaderboard.seeds_needed, rd.Stumps.best_stump, rd.classes.Sup.best):
        yield from arguments(method.__qualname__, method)
    yield from arguments("Gate.to_markdown", rd.Gate.to_markdown)
    yield from arguments("Noise.draw", rd.noise.Noise.draw)
    for name, command in main.commands.items():
        for flag in command.params:
            yield from (f"rademacher {name} {word}" for word in flag.opts + flag.secondary_opts)
            if isinstance(flag.type, click.Choice):
                yield from (f"rademacher {name} {flag.opts[0]} {choice}" for choice in flag.type.choices)


def promised():
    lists = SAMPLES.glob("public-surface*.txt")
    return {name for path in lists for name in path.read_text(encoding="utf-8").splitlines()}


def test_nothing_public_has_changed_or_gone():
    assert promised() - set(surface()) == REPLACED


def test_nothing_became_public_unnoticed():
    assert set(surface()) - promised() == set()


def holds(found, stored):
    if isinstance(stored, dict):
        return all(key in found and holds(found[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(found) == len(stored) and all(map(holds, found, stored))
    return found == stored


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_a_saved_result_opens_whole(path):
    assert holds(rd.load(path).to_dict(), json.loads(path.read_text()))


@pytest.mark.mostly_slow
@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_a_saved_result_makes_a_report(path, tmp_path):
    rd.report(rd.load(path), path=(report := tmp_path / "report.html"))
    assert report.read_text(encoding="utf-8").rstrip().endswith("</html>")


def test_every_kind_of_result_has_a_sample():
    assert {type(rd.load(path)) for path in SAVED} == set(RESULT_TYPES.values())


if __name__ == "__main__":
    print(*sorted(set(surface()) - promised()), sep="\n")
