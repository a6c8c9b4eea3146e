import sys

import pytest

from edge_sync.engines import EngineError
from edge_sync.engines import session as module
from edge_sync.engines.session import Session
from tests.model_server import KEY


def output(session, script):
    return list(session.events([sys.executable, "-c", script], {}, ""))


def test_a_crash_is_told_in_the_programs_last_words_less_the_key(claude):
    with Session(claude.task()) as session:
        assert output(session, f"print('[1]'); exit('bad key {KEY}')") == []
    assert session.exit_code == 1
    assert "bad key [edge-mcp:secret]" in session.last_words()


def test_a_program_that_cannot_start_says_why(claude):
    with Session(claude.task()) as session:
        assert list(session.events([str(claude.root / "src/app.ts")], {}, "")) == []
    assert "Permission denied" in session.last_words()


def test_a_helper_that_outlives_the_program_is_ended(claude):
    # The helper holds the output open, so the events would not end while it lived.
    sleeper = "[sys.executable, '-c', 'import time; time.sleep(600)']"
    with Session(claude.task(limits={"timeout_seconds": 60})) as session:
        output(session, f"import subprocess, sys; subprocess.Popen({sleeper})")
    assert session.exit_code == 0


def test_patience_starts_afresh_after_each_answer(claude, monkeypatch):
    now = [1.0]
    monkeypatch.setattr(module, "monotonic", lambda: now[0])
    session, error = Session(claude.task(limits={"timeout_seconds": 600})), EngineError("busy")

    def fail_three_times():
        for _ in range(3):
            session.request_failed(error, 529, retry_in=40)
            now[0] += 40

    fail_three_times()
    session.request_answered()
    fail_three_times()
    with pytest.raises(EngineError, match="busy"):
        session.request_failed(error, 529, retry_in=1)


def test_a_wait_is_kept_only_if_it_ends_within_the_time_limit(claude):
    session, error = Session(claude.task(limits={"timeout_seconds": 600})), EngineError("busy")
    session.request_failed(error, 429, retry_in=500)
    with pytest.raises(EngineError, match="busy"):
        session.request_failed(error, 429, retry_in=700)
