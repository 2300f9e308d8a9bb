"""Reading --sweep."""

import json
from typing import Any

from rademacher._core import InputError


def parsed_sweep(text: str) -> dict[str, list[Any]]:
    setting, _, values = text.partition("=")
    if not values.strip():
        raise InputError(
            f"--sweep takes a setting and its values, as in max_depth=1,2,4. It is {text!r}.", code="bad_option"
        )
    return {setting.strip(): [swept_value(word.strip()) for word in values.split(",")]}


def swept_value(word: str) -> Any:
    try:
        return json.loads(
            {"none": "null"}.get(word.lower(), f"0{word}" if word.startswith(".") else word.lower())
        )
    except ValueError:
        return word
