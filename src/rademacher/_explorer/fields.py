"""What the page asks, checked field by field."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from rademacher._core import InputError, options
from rademacher._core.messages import words_of
from rademacher._explorer.limits import LARGEST_SEED
from rademacher._explorer.typed_numbers import as_count, as_number, has_unclear_comma


class FieldError(InputError):
    """A fault in one field, which the page outlines."""

    def __init__(self, field: str, error: InputError) -> None:
        super().__init__(words_of(error), code=error.code)
        self.field = field


@contextmanager
def blaming(field: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise FieldError(field, error) from None


class Fields:
    def __init__(self, text: bytes | str) -> None:
        try:
            self._values = json.loads(text, parse_int=_bounded_int)
        except (ValueError, RecursionError):
            self._values = None
        if not isinstance(self._values, dict):
            raise InputError("The request is not a JSON object.", code="bad_option")

    def has(self, name: str) -> bool:
        return self._values.get(name) not in (None, "", [])

    def _given(self, name: str, label: str | None = None) -> Any:
        if not self.has(name):
            raise InputError(f"{label or name} needs a value.", code="bad_option")
        return self._values[name]

    def number(self, name: str, low: float, high: float, label: str | None = None) -> float:
        with blaming(name):
            value, label = self._given(name, label), label or name
            value = _read_number(value, label) if isinstance(value, str) else value
            return options.number(name, value, low, high, label=label)

    def whole_number(self, name: str, low: int, high: int, label: str | None = None) -> int:
        with blaming(name):
            value, label = self._given(name, label), label or name
            if isinstance(value, str) and (count := as_count(value)) is not None:
                value = count
            return options.whole_number(name, value, low, high, label=label)

    def seed(self) -> int:
        return self.whole_number("seed", 0, LARGEST_SEED, "The seed")

    def one_of(self, name: str, choices: Collection[str]) -> str:
        return options.one_of(name, self._given(name), choices, label=name)

    def is_on(self, name: str) -> bool:
        return self._values.get(name) is True

    def text(self, name: str, label: str | None = None) -> str:
        if not isinstance(value := self._given(name, label), str):
            raise InputError(f"{label or name} must be text.", code="bad_option")
        return value

    def texts(self, name: str) -> tuple[str, ...]:
        values = self._values.get(name, [])
        if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
            raise InputError(f"{name} must be a list of texts.", code="bad_option")
        return tuple(values)


def _read_number(text: str, label: str) -> float:
    if has_unclear_comma(text):
        readings = " or ".join(text.strip().replace(",", mark) for mark in ("", "."))
        raise InputError(f"{label} could be {readings}. Write it without the comma.", code="ambiguous")
    if (number := as_number(text)) is None:
        raise InputError(f"{label} must be a number, such as 0.25, not {text!r:.60}.", code="bad_option")
    return number


def _bounded_int(digits: str) -> int | float:
    """A longer one would overflow a float inside the checks. As a float it is refused in the usual words."""
    return int(digits) if len(digits) < 20 else float(digits)
