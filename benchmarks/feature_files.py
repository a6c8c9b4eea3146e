"""The files of a generated React app, as text.

`Thing` and `thing` stand for a feature's name, `Other` and `other` for that of a feature
which it uses, `Part` for a component's, and `REV` for a number that each edit of the file raises.
"""

TSCONFIG = """{
  "compilerOptions": {
    "target": "ES2022", "module": "ESNext", "moduleResolution": "bundler", "jsx": "preserve",
    "lib": ["ES2022", "DOM"], "types": [], "strict": true, "skipLibCheck": true, "noEmit": true,
    "paths": { "@/*": ["./src/*"] }
  },
  "include": ["src"]
}
"""

# Nothing is installed, so the compiler reads these few lines and not a real app's packages.
AMBIENT = """declare module 'react' {
  export function useState<T>(first: T): [T, (next: T) => void];
  export function useEffect(run: () => void | (() => void), on: unknown[]): void;
  export function useMemo<T>(make: () => T, on: unknown[]): T;
}
declare module '*.css';
declare namespace JSX {
  interface Element {}
  interface IntrinsicElements { [tag: string]: Record<string, unknown> }
}
interface Document { modelContext?: { registerTool(tool: object, options?: object): void } }
declare function test(name: string, run: () => unknown): void;
"""

SHARED = {
    ".gitignore": "node_modules\ndist\n",
    "package.json": '{"name": "back-office", "private": true, "type": "module",'
    ' "main": "src/main.tsx", "dependencies": {"react": "19.2.0"}}\n',
    "tsconfig.json": TSCONFIG,
    "src/ambient.d.ts": AMBIENT,
    "src/lib/index.ts": "export * from './http';\nexport * from './store';\n",
    "src/lib/http.ts": """\
export async function request<T>(url: string, method = 'GET', body?: unknown) {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(url, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${method} ${url} failed with ${response.status}`);
  return (await response.json()) as T;
}

export function reply(value: unknown) {
  return { content: [{ type: 'text', text: JSON.stringify(value) }] };
}
""",
    "src/lib/store.ts": """export class Store<T> {
  private listeners = new Set<(state: T) => void>();
  constructor(public state: T) {}

  update(change: Partial<T>): void {
    this.state = { ...this.state, ...change };
    for (const listener of this.listeners) listener(this.state);
  }

  subscribe(listener: (state: T) => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }
}
""",
}

DATA = {
    "types.ts": """export type ThingStatus = 'draft' | 'active' | 'paused' | 'closed';

export interface ThingLine {
  id: string;
  label: string;
  /** In the smallest unit of the currency. */
  amount: number;
  quantity: number;
}

export interface Thing {
  id: string;
  title: string;
  status: ThingStatus;
  owner: { id: string; name: string; email?: string };
  lines: ThingLine[];
  tags: readonly string[];
  createdAt: string;
  archivedAt: string | null;
  noteREV?: string;
}

export type ThingDraft = Pick<Thing, 'title' | 'lines'> & Partial<Pick<Thing, 'tags'>>;

export interface ThingState {
  byId: Record<string, Thing>;
  selected: string | null;
  isLoading: boolean;
  error?: string;
}
""",
    "api.ts": """import { request } from '@/lib';
import type { Thing, ThingDraft, ThingStatus } from './types';

const PAGE_SIZE = REV0;

export async function list(query: string, status?: ThingStatus): Promise<Thing[]> {
  const search = new URLSearchParams({ q: query, limit: String(PAGE_SIZE) });
  if (status) search.set('status', status);
  const page = await request<{ items: Thing[] }>(`/api/things?${search}`);
  return page.items.filter((item) => item.archivedAt === null);
}

export function create(draft: ThingDraft): Promise<Thing> {
  return request<Thing>('/api/things', 'POST', draft);
}

export function update(id: string, change: Partial<Thing>): Promise<Thing> {
  return request<Thing>(`/api/things/${encodeURIComponent(id)}`, 'PATCH', change);
}
""",
    "store.ts": """import { Store } from '@/lib';
import type { Thing, ThingState } from './types';

class ThingStore extends Store<ThingState> {
  remember(items: Thing[]): void {
    const byId = { ...this.state.byId };
    for (const item of items.slice(0, REV00)) byId[item.id] = item;
    this.update({ byId, isLoading: false, error: undefined });
  }

  select(id: string | null): Thing | undefined {
    this.update({ selected: id });
    window.dispatchEvent(new CustomEvent('thing:selected', { detail: id }));
    return id === null ? undefined : this.state.byId[id];
  }

  sorted(): Thing[] {
    return Object.values(this.state.byId).sort((a, b) => b.createdAt.localeCompare(a.createdAt));
  }
}

export const thingStore = new ThingStore({ byId: {}, selected: null, isLoading: false });
""",
    "rules.ts": """import type { Thing, ThingDraft } from './types';

export function validate(draft: ThingDraft): string[] {
  const problems: string[] = [];
  if (!draft.title.trim()) problems.push('A title is required.');
  if (draft.title.length > REV20) problems.push('The title is too long.');
  for (const [index, line] of draft.lines.entries()) {
    if (line.quantity < 1) problems.push(`Line ${index + 1} needs a quantity.`);
    if (!Number.isInteger(line.amount)) problems.push(`Line ${index + 1} has a bad amount.`);
  }
  return problems;
}

export function total(item: Thing): number {
  return item.lines.reduce((sum, line) => sum + line.amount * line.quantity, 0);
}

export function format(amount: number, currency = 'EUR'): string {
  return new Intl.NumberFormat(undefined, { style: 'currency', currency }).format(amount / 100);
}
""",
    "service.ts": """import { searchOthers } from '@/features/other';
import * as api from './api';
import { validate } from './rules';
import { thingStore } from './store';
import type { Thing as Item, ThingStatus } from './types';

/** Find records by their title, and remember them. */
export async function searchThings(query: string, status?: ThingStatus): Promise<Item[]> {
  thingStore.update({ isLoading: true });
  try {
    const found = await api.list(query.trim(), status);
    thingStore.remember(found);
    return found;
  } catch (error) {
    thingStore.update({ isLoading: false, error: String(error) });
    throw error;
  }
}

/** Start a draft, tagged with the records of the same title that it belongs to. */
export async function createThing(title: string, quantity = 1): Promise<Item> {
  const related = await searchOthers(title);
  const lines = [{ id: crypto.randomUUID(), label: title, amount: 0, quantity }];
  const draft = { title, lines, tags: related.slice(0, REV).map((each) => each.id) };
  const problems = validate(draft);
  if (problems.length) throw new Error(problems.join(' '));
  const created = await api.create(draft);
  thingStore.remember([created]);
  return created;
}

/** Hide a record from every list. */
export async function archiveThing(id: string): Promise<Item> {
  const archived = await api.update(id, { archivedAt: new Date().toISOString() });
  if (thingStore.state.selected === id) thingStore.select(null);
  return archived;
}

/** Give a record a new title. */
export function retitleThing(id: string, title: string): Promise<Item> {
  return api.update(id, { title });
}
""",
    "index.ts": """export * from './service';
export { thingStore } from './store';
export type { Thing, ThingStatus } from './types';
export { ThingPage } from './ThingPage';
""",
    "service.test.ts": """import { createThing, searchThings } from './service';

test('a new record can be found by its title', async () => {
  const created = await createThing('Sample REV', 2);
  const found = await searchThings('Sample');
  if (!found.some((item) => item.id === created.id)) throw new Error('not found');
});
""",
    "page.css": ".thing {\n  display: grid;\n  gap: REVpx;\n}\n"
    "\n.thing th {\n  text-align: left;\n}\n",
}

PAGE = """IMPORTS
import './page.css';

export function ThingPage() {
  return (
    <main className="thing" data-layout="REV">
PARTS
    </main>
  );
}
"""

COMPONENT = """import { useEffect, useMemo, useState } from 'react';
import { format, total } from '../rules';
import { archiveThing, createThing, retitleThing, searchThings } from '../service';
import { thingStore } from '../store';
import type { Thing, ThingStatus } from '../types';

interface Props {
  status?: ThingStatus;
  onOpen?: (item: Thing) => void;
}

export function ThingPart({ status, onOpen }: Props) {
  const [query, setQuery] = useState('');
  const [items, setItems] = useState<Thing[]>(thingStore.sorted());
  const [page, setPage] = useState(0);
  const [editing, setEditing] = useState<Thing | null>(null);
  const [problem, setProblem] = useState('');

  useEffect(() => thingStore.subscribe(() => setItems(thingStore.sorted())), []);
  useEffect(() => {
    const timer = setTimeout(() => searchThings(query, status), REV50);
    return () => clearTimeout(timer);
  }, [query, status]);

  const shown = useMemo(() => items.slice(page * 20, page * 20 + 20), [items, page]);
  const sum = useMemo(() => shown.map(total).reduce((a, b) => a + b, 0), [shown]);

  async function save(event: SubmitEvent) {
    event.preventDefault();
    if (!editing) return;
    const title = String(new FormData(event.target as HTMLFormElement).get('title') ?? '');
    try {
      thingStore.remember([await retitleThing(editing.id, title.trim())]);
      setEditing(null);
      setProblem('');
    } catch (error) {
      setProblem(error instanceof Error ? error.message : 'It could not be saved.');
    }
  }

  function open(item: Thing) {
    setEditing(item);
    thingStore.select(item.id);
    onOpen?.(item);
  }

  return (
    <section className="rounded-lg border border-slate-200 bg-white p-4" aria-label="Part">
      <header className="mb-3 flex items-center justify-between gap-2">
        <input
          type="search"
          placeholder="Search by title"
          value={query}
          onInput={(event: Event) => setQuery((event.target as HTMLInputElement).value)}
        />
        <button className="btn btn-primary" disabled={!query} onClick={() => createThing(query)}>
          Add
        </button>
      </header>
      {shown.length === 0 && <p className="text-sm text-slate-500">Nothing matches yet.</p>}
      <table className="w-full table-auto text-sm">
        <tbody>
          {shown.map((item) => (
            <tr key={item.id} className={item.status === 'draft' ? 'italic' : undefined}>
              <th onClick={() => open(item)}>{item.title}</th>
              <td title={item.owner.email}>{item.owner.name}</td>
              <td>{new Date(item.createdAt).toLocaleDateString()}</td>
              <td className="text-right tabular-nums">{format(total(item))}</td>
              <td><button onClick={() => archiveThing(item.id)}>Archive</button></td>
            </tr>
          ))}
        </tbody>
      </table>
      {editing && (
        <form className="mt-4 grid grid-cols-2 gap-3 rounded bg-slate-50 p-3" onSubmit={save}>
          <label className="flex flex-col gap-1 text-sm font-medium text-slate-700">
            Title
            <input name="title" required defaultValue={editing.title} aria-invalid={!!problem} />
          </label>
          <ul className="divide-y divide-slate-200 text-sm">
            {editing.lines.map(({ id, label, amount, quantity }) => (
              <li key={id} className="flex justify-between py-1">
                <span>{quantity > 1 ? `${quantity} x ${label}` : label}</span>
                <span className="tabular-nums">{format(amount * quantity)}</span>
              </li>
            ))}
          </ul>
          {problem && <p role="alert" className="col-span-2 text-red-600">{problem}</p>}
          <div className="col-span-2 flex justify-end gap-2">
            <button type="button" className="btn" onClick={() => setEditing(null)}>Cancel</button>
            <button type="submit" className="btn btn-primary">Save</button>
          </div>
        </form>
      )}
      <footer className="mt-3 flex justify-between">
        <button disabled={page === 0} onClick={() => setPage(page - 1)}>Previous</button>
        <output>{format(sum)}</output>
        <button disabled={shown.length < 20} onClick={() => setPage(page + 1)}>Next</button>
      </footer>
    </section>
  );
}
"""

_DESCRIPTOR = """{{
  name: 'thing.{verb}',
  description: '{text} Returns JSON, and shows the same on the page (revision REV).',
  inputSchema: {{
    type: 'object',
    properties: {{
      {first}: {{ type: 'string', description: 'The {first} of the record.' }},{more}
    }},
    required: ['{first}'],
  }},
  annotations: {{ readOnlyHint: {reads} }},
  async execute({{ {names} }}: {{ {first}: string{types} }}) {{
    return reply(await {call}({names}));
  }},
}}"""


def _descriptor(verb: str, call: str, first: str, second: tuple[str, str, str] | None) -> str:
    name, schema, kind = second or ("", "", "")
    return _DESCRIPTOR.format(
        verb=verb,
        call=call,
        text=f"{verb.title()} thing records.",
        first=first,
        more=f"\n      {name}: {schema}," if second else "",
        reads=str(verb == "search").lower(),
        names=f"{first}, {name}" if second else first,
        types=f"; {name}?: {kind}" if second else "",
    )


_STATUS = "{ type: 'string', enum: ['draft', 'active', 'paused', 'closed'] }"
_QUANTITY = ("quantity", "{ type: 'integer', minimum: 1 }", "number")
# By verb: the tool's imports, through the barrel or past it, and its descriptor.
TOOLS = {
    "search": (
        "import { searchThings, type ThingStatus } from '@/features/thing';",
        _descriptor("search", "searchThings", "query", ("status", _STATUS, "ThingStatus")),
    ),
    "create": (
        "import { createThing } from '@/features/thing/service';",
        _descriptor("create", "createThing", "title", _QUANTITY),
    ),
    "archive": (
        "import { archiveThing } from '@/features/thing';",
        _descriptor("archive", "archiveThing", "id", None),
    ),
    "select": (
        "import { thingStore } from '@/features/thing/store';",
        _descriptor("select", "thingStore.select", "id", None),
    ),
}

TOOL_FILE = "IMPORTS\nimport { reply } from '@/lib';\n\nexport const tool = DESCRIPTOR;\n"

HOOK = """import { useEffect } from 'react';
IMPORTS
import { reply } from '@/lib';

export function useThingTools(): void {
  useEffect(() => {
    const controller = new AbortController();
    const tools = [
DESCRIPTORS
    ];
    for (const tool of tools) {
      document.modelContext?.registerTool(tool, { signal: controller.signal });
    }
    return () => controller.abort();
  }, []);
}
"""
