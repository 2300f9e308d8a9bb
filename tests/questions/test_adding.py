"""A new question is one folder, and a new option two of its files. The front ends then offer both.

They run in another process, since a result's type stays known once it is defined.
"""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

TABLE = "a,b,base\n1,10,1\n2,30,1\n4,20,1\n9,21,2\n"
COMMAND = "from rademacher._cli import main; main()"
WORKER = "from rademacher._explorer.worker import main; main()"
FORM = "from rademacher._explorer.form import filled; print(filled(input()))"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "t.csv").write_text(TABLE)
    return Path(shutil.copytree(Path(__file__).parent / "unreleased", tmp_path / "more")) / "spread"


def started(folder, program, *words, text=""):
    beside = f"from rademacher import _questions; _questions.__path__.append({str(folder.parent)!r})"
    line = [sys.executable, "-X", "utf8", "-c", f"{beside}\n{program}", *words]
    return subprocess.run(line, input=text, cwd=folder.parent.parent, capture_output=True, encoding="utf-8")


def told(folder, **settings):
    job = json.dumps({"question": "spread", "name": "t.csv"} | settings) + "\n" + TABLE
    lines = started(folder, WORKER, text=job).stdout.splitlines()
    return {key: value for line in lines for key, value in json.loads(line).items()}


def test_a_folder_is_a_command_and_a_page(folder):
    page = started(folder, FORM, text="<!-- questions --><!-- main fields -->").stdout
    assert 'name="question" value="spread"' in page
    assert 'name="less"' in page.partition('data-when="question spread"')[2].partition("</fieldset>")[0]

    job = told(folder, less="base", trim="1", exclude=["b"])
    found = json.loads(job["json"])
    assert (found["width"], found["provenance"]["options"]) == (2, {"less": "'base'", "trim": "1"})
    assert job["verdict"] in job["report"]

    words = shlex.split(found["command"])[1:]
    repeated = started(folder, COMMAND, *words, "--json", "--csv", "out.csv", "--require-wide")
    assert repeated.returncode == 1, repeated.stderr
    assert json.loads(repeated.stdout) | {"command": ""} == found | {"command": ""}
    assert (folder.parent.parent / "out.csv").read_bytes() == job["csv"].encode()

    printed = started(folder, COMMAND, "spread", "t.csv", "--require-wide")
    assert (printed.returncode, "20" in printed.stdout) == (0, True)


def change(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_an_option_in_two_files_is_a_flag_and_a_field_with_one_check(folder):
    declaration = 'Option("scale_by", WholeNumber(1, 9), "Multiply by this.", Field("Scale")),'
    change(folder / "options.py", "*READING,", f"{declaration} *READING,")
    change(folder / "call.py", "trim=0", "trim=0, scale_by=7")
    change(folder / "call.py", "np.sort(frame,", "np.sort(scale_by * frame,")

    listed = started(folder, COMMAND, "spread", "--help").stdout
    assert " ".join(listed.split()).partition("--scale-by")[2].partition("--")[0].endswith("[default: 7] ")
    field = (
        started(folder, FORM, text="<!-- more fields -->")
        .stdout.partition(">Scale<")[2]
        .partition("</label")[0]
    )
    assert all(part in field for part in ('name="scale_by"', 'placeholder="7"'))

    found = json.loads(told(folder, scale_by="3")["json"])
    assert (found["width"], found["command"]) == (60, "rademacher spread t.csv --scale-by 3")

    refusal, of_flag = (
        told(folder, scale_by="0"),
        started(folder, COMMAND, "spread", "t.csv", "--scale-by", "0"),
    )
    assert set(refusal["fields"]) == {"scale_by"}
    assert of_flag.returncode == 2
    assert of_flag.stderr.strip() == "Error: " + refusal["error"].replace("“Scale”", "--scale-by")
