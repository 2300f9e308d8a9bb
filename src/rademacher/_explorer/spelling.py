"""Options as the page labels them."""

from rademacher._core import InputError, Note
from rademacher._core.messages import Mention, as_keyword, words_of
from rademacher._explorer.fields import FieldError
from rademacher._options import Option, PythonOnly
from rademacher._questions.catalogue import as_flag, declared


def field_name(option: Option) -> str:
    return (option.field and option.field.name) or option.name


def as_field(mention: Mention) -> str:
    option = declared(mention.name)
    if isinstance(option.kind, PythonOnly):
        return f"{as_keyword(mention)} in Python"
    if not (field := option.field):
        return f"{as_flag(mention)} on the command line"
    if field.place == "reading":
        return as_flag(mention)
    choice = field.words.get(mention.value, mention.value)
    if isinstance(choice, bool):
        return f"“{field.label}”" + " switched off" * (not choice)
    return f"“{field.label}”" if choice is None else f"“{field.label}: {choice}”"


def spelt(said: Note | InputError) -> str:
    return words_of(said).spelt(as_field)


def fields_named(error: InputError) -> list[str]:
    named = [field_name(declared(part.name)) for part in words_of(error).parts if isinstance(part, Mention)]
    return [error.field, *named] if isinstance(error, FieldError) else named
