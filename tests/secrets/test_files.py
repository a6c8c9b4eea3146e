import pytest

from edge_sync import api
from edge_sync.secrets.files import is_secret_file
from edge_sync.sync.stage import staged
from edge_sync.workspace.app import open_app
from tests.apps import cart_app


@pytest.mark.parametrize(
    "path",
    [
        ".env", ".env.production", "web/.envrc", "prod.env", "certs/site.PEM", "deploy/id_ed25519",
        ".npmrc", ".aws/config", "config/credentials.yml", "client_secret_12.json", ".dev.vars",
        "serviceAccountKey.json", "infra/prod.tfvars",
    ],
)  # fmt: skip
def test_key_and_credentials_files_are_secret(path):
    assert is_secret_file(path)


@pytest.mark.parametrize(
    "path", ["src/env.ts", "src/vite-env.d.ts", "src/credentials.ts", "src/secrets/list.tsx"]
)
def test_code_about_secrets_is_not_secret(path):
    assert not is_secret_file(path)


def staged_files(root, **options):
    app = open_app(root)
    with staged(app, app.tree, [], **options) as stage:
        return {p.relative_to(stage.cwd).as_posix() for p in stage.cwd.rglob("*") if p.is_file()}


def test_of_untracked_files_a_model_sees_only_code_and_the_compiler_sees_all(repo):
    code = {"src/new.tsx", "src/New.vue", "api/main.py", "src/new.css"}
    data = {"dump.sql", "users.csv", "notes.md", "tsconfig.json", "settings"}
    repo.commit({"seed.sql": "1"}).write(dict.fromkeys(code | data, "1"))
    assert staged_files(repo.root) == {"seed.sql", *code}
    assert staged_files(repo.root, for_compiler=True) == {"seed.sql", *code, *data}


def test_outside_a_repository_all_data_is_untracked(tmp_path):
    for name, text in {"a.ts": "1", "b.ts": "1", "a.json": "1", ".gitignore": "b.ts"}.items():
        (tmp_path / name).write_text(text)
    assert staged_files(tmp_path) == {"a.ts"}


def prompt(repo):
    result = api.generate(repo.root, engine="anthropic", show_prompt=True, full=True)
    return str(result.to_json())


def test_the_brief_has_new_code_and_no_untracked_data(repo):
    cart_app(repo).write({"people.json": '["Ann Private"]', "src/b.ts": "export const fresh = 1;"})
    assert "fresh" in prompt(repo)
    assert "Ann Private" not in prompt(repo)
    repo.git("add", "people.json")
    assert "Ann Private" in prompt(repo)


@pytest.mark.parametrize("is_committed", [True, False])
@pytest.mark.parametrize("path", ["people.json", "src/local.ts"])
def test_a_file_that_is_now_ignored_is_neither_staged_nor_a_side_of_a_diff(
    repo, path, is_committed
):
    repo.write({path: '["Ann Private"]'})
    cart_app(repo).write({".gitignore": path})
    repo.git("rm", "--cached", path)
    if is_committed:
        repo.commit()
    assert "Ann Private" not in prompt(repo)
    assert path not in staged_files(repo.root)
