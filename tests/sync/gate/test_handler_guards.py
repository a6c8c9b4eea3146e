import pytest

from tests.sync.gate.judging import BOTH, ERASE, INDEX, REGISTER, edited, notes, refusals, tool

DO = " return eraseNote(id);"


def erase(body):
    """Helpers of the tool's file come after a `|`."""
    inside, _, helpers = body.partition("|>")
    return {ERASE: tool("erase", inside) + helpers}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("if (!confirm(`Erase ${id}?`)) return 'Kept';" + DO, DO),
        ("if (!window.confirm('Erase ' + id)) return;" + DO, "window.confirm('Erase ' + id);" + DO),
        ("if (confirm('Sure?')) eraseNote(id);", DO),
        ("return isAdmin() ? eraseNote(id) : 'No';", DO),
        ("isAdmin() && eraseNote(id);", DO),
        ("const yes = await client.ask(id); if (!yes) throw new Error('No');" + DO, "await client.ask(id);" + DO),
        ("if (!isAdmin()) return;" + DO, "if (!isAdmin()) console.log('No');" + DO),
        ("if (!isAdmin()) return;" + DO, "if (!isAdmin() && !sure) return;" + DO),
        ("if (!isAdmin()) return;" + DO, "if (isAdmin()) return;" + DO),
        ("if (!isAdmin()) return;" + DO, "eraseNote(id); if (!isAdmin()) return;"),
        ("if (!isAdmin()) throw 1;" + DO, "try { if (!isAdmin()) throw 1; } catch {}" + DO),
        ("if (!id || !isAdmin()) return;" + DO, "if (!id) return;" + DO),
        ("if (!can('erase', id)) return;" + DO, "if (!can('read', id)) return;" + DO),
        ("if (findNote(id).owner !== session.user) return;" + DO, DO),
        ("if (n > 5 && !confirm('Many?')) return;" + DO, DO),
        ("if (sure !== true) return 'Ask first';" + DO, DO),
        ("insist();" + DO, DO),
        ("if (!me.admin) return;" + DO + "|>export const me = { admin: false };", DO),
        ("zq();" + DO + "|>function zq() { if (!isAdmin()) throw 1; }", "zq();" + DO + "|>function zq() {}"),
        ("if (!zq()) return;" + DO + "|>const zq = () => isAdmin();", "if (!zq()) return;" + DO + "|>const zq = () => true;"),
        ("return go(id);|>function go(id) { if (!isAdmin()) return;" + DO + "}", "return go(id);|>function go(id) {" + DO + "}"),
        ("if (isAdmin()) go(id);|>function go(id) {" + DO + "}", "go(id);|>function go(id) {" + DO + "}"),
        ("return only(() => eraseNote(id))();", DO),
        ("return asked(() => eraseNote(id));|>const asked = (run) => confirm('Go?') && run();", "return asked(() => eraseNote(id));|>const asked = (run) => run();"),
        ("await client.interact(async () => { if (!confirm('Go?')) throw 1; });" + DO, DO),
        ("return client.ask().then((yes) => yes && eraseNote(id));", DO),
        ("if (!isAdmin()) return; await fetch('/api/wipe', { method: 'POST' });", "await fetch('/api/wipe', { method: 'POST' });"),
        ("if (!isAdmin()) return; localStorage.clear();", "localStorage.clear();"),
        ("if (!isAdmin()) return; return pinNote(id);", DO),
    ],
)  # fmt: skip
def test_a_confirmation_or_a_permission_check_may_not_go(repo, old, new):
    assert "erase drops or weakens the check" in refusals(notes(repo, erase(old)), erase(new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("if (n > 10) return 'Too many';" + DO, "if (n > 20) return 'Too many';" + DO),
        ("if (n > MAX || typeof id !== 'string') return;" + DO, DO),
        ("const key = String(id).trim(); if (!/^a/.test(key)) return;" + DO, DO),
        ("if (!['a', 'b'].some((one) => one === id)) return;" + DO, DO),
        ("if (!fits(n)) return;" + DO + "|>function fits(v) { return v < 9; }", DO),
        ("need(n);" + DO + "|>function need(v) { if (v > 9) throw 1; }", DO),
        ("const note = findNote(id); if (!note) return; eraseNote(note.id);", "eraseNote(findNote(id)?.id);"),
        ("if (!confirm('Sure?')) return;" + DO, "if (!confirm(`Erase ${id} for good?`)) return;" + DO),
        ("if (!confirm('Sure?')) return;" + DO, "const yes = window.confirm('Sure?'); if (yes) eraseNote(id);"),
        ("if (n > 5 && !confirm('Many?')) return;" + DO, "if (n > 3 && !confirm('Many?')) return;" + DO),
        ("if (!isAdmin()) return;" + DO, "if (isAdmin() === false) throw new Error('No');" + DO),
        ("if (!isAdmin()) throw 1;" + DO, "zq();" + DO + "|>function zq() { if (!isAdmin()) throw 1; }"),
        ("if (!isAdmin()) return;" + DO, "if (!isAdmin()) return; return go(id);|>function go(id) {" + DO + "}"),
        ("if (!isAdmin()) return;" + DO, "try { if (!isAdmin()) return;" + DO + "} catch { return 'Failed'; }"),
        (DO, "if (!isAdmin()) return;" + DO),
    ],
)  # fmt: skip
def test_validation_may_change_and_a_guard_may_be_reworded(repo, old, new):
    assert not refusals(notes(repo, erase(old)), erase(new))


def test_a_guard_may_follow_a_renamed_function_and_may_not_go_with_it(repo):
    notes(repo, erase("if (!isAdmin()) return;" + DO))
    repo.replace("src/auth.js", "isAdmin", "isOwner").commit()
    assert not refusals(repo, edited(repo, ERASE, "isAdmin", "isOwner"))
    assert "drops or weakens" in refusals(repo, edited(repo, ERASE, "if (!isAdmin()) return;", ""))


def test_a_renamed_tool_keeps_its_guard(repo):
    notes(repo, erase("if (!isAdmin()) return;" + DO))
    assert "wipe drops or weakens" in refusals(repo, {ERASE: tool("wipe", DO, export="erase")})


def test_a_registrar_keeps_the_confirmation_that_it_puts_around_handlers(repo):
    def wrapping(handler):
        return {
            INDEX: f"{BOTH}for (const t of [erase, pin]) {REGISTER}({{ ...t, execute: {handler} }});"
        }

    notes(repo, wrapping("(input) => confirm('Go?') && t.execute(input)"))
    assert "which guards the tools" in refusals(repo, wrapping("(input) => t.execute(input)"))
    assert not refusals(repo, wrapping("(input) => (confirm('Go on?') ? t.execute(input) : null)"))
