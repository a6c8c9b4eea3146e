import pytest

from tests.rules.test_suggest import component, suggested


@pytest.mark.parametrize(("others", "is_listed"), [("admin", True), ("api", False)])
def test_admin_in_an_address_counts_only_if_it_sets_that_address_apart(repo, others, is_listed):
    lines = [f"export const get{n} = () => fetch('/{others}/things/{n}');" for n in range(30)]
    lines.append("export const save = () => fetch('/admin/bots', { method: 'PUT' });")
    box = component("import { save } from './api';", "", "save()")
    found = suggested(repo, {"src/api.js": "\n".join(lines), "src/Box.jsx": box})
    assert ("save" in found) is is_listed
