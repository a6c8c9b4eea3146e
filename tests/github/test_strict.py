"""The Action's `strict` input."""

import pytest

STORE = "src/store/cart.ts"


@pytest.mark.parametrize(("strict", "code"), [("true", 1), ("false", 0)])
def test_a_linked_file_that_cannot_be_read_fails_only_a_strict_job(pull, strict, code):
    pull.author.write({STORE: pull.author.read(STORE).encode("utf-16")})
    job = pull.push().run({"mode": "check", "strict": strict})
    assert (job.code, job.report["unread"]) == (code, [STORE])
    assert any(line.startswith("::error") and STORE in line for line in job.commands) == bool(code)


def test_a_strict_job_passes_where_nothing_is_found(pull):
    pull.author.write({"README.md": "A shop."})
    assert pull.push().run({"mode": "check", "strict": "true"}).code == 0
