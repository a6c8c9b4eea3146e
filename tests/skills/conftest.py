import pytest

from tests.skills.stand_ins import serving


@pytest.fixture
def host():
    with serving() as server:
        yield server


@pytest.fixture
def catalog(host, monkeypatch):
    monkeypatch.setenv("SKILLS_API_URL", host.url)
    return host
