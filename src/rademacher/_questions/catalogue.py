"""The questions that the command line and the explorer offer: each folder here has one, in its question.py."""

import pkgutil
import shlex
from functools import cache
from importlib import import_module

from rademacher import _questions
from rademacher._core.messages import Mention
from rademacher._options import Kind, Option
from rademacher._questions.question import Question


@cache
def questions() -> dict[str, Question]:
    """By the name of the command."""
    folders = [found.name for found in pkgutil.iter_modules(_questions.__path__) if found.ispkg]
    found = [import_module(f"{_questions.__name__}.{folder}.question").QUESTION for folder in folders]
    return {question.command: question for question in found}


def declared(name: str) -> Option:
    """A keyword has one flag and one label, whichever question takes it. That of another call has no field."""
    found = [option for question in questions().values() for option in question.options if option.name == name]
    return max(found, key=lambda option: option.field is not None, default=Option(name, Kind()))


def as_flag(mention: Mention) -> str:
    """An option in a message, as the command line spells it."""
    return shlex.join(declared(mention.name).flag_words(mention.value))
