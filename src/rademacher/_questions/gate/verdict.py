"""A gate's decision in words."""

import math
from collections.abc import Iterator

from rademacher._core import Note, doubt, info, option
from rademacher._core.labels import folded
from rademacher._core.messages import no_verdict
from rademacher._core.phrases import counted, listed, named, quoted
from rademacher._display.layout import figure
from rademacher._questions.gate.decision import Decision, Row
from rademacher._questions.gate.scores import Score, names_a_score
from rademacher._questions.gate.slicing import OVERALL


def finding(found: Decision, *, is_open: bool = False) -> str:
    """It `is_open` if later rows may yet change it."""
    if found.reason:
        return f"{no_verdict(found.reason)} So the gate does not pass."
    scores = [one.score for one in found.checks]
    baseline = f"the baseline {scores[0].entries.names[scores[0].baseline]}"
    failures = sorted((row for row in found.rows if row["failed"]), key=lambda row: row["p_value"])
    rows = _in_one_sentence(failures) or found.rows
    rest = len(failures) - len(rows)
    others = f" {counted(rest, 'other check')} {'fails' if rest == 1 else 'fail'} too." * (rest > 0)
    models = list(dict.fromkeys(row["model"] for row in rows))
    passed, failed = ("Passed so far", "Not passed yet") if is_open else ("Passed", "Failed")
    subject = f"{named(models)} {'is' if len(models) == 1 else 'are'}"
    if scores[0].margin is None and found.passes:
        said = f"{passed}: {subject} not shown to be worse than {baseline}{_everywhere(rows, 'or')}."
        return said + _could_miss(rows, scores)
    if scores[0].margin is None:
        said = f"Failed: {subject} worse than {baseline} {_where(rows, scores)}, by more than luck explains."
        return said + others
    margins = {score.margin for score in scores}
    within = f"at most {f'{scores[0].margin:g}' if len(margins) == 1 else 'the margins'} worse than {baseline}"
    if found.passes:
        return f"Passed: {subject} shown to be {within}{_everywhere(rows, 'and')}."
    return f"{failed}: {subject} not shown to be {within} {_where(rows, scores)}.{others}"


def _in_one_sentence(failed: list[Row]) -> list[Row]:
    """It says that each model failed in each score on each slice. If that is not so, it keeps to the first."""
    if len(failed) == math.prod(len({row[part] for row in failed}) for part in ("model", "scoring", "slice")):
        return failed
    return [row for row in failed if all(row[part] == failed[0][part] for part in ("model", "scoring"))]


def _slices_in(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys(row["slice"] for row in rows if row["slice"] != OVERALL))


def _everywhere(rows: list[Row], link: str) -> str:
    """A slice that is too small to tell is never counted among those that passed."""
    n_told = len(set(_slices_in(rows)) - set(_slices_in([row for row in rows if row["too_small"]])))
    of_slices = "1 slice" if n_told == 1 else f"{'any' if link == 'or' else 'each'} of {n_told:,} slices"
    return f", overall {link} on {of_slices}" if n_told else ""


def _where(failed: list[Row], scores: list[Score]) -> str:
    slices = _slices_in(failed)
    places = [OVERALL] * any(row["slice"] == OVERALL for row in failed)
    places += [f"on the slice{'s' * (len(slices) > 1)} {listed(slices)}"] * bool(slices)
    by = named(list(dict.fromkeys(row["scoring"] for row in failed)))
    return f"in {by}, " * (len(scores) > 1) + " and ".join(places)


def _could_miss(rows: list[Row], scores: list[Score]) -> str:
    """Of several scores, each has its own units, and the table gives them."""
    told = [row for row in rows if not row["too_small"]]
    overall = max((row["detectable"] for row in told if row["slice"] == OVERALL), default=math.inf)
    if len(scores) > 1 or overall == math.inf:
        return " A drop below the detectable one could have been missed."
    on_slices = sorted(
        {figure(row["detectable"], up=True) for row in told if row["slice"] != OVERALL}, key=float
    )
    span = " to ".join(dict.fromkeys(on_slices[:1] + on_slices[-1:]))
    said = f" It could have missed a drop below {figure(overall, up=True)}"
    return said + f" overall, or below {span} on a slice" * bool(span) + "."


def about_small(found: Decision) -> Iterator[Note]:
    """A slice that can tell of some models or scores goes by the names of its other checks."""
    told = {row["slice"] for row in found.rows if not row["too_small"]}
    checks = [
        (name, row["slice"]) for name, row in zip(found.names, found.rows, strict=True) if row["too_small"]
    ]
    if not (small := list(dict.fromkeys(name if part in told else part for name, part in checks))):
        return
    are = "is" if len(small) == 1 else "are"
    brief = "the table is too small to tell" if OVERALL in small else f"{listed(small)} {are} too small to tell"
    yield doubt(
        "too_small",
        f"Too few items, groups or cases of a class to rule out a drop: {listed(small, 12)}. Add items, or "
        "merge small slices.",
        brief,
    )


def about_unchecked(scores: list[Score]) -> Iterator[Note]:
    """Columns that a gate is likely to be wanted for, and that this one was not given."""
    entries, checked = scores[0].entries, {folded(score.name) for score in scores}
    layout, unused = entries.layout, entries.provenance.roles.get("unused", ())
    if others := [name for name in unused if names_a_score(name) and folded(name) not in checked]:
        advice = "To check several scores, name each with " + option("scoring")
        yield info("not_checked", f"No check was made of {listed(others, 6)}. " + advice + ".")
    if layout.slices and not layout.named_slices:
        name, codes = next(iter(layout.slices.items()))
        yield info(
            "not_sliced",
            f"A drop on one of the {counted(int(codes.max()) + 1, 'value')} of {quoted(name)} may not show in "
            "the total. To check each, give " + option("slices", name) + ".",
        )
