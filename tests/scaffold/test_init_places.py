import json

import pytest

from edge_sync.errors import EdgeError
from edge_sync.scaffold.setup.init import init
from tests.scaffold.test_init import manifest

LAYOUT = "<html><body></body></html>"
DJANGO = {"manage.py": "import django", "blog/apps.py": "", "blog/templates/base.html": LAYOUT}
RAILS = {
    "config/application.rb": "class Application < Rails::Application",
    "app/views/layouts/application.html.erb": LAYOUT,
    "app/views/layouts/mailer.html.erb": LAYOUT,
    "app/javascript/application.js": "",
}
LARAVEL = {"artisan": "", "package.json": manifest("vite"), "resources/js/app.js": ""}
BLADE = "resources/views/layouts/app.blade.php"


@pytest.mark.parametrize(
    ("files", "folder", "where", "text"),
    [
        ({"web/__init__.py": "app = Flask(__name__)", "web/templates/base.html": LAYOUT},
         "web/static", "web/templates/base.html",
         "url_for('static', filename='edge-mcp/index.js')"),
        ({"app.py": "Flask(__name__,\r\n  static_folder='assets')",
          "package.json": manifest("tailwindcss")}, "assets", "each page", "url_for("),
        (DJANGO | {"conf/settings.py": "INSTALLED_APPS = ['blog.apps.Blog']", "static/a.css": ""},
         "blog/static", "blog/templates/base.html", "{% static 'edge-mcp/index.js' %}"),
        (DJANGO | {"conf/settings.py": "STATICFILES_DIRS = [BASE_DIR / 'ui' / 'files']",
                   "ui/files/a.css": ""},
         "ui/files", "blog/templates/base.html", "{% load static %}\n<script"),
        (RAILS | {"config/importmap.rb": ""},
         "public", "app/views/layouts/application.html.erb", 'src="/edge-mcp/index.js"'),
        (RAILS | {"package.json": manifest("esbuild")},
         "app/javascript", "app/javascript/application.js", "import './edge-mcp/index.js'"),
        (LARAVEL | {BLADE: LAYOUT}, "public", BLADE, "{{ asset('edge-mcp/index.js') }}"),
        (LARAVEL | {BLADE: "@vite(['resources/js/app.js'])"},
         "resources/js", "resources/js/app.js", "import './edge-mcp/index.js'"),
        ({"package.json": manifest("express", "ejs"), "views/layout.ejs": LAYOUT,
          "public/a.css": ""}, "public", "views/layout.ejs", 'src="/edge-mcp/index.js"'),
        ({"docs/index.html": LAYOUT}, "docs", "each page", 'src="edge-mcp/index.js"'),
        ({"api.py": "Flask(__name__)", "package.json": manifest("vite"), "src/main.js": ""},
         "src", "src/main.js", "import './edge-mcp/index.js'"),
        ({"package.json": manifest("@sveltejs/kit", "typescript"), "jsconfig.json": "{}",
          "src/app.d.ts": ""}, "src/lib", "src/hooks.client.js", "/index.js'"),
    ],
)  # fmt: skip
def test_the_scripts_go_where_the_browser_gets_them(repo, files, folder, where, text):
    result = init(repo.write(files).root)
    assert f"{folder}/edge-mcp/index.js" in result.created
    assert result.import_in == where
    assert text in result.import_text


@pytest.mark.parametrize(
    ("files", "says"),
    [
        ({"main.go": "", "templates/base.html": LAYOUT}, "which folder this site serves"),
        ({"app.py": "Flask(__name__, static_folder=None)"}, "static_folder"),
        (DJANGO, "STATICFILES_DIRS"),
        ({"a/package.json": manifest("vite"), "b/package.json": manifest("next")}, r"\(a, b\)"),
    ],
)
def test_without_a_sure_place_nothing_is_written(repo, files, says):
    with pytest.raises(EdgeError, match=says):
        init(repo.commit(files).root)
    assert repo.status() == []


def test_the_one_front_end_in_a_subfolder_is_set_up(repo):
    web = {"package.json": manifest("react"), "public/index.html": "", "src/index.js": ""}
    mail = {"mail/package.json": manifest("react"), "mail/src/index.ts": ""}
    top = {"package.json": manifest("express"), "tsconfig.json": "{}"}
    result = init(repo.write(top | mail | {f"é b/{path}": web[path] for path in web}).root)
    assert "é b/src/edge-mcp/index.js" in result.created
    assert result.import_in == "é b/src/index.js"
    assert result.import_text == "import './edge-mcp/index.js';"
    assert result.install == ("npm install --prefix 'é b' @w3c/webmcp-polyfill@0.2.1",)


@pytest.mark.parametrize("command", ["check", "list", "doctor", "generate --engine builtin"])
def test_with_no_tools_a_command_names_the_next_step(repo, command):
    repo.commit({"package.json": manifest("vite")})
    before = repo.cli(*command.split())
    assert "edge-mcp suggest" in repo.cli("init").stdout
    after = repo.cli(*command.split())
    assert "edge-mcp init" in before.stdout + before.stderr
    assert "edge-mcp suggest" in after.stdout + after.stderr
    assert "edge-mcp init" not in after.stdout + after.stderr


def next_at(version):
    return {"package.json": json.dumps({"dependencies": {"next": version}})}


ANGULAR_MAIN = "import { bootstrapApplication } from '@angular/platform-browser';"


@pytest.mark.parametrize(
    ("files", "where", "text"),
    [
        (next_at("^15.3.1") | {"app/page.js": ""}, "instrumentation-client.js", "import './lib/"),
        (next_at("14.2.3") | {"pages/_app.jsx": ""}, "pages/_app.jsx", "import '../lib/"),
        (next_at("^15") | {"src/app/page.js": ""}, "src/load-edge-mcp.js", "'use client';"),
        ({"package.json": manifest("@remix-run/react", "vite"), "app/entry.client.jsx": ""},
         "app/entry.client.jsx", "import './edge-mcp/index.js';"),
        ({"package.json": manifest("@react-router/dev", "vite"), "app/root.jsx": ""},
         "app/root.jsx", "import './edge-mcp"),
        ({"package.json": manifest("@angular/core", "vite"), "apps/a/src/main.ts": ANGULAR_MAIN},
         "apps/a/src/main.ts", "import './edge-mcp"),
        ({"package.json": manifest("astro"), "src/layouts/Base.astro": LAYOUT},
         "src/layouts/Base.astro", "<script>import '../edge-mcp/index.js';</script>"),
    ],
)  # fmt: skip
def test_the_import_goes_in_a_file_that_the_framework_runs(repo, files, where, text):
    result = init(repo.write(files).root)
    assert result.import_in == where and text in result.import_text


def test_an_app_that_declares_no_side_effects_is_told_to_exempt_the_folder(repo):
    files = {"package.json": '{"sideEffects": false, "dependencies": {"vite": "*"}}'}
    assert '["**/edge-mcp/**"]' in init(repo.write(files).root).steps[0]
