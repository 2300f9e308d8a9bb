"""What is public, for the site's reference and for the check of its docstrings."""

import inspect

from numpydoc.docscrape import NumpyDocString

import rademacher as rd

MODULES = (rd, rd.classes, rd.noise, rd.theory)
# These serve the built-in classes and noises, and may change.
INTERNAL = {
    rd.classes.Sup: {
        "exact_mean",
        "n_cuts",
        "operations_per_draw",
        "profile",
        "sorting",
        "winners",
        "with_negations",
    },
    rd.classes.Draws: {"blocks", "words"},
    rd.noise.Noise: {"log_arrangements"},
}


def objects_of(module):
    """By name. What both the package and one of its modules export belongs to the module."""
    elsewhere = {name for other in MODULES[1:] for name in other.__all__} if module is rd else set()
    found = {name: getattr(module, name) for name in module.__all__ if name not in elsewhere}
    return {name: thing for name, thing in found.items() if not inspect.ismodule(thing)}


OBJECTS = {name: thing for module in MODULES for name, thing in objects_of(module).items()}


def members(thing, is_wanted):
    """A class's public members by name, less those that one of its public bases describes."""
    if not inspect.isclass(thing):
        return {}
    hidden = {name for base in thing.__mro__ for name in INTERNAL.get(base, ())}
    hidden |= {name for base in thing.__mro__[1:] if base in OBJECTS.values() for name in dir(base)}
    found = inspect.getmembers(thing, is_wanted)
    return {name: member for name, member in found if name[0] != "_" and name not in hidden}


def methods(thing):
    return members(thing, lambda member: inspect.isfunction(member) or inspect.ismethod(member))


def inherited_attributes(thing):
    """What a class's private bases list under Attributes, such as the notes that every result has."""
    bases = [base for base in thing.__mro__[1:] if base not in OBJECTS.values()]
    return [
        entry for base in bases for entry in NumpyDocString(inspect.cleandoc(base.__doc__ or ""))["Attributes"]
    ]
