"""Every public object and method has a complete numpydoc docstring, whose examples print what they show."""

import doctest
import inspect
from dataclasses import fields, is_dataclass
from functools import cached_property

import pytest
from numpydoc.docscrape import NumpyDocString
from numpydoc.validate import validate
from public_objects import OBJECTS, inherited_attributes, members, methods
from support import slow_for

pytestmark = pytest.mark.usefixtures("in_a_folder")

# Every other callable needs the section. A record, such as a result, needs neither.
WITHOUT = {
    "Raises": {"Draws", "Gaussian", "InputError", "Noise", "Result.to_dict", "Shift", "Signs", "Sup"},
    "References": {
        *("Draws", "InputError", "Noise", "Noise.draw", "Stumps.best_stump", "Sup", "Sup.best"),
        *(
            "Gate.to_markdown",
            "Result.plot",
            "Result.save",
            "Result.to_dict",
            "Result.to_text",
            "load",
            "read_runs",
            "read_table",
            "report",
            "verify",
        ),
        *("Halfplanes", "Intervals", "Lipschitz", "Monotone", "Stumps", "Thresholds", "Trees", "Union"),
        "from_noise_accuracy",
    },
}
# The summary starts on the line of the quotes and may be a noun, and See Also is optional.
NOT_OUR_STYLE = {"GL01", "SS05", "SA01"}

PUBLIC = OBJECTS | {
    method.__qualname__: method for thing in OBJECTS.values() for method in methods(thing).values()
}


def is_record(thing):
    return is_dataclass(thing) and bool(fields(thing))


def faults_of_form(thing):
    found = validate(f"{thing.__module__}.{thing.__qualname__}")["errors"]
    # A record's fields go under Attributes, as its constructor is not public.
    allowed = NOT_OUR_STYLE | ({"PR01"} if is_record(thing) else set())
    return [f"{code}: {message}" for code, message in found if code not in allowed]


def faults_of_content(name, thing):
    docstring = NumpyDocString(inspect.cleandoc(thing.__doc__ or ""))
    needed = [] if is_record(thing) else [section for section in WITHOUT if name not in WITHOUT[section]]
    faults = [f"No {section} section" for section in needed if not docstring[section]]
    if inspect.isclass(thing):
        entries = docstring["Attributes"] + inherited_attributes(thing)
        described = {one for entry in entries if entry.type and entry.desc for one in entry.name.split(", ")}
        attributes = set(members(thing, lambda member: isinstance(member, property | cached_property)))
        if is_record(thing):
            attributes |= {field.name for field in fields(thing) if field.name[0] != "_"}
            faults += [f"No such attribute: {one}" for one in sorted(described - attributes - set(dir(thing)))]
        faults += [
            f"Not under Attributes, with a type and a meaning: {one}" for one in sorted(attributes - described)
        ]
    return faults


def faults_of_examples(name, thing):
    """Each docstring starts with no names, so that its examples can be pasted as they are."""
    examples = doctest.DocTestParser().get_doctest(thing.__doc__ or "", {}, name, None, 0)
    if not any(example.want for example in examples.examples):
        return ["No example shows any output"]
    if any(example.options.get(doctest.SKIP) for example in examples.examples):
        return ["An example is skipped"]
    failures = []
    doctest.DocTestRunner(verbose=False).run(examples, out=failures.append)
    return failures


def faults(name, thing):
    return faults_of_form(thing) + faults_of_content(name, thing) + faults_of_examples(name, thing)


@pytest.mark.parametrize("name", slow_for(sorted(PUBLIC), "verify", "Verification"))
def test_a_docstring_is_complete_and_its_examples_hold(name):
    found = faults(name, PUBLIC[name])
    assert not found, "\n".join(found)


def test_the_exceptions_name_public_objects():
    assert set().union(*WITHOUT.values()) <= set(PUBLIC)


@pytest.mark.parametrize(
    ("name", "written", "planted", "fault"),
    [
        ("massart", "n_hypotheses : int", "count : int", "PR01"),
        ("massart", "Returns\n-------", "Notes\n-----", "RT01"),
        ("massart", "Raises\n------", "Warns\n-----", "No Raises"),
        ("massart", "References\n----------", "Notes\n-----", "No References"),
        ("massart", "massart(500, 2000)", "massart(50, 2000)", "Failed example"),
        ("massart", "import rademacher as rd", "import rademacher as rd  # doctest: +SKIP", "skipped"),
        ("massart", ">>>", "", "No example"),
        ("Stump", "n_errors : int", "errors : int", "Not under Attributes"),
        ("Stump", "n_errors : int", "errors : int", "No such attribute"),
    ],
)
def test_a_planted_fault_is_found(name, written, planted, fault, monkeypatch):
    thing = PUBLIC[name]
    monkeypatch.setattr(thing, "__doc__", inspect.getdoc(thing).replace(written, planted) + "\n")
    assert fault in "\n".join(faults(name, thing))
