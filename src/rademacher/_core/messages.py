"""The two ways the library speaks up."""

from dataclasses import dataclass


class InputError(ValueError):
    """The input cannot be answered. The message says where, and what to do."""


@dataclass(frozen=True)
class Note:
    """A caveat kept on a result. `code` is stable; the wording of `message` may change."""

    code: str
    message: str

    def __str__(self) -> str:
        return self.message
