import pytest

from tests.rules.test_suggest import component, suggested


@pytest.mark.parametrize(("others", "is_listed"), [("admin", True), ("api", False)])
def test_admin_in_an_address_counts_only_if_it_sets_that_address_apart(repo, others, is_listed):
    lines = [f"export const get{n} = () => fetch('/{others}/things/{n}');" for n in range(30)]
    lines.append("export const save = () => fetch('/admin/bots', { method: 'PUT' });")
    box = component("import { save } from './api';", "", "save()")
    found = suggested(repo, {"src/api.js": "\n".join(lines), "src/Box.jsx": box})
    assert ("save" in found) is is_listed


@pytest.mark.parametrize(("condition", "is_listed"), [("user.isAdmin", False), ("user", True)])
def test_a_page_that_only_admins_get_a_link_to_is_theirs(repo, condition, is_listed):
    main = f"""
        import {{ Link, Route, Routes }} from 'react-router-dom';
        import {{ Box }} from './Box';
        export const Menu = ({{ user }}) => <nav>{{{condition} && <Link to="/people" />}}</nav>;
        export const App = () => <Routes><Route path="/people" element={{<Box />}} /></Routes>;
    """
    files = {
        "package.json": '{"dependencies": {"react-router-dom": "6"}}',
        "src/main.jsx": main,
        "src/Box.jsx": component("", "", "fetch('/people', { method: 'PUT' })"),
    }
    assert ("PUT /people" in suggested(repo, files)) is is_listed
