"""The options that a call was given: checked, and kept on its result so that a report can repeat it."""

import functools
import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, ParamSpec, TypeVar

import numpy as np

from rademacher._core.model_text import ModelText
from rademacher._options import Options
from rademacher._results.result import Result

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result", bound=Result)
_MOST_ITEMS = 4  # in a tuple of settings. A longer one is data


def defaults_of(call: Callable[..., Any]) -> dict[str, Any]:
    """Of its keywords. One that must be given has `inspect.Parameter.empty`."""
    parameters = inspect.signature(call).parameters
    return {name: given.default for name, given in parameters.items() if given.kind is given.KEYWORD_ONLY}


def with_options(
    options: Options, *, recorded: bool = True
) -> Callable[[Callable[_Arguments, _Result]], Callable[_Arguments, _Result]]:
    """The call's body then gets each keyword as its kind takes it, and checks only what depends on the rest."""

    def decorate(call: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
        defaults = defaults_of(call)
        assert not (absent := defaults.keys() - options.by_name), f"Declare {absent} in its options.py."
        to_record = [name for name in defaults if options.by_name[name].is_recorded]

        @functools.wraps(call)
        def checking(*data: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
            checked: Any = options.checked(keywords, defaults)
            result = call(*data, **checked)
            if not recorded:
                return result
            model = data[0] if data else keywords.get("model")
            texts = {name: _text(name, keywords[name], model) for name in to_record if name in keywords}
            given = {name: text for name, text in texts.items() if text != _text(name, defaults[name])}
            return replace(result, provenance=replace(result.provenance, options=given))

        return checking

    return decorate


def _text(name: str, value: Any, model: Any = None) -> str:
    """Data, such as weights or held-out rows, is only said to have been given."""
    if name == "sweep" and isinstance(value, Mapping):
        return ModelText(declaring=[model], columns=["rows"]).of(value, is_grid=True)
    if name == "params" and isinstance(value, Mapping):
        pairs = [
            f"{key!r}: {ModelText().of(one) if _is_setting(one) else '<data>'}" for key, one in value.items()
        ]
        return f"{{{', '.join(pairs)}}}"
    if not _is_setting(value):
        return "<data>"
    # The strings that our own options take are our choices, or names of columns and candidates.
    words = [one for one in (value if isinstance(value, list | tuple) else [value]) if isinstance(one, str)]
    return ModelText(columns=words).of(value)


def _is_setting(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return len(value) <= _MOST_ITEMS and all(map(_is_setting, value))
    is_rule = callable(value) or hasattr(value, "get_n_splits") or hasattr(value, "draw")
    return is_rule or isinstance(value, str | int | float | np.generic | None)
