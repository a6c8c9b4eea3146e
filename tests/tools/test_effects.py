import json

import pytest

from edge_sync.syntax.definitions import definitions
from edge_sync.tools.effects import doings_of_tool, effects_of, effects_of_tool
from edge_sync.tools.index import index_tools
from edge_sync.workspace.app import open_app
from tests.apps import tool_file


def indexed(repo, files):
    repo.write(files)
    app = open_app(repo.root)
    return index_tools(app, app.tree)


def tool_of(repo, head, body, **files):
    (tool,) = indexed(repo, {"src/tools.ts": tool_file(head, body), **files}).tools
    return tool


def told(tool):
    return {(act.effect, act.medium) for act in doings_of_tool(tool).acts if act.is_telling}


ITEMS = "let items: any[] = []; const seen = new Map(); let query = ''; let busy = false;"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("await fetch('/api/a')", ("reads", "request")),
        ("await fetch('/api/search', { method: 'PUT' })", ("writes", "request")),
        ("await fetch(`/api/a/${id}`, { method: 'DELETE' })", ("deletes", "request")),
        ("return localStorage.getItem(id)", ("reads", "storage")),
        ("window.sessionStorage.setItem(id, '1')", ("writes", "storage")),
        ("const kept = localStorage; kept.clear()", ("deletes", "storage")),
        ("document.cookie = `a=${id}`", ("writes", "storage")),
        ("const s = id.transaction('a').objectStore('a'); s.put(n)", ("writes", "storage")),
        ("location.href = '/cart'", ("navigates", "page")),
        ("items.push(id)", ("writes", "state")),
        ("items = [...items, id]", ("writes", "state")),
        ("items = items.filter((one) => one !== id)", ("deletes", "state")),
        ("if (!items.includes(id)) items.push(id); return items", ("writes", "state")),
        ("items = []", ("deletes", "state")),
        ("const one = items.find((x) => x.id === id); one.done = true", ("writes", "state")),
        ("const add = (list) => list.push(id); add(items)", ("writes", "state")),
        ("[id].forEach((one) => seen.delete(one))", ("deletes", "state")),
        ("if (seen.has(id)) seen.delete(id); else return 1", ("deletes", "state")),
    ],
)
def test_an_effect_is_told_by_what_the_code_does(repo, body, expected):
    assert told(tool_of(repo, ITEMS, body)) == {expected}


@pytest.mark.parametrize(
    "body",
    [
        "console.log(id); return items.filter((one) => one.id === id).length",
        "const copy = [...items]; copy.push(id); return copy.sort()",
        "const add = (list) => list.push(id); const mine = items.slice(); add(mine)",
        "return items.reduce((all, one) => { all[one.id] = 1; return all; }, {})",
        "let sum = 0; items.forEach((one) => { sum += one.n; }); return sum",
        "if (!seen.has(id)) seen.set(id, items.length); return seen.get(id)",
        "const hit = seen.get(id); if (hit) return hit; const v = n * 2; seen.set(id, v); return v",
        "busy = true; try { return items.length; } finally { busy = false; }",
        "const run = (kind) => { switch (kind) { case 'a': return 1; case 'b': items.pop(); } }; run('a')",
        "const run = (o = {}) => { if (o.save) items.push(1); }; run({})",
        "const deleteAll = () => items.length; const later = () => items.pop(); return deleteAll()",
    ],
)
def test_code_that_leaves_nothing_behind_has_no_effect(repo, body):
    effects = effects_of_tool(tool_of(repo, ITEMS, body))
    assert (dict(effects.known), effects.complete) == ({}, True)


@pytest.mark.parametrize(
    "body",
    [
        "query = id; return items",
        "items = []; items.push(id)",
        "try { return 1; } catch { localStorage.setItem('failed', id); }",
        "if (n.status === 401) localStorage.setItem('out', id)",
        "const keep = (key, v) => localStorage.setItem(key, JSON.stringify(v)); keep('open', true)",
        "navigator.sendBeacon('/collect', id)",
        "return (await fetch('/api/orders', { method: 'POST' })).json()",
    ],
)
def test_a_write_that_a_look_up_also_makes_does_not_tell(repo, body):
    tool = tool_of(repo, ITEMS, body)
    assert "writes" in effects_of_tool(tool).known
    assert told(tool) == set()


@pytest.mark.parametrize("body", ["save(id)", "id.run()", "document.body.click()"])
def test_an_unknown_call_leaves_the_effects_incomplete(repo, body):
    effects = effects_of_tool(tool_of(repo, "import { save } from 'some-package';", body))
    assert (dict(effects.known), effects.complete) == ({}, False)


PRISMA = "import { PrismaClient } from '@prisma/client'; const db = new PrismaClient();"
DRIZZLE = "import { drizzle } from 'drizzle-orm/node-postgres'; const db = drizzle('url');"
PG = "import { Pool } from 'pg'; const db = new Pool();"
SUPABASE = "import { createClient } from '@supabase/supabase-js'; const db = createClient();"
ZUSTAND = """import { create } from 'zustand'; import { persist } from 'zustand/middleware';
const useCart = create()(persist((set) => ({
  lines: [], add: (id) => set((s) => ({ lines: [...s.lines, id] })) }), { name: 'cart' }));"""
PINIA = """import { defineStore } from 'pinia';
const useCart = defineStore('c', { state: () => ({ lines: [] }), actions: { add(id) { this.lines.push(id); } } });"""
REDUX = """import { createSlice, configureStore } from '@reduxjs/toolkit';
const cart = createSlice({ name: 'c', reducers: { drop(state, action) { state.lines.splice(0, 1); } } });
const store = configureStore({ reducer: cart.reducer });"""
REACT = "import { useState } from 'react'; const [lines, setLines] = useState([]);"
ANGULAR = "import { signal } from '@angular/core'; const lines = signal([]);"
DEXIE = """import Dexie, { type Table } from 'dexie';
class Db extends Dexie { notes!: Table<object>; } const db = new Db();"""


@pytest.mark.parametrize(
    ("head", "body", "expected"),
    [
        (PRISMA, "db.note.findMany()", "reads database"),
        (PRISMA, "db.$transaction(async (tx) => tx.note.delete({}))", "deletes database"),
        (DRIZZLE, "db.update(n).set({ id }).where(n)", "writes database"),
        (PG, "db.query('DELETE FROM notes WHERE id = $1', [id])", "deletes database"),
        (PG, "db.query(` select * from deleted_notes`)", "reads database"),
        ("import postgres from 'postgres'; const sql = postgres();", "sql`insert into a ${id}`", "writes database"),
        (SUPABASE, "db.from('notes').delete().eq('id', id)", "deletes database"),
        ("import { setDoc } from 'firebase/firestore';", "setDoc(id, {})", "writes database"),
        ("import m from 'mongoose'; const Note = m.model('n');", "Note.deleteOne({})", "deletes database"),
        (DEXIE, "db.notes.put({ id })", "writes storage"),
        ("import Cookies from 'js-cookie';", "Cookies.set('a', id)", "writes storage"),
        (ZUSTAND, "useCart.getState().add(id)", "writes state"),
        (ZUSTAND, "useCart.setState({ lines: [] })", "deletes state"),
        (PINIA, "useCart().add(id)", "writes state"),
        (PINIA, "useCart().$patch({ lines: [] })", "deletes state"),
        (REDUX, "store.dispatch(cart.actions.drop(id))", "deletes state"),
        (REACT, "setLines([...lines, id])", "writes state"),
        (REACT, "setLines((all) => all.filter((one) => one !== id))", "deletes state"),
        (ANGULAR, "lines.update((all) => [...all, id])", "writes state"),
        ("import { ref } from 'vue'; const lines = ref([]);", "lines.value.push(id)", "writes state"),
        ("import { writable } from 'svelte/store'; const lines = writable([]);", "lines.set([])", "deletes state"),
        ("import { createSignal } from 'solid-js'; const [a, setA] = createSignal([]);", "setA([...a(), id])", "writes state"),
    ],
)  # fmt: skip
def test_a_plug_in_says_what_its_library_does(repo, head, body, expected):
    assert told(tool_of(repo, head, body)) == {tuple(expected.split())}


@pytest.mark.parametrize(
    ("handler", "expected"),
    [
        ("return Response.json(await db.note.findMany(await request.json()))", {"reads"}),
        ("await db.note.create({}); return Response.json({})", {"writes"}),
        ("await db.note.deleteMany({}); return Response.json({})", {"deletes"}),
        ("return Response.json(await elsewhere(request))", {"writes"}),
    ],
)
def test_a_post_does_what_its_handler_does(repo, handler, expected):
    files = {
        "package.json": json.dumps({"dependencies": {"next": "15"}}),
        "app/api/notes/route.ts": f"{PRISMA} export async function POST(request) {{ {handler} }}",
    }
    head = "const send = (path, method) => fetch(`/api${path}`, { method });"
    tool = tool_of(repo, head, "return send('/notes', 'POST')", **files)
    assert effects_of_tool(tool).known.keys() == expected


def test_a_function_is_read_through_those_that_it_calls_and_names_the_place(repo):
    files = {
        "keep.ts": "export const keep = (key) =>\n  localStorage.removeItem(key);",
        "cart.ts": "import { keep } from './keep'; export function view() { keep('a'); view(); }",
    }
    project = indexed(repo, files).project
    effects = effects_of(project, definitions(project.module("cart.ts"), "view")[0])
    place = effects.known["deletes"]
    assert (place.file, place.line, effects.complete) == ("keep.ts", 2, True)
