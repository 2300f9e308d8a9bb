import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EXAMPLES = [
    pytest.param(code, id=f"{page.name}-{index}")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    for index, code in enumerate(
        re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    )
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_examples_run_and_print_what_they_say(code, capsys):
    exec(code, {})
    printed = capsys.readouterr().out
    for comment in re.findall(r"^print\(.*#(.*)", code, re.MULTILINE):
        assert re.search(r"\d\.\d+", comment)[0] in printed
