"""Keeping passwords and keys out of results, which are saved and passed around."""

import re

WITHHELD = "<withheld>"
_NAME = re.compile(
    r"(^|_)(password|passwd|secret|token|authorization|credentials?|(api|access|secret|private)_?key)$"
)
_WORD_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|[- ]")
# name='value' or 'name': 'value', as in the text of an object.
_PAIR = re.compile(r"""(?P<lead>\b(?P<name>[\w-]+)['"]?(=|: ))b?('[^']*'|"[^"]*")""")
_IN_ADDRESS = re.compile(r"(?<=://)([^/\s:@]*:)[^/\s@]+(?=@)")


def is_secret(name: object) -> bool:
    return bool(_NAME.search(_WORD_BREAK.sub("_", str(name)).casefold()))


def masked(text: str) -> str:
    """The text of an object, without the secrets that it names or the password in an address."""
    text = _PAIR.sub(lambda pair: pair["lead"] + WITHHELD if is_secret(pair["name"]) else pair[0], text)
    return _IN_ADDRESS.sub(rf"\1{WITHHELD}", text)


def setting_text(name: object, value: object) -> str:
    return WITHHELD if isinstance(value, str) and is_secret(name) else masked(str(value))
