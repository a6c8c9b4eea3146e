"""Text from the repository or the model stays text, as a Markdown parser sees it."""

import re

from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from edge_sync.report import markdown
from edge_sync.report.results import Finding

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
LINKED = re.compile(r"@\w|#\d|://|www\.|GH-\d|:\w+:")
PIECES = "@ann #1 GH-1 <img> <!-- ` `` ``` \\ [a](b) ![a](b) &#64;ann ** _ ~~ | # - 1. 12) > :tada:"
hostile = st.lists(
    st.sampled_from([*PIECES.split(), "http://a.example", "www.a.example", " ", "\n", "\r", "a"]),
    max_size=8,
).map("".join)


def tokens(page):
    return [child for token in PARSER.parse(page) for child in token.children or [token]]


def shape(page):
    return [token.type for token in tokens(page) if token.type not in ("text", "code_inline")]


def report(words):
    finding = Finding("rule", "error", None, words, 1, words, hint=words + "a")
    return markdown.page(markdown.findings([finding]), markdown.bullets("Flags", [words + "a"]))


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(hostile)
@example("12) ")
def test_words_add_no_markup_mention_or_link(words):
    assert shape(report(words)) == shape(report("plain"))
    assert not any(LINKED.search(t.content) for t in tokens(report(words)) if t.type == "text")


def test_words_read_as_they_were_written():
    words = "a <b> & *c* @d/e_f_ at 5:30"
    shown = "".join(token.content for token in tokens(markdown.text(words)))
    assert shown.replace("\u200b", "") == words


def test_a_patch_cannot_close_its_fence():
    diff = "+a\n ```\n+\r`````\r<img>\n"
    [fence] = [token for token in tokens(markdown.patch(diff)) if token.type == "fence"]
    assert "<img>" in fence.content


def test_a_long_report_is_cut_with_its_fence_closed_and_a_note():
    page = markdown.fit(markdown.patch("+ ``` 商店 @ann\n" * 9000), markdown.COMMENT_LIMIT)
    assert markdown.COMMENT_LIMIT - 100 < len(page.encode()) <= markdown.COMMENT_LIMIT
    assert any("Cut to fit" in token.content for token in tokens(page) if token.type == "text")
