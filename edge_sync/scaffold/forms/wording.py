"""A name and descriptions for a form, from the words that its page shows."""

from __future__ import annotations

import re
from posixpath import dirname

from edge_sync.scaffold.definitions import sentence, words
from edge_sync.syntax.markup.element import COMPUTED, Element
from edge_sync.tools.forms.controls import Controls, kind_of
from edge_sync.workspace.file_kinds import stem

_MOST_WORDS, _MOST_NAME = 4, 30
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "legend")
_EMPTY = frozenset(
    "form submit go ok yes now a an the my your this index base page html php".split()
)
_QUOTED = re.compile(r"""["']([^"'\n]{1,80})["']""")
_BUTTON_TEXT = re.compile(r"""submit\b[^"'\n]{0,20}+["']([^"'\n]{1,40})["']""")
_PATH_HELPER = re.compile(r"\b(\w{1,60})_(?:path|url)\b")


def name_words(controls: Controls) -> list[str]:
    """What its button does, and to what if the button does not say."""
    found = _plain_words(_button_text(controls))
    if len(found) < 2:
        subject = next(filter(None, map(_plain_words, _subjects(controls.form))), [])
        found = list(dict.fromkeys([*found, *subject]))
    found = found[:_MOST_WORDS]
    while len(found) > 1 and len("_".join(found)) > _MOST_NAME:
        found.pop()
    return found or ["submit", "form"]


def description(controls: Controls, inputs: list[str], submits_itself: bool) -> str:
    form, button = controls.form, _button_text(controls)
    titles = [_known(form.get("aria-label")) or _heading(form), button]
    title = ": ".join(
        dict.fromkeys(one for one in titles if _plain_words(one) or not one.isascii())
    )
    title = title.rstrip(".:!") or " ".join(name_words(controls)).capitalize()
    fields = f" ({', '.join(inputs)})" if inputs else ""
    if submits_itself:
        return f"{title}. Submits the form{fields}, and the page shows the result."
    return f"{title}. Prepares the form{fields}, which the user then submits."


def control_text(name: str, group: list[Element], controls: Controls) -> str:
    """What the page calls it. The browser itself reads only a label."""
    first = group[0]
    if len(group) > 1:
        fieldset = fieldset_of(group)
        texts = [_own_heading(fieldset)] if fieldset else []
    else:
        texts = [controls.label(first), *map(first.get, ("aria-label", "placeholder", "title"))]
    return next(filter(None, map(_known, texts)), sentence(name)).rstrip(" .:*…")


def fieldset_of(group: list[Element]) -> Element | None:
    for around in group[0].ancestors():
        if around.tag == "fieldset" and all(around in one.ancestors() for one in group):
            return around
    return None


def _subjects(form: Element) -> list[str]:
    file = form.code.file
    stated = [_known(form.get(name)) for name in ("id", "name", "aria-label")]
    home = dirname(file).rpartition("/")[2]
    return [*stated, _action_text(form), _heading(form), stem(file).partition(".")[0], home]


def _action_text(form: Element) -> str:
    """The end of its path, or the route's name in a call such as `url('shop.order')`."""
    action = form.attributes.get("action")
    if action is None:
        return ""
    path = re.sub(r"^(?:\w+:)?//[^/]*", "", action.value.partition("?")[0])
    parts = [one for one in path.split("/") if one and COMPUTED not in one and one != "api"]
    if parts:
        return " ".join(parts[-2:])
    named = _PATH_HELPER.search(action.source) or _QUOTED.search(action.source)
    return re.split("[.:]", named[1])[-1] if named else ""


def _button_text(controls: Controls) -> str:
    for one in controls.form.walk():
        is_button = one.tag.lower() == "button" and one.get("type", "submit") == "submit"
        if is_button or kind_of(one) == "submit":
            texts = (one.text() if is_button else one.get("value"), one.get("aria-label"))
            return next(filter(None, map(_known, texts)), "")
    helper = _BUTTON_TEXT.search(controls.form.code.text)  # a server's helper writes the button
    return helper[1] if helper else ""


def _heading(form: Element) -> str:
    """Its own, or the one just before it."""
    around = form.parent.content if form.parent else [form]
    before = [one for one in around[: around.index(form)] if isinstance(one, Element)][-1:]
    near = next((_known(one.text()) for one in before if one.tag in _HEADINGS), "")
    return _own_heading(form) or near


def _own_heading(element: Element) -> str:
    inside = (one for one in element.content if isinstance(one, Element))
    return next((_known(one.text()) for one in inside if one.tag in _HEADINGS), "")


def _known(text: str) -> str:
    return "" if COMPUTED in text else " ".join(text.split())


def _plain_words(text: str) -> list[str]:
    """Those that a tool's name may hold, and that say something."""
    return [one for one in words(text) if one.isascii() and one not in _EMPTY]
