"""A local model is logged by its path, and the folders above it are not to be saved."""

import re
from collections.abc import Iterable

# Inspect puts a provider first, as in hf//models/small. A hub's org/model is no path.
_PATH = re.compile(r"(?P<provider>[\w-]+/)?(?P<path>(?:~[^/\\]*|\.{1,2}|[A-Za-z]:)?[/\\].*)")


def short_names(models: Iterable[str]) -> dict[str, str]:
    """For each path, the fewest last parts that tell it from the other models."""
    endings = {model: _endings(model) for model in models}
    return {model: _shortest(model, endings) for model in endings}


def _shortest(model: str, endings: dict[str, list[str]]) -> str:
    own = endings[model]
    taken = {ending for other in endings.values() if other != own for ending in other}
    return next((ending for ending in own if ending not in taken), model)


def _endings(model: str) -> list[str]:
    if not (found := _PATH.fullmatch(model)):
        return [model]
    parts = re.findall(r"[^/\\]+", found["path"])
    return [(found["provider"] or "") + "/".join(parts[-n:]) for n in range(1, len(parts) + 1)]
