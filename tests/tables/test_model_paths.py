"""Models that are named by their paths hold no more of a folder than they must."""

import pytest

from rademacher._tables.runs.finding import short_names


@pytest.mark.parametrize(
    "names",
    [
        {"/home/ann/ckpt/large": "large", "org/small": "org/small", "hf/org/small": "hf/org/small"},
        {"/home/ann/a/final": "a/final", "/home/ann/b/final/": "b/final", "~/ann/tiny": "tiny"},
        {"hf//home/ann/m": "hf/m", "vllm//home/ann/m": "vllm/m", "hf/../ann/n": "hf/n"},
        {"C:\\Users\\ann\\ckpt\\m": "ckpt/m", "m": "m"},
    ],
)
def test_a_logged_path_keeps_the_fewest_parts_that_tell_it_apart(names):
    assert short_names(names) == names
