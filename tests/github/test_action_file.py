"""action.yml and what it installs from."""

import re
import subprocess
import tomllib
from importlib.metadata import requires

import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.github.workflow import ACTION, EXPRESSION
from tests.scratch import PROJECT

TEXT = (PROJECT / "action.yml").read_text()
SCRIPTS = {step["id"]: step for step in ACTION["runs"]["steps"] if "run" in step}
PINS = (PROJECT / "action-requirements.txt").read_text().splitlines()


def passes(*command, stdin=""):
    done = subprocess.run(command, cwd=PROJECT, input=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_it_fits_githubs_schema():
    passes("check-jsonschema", "--builtin-schema", "vendor.github-actions", "action.yml")


def test_zizmor_finds_nothing():
    passes("zizmor", "--offline", "--strict-collection", "--persona=pedantic", "action.yml")


def test_its_scripts_hold_no_expression_and_pass_shellcheck():
    scripts = "".join(step["run"] for step in SCRIPTS.values())
    assert "${{" not in scripts
    passes("shellcheck", "--shell=bash", "-", stdin=scripts)


def test_every_input_exists_and_is_used():
    assert set(re.findall(r"\binputs\.([\w-]+)", TEXT)) == set(ACTION["inputs"])


def test_expressions_use_only_what_a_composite_action_has():
    names = {name for found in EXPRESSION.findall(TEXT) for name in found.split(" == ")}
    assert {name.split(".")[0] for name in names} == {"inputs", "steps", "github", "runner"}
    assert {name.split(".")[1] for name in names if name.startswith("steps.")} <= set(SCRIPTS)


def test_other_actions_are_pinned_by_commit_and_uv_by_version():
    [setup] = [step for step in ACTION["runs"]["steps"] if "uses" in step]
    assert re.fullmatch(r"astral-sh/setup-uv@[0-9a-f]{40}", setup["uses"])
    assert re.fullmatch(r"\d+\.\d+\.\d+", setup["with"]["version"])
    assert (PROJECT / setup["with"]["cache-dependency-glob"]).is_file()


def test_no_step_has_both_the_github_token_and_an_engines_key():
    def having(name):
        return {key for key, step in SCRIPTS.items() if name in str(step["env"])}

    assert having("inputs.github-token") == {"prepare", "publish"}
    assert having("inputs.anthropic-api-key") == having("inputs.copilot-token") == {"examine"}


def test_the_pins_are_versions_only():
    assert [line for line in PINS if not re.fullmatch(r"[\w.-]+==[\w.]+( ; [^:/]+)?", line)] == []


def test_the_pins_meet_pyproject_and_lack_no_package():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())
    pins = [pin for pin in map(Requirement, PINS) if not pin.marker or pin.marker.evaluate()]
    versions = {canonicalize_name(pin.name): next(iter(pin.specifier)).version for pin in pins}
    needs = map(Requirement, project["project"]["dependencies"])
    direct = [need for need in needs if not need.marker or need.marker.evaluate()]
    for need in [*direct, *map(Requirement, project["build-system"]["requires"])]:
        pinned = versions.get(canonicalize_name(need.name))
        assert pinned and pinned in need.specifier, f"{need}: regenerate action-requirements.txt"
    indirect = (Requirement(line) for need in direct for line in requires(need.name) or [])
    assert {canonicalize_name(need.name) for need in indirect if not need.marker} <= set(versions)


def test_documented_workflows_use_inputs_that_exist(tmp_path):
    pages = "".join(
        (PROJECT / name).read_text() for name in ("docs/action.md", "docs/walkthrough.md")
    )
    blocks = re.findall(r"(?ms)^```yaml\n(.*?)^```", pages)
    workflows = [block for block in blocks if "OWNER/edge-mcp" in block and "jobs:" in block]
    assert workflows
    for index, workflow in enumerate(workflows):
        (tmp_path / f"{index}.yml").write_text(workflow)
        steps = [step for job in yaml.safe_load(workflow)["jobs"].values() for step in job["steps"]]
        [ours] = [step for step in steps if "edge-mcp" in step.get("uses", "")]
        assert set(ours["with"]) <= set(ACTION["inputs"])
    passes("check-jsonschema", "--builtin-schema", "github-workflows", *tmp_path.glob("*.yml"))
