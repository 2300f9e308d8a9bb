"""Every option that a message can name in "Your data" has a field there, or is said to be elsewhere."""

import ast
import inspect
from functools import cache
from html.parser import HTMLParser
from pathlib import Path

import pytest

import rademacher as rd
from rademacher._core.messages import Mention
from rademacher._explorer import form, spelling
from rademacher._questions.catalogue import declared

SOURCE = Path(rd.__file__).parent.parent
OFFERED = form.on_offer()
# The calls whose first argument is an option's name: those that offer it, and those that check its value.
OFFERS, CHECKS = {"option", "either", "see"}, {"refuse", "number", "whole_number", "one_of", "switch"}
# What a question imports from these is a record, a type or a formula, with no message about the user's run.
# The page writes no file, either.
SILENT = ("rademacher._results", "rademacher._display", "rademacher.theory", "rademacher._core.writing")
# All three questions import the one reader, which names these only when it reads a leaderboard's items.
OF_ITEMS = {
    "aggregate",
    "baseline",
    "benchmarks",
    "folds",
    "shared_items",
    "block",
    "y",
    "scoring",
    "groups",
    "seeds",
    "weights",
}
OF_SLICES = "rademacher._tables.slices"  # which only a gate gives any
# These read a path or a folder, which the page never has.
OF_PATHS = ("rademacher._tables.runs", "rademacher._tables.roles.one_model", "rademacher._tables.read")


class Form(HTMLParser):
    """The label and the choices of each field that is in use for one question."""

    def __init__(self, question):
        super().__init__()
        self.question, self.fields, self._in_use, self._tag, self._label = question, {}, [], "", None
        page = (SOURCE / "rademacher/_explorer/static/index.html").read_text(encoding="utf-8")
        page = form.filled(page)
        self.feed(page[page.index('<form id="data"') :].partition("</form>")[0])

    def handle_starttag(self, tag, attrs):
        attrs, self._tag = dict(attrs), tag
        if tag == "fieldset":
            self._in_use.append(self.question in attrs.get("data-when", self.question).split())
        if tag in ("label", "legend"):
            self._field = self._label = {"label": None, "choices": None}
        if tag == "select":
            self._field["choices"] = []
        if "data-columns" in attrs:
            self._field["choices"] = None
        if "name" in attrs and all(self._in_use):
            self.fields[attrs["name"]] = self._field

    def handle_data(self, data):
        if self._label and self._label["label"] is None:
            self._label["label"] = data
        elif self._tag == "option" and self._field["choices"] is not None:
            self._field["choices"].append(data)

    def handle_endtag(self, tag):
        self._tag = ""
        if tag == "fieldset":
            self._in_use.pop()


@cache
def parsed(module):
    path = SOURCE.joinpath(*module.split("."))
    found = [file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()]
    return ast.parse(found[0].read_text(encoding="utf-8")) if found else None


def reachable(*modules):
    """These and all that they import, at once or when used. The package's own names lead to every question."""
    waiting, seen = list(modules), set()
    while waiting:
        module = waiting.pop()
        if (
            module in seen
            or not module.startswith("rademacher.")
            or module.startswith(SILENT)
            or module.endswith((".result", ".view"))
            or not parsed(module)
        ):
            continue
        seen.add(module)
        for node in ast.walk(parsed(module)):
            if isinstance(node, ast.ImportFrom):
                waiting += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return seen


def calls_in(modules, used):
    """Leaving out the functions that nothing reachable mentions, which are there for other questions."""
    for definition in (node for module in modules for node in parsed(module).body):
        if not isinstance(definition, ast.FunctionDef) or definition.name in used:
            yield from (node for node in ast.walk(definition) if isinstance(node, ast.Call) and node.args)


def options_in(modules, used):
    for call in calls_in(modules, used):
        caller, (first, *rest) = ast.unparse(call.func).removeprefix("options."), call.args
        if caller in OFFERS | CHECKS and isinstance(first, ast.Constant):
            values = [value.value for value in rest if isinstance(value, ast.Constant) and caller in OFFERS]
            yield from (Mention(first.value, value) for value in values or [None])


def named_options(question):
    call, reader = OFFERED[question].call, reachable("rademacher._questions.file")
    modules = reachable(call.__module__.removesuffix("call") + "question")
    nodes = [node for module in modules for node in ast.walk(parsed(module))]
    used = {getattr(node, "id", None) or getattr(node, "attr", None) for node in nodes}
    of_reader = options_in({module for module in reader if not module.startswith(OF_PATHS)}, used)
    # Some messages take the name from a variable, which is always one of the call's keywords.
    keywords = inspect.signature(call).parameters.values()
    return {
        *options_in(modules - reader - ({OF_SLICES} if question != "gate" else set()), used),
        *(option for option in of_reader if question == "leaderboard" or option.name not in OF_ITEMS),
        *(Mention(keyword.name) for keyword in keywords if keyword.kind is keyword.KEYWORD_ONLY),
    }


# These have no field, as a request can name no path or code, and cannot raise its own limits.
ON_THE_COMMAND_LINE = ("checkpoint", "max_cells", "n_jobs", "tasks", "filters")
IN_PYTHON = ("params", "progress")


def is_provided_for(option, fields):
    said = spelling.as_field(option)
    if option.name in ON_THE_COMMAND_LINE:
        return said.startswith("--") and said.endswith(" on the command line")
    if option.name in IN_PYTHON:
        return said.endswith(" in Python")
    if not (field := fields.get(spelling.field_name(declared(option.name)))):
        return False
    choice = declared(option.name).field.words.get(option.value, option.value)
    has_choice = not isinstance(choice, str) or field["choices"] is None or choice in field["choices"]
    return has_choice and spelling.as_field(Mention(option.name)).strip("“”") == field["label"]


@pytest.mark.parametrize("question", OFFERED)
def test_every_option_that_a_message_names_has_its_field(question):
    named, fields = named_options(question), Form(question).fields
    assert {Mention("skip"), Mention("dates", "day-first"), Mention("checkpoint")} <= named
    assert {option for option in named if not is_provided_for(option, fields)} == set()


def test_a_missing_field_or_choice_is_noticed():
    fields = Form("shuffle").fields
    assert is_provided_for(Mention("noise", "shift"), fields)
    assert not is_provided_for(Mention("noise", "hiss"), fields)
    assert not is_provided_for(Mention("baseline"), fields)
    assert not is_provided_for(Mention("unheard_of"), fields)


@pytest.mark.parametrize(
    ("option", "said"),
    [
        (Mention("risk_free", 0), "“Risk-free rate: 0”"),
        (Mention("pooled", True), "“Pool the folds”"),
        (Mention("higher_is_better", False), "“Which is better: lower”"),
        (Mention("higher_is_better", True), "“Which is better: higher”"),
        (Mention("n_jobs"), "--jobs on the command line"),
        (Mention("params"), "`params` in Python"),
    ],
)
def test_an_option_is_spelt_as_its_field(option, said):
    assert spelling.as_field(option) == said
