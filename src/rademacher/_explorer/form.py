"""The fields of "Your data" as HTML, from the questions' tables of options. `settings` reads them back."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any, get_args

from rademacher._explorer.spelling import field_name
from rademacher._options import (
    Choice,
    Column,
    Field,
    Number,
    Option,
    Paragraphs,
    Place,
    SecondFile,
    Series,
    SeveralColumns,
    Switch,
    Text,
    WholeNumber,
)
from rademacher._questions.catalogue import questions
from rademacher._questions.question import Question
from rademacher._results.report import COVER


class _Html(str):
    """As against text, which is yet to be escaped."""


def on_offer() -> dict[str, Question]:
    return {name: question for name, question in questions().items() if question.page}


def filled(page: str) -> str:
    """The page, with the fields in place of marks such as <!-- main fields -->."""
    offered = on_offer()
    radios = (_radio(question, is_chosen=at == 0) for at, question in enumerate(offered.values()))
    page = page.replace("<!-- questions -->", "".join(radios))
    for place in get_args(Place):
        page = page.replace(f"<!-- {place} fields -->", _fields(place, offered))
    return page


def _radio(question: Question, *, is_chosen: bool) -> _Html:
    assert question.page
    radio = _tag("input", type="radio", name="question", value=question.command, checked=is_chosen)
    return _tag("label", radio, question.page.title, _small(question.page.takes))


def _fields(place: Place, offered: Mapping[str, Question]) -> str:
    """A field that several questions have appears once, after their own, so it keeps what was typed in it."""
    askers = defaultdict(list)
    for name, question in offered.items():
        for option in (*question.options, *COVER):
            if option.field and option.field.place == place:
                askers[_field(option, option.field, question.defaults.get(option.name))].append(name)
    groups = defaultdict(list)
    for field, names in sorted(askers.items(), key=lambda entry: len(entry[1])):
        groups[tuple(names)].append(field)
    return "".join(
        "".join(fields)
        if len(names) == len(offered)
        else _tag("fieldset", *fields, class_="stack", data_when=" ".join(["question", *names]))
        for names, fields in groups.items()
    )


def _field(option: Option, field: Field, default: Any) -> _Html:
    name, kind = field_name(option), option.kind
    marks = {"data_keep": not field.is_about_file, "data_private": field.is_private}
    if isinstance(kind, Series):
        return _Html(_series(name, field) + _small(field.note))
    if isinstance(kind, SecondFile):
        return _second_file(name, field)
    control = _control(option, field, default)
    label = _tag("code" if field.place == "reading" else "span", field.label, _small(field.note))
    if isinstance(kind, SeveralColumns):
        return _Html(_tag("label", field.label, control, class_="field", **marks) + _small(field.note))
    if isinstance(kind, Switch) and not is_yes_or_no(option):
        return _tag("label", control, label, class_="switch", **marks)
    is_wide_list = (field.place == "main" or isinstance(kind, Column)) and control.startswith("<select")
    is_wide = is_wide_list or is_list(option) or field.place == "report"
    return _tag("label", label, control, class_="field" if is_wide else "typed", **marks)


def is_yes_or_no(option: Option) -> bool:
    """A switch that may also be left unsaid."""
    return isinstance(option.kind, Switch) and bool(option.kind.off and option.field)


def is_list(option: Option) -> bool:
    return isinstance(option.kind, Text) and (option.kind.repeats or option.kind.words > 1)


def _control(option: Option, field: Field, default: Any) -> _Html:
    kind, is_required = option.kind, option.is_required or field.is_required
    named = {"name": field_name(option), "data_reads": field.changes_reading or isinstance(kind, Column)}
    usual = option.without_it(default)
    blank = field.blank or field.words.get(usual, usual)
    if isinstance(kind, Column) or field.offers_columns:
        blank = field.blank or ("Choose one" if is_required else "None")
        return _tag(
            "select", multiple=isinstance(kind, SeveralColumns), data_columns=blank, data_private=True, **named
        )
    if is_yes_or_no(option):
        words = {False: f"no ({option.flag_words(False)[0]})", True: "yes"} | dict(field.words)
        return _tag("select", *_choices({"": blank, "no": words[False], "yes": words[True]}), **named)
    if isinstance(kind, Switch):
        return _tag("input", type="checkbox", role="switch", **named)
    if offers := field.offers or (isinstance(kind, Choice) and [one for one in kind.choices if one != usual]):
        first = _choices({} if is_required or is_list(option) else {"": blank})
        return _tag("select", *first, *_offers(offers, field), multiple=is_list(option), **named)
    if isinstance(kind, Paragraphs):
        return _tag("textarea", rows=4, **named)
    if is_list(option):
        return _tag("textarea", rows=blank.count("\n") + 1, placeholder=blank or None, **named)
    keyboard = "numeric" if isinstance(kind, WholeNumber) else "decimal" if isinstance(kind, Number) else None
    return _tag("input", inputmode=keyboard, placeholder=blank or None, **named)


def _series(name: str, field: Field) -> _Html:
    as_column, as_number = f"{field.label}, as a column", f"{field.label}, as a number"
    return _tag(
        "fieldset",
        _tag("legend", field.label),
        _tag(
            "select",
            name=name,
            aria_label=as_column,
            data_columns="No column",
            data_private=True,
            data_reads=True,
        ),
        _tag("input", name=f"{name}_number", aria_label=as_number, placeholder=field.blank),
        class_="series",
    )


def _second_file(name: str, field: Field) -> _Html:
    """The list holds the setting, as a file's input can be neither kept nor written."""
    files = _tag("select", *_choices({"": "None"}), name=name, aria_label=field.label, data_second=True)
    chooser = _tag("input", type="file", aria_label=f"Choose a file for: {field.label}", data_fills=name)
    legend = _tag("legend", field.label, _small(field.note))
    button = _tag("label", chooser, "Choose…", class_="button chooser")
    return _tag("fieldset", legend, files, button, class_="series", data_private=True)


def _offers(offers: Iterable[str], field: Field) -> list[_Html]:
    if isinstance(offers, Mapping):
        return [_tag("optgroup", *_offers(under, field), label=heading) for heading, under in offers.items()]
    return _choices({value: field.words.get(value, value) for value in offers})


def _choices(words: Mapping[str, str]) -> list[_Html]:
    return [_tag("option", text, value=value) for value, text in words.items()]


def _small(text: str) -> _Html:
    return _tag("small", text) if text else _Html()


def _tag(tag: str, /, *children: str, **attributes: object) -> _Html:
    """An attribute that is None or False is left out. Its underscores are hyphens."""
    pairs = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{"" if value is True else escape(str(value))}"'
        for name, value in attributes.items()
        if value is not None and value is not False
    )
    inside = "".join(child if isinstance(child, _Html) else escape(child) for child in children)
    return _Html(f"<{tag}{pairs}>" if tag == "input" else f"<{tag}{pairs}>{inside}</{tag}>")
