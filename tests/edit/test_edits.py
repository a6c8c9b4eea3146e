"""Any removals and appends, on any layout of a list."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_sync.edit.editor import Editor, quoted
from edge_sync.syntax.module import Module

SEEDED = settings(max_examples=300, derandomize=True, database=None, deadline=None)
# The opening, the closing, an entry, and the kind of node that holds them.
LISTS = [
    ("const x = [", "];", "NAME", "array"),
    ("const x = [", "];", "{\n  a: NAME,\n}", "array"),
    ("const x = {", "};", "NAME: 'é, ]'", "object"),
    ("f(", ");", "NAME", "arguments"),
    ("import {", "} from './a';", "NAME", "named_imports"),
    ("const {", "} = y;", "NAME", "object_pattern"),
]
# In a gap, @ becomes a comment's own number.
GAPS = ["", " ", "\n", "\n  ", "\n\t", "\n\n  ", " /* @ */ ", " // @\n  ", "\n  // @\n  "]
GAPS += ["\n  /** @ */\n  ", " /* @ */\n  "]
gaps = st.sampled_from(GAPS)
rare_gaps = st.just("") | st.just("") | gaps
entries = st.lists(st.tuples(gaps, rare_gaps, st.booleans()), max_size=5)


def laid_out(shape, rows, trailing, last_gap):
    opening, closing, entry, _ = shape
    items = [
        f"{lead}{entry.replace('NAME', f'e{n}')}{gap}" for n, (lead, gap, _) in enumerate(rows)
    ]
    text = opening + ",".join(items) + "," * (trailing and bool(rows)) + last_gap + closing
    numbers = iter(range(99))
    return re.sub("@", lambda _: f"c{next(numbers)}_", f"// top\n{text}\nlast();\n")


def holder_in(data, kind):
    module = Module("a.ts", data)
    assert module.syntax_errors == 0, data
    return next(code for code in module.root.walk() if code.kind == kind)


def comments_to_keep(holder, removed):
    """All but those on a removed entry's lines alone, or in the lines right above it."""
    data = holder.module.data
    for match in re.finditer(rb"c\d+_", data):
        line = holder.module.line_at(match.start())
        beside = [
            entry
            for entry in holder.children
            if entry.line <= line <= holder.module.line_at(entry.end)
        ]
        before = [entry for entry in beside if entry.end < match.start()][-1:]
        after = [entry for entry in holder.children if entry.start > match.start()][:1]
        ends_line = not re.match(rb" \*/[ ,]*[e{]", data[match.end() :])
        about = (before or after) if ends_line else before + after
        if not any(entry in removed for entry in about):
            yield match[0]


@SEEDED
@given(
    shape=st.sampled_from(LISTS),
    rows=entries,
    trailing=st.booleans(),
    last_gap=gaps,
    added=st.integers(0, 2),
    line_end=st.sampled_from(["\n", "\r\n"]),
    mark=st.sampled_from(["", "\ufeff"]),
)
def test_list_edits_change_only_what_they_name(
    shape, rows, trailing, last_gap, added, line_end, mark
):
    data = (mark + laid_out(shape, rows, trailing, last_gap)).replace("\n", line_end).encode()
    holder, editor = holder_in(data, shape[3]), Editor()
    removed = [entry for entry, row in zip(holder.children, rows, strict=True) if row[2]]
    new = [shape[2].replace("NAME", f"n{n}") for n in range(added)]
    for entry in removed:
        editor.remove(entry)
    for text in new:
        editor.append(holder, text)
    edited = editor.result().get("a.ts", data)
    story = f"\n{data.decode()}\nless {removed}, plus {added}:\n{edited.decode()}"

    after = holder_in(edited, shape[3])
    kept = [entry.text for entry in holder.children if entry not in removed]
    expected = kept + [text.replace("\n", line_end) for text in new]
    assert [entry.text for entry in after.children] == expected, story
    bare = re.sub(rb"\s|//.*|/\*.*?\*/", b"", after.raw)
    assert not re.search(rb"[\[,],", bare), story  # a hole in an array parses
    assert all(comment in edited for comment in comments_to_keep(holder, removed)), story
    assert set(re.findall(r"\r\n|\r|\n", edited.decode())) == {line_end}, story
    assert edited.startswith(data[: holder.start]) and edited.endswith(data[holder.end :]), story


@SEEDED
@given(
    rows=st.lists(st.tuples(gaps, st.booleans(), st.booleans()), max_size=5),
    around=st.sampled_from([("", ""), ("function f() {", "}")]),
    line_end=st.sampled_from(["\n", "\r\n"]),
)
def test_removing_statements_keeps_the_others(rows, around, line_end):
    ends = [(";" if mark or "\n" not in gap else "") + gap for gap, mark, _ in rows]
    text = "".join(f"e{n}(){end}" for n, end in enumerate(ends)).join(around)
    data = f"{text}\n".replace("\n", line_end).encode()
    kind = "statement_block" if around[0] else "program"
    statements, editor = holder_in(data, kind).children, Editor()
    for statement, row in zip(statements, rows, strict=True):
        if row[2]:
            editor.remove(statement)
    edited = editor.result().get("a.ts", data)
    left = [re.match(r"\w*", code.text)[0] for code in holder_in(edited, kind).children]
    assert left == [f"e{n}" for n, row in enumerate(rows) if not row[2]], (data, edited)
    assert set(re.findall(r"\r\n|\r|\n", edited.decode())) <= {line_end}, (data, edited)


@settings(SEEDED, max_examples=200)
@given(text=st.text() | st.text("'\"`\\${}</\n\r\u2028"), quote=st.sampled_from("'\"`"))
def test_a_quoted_text_reads_back_as_itself(text, quote):
    literal = quoted(text, holder_in(f"f({quote}a{quote})".encode(), "arguments").children[0])
    assert [code.string for code in holder_in(f"f({literal})".encode(), "arguments").children] == [
        text
    ]
    assert "</" not in literal


@pytest.mark.parametrize(
    ("before", "drop", "add", "after"),
    [
        ("[a, b, c]", "b", "", "[a, c]"),
        ("[a, b]", "b", "c", "[a, c]"),
        ("[ a ]", "a", "", "[]"),
        ("[\n\ta,\n\tb\n]", "b", "", "[\n\ta\n]"),
        ("[\n  a, // one\n  b, // two\n]", "a", "c", "[\n  b, // two\n  c,\n]"),
        ("[\n  a // one\n]", "", "b", "[\n  a, // one\n  b\n]"),
        ("[\n  a, /* one */\n]", "", "b", "[\n  a, /* one */\n  b,\n]"),
        ("[a, /* two */ b]", "a", "", "[/* two */ b]"),
        ("[\n  a, // one\n  b]", "b", "", "[\n  a // one\n  ]"),
        ("[]", "", "a", "[\n  a,\n]"),
    ],
)
def test_an_edit_keeps_the_lists_layout(before, drop, add, after):
    holder, editor = holder_in(before.encode(), "array"), Editor()
    for entry in holder.children:
        if entry.text in drop:
            editor.remove(entry)
    for text in add:
        editor.append(holder, text)
    assert editor.result()["a.ts"].decode() == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{ a: 1; b: 2 }", "{ a: 1 }"),
        ("{ b: 2; a: 1 }", "{ a: 1 }"),
        ("{\n  a: 1;\n  b: 2;\n}", "{\n  a: 1;\n}"),
        ("{\n  a: 1\n  b: 2\n}", "{\n  a: 1\n}"),
    ],
)
def test_a_member_of_a_type_goes_with_its_separator(before, after):
    holder, editor = holder_in(f"type T = {before}".encode(), "object_type"), Editor()
    editor.remove(next(entry for entry in holder.children if entry.text == "b: 2"))
    assert editor.result()["a.ts"].decode() == f"type T = {after}"


def test_a_byte_that_is_not_utf8_survives_an_append():
    holder, editor = holder_in(b"['caf\xe9']", "array"), Editor()
    editor.append(holder, holder.children[0].raw.decode(errors="surrogateescape"))
    assert editor.result()["a.ts"] == b"['caf\xe9', 'caf\xe9']"


@pytest.mark.parametrize(
    "head", ["", "\ufeff", "#!/usr/bin/env node\n", "/* Licence */\n'use client';\n", "// é\r\n"]
)
def test_a_first_import_goes_below_what_must_come_first(head):
    end = "\r\n" if "\r" in head else "\n"
    editor = Editor()
    editor.insert_first(Module("a.ts", f"{head}é();{end}".encode()), "import 'a';")
    assert editor.result()["a.ts"].decode() == f"{head}import 'a';{end}{end}é();{end}"
