import signal
import socket
import subprocess
import sys

import pytest

from edge_sync import git
from edge_sync.git import GitError, Repo


@pytest.fixture
def silent_host(monkeypatch):
    """A server that takes a request and never answers."""
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "http")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(30)
        yield server


def url_of(server):
    return f"http://127.0.0.1:{server.getsockname()[1]}/a.git"


def request_until_hung_up(connection):
    with connection, connection.makefile("rb") as stream:
        connection.settimeout(30)
        return stream.read()


def test_a_timeout_ends_the_transport_too(silent_host, tmp_path):
    process = git.start(tmp_path, "ls-remote", url_of(silent_host), apart=True)
    connection = silent_host.accept()[0]
    with pytest.raises(GitError, match=r"no answer within 0\.1 s"):
        git.finish(process, "ls-remote", timeout=0.1)
    assert request_until_hung_up(connection)[:4] in (b"GET ", b"")


@pytest.mark.parametrize(
    "wait", ["work()", "threading.Thread(target=work, daemon=True).start(); time.sleep(60)"]
)
def test_ctrl_c_ends_git_and_its_transport(silent_host, wait):
    script = (
        "import signal, sys, threading, time; from edge_sync import git\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"work = lambda: git.run('.', 'ls-remote', sys.argv[1], timeout=60)\n{wait}"
    )
    command = [sys.executable, "-c", script, url_of(silent_host)]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        connection = silent_host.accept()[0]
        assert connection.recv(4) == b"GET "
        process.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in process.communicate(timeout=30)[1]
    assert request_until_hung_up(connection).startswith(b"/a.git")


def test_a_failure_carries_gits_own_words(repo):
    with pytest.raises(GitError, match=r"`git cat-file` failed: .*nothing"):
        git.run(repo.root, "cat-file", "-p", "nothing")


def test_a_hooks_variables_do_not_redirect_git(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
    assert Repo.around(repo.root).top == repo.root


@pytest.mark.parametrize("rule", ["web/", "web", "*", "/web/app/"])
def test_an_ignored_folder_is_outside_the_repository_until_a_file_is_tracked(repo, rule):
    repo.write({".gitignore": rule, "web/app/a.ts": ""})
    assert Repo.around(repo.root / "web/app") is None
    repo.git("add", "-f", "web/app/a.ts")
    assert Repo.around(repo.root / "web/app").prefix == "web/app/"


def test_blobs_come_back_whole_and_a_miss_does_not_upset_the_next(repo):
    found = Repo.around(repo.commit({"a é/b 1": b"\0\r\n\n", "empty": b""}).root)
    names = ("a é/b 1", "no such 1", "a é", "a\nb", "empty")
    assert [found.blob(f"HEAD:{name}") for name in names] == [b"\0\r\n\n", None, None, None, b""]
    assert not found.lacks_blobs()


def test_a_partial_clone_says_what_it_lacks_and_reads_on(repo):
    repo.commit({"a": "old"}).commit({"a": "new"}).git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", repo.root.as_uri(), "../clone")
    found = Repo.around(repo.root.parent / "clone")
    assert (found.blob("HEAD:absent"), found.lacks_blobs()) == (None, False)
    assert (found.blob("HEAD~:a"), found.blob("HEAD:a")) == (None, b"new")
    assert found.lacks_blobs()


def test_many_blobs_are_fetched_at_once_though_a_partial_clone_lacks_some(repo):
    repo.commit({"0": "old"}).commit({str(n): f"{n} " * 1000 for n in range(150)})
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", "--filter=blob:none", repo.root.as_uri(), "../clone")
    found = Repo.around(repo.root.parent / "clone")
    ids = found.text("rev-parse", "HEAD~:0", *(f"HEAD:{n}" for n in range(150))).split()
    found.fetch_blobs([*ids[1:70], ids[0], *ids[70:]])
    assert list(map(found.blob, ids)) == [None, *(b"%d " % n * 1000 for n in range(150))]
