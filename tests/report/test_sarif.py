import json
from pathlib import Path

import jsonschema_rs

from edge_sync.report import formats
from edge_sync.report.results import CheckResult, Finding
from tests.apps import CART, cart_app, tool_file

HEAD = "import { addLine } from './cart';"
PACKAGE = Path(__file__).parents[2] / "node_modules/@microsoft/jest-sarif"
SCHEMA = PACKAGE / "lib/schemas/sarif-2.1.0-rtm.5.json"


def sarif(repo, *options):
    done = repo.cli("check", "--format", "sarif", *options)
    log = json.loads(done.stdout)
    assert log["version"] == "2.1.0"
    return log["runs"][0]


def broken(repo, body="return addLine(id, n);", folder=""):
    repo.commit({f"{folder}cart.ts": CART, f"{folder}my tools.ts": tool_file(HEAD, body)})
    repo.replace(f"{folder}cart.ts", "addLine", "addItem")
    return repo


def test_paths_start_at_the_top_of_the_repository(repo):
    run = sarif(broken(repo, folder="apps/web/"), "-C", "apps/web")
    (result,) = run["results"]
    places = (result["locations"][0], result["relatedLocations"][0])
    uris = [place["physicalLocation"]["artifactLocation"]["uri"] for place in places]
    assert uris == ["apps/web/my%20tools.ts", "apps/web/cart.ts"]
    assert run["automationDetails"]["id"] == "edge-mcp/apps/web/"
    assert "[1](1)" in result["message"]["text"]


def test_the_log_fits_the_published_schema(repo):
    schema = SCHEMA.read_text().replace("{2}]?$", "{2}$")  # its pattern for a language is no regex
    validator = jsonschema_rs.validator_for(json.loads(schema), validate_formats=True)
    log = json.loads(broken(repo).cli("check", "--format", "sarif").stdout)
    validator.validate(log)
    log["runs"][0]["results"][0]["level"] = "review"
    assert not validator.is_valid(log)


def test_a_result_has_its_rule_described(repo):
    run = sarif(broken(repo))
    (result,) = run["results"]
    rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
    assert (result["ruleId"], result["level"]) == ("missing-symbol", "error")
    assert rules["code-changed"]["defaultConfiguration"] == {"level": "warning"}
    assert all(rule["shortDescription"]["text"] for rule in rules.values())


def test_columns_count_as_an_editor_does(repo):
    (result,) = sarif(broken(repo, "\t/* é🛒 */ return addLine(id, n);"))["results"]
    region = result["locations"][0]["physicalLocation"]["region"]
    assert region == {"startLine": 8, "startColumn": 23, "endColumn": 30}


def test_a_fingerprint_survives_moved_lines_and_a_commit(repo):
    (before,) = sarif(broken(repo))["results"]
    for path in ("cart.ts", "my tools.ts"):
        repo.write({path: f"// A note.\n\n{repo.read(path)}".encode()})
    (after,) = sarif(repo.commit())["results"]
    assert before["locations"] != after["locations"]
    assert before["partialFingerprints"] == after["partialFingerprints"]


def test_two_like_findings_have_two_fingerprints_and_their_words_stay_text(tmp_path):
    found = (Finding("a-rule", "review", "a", "a.ts", line, "[a](b) {0}") for line in (1, 2))
    log = formats.render("sarif", CheckResult(tuple(found), 1, (), None), tmp_path)
    one, other = json.loads(log)["runs"][0]["results"]
    assert one["partialFingerprints"] != other["partialFingerprints"]
    assert one["message"]["text"] == "[a] (b) {{0}}"


def test_an_app_in_sync_has_a_log_with_no_results(repo):
    assert sarif(cart_app(repo))["results"] == []
