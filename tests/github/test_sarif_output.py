import json
from pathlib import Path

STORE = "src/store/cart.ts"


def test_the_findings_are_left_as_sarif(pull):
    pull.author.replace(STORE, "addLine", "addItem")
    job = pull.push().run({"mode": "check"}, shell=True)
    (run,) = json.loads(Path(job.outputs["sarif"]).read_text())["runs"]
    assert "missing-symbol" in [result["ruleId"] for result in run["results"]]


def test_a_run_that_checked_nothing_leaves_none(pull):
    pull.author.write({"README.md": "A shop."})
    job = pull.push().run({"mode": "check", "strict": "perhaps"})
    assert (job.code, job.outputs["sarif"]) == (2, "")
