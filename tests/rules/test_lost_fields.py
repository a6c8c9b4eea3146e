"""A field that the app's result lost, however the tool comes by the object."""

import pytest

from tests.apps import findings, generate, tool_file

BIRDS = """
export interface Bird { id: string; ring: string; grams: number }
const byId = new Map<string, Bird>();
export function maybe(): Bird[] | undefined { return JSON.parse(localStorage.a); }
export function one(): Bird { return JSON.parse(localStorage.b); }
export async function all(): Promise<Bird[]> { return (await fetch(url)).json(); }
export function brief(): Omit<Bird, 'id'> { return one(); }
export function picked(): Partial<Pick<Bird, 'id'> & Bird> { return one(); }
export function table(): Record<string, Bird> { return JSON.parse(localStorage.c); }
export function cached(id: string) { return byId.get(id); }
export function every() { return [...byId.values()]; }
"""
READS = [
    "return (birds.maybe() ?? []).map((b) => b.ring);",
    "return (birds.maybe() || [])[0].ring;",
    "for (const { ring } of id ? await birds.all() : []) say(ring);",
    "return birds.brief().ring;",
    "return birds.picked().ring;",
    "const copy = { ...birds.one(), n }; return copy.ring;",
    "const [, list] = await Promise.all([birds.one(), birds.all()]); return list.find((b) => b.ring);",
    "return (await birds.all()).reduce((text, b) => text + b.ring, '');",
    "return [...(await birds.all())].sort((a, b) => b.ring.length);",
    "return (await birds.all()).map((bird) => ({ bird })).filter((row) => row.bird.ring);",
    "return birds.all().then((list) => list[0].ring);",
    "return (await birds.all().catch(() => [])).map((b) => b.ring);",
    "return Object.values(birds.table()).map((b) => b.ring);",
    "return birds.cached(id)?.ring;",
    "return birds.every().map((b) => b.ring);",
]


def aviary(repo, *bodies):
    head = "import * as birds from './birds';"
    tools = (tool_file("" if n else head, body, name=f"t{n}") for n, body in enumerate(bodies))
    return repo.commit({"src/birds.ts": BIRDS, "src/tools.ts": b"".join(tools)})


def test_a_lost_field_is_an_error_through_each_way_of_reading_it(repo):
    assert findings(aviary(repo, *READS), "error") == []
    repo.replace("src/birds.ts", " ring: string;", "").commit()
    broken = [READS[int(finding.tool[1:])] for finding in findings(repo, "error")]
    assert broken == READS


@pytest.mark.parametrize(
    "body",
    [
        "const b = birds.one(); return b.ring ? `ring ${b.ring}` : b.id;",
        "const { ring } = birds.one(); return [ring, (birds.maybe() ?? []).map((b) => b.ring)];",
    ],
)
def test_a_field_that_is_read_twice_is_one_error_and_both_reads_are_repaired(repo, body):
    aviary(repo, body).replace("src/birds.ts", "ring:", "band:").commit()
    (finding,) = findings(repo, "error")
    assert finding.repair == "safe"
    generate(repo)
    assert ".ring" not in (repo.root / "src/tools.ts").read_text()
    assert findings(repo, "error") == []
