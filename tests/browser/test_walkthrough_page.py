from tests.browser import web
from tests.manual import WALKTHROUGH, before, books, follow


def test_the_walkthroughs_app_compiles_and_passes_its_last_step(tmp_path, offline_chromium):
    repo = books(tmp_path / "books")
    earlier = before("6. In a browser")
    follow(earlier, repo)
    with web.vite_server(repo.root) as url:
        last = WALKTHROUGH.removeprefix(earlier).replace("localhost:5173", url)
        assert [code for _, code in follow(last, repo)] == [0]
    assert web.type_errors(repo.root) == ""
