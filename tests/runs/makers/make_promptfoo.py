"""Writes tests/runs/promptfoo with promptfoo 0.126.0 and its echo provider.

Run it in an empty folder. promptfoo reports that its telemetry is off, so run it with no network.
"""

import json
import os
import re
import subprocess
from pathlib import Path

OFF = {f"PROMPTFOO_DISABLE_{part}": "1" for part in ("TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION")}


def case(at):
    checks = [{"type": "contains", "value": "yes", "metric": "right", "weight": 1 + at % 2}]
    checks.append({"type": "contains", "value": str(at)})
    answers = {"a": f"{at} {'yes' if at < 5 else 'no'}", "b": f"{at} {'yes' if at < 2 else 'no'}"}
    return {"vars": answers, "metadata": {"topic": f"t{at // 2}"}, "assert": checks}


def run(name, config, *flags):
    Path("config.json").write_text(json.dumps(config))
    command = ["promptfoo", "eval", "-c", "config.json", "--no-cache", "--no-table", *flags, "-o", name]
    subprocess.run(command, env=os.environ | OFF | {"PROMPTFOO_CONFIG_DIR": "home"}, check=False)
    text = Path(name).read_text().replace(str(Path.cwd()), ".")
    text = re.sub(r'\\n    at [^"]*', "", text)  # a stack trace holds paths
    Path(name).write_text(json.dumps(json.loads(text)) if name.endswith(".json") else text)


Path("promptfoo").mkdir()
prompts = [{"label": "careful", "raw": "{{a}}"}, {"label": "hasty", "raw": "{{b}}"}]
config = {"prompts": prompts, "providers": ["echo"], "tests": list(map(case, range(6)))}
run("promptfoo/repeats.json", config, "--repeat", "2")
run("promptfoo/lines.jsonl", config)

config["tests"][0]["options"] = {"transform": "JSON.parse(output)"}  # which throws
providers = [{"id": "echo", "config": {"temperature": heat}} for heat in (0, 1)]
run("promptfoo/errors.json", config | {"prompts": prompts[:1], "providers": providers})
