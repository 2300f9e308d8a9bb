"""A saved result, opened again."""

from typing import cast

from rademacher._core.writing import FilePath
from rademacher._results import AnyResult, loading


def load(path: FilePath) -> AnyResult:
    """Open a result that `save` or `--json` wrote, in this version or an earlier one."""
    return cast(AnyResult, loading.load_one(path))
