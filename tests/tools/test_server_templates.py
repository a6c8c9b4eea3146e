import pytest

import edge_sync
from tests.apps import findings, generate, rename, tools

LANGUAGES = {
    "index.html": ("{{ user.id }}", "{% if admin %}", "{% else %}", "{% endif %}"),
    "page.html.erb": ("<%= @user.id %>", "<% if admin? %>", "<% else %>", "<% end %>"),
    "page.blade.php": ("{{ $user->id }}", "@if ($admin)", "@else", "@endif"),
    "page.php": ("<?= $id['a'] ?>", "<?php if ($a): ?>", "<?php else: ?>", "<?php endif; ?>"),
    "page.hbs": ("{{id}}", "{{#if admin}}", "{{else}}", "{{/if}}"),
}


def page(value, when, otherwise, end):
    tool = "document.modelContext.registerTool({ name: %s, description: 'Saves.', execute: %s });"
    return f"""<h1>{value}</h1>
    <script>
      const user = {value};
      {when}
      {tool % ("'save'", "() => saveNote(user)")}
      {otherwise}
      {tool % ("'save'", "() => saveNote(null)")}
      {end}
      {tool % (f'"open_{value}"', "() => 1")}
    </script>"""


def app(repo, name):
    script = "function saveNote(user) { localStorage.setItem('note', user); }"
    return repo.commit({f"views/{name}": page(*LANGUAGES[name]), "public/notes.js": script})


@pytest.mark.parametrize("name", LANGUAGES)
def test_a_script_is_read_as_far_as_it_is_literal(repo, name):
    found = tools(app(repo, name))
    assert set(found) == {"save", None}
    assert [link.symbol for link in found["save"].links if link.file == "public/notes.js"]
    result = edge_sync.check(repo.root)
    assert (result.findings, result.notices) == ((), ())


def test_a_server_template_is_checked_and_never_edited(repo):
    rename(app(repo, "page.html.erb"), "saveNote", "storeNote", "public/notes.js").commit()
    assert {(one.rule, one.repair) for one in findings(repo)} == {("missing-symbol", None)}
    assert not generate(repo).edits
