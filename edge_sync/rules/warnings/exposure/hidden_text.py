"""A description has characters that a model reads and a person does not see."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule

# Tag characters other than in a flag, and overrides of direction. Scripts and emoji need joiners.
_HIDDEN = re.compile("(?<![\U0001f3f4\U000e0020-\U000e007f])[\U000e0000-\U000e007f]|[\u202d\u202e]")


def check(facts: Facts) -> Iterator[Diagnosis]:
    for tool in facts.index.tools:
        inputs = (field.schema.get("description") for field in tool.schema.fields.values())
        texts = (text for text in (tool.description, *inputs) if isinstance(text, str))
        if found := _HIDDEN.search(" ".join(texts)):
            message = f"{tool.label} is described with the invisible U+{ord(found[0]):04X}"
            hint = "retype the text; such characters can hide instructions to an agent"
            yield RULE.diagnose(tool, tool.member("name"), message, (), hint)


RULE = Rule("hidden-text", "warning", __doc__, check)
