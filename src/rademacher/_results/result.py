"""What all results share."""

import json
import math
import platform
import re
from collections.abc import Mapping
from copy import copy
from dataclasses import Field, dataclass, field, fields, is_dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial
from typing import IO, TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from rademacher._core import Note, options
from rademacher._core.messages import TAKE_CARE, Spelling, no_verdict, respelt, verdict_of
from rademacher._core.phrases import Unsaved, saved
from rademacher._core.writing import FilePath, Output
from rademacher._display.view import view_of
from rademacher._results.consistency import Rules
from rademacher._results.provenance import Provenance

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

FORMAT = 1
RESULT_TYPES: dict[str, type["Result"]] = {}  # by their `question`. Each enters itself
_WAY_TO_THE_REST = "print(result.to_text(verbose=True))"
_FIRST_BYTES = 64
_LIBRARIES = ("rademacher", "numpy", "scipy", "numba", "pandas", "scikit-learn")


@cache
def _installed() -> dict[str, str]:
    from importlib.metadata import distributions

    found = {name: one.version for name in _LIBRARIES for one in list(distributions(name=name))[:1]}
    return found | {"python": platform.python_version()}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result:
    """What every result has. Results are frozen, and are made by the calls and not by their constructors.

    Attributes
    ----------
    notes : tuple of Note
        Its caveats. Those whose `severity` is ``"doubt"`` could change the verdict.
    provenance : record
        What it is about: the file as `source`, the first and last `dates`, a table's columns by their `roles`,
        the `target`, `features` and `n_features`, the settings of the `models`, the versions of their
        `libraries`, and the `options` of the call. What is not known is None or empty.
    versions : dict
        Of Python, rademacher and the libraries that it computes with.
    command : str or None
        The command line that repeats it, if it came from one.
    """

    question: ClassVar[str]
    notes: tuple[Note, ...] = ()
    versions: dict[str, str] = field(default_factory=lambda: dict(_installed()))
    command: str | None = None
    provenance: Provenance = field(default=Provenance())  # a default, and no factory, lets older files load

    def __init_subclass__(cls) -> None:
        if "question" in vars(cls):
            RESULT_TYPES[cls.question] = cls

    def to_dict(self) -> dict[str, Any]:
        """Give every field as plain values that strict JSON can hold.

        `save` and a command's ``--json`` write this. A table becomes a list of records, each with its `name`. A
        fraction becomes a string such as ``"2/3"``, and a note or another record becomes a dict of its fields.

        Returns
        -------
        dict
            Each field under its own name, and these keys. Later versions may add others.

            `format`
                The version of this layout, which is 1.
            `question`
                Which kind of result it is, such as ``"bound"``.
            `infinite`
                JSON has no NaN or infinity, so both become None. This gives the sign of each infinity by its
                place, as in ``{"/hurdle": 1}``.

        Notes
        -----
        Of a model's settings that differ from their defaults, it keeps numbers, booleans, None, nested
        estimators, splitters and scorers, and the names of classes, functions, steps and columns. It keeps a
        string only if the model declares it as a choice, with scikit-learn's ``StrOptions`` or a ``Literal``
        annotation. It keeps flat containers of up to 10 of these, and a grid's lists of up to 100. Anything
        else is recorded by its type, as ``<str>`` or ``<list of 30>``, in candidates' names too.

        A file from an earlier version may lack `provenance`, or a note's `severity`, `option` and `brief`.

        Examples
        --------
        >>> import rademacher as rd
        >>> saved = rd.complexity(rd.Thresholds([1, 2, 3])).to_dict()
        >>> saved["format"], saved["question"], saved["fraction"]
        (1, 'complexity', '2/3')
        """
        infinite: dict[str, int] = {}
        named = _fields(self, "", infinite)
        return {"format": FORMAT, "question": self.question, **named, "infinite": infinite}

    def to_text(self, *, verbose: bool = False) -> str:
        """Give the printout, on one screen or in full.

        ``print(result)`` shows the short form: the verdict, the main figures, the leading rows, the doubts and
        whatever was guessed about the data, within 30 lines of 100 columns.

        Parameters
        ----------
        verbose : bool
            Give every row, figure, assumption and note, however long that is.

        Returns
        -------
        str
            Text for people. Its wording may change, so programs should read the result's fields.

        Raises
        ------
        InputError
            If `verbose` is not True or False.

        See Also
        --------
        rademacher.report : The same in full, with figures, as a page.

        Examples
        --------
        >>> import rademacher as rd
        >>> limit = rd.bound(0.1, train_error=0.05, n=2000)
        >>> "Assumes:" in limit.to_text(), "Assumes:" in limit.to_text(verbose=True)
        (False, True)
        """
        from rademacher._display.printout import in_full, on_one_screen

        if options.switch("verbose", verbose):
            return str(in_full(view_of(self), self))
        return str(on_one_screen(view_of(self), self, _WAY_TO_THE_REST))

    def save(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Write the result to a JSON file, which `load` opens.

        The file holds what `to_dict` gives. It is written whole or not at all.

        Parameters
        ----------
        path : str or path
            Where to write it. A saved result of the same kind that is already there is replaced.
        overwrite : bool, default False
            Replace any other file that is there.

        Raises
        ------
        InputError
            If the file cannot be written, or another file is in its place.

        Examples
        --------
        >>> import rademacher as rd
        >>> rd.bound(0.1, train_error=0.05, n=2000).save("limit.json")
        >>> round(rd.load("limit.json").value, 3)
        0.241
        """
        output = Output("saved result of this kind", partial(_is_saved_result, type(self)))
        output.write(path, json.dumps(self.to_dict(), allow_nan=False).encode() + b"\n", overwrite=overwrite)

    def plot(self, ax: "Axes | None" = None, *, figure: str | None = None) -> "Axes":
        """Draw one of the result's figures with matplotlib.

        The colours are safe for colour-blind readers. Up to 50 candidates are named, in full up to 200
        characters. More are drawn by rank on a logarithmic scale, and past 400 the lower ranks are thinned.

        Parameters
        ----------
        ax : matplotlib Axes, optional
            Where to draw. By default it is a new pyplot figure.
        figure : str, optional
            Which figure to draw. Each kind of result lists its figures, and the default is the first
            of those that it has.

        Returns
        -------
        matplotlib Axes
            The axes that were drawn on.

        Raises
        ------
        InputError
            If `ax` is not axes, or the result has no such figure.

        Examples
        --------
        >>> import rademacher as rd
        >>> from matplotlib.figure import Figure
        >>> canvas = Figure(layout="constrained")
        >>> ax = rd.bound(0.1, train_error=0.05, n=2000).plot(canvas.add_subplot())
        >>> canvas.savefig("bound.png")
        >>> ax.get_xlabel()
        'error'
        """
        from rademacher._display.plotting import plot

        return plot(self, ax, figure)

    def _rules(self) -> Rules:
        """What its fields must agree on, which `load` checks."""
        yield from ()

    @classmethod
    def _restored(cls, stored: dict[str, Any]) -> Self:
        """From the fields that a file holds."""
        return cls(**stored)

    def _whole_table(self) -> "pd.DataFrame | None":
        """As it is exported, with who passed."""
        return getattr(self, "table", None)

    def _representative(self) -> "Result":
        """Itself or, if it holds several results that were made alike, one of them."""
        return self

    def _spelt(self, spelling: Spelling) -> Self:
        """With the options in its notes as a front end writes them."""
        return replace(self, notes=tuple(respelt(note, spelling) for note in self.notes))

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        from rademacher._display.page import fragment

        return fragment(as_saved(self))

    def _repr_pretty_(self, printer: Any, is_cycle: bool) -> None:
        """A notebook saves the text beside the HTML."""
        printer.text(str(as_saved(self)))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ResultWithVerdict(Result):
    """A call gives `_finding`, `_reason` and `notes`. `verdict` and `withheld` follow from them."""

    verdict: str = field(init=False)
    withheld: bool = field(init=False, default=False)
    _finding: str = ""  # the verdict without its doubts
    _reason: Note | None = None  # why it is withheld

    def __post_init__(self) -> None:
        verdict = verdict_of(self._finding, self.notes, self._reason)
        vars(self).update(verdict=str(verdict), withheld=self._reason is not None)

    def _spelt(self, spelling: Spelling) -> Self:
        return replace(super()._spelt(spelling), _reason=self._reason and respelt(self._reason, spelling))

    @classmethod
    def _restored(cls, stored: dict[str, Any]) -> Self:
        """Its verdict stays in the words that were saved."""
        as_saved: dict[str, Any] = {
            name: stored.pop(name) for name in ("verdict", "withheld") if name in stored
        }
        if "_finding" not in stored:
            stored |= _parts_of(as_saved["verdict"], stored.get("notes", ()))
        result = cls(**stored)
        vars(result).update(as_saved)
        return result


def _parts_of(verdict: str, notes: tuple[Note, ...]) -> dict[str, Any]:
    """The first files held the verdict only as text. No other message is ever taken apart."""
    has_doubts = any(note.brief for note in notes)
    return {
        "_finding": verdict.rsplit(f" {TAKE_CARE}", 1)[0] if has_doubts else verdict,
        "_reason": next((note for note in notes if verdict.startswith(no_verdict(note))), None),
    }


def _is_saved_result(kind: type[Result], file: IO[bytes]) -> bool:
    """One result of this kind, to which nobody has added a key."""
    if not re.match(rb'\s*{\s*"format"', start := file.read(_FIRST_BYTES)):
        return False
    try:
        stored = json.loads(start + file.read())
        keys = {"format", "question", "infinite", *(one.name.lstrip("_") for one in fields(kind))}
        is_alike = (stored["format"], stored["question"]) == (FORMAT, kind.question)
        return is_alike and "python" in stored["versions"] and set(stored) <= keys
    except (ValueError, LookupError, TypeError, RecursionError):
        return False


def by_name(columns: Mapping[str, Any], names: list[str]) -> "pd.DataFrame":
    """A result's table, with one row a candidate."""
    import pandas as pd

    return pd.DataFrame(dict(columns), index=pd.Index(names, name="name"))


def saved_fields(record: Any) -> list[Field[Any]]:
    return [one for one in fields(record) if one.metadata.get("saved", True)]


def _fields(value: Any, place: str, infinite: dict[str, int]) -> dict[str, Any]:
    named = {field.name.lstrip("_"): getattr(value, field.name) for field in saved_fields(value)}
    return dict(_plain(named, place, infinite))


def plain(value: Any) -> Any:
    return _plain(value, "", {})


def _plain(value: Any, place: str, infinite: dict[str, int]) -> Any:
    if is_dataclass(value):
        return value.to_dict() if isinstance(value, Result) else _fields(value, place, infinite)
    if hasattr(value, "columns"):
        return _plain(value.rename_axis("name").reset_index().to_dict("records"), place, infinite)
    if isinstance(value, dict):
        return {key: _plain(item, f"{place}/{key}", infinite) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item, f"{place}/{at}", infinite) for at, item in enumerate(value)]
    if isinstance(value, np.ndarray | np.generic):
        is_plain = value.dtype.kind != "f" or np.isfinite(value).all()
        return value.tolist() if is_plain else _plain(value.tolist(), place, infinite)
    if isinstance(value, float) and not math.isfinite(value):
        if math.isinf(value):
            infinite[place] = 1 if value > 0 else -1
        return None
    if isinstance(value, Fraction):
        return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}"  # str(int) stops at 4,300 digits
    return saved(value) if isinstance(value, str) else value


def as_saved(value: Any) -> Any:
    """A result without the words that are for the terminal alone, as `load` would give it back."""
    if is_dataclass(value) and not isinstance(value, type):
        record = copy(value)
        for one in saved_fields(value):
            object.__setattr__(record, one.name, as_saved(getattr(value, one.name)))
        vars(record).pop("_phrase", None)
        return record
    if isinstance(value, dict):
        return {key: as_saved(item) for key, item in value.items()}
    if type(value) in (tuple, list):
        return type(value)(map(as_saved, value))
    return value.instead if isinstance(value, Unsaved) else value
