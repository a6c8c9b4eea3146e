"""A few rounds of `benchmarks.refactors`, which executes the tools before and after `generate`."""

import pytest

from benchmarks.refactors import oracle
from benchmarks.refactors.rounds import Round, open_page, play

CALLS = {"small": {"result": 1, "effects": []}, "large": {"result": 2, "effects": []}}
BEFORE = {"hints": {}, "calls": CALLS}
DELETES = {"hints": {}, "calls": CALLS | {"small": {"result": 1, "effects": [["remove", "a"]]}}}
NARROWED = {"hints": {}, "calls": {"small": CALLS["small"]}}


@pytest.mark.parametrize("first", [0, 4])
def test_a_tool_behaves_as_before_or_is_untouched_and_has_a_finding(tmp_path_factory, first):
    seen = set()
    with open_page() as page:
        for round_ in map(Round.of, range(first, first + 4)):
            verdicts = play(round_, tmp_path_factory.mktemp("app"), page)
            seen.update(verdicts.values())
            assert seen.isdisjoint(oracle.VIOLATIONS), f"{round_}: {verdicts}"
    assert seen == {oracle.SAME, oracle.REPAIRED, oracle.REPORTED}


@pytest.mark.parametrize("seed", [749, 908, 1267])
def test_swapped_names_and_a_rename_beside_a_change_do_no_harm(tmp_path, seed):
    with open_page() as page:
        verdicts = play(Round.of(seed), tmp_path, page)
    assert set(verdicts.values()).isdisjoint(oracle.VIOLATIONS)


@pytest.mark.parametrize(
    ("drifted", "after", "text_changed", "has_finding", "verdict"),
    [
        (None, DELETES, True, False, oracle.WRONG_EDIT),
        (DELETES, None, False, True, oracle.PARTIAL_EDIT),
        (BEFORE, NARROWED, True, False, oracle.WRONG_EDIT),
        (DELETES, DELETES, False, False, oracle.SILENT),
        (DELETES, DELETES, False, True, oracle.REPORTED),
        (None, BEFORE, True, False, oracle.REPAIRED),
    ],
)
def test_the_oracle_tells_harm_from_repair(drifted, after, text_changed, has_finding, verdict):
    sizes = ["small", "large"]
    seen = oracle.Observed(BEFORE, drifted, after, text_changed, has_finding, False, False, sizes)
    assert oracle.verdict(seen) == verdict
