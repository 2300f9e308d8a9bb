"""The ways the library speaks up: an error, a note on a result, and a verdict that names its doubts.

A message never spells an option itself. It holds `option("dates", "day-first")`, which a Python caller reads
as `dates='day-first'` and the command line prints as `--dates day-first`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NoReturn

from rademacher._core.phrases import joined

Severity = Literal["info", "doubt", "error"]
ErrorCode = Literal[
    "ambiguous",
    "bad_checkpoint",
    "bad_file",
    "bad_input",
    "bad_option",
    "bad_shape",
    "bad_value",
    "conflicting_options",
    "mismatch",
    "model_failed",
    "too_large",
    "too_little_data",
    "unavailable",
    "unsupported",
]
TAKE_CARE = "Take care: "


@dataclass(frozen=True)
class Mention:
    """A keyword of a public call. `value` is None to speak of the keyword alone."""

    name: str
    value: str | float | None = None


Spelling = Callable[[Mention], str]


def as_keyword(given: Mention) -> str:
    return f"`{given.name}`" if given.value is None else f"{given.name}={given.value!r}"


@dataclass(frozen=True)
class Phrase:
    """Words with options among them. Join it to other words with +."""

    parts: tuple[str | Mention, ...]

    @classmethod
    def of(cls, words: "Words") -> "Phrase":
        return words if isinstance(words, Phrase) else cls((words if isinstance(words, str) else str(words),))

    def __add__(self, other: "Words") -> "Phrase":
        return Phrase(self.parts + Phrase.of(other).parts)

    def __radd__(self, other: str) -> "Phrase":
        return Phrase.of(other) + self

    def __format__(self, spec: str) -> NoReturn:
        raise TypeError("An f-string would fix the options' spelling. Join a Phrase with +.")

    @property
    def option(self) -> str | None:
        """The first one named, which is the first remedy offered."""
        return next((part.name for part in self.parts if isinstance(part, Mention)), None)

    def spelt(self, spelling: Spelling = as_keyword) -> str:
        return joined(part if isinstance(part, str) else spelling(part) for part in self.parts)


Words = str | Phrase


def option(name: str, value: str | float | None = None) -> Phrase:
    return Phrase((Mention(name, value),))


def either(name: str, first: str | bool, second: str | bool) -> Phrase:
    return option(name, first) + " or " + option(name, second)


def for_each(name: str, values: Sequence[str]) -> Phrase:
    """An option that is given once for each value."""
    return sum((" " + option(name, value) for value in values[1:]), option(name, values[0]))


def see(name: str, value: str | float | None = None) -> Phrase:
    """The end of a sentence that says what was done, and which option would undo it."""
    return " (see " + option(name, value) + ")."


class InputError(ValueError):
    """The input cannot be answered. The message says where the fault is, and what to do.

    It is a `ValueError`. Programs should read `code` and `option`, as the wording may change. The message
    spells an option for whoever asked: ``dates='day-first'`` in Python, and ``--dates day-first`` on the
    command line.

    Parameters
    ----------
    message : str
        The fault in words, which ``str(error)`` gives back.
    code : str, default "bad_input"
        One of the codes below.

    Attributes
    ----------
    code : str
        The kind of fault.
    option : str or None
        The keyword that is at fault or that settles the matter. If the message offers several, it is the first.
    severity : str
        Always ``"error"``.

    Notes
    -----
    The codes are these.

    `bad_option`, `conflicting_options`
        An option has a value that it cannot take, or it needs or rules out another.
    `bad_shape`, `bad_value`
        The data has the wrong dimensions, or a cell that cannot be used.
    `ambiguous`
        The data can be read in two ways.
    `mismatch`
        Two inputs disagree, as in their rows or dates.
    `too_little_data`, `too_large`
        The input is below or beyond a limit.
    `unsupported`
        The method does not hold for this input.
    `model_failed`
        Your model, function or class failed.
    `bad_file`, `bad_checkpoint`
        A file cannot be read or written, or a checkpoint cannot be used.
    `unavailable`
        Workers, a cluster, a port or an optional package cannot be had.
    `bad_input`
        Your own code raised the error and gave no code.

    Examples
    --------
    >>> import rademacher as rd
    >>> try:
    ...     rd.bound(0.1, train_error=5, n=2000)
    ... except rd.InputError as error:
    ...     print(error.code, error.option)
    bad_option train_error
    """

    severity: Severity = "error"

    def __init__(self, message: Words = "", *, code: ErrorCode = "bad_input") -> None:
        self._phrase = Phrase.of(message)
        self.code, self.option = code, self._phrase.option
        super().__init__(self._phrase.spelt())


def fault(subject: Words, problem: Words, code: ErrorCode = "bad_file") -> InputError:
    """The subject is a file, a cell or an option, and `problem` goes on from it with a verb."""
    return InputError(subject + " " + problem + ".", code=code)


@dataclass(frozen=True)
class Note:
    """A caveat on a result, which keeps them in its `notes`.

    Each kind of result lists the codes of its notes. Programs should read `code`, as the wording may change.

    Attributes
    ----------
    code : str
        What it is about.
    message : str
        The caveat in words, which ``str(note)`` also gives. What it quotes of an exception, a warning, a path
        or a skipped line is left out when the result is saved.
    severity : {"doubt", "info"} or None
        A doubt could change the verdict, and information could not. It is None if a saved result does not say.
    option : str or None
        The keyword that settles the matter. If the message offers several, it is the first.
    brief : str
        The clause that names a doubt in the verdict, after "Take care". It is empty if the verdict does not
        name this note.

    Examples
    --------
    >>> import rademacher as rd
    >>> limit = rd.bound(0.42, train_error=0.05, n=2000)
    >>> [(note.code, note.severity) for note in limit.notes]
    [('plain_number', 'doubt'), ('vacuous', 'info')]
    """

    code: str
    message: str
    severity: Severity | None = field(default=None, compare=False)
    option: str | None = field(default=None, compare=False)
    brief: str = field(default="", compare=False)

    def __str__(self) -> str:
        return self.message


def info(code: str, words: Words) -> Note:
    """A note that leaves the verdict as it is."""
    return _note(code, words, "info")


def doubt(code: str, words: Words, brief: str = "") -> Note:
    """A note that could change the verdict. `brief` is the clause that names it there."""
    return _note(code, words, "doubt", brief)


def with_brief(note: Note, brief: str) -> Note:
    return _note(note.code, words_of(note), note.severity, brief)


def _note(code: str, words: Words, severity: Severity | None, brief: str = "") -> Note:
    phrase = Phrase.of(words)
    note = Note(code, phrase.spelt(), severity, phrase.option, brief)
    object.__setattr__(note, "_phrase", phrase)  # not a field, so that a saved note is plain text
    return note


def words_of(said: Note | InputError) -> Phrase:
    return Phrase.of(getattr(said, "_phrase", getattr(said, "message", said)))


def prefixed(lead: str, note: Note) -> Note:
    """The same note, led by the model or the file that it is about."""
    return _note(note.code, lead + words_of(note), note.severity, note.brief)


def respelt(note: Note, spelling: Spelling) -> Note:
    return replace(note, message=words_of(note).spelt(spelling))


@dataclass(frozen=True)
class Verdict:
    finding: str
    doubts: tuple[Note, ...]  # each is named by its brief

    @property
    def caution(self) -> str:
        """What follows "Take care", or nothing."""
        clauses = "; ".join(dict.fromkeys(note.brief for note in self.doubts))
        return clauses and f"{clauses}."

    def __str__(self) -> str:
        return f"{self.finding} {TAKE_CARE}{self.caution}" if self.doubts else self.finding


def verdict_of(finding: str, notes: Iterable[Note], reason: Note | None = None) -> Verdict:
    """`reason` is why there is no verdict. The finding gives it, so it is not named again."""
    given = ("", reason.brief if reason else "")
    return Verdict(finding, tuple(note for note in notes if note.brief not in given))


def no_verdict(reason: Note) -> str:
    return f"No verdict: {reason.brief}."
