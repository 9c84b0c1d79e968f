"""The GitHub Action's steps, run as a runner would run them, and the pre-commit hook's command."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from sites import links

ROOT = Path(__file__).parents[1]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
PROJECT = {
    "sitegraph.toml": 'source = "public"\nsources = "docs"\nfail-on = "error"',
    "docs/index.md": "# Home\n\n[to gone](gone.md)",
    "public/index.html": links("gone"),
}
# To install would take a minute, so this notes what was asked for, and provides the sitegraph under test.
PYTHON = f"""#!/bin/sh
echo "$@" >> "$RUNNER_TEMP/asked"
mkdir -p "$RUNNER_TEMP/sitegraph/bin"
printf '#!/bin/sh\\nexec "{sys.executable}" -m sitegraph "$@"\\n' > "$RUNNER_TEMP/sitegraph/bin/sitegraph"
chmod +x "$RUNNER_TEMP/sitegraph/bin/sitegraph"
"""


@pytest.fixture
def action(folder, tmp_path):
    if os.name == "nt" or not shutil.which("bash"):
        pytest.skip("needs a POSIX bash")
    folder(PROJECT, "my project")
    temp = folder({"python": PYTHON}, "temp")
    (temp / "python").chmod(0o755)
    runner = {
        "GITHUB_ACTIONS": "true",
        "GITHUB_ACTION_PATH": str(ROOT),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
        "GITHUB_WORKSPACE": str(tmp_path),
        "RUNNER_OS": "Linux",
        "RUNNER_TEMP": str(temp),
    }

    def run(**given):
        inputs = {name: each.get("default", "") for name, each in ACTION["inputs"].items()}
        inputs |= {"working-directory": "my project", **given}
        context = {f"inputs.{name}": value for name, value in inputs.items()}
        context["steps.python.outputs.python-path"] = str(temp / "python")

        def filled(text):
            return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: context[found[1]], text)

        for step in (step for step in ACTION["runs"]["steps"] if "run" in step):
            assert "${{" not in step["run"]
            done = subprocess.run(
                ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
                cwd=filled(step.get("working-directory", ".")),
                env=os.environ | runner | {name: filled(value) for name, value in step["env"].items()},
                capture_output=True,
                text=True,
            )
            if done.returncode:
                break
        return done

    return run


def test_the_action_installs_itself_and_gates_by_the_config(action):
    done = action()
    assert done.returncode == 1 and "::error file=my project/docs/index.md,line=3," in done.stdout
    assert "docs/index.md:3" in Path("summary.md").read_text()
    assert Path("temp/asked").read_text().endswith(f"install --quiet {ROOT}\n")


def test_inputs_outrank_the_config_and_stay_text(action):
    Path("my project/public").rename("my project/-$(touch run) *")
    done = action(source="-$(touch run) *", summary="false", args="--ignore 'broken-link /gone'\n--json `pwd`.json")
    assert (done.returncode, done.stderr.count("error")) == (0, 0)
    assert Path("my project/`pwd`.json").exists()
    assert not Path("my project/run").exists() and not Path("summary.md").exists()


def test_the_hook_gates_by_the_config(folder, cli, monkeypatch):
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    monkeypatch.chdir(folder(PROJECT))
    done = cli(*shlex.split(hook["entry"])[1:])
    assert done.status == 1 and "docs/index.md:3" in done.out
