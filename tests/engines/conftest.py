import os
from dataclasses import replace

import pytest

from edge_sync import engines
from tests.model_server import model  # noqa: F401
from tests.scratch import Scratch

STAGE = {
    "app/src/app.ts": "export const app = 1;\n",
    "app/src/inline.ts": "export const inline = 1;\n",
    "app/src/tools/add.ts": "export const add = 1;\n",
    "app/src/tools/old.ts": "export const old = 1;\n",
    "packages/ui/button.ts": "export const fromTheWorkspace = 1;\n",
}


class Bench(Scratch):
    """A stage with an app in it, and an engine that talks to the scripted model."""

    def __init__(self, root, server, engine):
        Scratch(root / "stage").write(STAGE)
        super().__init__(root / "stage" / "app")
        self.outside, self.model, self.engine, self.progress = root, server, engine, []

    def task(self, env=None, limits=None, **changes):
        task = engines.Task(
            stage=self.root.parent,
            cwd=self.root,
            folders=("src/tools",),
            files=("src/inline.ts",),
            system="Keep the tools right.",
            prompt="The app changed.",
            limits=replace(engines.Limits(40, 5.0, 120.0), **(limits or {})),
            env={**os.environ, **self.model.env(self.engine), **(env or {})},
            progress=self.progress.append,
        )
        return replace(task, **changes)

    def run(self, *steps, **changes):
        self.model.script(*steps)
        return engines.load(self.engine).run(self.task(**changes))

    def failure(self, *steps, **changes):
        with pytest.raises(engines.EngineError) as raised:
            self.run(*steps, **changes)
        assert "\n" not in str(raised.value)
        return str(raised.value)


@pytest.fixture(params=list(engines.ENGINES))
def bench(request, tmp_path, model):  # noqa: F811
    return Bench(tmp_path, model, request.param)


@pytest.fixture
def claude(tmp_path, model):  # noqa: F811
    return Bench(tmp_path, model, "anthropic")


@pytest.fixture
def copilot(tmp_path, model):  # noqa: F811
    return Bench(tmp_path, model, "copilot")
