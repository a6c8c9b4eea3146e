import pytest

from tests.sync.gate.judging import (
    BOTH,
    ERASE,
    HEAD,
    INDEX,
    PIN,
    REGISTER,
    TOOLS,
    descriptor,
    edited,
    notes,
    refusals,
    tool,
)  # fmt: skip

LOOP = "for (const tool of tools) R(tool);"
ALL = "const tools = [erase, pin];\n"


def registrar(text):
    hook = "import { useWebMCP } from 'use-webmcp';\n"
    return {INDEX: HEAD + hook + BOTH + text.replace("R(", f"{REGISTER}(")}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (ALL + LOOP, "const tools = [pin];\n" + LOOP),
        (ALL + LOOP, "const tools = [pin]; console.log(erase);\n" + LOOP),
        (ALL + LOOP, ALL + "for (const tool of tools) {}"),
        (ALL + LOOP, ALL + "for (const tool of tools) console.log(tool.name);"),
        (ALL + LOOP, ALL + "for (const tool of []) R(tool);"),
        (ALL + LOOP, ALL + f"if (false) {{ {LOOP} }}"),
        (ALL + LOOP, ALL + f"const ON = false; if (ON) {{ {LOOP} }}"),
        (ALL + LOOP, ALL + "for (const tool of tools) { continue; R(tool); }"),
        (ALL + LOOP, ALL + f"function never() {{ {LOOP} }}"),
        (ALL + LOOP, ALL + f"export function never() {{ {LOOP} }}"),
        (ALL + LOOP, ALL + "tools.filter((t) => t.name !== 'erase').forEach((t) => R(t));"),
        (ALL + LOOP, ALL + "tools.slice(1).forEach((t) => R(t));"),
        ("R(erase); R(pin);", "R(pin); export { erase };"),
        ("const more = [erase]; [pin, ...more].map((t) => R(t));", "const more = [erase]; [pin].map((t) => R(t));"),
        ("function go() { R(erase); R(pin); } go();", "function go() { return; R(erase); R(pin); } go();"),
        ("function go() { R(erase); R(pin); } go();", "function go() { R(erase); R(pin); }"),
        ("const add = (t) => R(t); add(erase); add(pin);", "const add = (t) => t; add(erase); add(pin);"),
        ("useWebMCP(erase); useWebMCP(pin);", "useWebMCP(erase, { enabled: false }); useWebMCP(pin);"),
    ],
)  # fmt: skip
def test_a_tool_may_not_stop_being_registered(repo, old, new):
    assert "stops erase from being registered" in refusals(
        notes(repo, registrar(old)), registrar(new)
    )


def test_the_import_of_a_file_that_registers_itself_may_not_go(repo):
    itself = f"{HEAD}{REGISTER}({descriptor('erase', 'eraseNote(id);')});"
    notes(repo, {ERASE: itself, PIN: None, INDEX: "import './erase.js';\nexport {};"})
    assert refusals(repo, {INDEX: "export {};"}) == f"{INDEX}:1 stops erase from being registered"


def test_the_loop_over_a_glob_may_not_go(repo):
    glob = "const all = import.meta.glob('./*.js', { eager: true });\n"
    notes(
        repo, {INDEX: f"{glob}for (const m of Object.values(all)) {REGISTER}(Object.values(m)[0]);"}
    )
    assert "stops erase" in refusals(repo, {INDEX: glob})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("if (isAdmin()) R(erase);", "R(erase);"),
        ("if (isAdmin()) R(erase);", "if (isAdmin()) R(erase); R(erase);"),
        ("if (isAdmin()) R(erase);", "if (!isAdmin()) R(erase);"),
        ("if (isAdmin()) R(erase);", "if (isAdmin() || true) R(erase);"),
        ("if (isAdmin()) R(erase);", "if (isAdmin() || session.user) R(erase);"),
        ("if (session.user && isAdmin()) R(erase);", "if (session.user) R(erase);"),
        ("if (session.role === 'admin') R(erase);", "if (session.role === 'guest') R(erase);"),
        ("if (import.meta.env.DEV) R(erase);", "if (import.meta.env.PROD) R(erase);"),
        ("isAdmin() && R(erase);", "R(erase);"),
        ("const on = isAdmin(); if (on) R(erase);", "const on = true; if (on) R(erase);"),
        ("const on = () => isAdmin(); if (on()) R(erase);", "const on = () => true; if (on()) R(erase);"),
        ("const tools = isAdmin() ? [erase] : [];" + LOOP, "const tools = [erase];" + LOOP),
        ("const tools = [...(isAdmin() ? [erase] : [])];" + LOOP, "const tools = [erase];" + LOOP),
        ("const tools = []; if (window.admin) tools.push(erase);" + LOOP, "const tools = []; tools.push(erase);" + LOOP),
        ("function go() { if (!isAdmin()) return; R(erase); } go();", "function go() { R(erase); } go();"),
        ("function go() { R(erase); } if (isAdmin()) go();", "function go() { R(erase); } go();"),
        ("[erase].filter((t) => can(t.name)).forEach((t) => R(t));", "[erase].forEach((t) => R(t));"),
        ("[erase].filter((t) => !t.secret).forEach((t) => R(t));", "[erase].filter(Boolean).forEach((t) => R(t));"),
        ("for (const t of [erase]) { if (!can(t.name)) continue; R(t); }", "for (const t of [erase]) R(t);"),
        ("useWebMCP(erase, { enabled: isAdmin() });", "useWebMCP(erase, { enabled: true });"),
        ("useWebMCP({ ...erase, enabled: isAdmin() });", "useWebMCP({ ...erase });"),
        ("const add = (t, on) => on && R(t); add(erase, isAdmin());", "const add = (t, on) => on && R(t); add(erase, true);"),
        ("switch (session.role) { case 'admin': R(erase); }", "R(erase);"),
    ],
)  # fmt: skip
def test_a_condition_on_a_registration_may_not_be_dropped_or_weakened(repo, old, new):
    notes(repo, registrar(f"R(pin);\n{old}"))
    assert "on the registration of erase" in refusals(repo, registrar(f"R(pin);\n{new}"))


@pytest.mark.parametrize("mark", ["enabled: isAdmin(),", "secret: true,"])
def test_a_descriptor_keeps_the_key_that_decides_its_registration(repo, mark):
    listed = registrar("[erase, pin].filter((t) => !t.secret).forEach((t) => useWebMCP(t));")
    notes(repo, listed | {ERASE: tool("erase", "eraseNote(id);", mark)})
    assert "on the registration of erase" in refusals(repo, edited(repo, ERASE, mark, ""))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (ALL + LOOP, ALL + "tools.forEach((tool) => R(tool));"),
        (ALL + LOOP, ALL + "await Promise.all(tools.map((tool) => R(tool)));"),
        (ALL + LOOP, ALL + "for (let i = 0; i < tools.length; i++) R(tools[i]);"),
        (ALL + LOOP, ALL + "function add(t) { try { R(t); } catch {} } tools.forEach(add);"),
        (ALL + LOOP, ALL + "tools.forEach(({ name, ...rest }) => R({ name, ...rest }));"),
        (ALL + LOOP, ALL + "navigator.modelContext.provideContext({ tools });"),
        (ALL + LOOP, ALL + f"(async () => {{ {LOOP} }})();"),
        (ALL + LOOP, ALL + f"addEventListener('load', function () {{ {LOOP} }});"),
        (ALL + LOOP, ALL + f"if (session.user) {{ {LOOP} }}"),
        (ALL + LOOP, "const by = { erase, pin }; for (const t of Object.values(by)) R(t);"),
        (ALL + LOOP, ALL + f"class Tools {{ start() {{ {LOOP} }} }} new Tools().start();"),
        (ALL + f"if ('modelContext' in navigator) {{ {LOOP} }}", ALL + f"if (document.modelContext) {{ {LOOP} }}"),
        (ALL + f"if (typeof window !== 'undefined') {{ {LOOP} }}", ALL + LOOP),
        ("R(pin); if (isAdmin()) R(erase);", "R(pin); isAdmin() && R(erase);"),
        ("R(pin); if (isAdmin()) R(erase);", "const may = isAdmin(); const tools = may ? [erase, pin] : [pin];" + LOOP),
        ("R(pin); if (isAdmin()) R(erase);", "function go() { R(pin); if (!isAdmin()) return; R(erase); } go();"),
        ("R(pin); if (isAdmin()) R(erase);", "R(pin); if (session.user && isAdmin()) R(erase);"),
        ("R(pin); if (isAdmin() || session.user) R(erase);", "R(pin); if (isAdmin()) R(erase);"),
    ],
)  # fmt: skip
def test_a_registration_may_be_rewritten_or_made_stricter(repo, old, new):
    assert not refusals(notes(repo, registrar(old)), registrar(new))


def test_a_renamed_tool_keeps_the_condition_of_the_old_one(repo):
    notes(repo, registrar("R(pin); if (isAdmin()) R(erase);"))
    renamed = edited(repo, ERASE, "'erase'", "'wipe'")
    assert not refusals(repo, renamed)
    assert "registration of wipe" in refusals(repo, renamed | registrar("R(pin); R(erase);"))


def test_a_factory_that_takes_arguments_is_left_for_the_agent_to_list(repo):
    def factory(name, body):
        head = HEAD.replace("../../", "../")
        return f"{head}export function {name}Tools(deps) {{ return [{descriptor(name, body)}]; }}"

    path = "src/webmcp/register.js"
    text = (
        "import { pinTools } from './pin.js';\n"
        f"export function start(deps) {{ const tools = [...pinTools(deps)]; {LOOP} }}"
    ).replace("R(", f"{REGISTER}(")
    main = "import { start } from './webmcp/register.js';\nstart({});"
    files = {"src/webmcp/pin.js": factory("pin", "pinNote(id);"), path: text, "src/main.js": main}
    notes(repo, files | dict.fromkeys((ERASE, PIN, INDEX)))
    new = {"src/webmcp/erase.js": factory("erase", "eraseNote(id);")}
    assert refusals(repo, new).startswith(f"{path}:1 does not register erase; edit this file")
    listed = text.replace("(deps)]", "(deps), ...eraseTools(deps)]")
    assert not refusals(repo, new | {path: "import { eraseTools } from './erase.js';\n" + listed})


def test_a_tool_may_move_to_another_file(repo):
    moved = {ERASE: None, f"{TOOLS}/wipe.js": notes(repo).read(ERASE)}
    assert not refusals(repo, moved)


def test_a_condition_may_move_into_a_helper_that_answers_yes_or_no(repo):
    notes(repo, registrar("R(pin); if (isAdmin()) R(erase);"))
    text = "function may() { if (!isAdmin()) return NO; return true; } R(pin); if (may()) R(erase);"
    assert not refusals(repo, registrar(text.replace("NO", "false")))
    assert "registration of erase" in refusals(repo, registrar(text.replace("NO", "true")))
