import pytest

from tests.model_server import model  # noqa: F401


@pytest.fixture
def agent(model, monkeypatch):  # noqa: F811
    """The scripted model, behind the real Claude engine, for runs in this process."""
    model.use(monkeypatch)
    return model


@pytest.fixture
def drifted(shop):
    """The shop after a commit that changes what a tool does, which no repair can settle."""
    shop.replace("src/store/cart.ts", "quantity < 1)", "quantity < 1 || quantity > 10)")
    return shop.commit()
