import pytest

from edge_sync.engines.file_tools import Denied, FileTools


@pytest.fixture
def files(claude):
    task = claude.task()
    return FileTools(task.stage, task.cwd, task.writable)


def test_a_long_file_is_read_in_parts(claude, files):
    claude.write({"src/long.ts": "".join(f"line {n}\r\n" for n in range(1, 6))})
    assert files.read("src/long.ts", 2, 2) == "2\tline 2\n3\tline 3\n[it goes on to line 5]"
    assert files.read("src/long.ts", 9) == "[it ends at line 5]"


@pytest.mark.parametrize(
    "pattern", ["add.ts", "**/a[d]*.{ts,js}", "./src/tools/ad*", "src/**/add.ts"]
)
def test_a_glob_matches_a_name_or_a_path(files, pattern):
    assert files.glob(pattern) == "src/tools/add.ts"


def test_a_search_names_files_from_the_working_folder_and_is_bounded(claude, files):
    assert files.grep("fromThe", "..").startswith("../packages/ui/button.ts:1:export")
    claude.write({"src/many.js": "hit\n" * 150, "src/one.ts": "a\nhit\nb\nc", "src/x.bin": "hit\0"})
    assert files.grep("hit").endswith("[and 51 more]")
    assert files.grep("hit", glob="!*.js", context=1) == "src/one.ts:1:a\n2:hit\n3:b"


def test_an_edit_must_name_one_place_and_keeps_bytes_that_are_not_utf_8(claude, files):
    path = "src/tools/add.ts"
    claude.write({path: b"caf\xe9 a a\r\nb\r\n"})
    for old, reason in [
        (" a", "occurs 2 times"),
        ("z", "not in the file"),
        ("", "not in the file"),
    ]:
        with pytest.raises(ValueError, match=reason):
            files.edit(path, old, "x")
    files.edit(path, "a\nb", "c")
    assert (claude.root / path).read_bytes() == b"caf\xe9 a c\n"


@pytest.mark.parametrize(
    "path", ["src/tools-2/a.ts", "src/tools/../a.ts", "src/tools/.ENV", "/a.ts"]
)
def test_only_tool_files_are_written(files, path):
    with pytest.raises(Denied):
        files.write(path, "")
