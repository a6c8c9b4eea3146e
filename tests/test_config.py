import pytest

from edge_sync.errors import EdgeError
from edge_sync.workspace.app import open_app


def settings(repo, **flags):
    return open_app(repo.root, **flags).settings


def refusal(repo, **flags):
    with pytest.raises(EdgeError) as raised:
        settings(repo, **flags)
    return str(raised.value)


def test_each_layer_beats_the_one_below(repo, monkeypatch):
    def model(**flags):
        found = settings(repo, **flags)
        return found.model, found.origins.get("model")

    assert model() == (None, None)
    repo.write({"edge-mcp.toml": 'model = "a"'})
    assert model() == ("a", "edge-mcp.toml")
    repo.write({".env.local": "EDGE_MCP_MODEL=b"})
    monkeypatch.setenv("EDGE_MCP_MODEL", "")  # as CI sets an input that was left out
    assert model() == ("b", ".env.local")
    monkeypatch.setenv("EDGE_MCP_MODEL", "c")
    assert model(model=None) == ("c", "environment")
    assert model(model="d") == ("d", "flag")


@pytest.mark.parametrize(
    "saved",
    [
        b"ANTHROPIC_API_KEY=sk-${x}",
        b'export ANTHROPIC_API_KEY="sk-${x}" # mine\n',
        b"\xef\xbb\xbfANTHROPIC_API_KEY = 'sk-${x}'\r\nOTHER=1\r\n",
        b"# caf\xe9\nPEM='a\nb'\nBARE\nANTHROPIC_API_KEY=sk-${x}\n",
    ],
)
def test_env_local_is_read_as_people_save_it(repo, saved):
    found = settings(repo.write({".env.local": saved}))
    assert found.env["ANTHROPIC_API_KEY"] == "sk-${x}"
    assert found.origins["ANTHROPIC_API_KEY"] == ".env.local"


def test_env_local_in_utf_16_is_not_passed_over_in_silence(repo):
    repo.write({".env.local": "ANTHROPIC_API_KEY=k\r\n".encode("utf-16")})
    assert "save it as UTF-8" in settings(repo).notices[0]


def test_the_apps_own_secrets_are_not_read(repo):
    repo.write({".env.local": "DATABASE_URL=a\nAWS_SECRET_ACCESS_KEY=b\nCLOUD_ML_REGION=c\n"})
    assert not {"DATABASE_URL", "AWS_SECRET_ACCESS_KEY", "CLOUD_ML_REGION"} & set(
        settings(repo).env
    )


def test_a_clouds_variables_are_read_once_its_switch_is_on(repo, monkeypatch):
    repo.write({".env.local": "CLAUDE_CODE_USE_BEDROCK=1\nAWS_REGION=a\nCLOUD_ML_REGION=b\n"})
    assert {"AWS_REGION", "CLOUD_ML_REGION"} & set(settings(repo).env) == {"AWS_REGION"}
    monkeypatch.setenv("CLAUDE_CODE_USE_BEDROCK", "0")
    monkeypatch.setenv("CLAUDE_CODE_USE_VERTEX", "true")
    assert {"AWS_REGION", "CLOUD_ML_REGION"} & set(settings(repo).env) == {"CLOUD_ML_REGION"}


def test_a_tracked_env_local_names_no_program_or_host(repo):
    repo.commit({".env.local": "EDGE_MCP_COPILOT_BIN=./x\nANTHROPIC_BASE_URL=http://x.invalid\n"})
    found = settings(repo)
    assert not {"EDGE_MCP_COPILOT_BIN", "ANTHROPIC_BASE_URL"} & set(found.env)
    assert "tracked by git, so it is ignored" in found.notices[0]


def test_the_config_file_names_no_program_and_no_key(repo):
    repo.write({"edge-mcp.toml": 'copilot_bin = "./x"\napi_key = "sk-private"\nmodel = "a & b"'})
    message = refusal(repo)
    assert "unknown key `copilot_bin`" in message
    assert "unknown key `api_key`" in message
    assert "`model` must be a model's name" in message
    assert "sk-private" not in message


def test_every_mistake_is_reported_at_once_with_its_fix(repo, monkeypatch):
    repo.write({"edge-mcp.toml": "withold = []\nmax_turns = 0\nignore = [1]\ncatalog = 'maybe'"})
    monkeypatch.setenv("EDGE_MCP_MAX_COST_USD", "nan")
    assert refusal(repo).splitlines() == [
        "edge-mcp.toml: unknown key `withold`; did you mean `withhold`?",
        "edge-mcp.toml: `max_turns` must be a whole number above 0, not 0",
        "edge-mcp.toml: `ignore` must be a list of strings, not [1]",
        "edge-mcp.toml: `catalog` must be true or false, not 'maybe'",
        "environment: `EDGE_MCP_MAX_COST_USD` must be a number above 0, not 'nan'",
    ]


def test_the_config_file_is_read_as_people_save_it(repo):
    repo.write(
        {"edge-mcp.toml": b'\xef\xbb\xbf# caf\xe9\r\nfiles = "src/\xc3\xa9"\r\nmax_turns = "7"'}
    )
    assert (settings(repo).files, settings(repo).max_turns) == (("src/é",), 7)


@pytest.mark.parametrize("text", ["engine = copilot", "a = " + "[" * 5000])
def test_broken_toml_is_named(repo, text):
    assert "edge-mcp.toml is not valid" in refusal(repo.write({"edge-mcp.toml": text}))


def test_the_config_can_come_from_a_trusted_commit(repo):
    repo.commit({"edge-mcp.toml": 'withhold = ["src/admin/**"]'}).write({"edge-mcp.toml": ""})
    assert settings(repo, config_ref="HEAD").withhold == ("src/admin/**",)
    assert "origin/main, no commit here" in refusal(repo, config_ref="origin/main")


def test_an_exception_in_withhold_is_refused_and_not_ignored(repo):
    repo.write({"edge-mcp.toml": 'withhold = ["src/admin", "!src/admin/help.ts"]'})
    assert "no `!`" in refusal(repo)
