import pytest

from tests.github.workflow import PullRequest
from tests.model_server import model  # noqa: F401


@pytest.fixture
def open_pull(tmp_path):
    opened = []

    def open_pull(author, **options):
        opened.append(PullRequest(author, tmp_path, **options))
        return opened[-1]

    yield open_pull
    for pull in opened:
        pull.github.close()


@pytest.fixture
def pull(open_pull, shop):
    """A pull request on the example shop, with nothing pushed yet."""
    return open_pull(shop)
