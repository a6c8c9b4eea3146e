"""Signs that a piece is what it was, which its own tokens do not show."""

from __future__ import annotations

from collections.abc import Callable

from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import HOLE, Const, root_env
from edge_sync.syntax import definitions
from edge_sync.syntax.code import FUNCTIONS, STRINGS, Code
from edge_sync.syntax.compare import NormalForm
from edge_sync.syntax.project import Project


def constant_text(definition: Code, project: Project) -> list[object]:
    """The text that it is, however that is put together."""
    written = definition.field("value") if definitions.name_of(definition) else None
    if written is None or written.kind not in (*STRINGS, "binary_expression"):
        return []
    value = evaluate(written, root_env(project))
    return [value.value] if isinstance(value, Const) and HOLE not in str(value.value) else []


def is_only_renamed_in(code: Code, former: Callable[[Code], Code | None]) -> bool:
    """Whether the outermost function around it differs in no more than its local names."""
    functions = [one for one in code.ancestors() if one.kind in FUNCTIONS]
    outer = definitions.named(functions[-1]) if functions else None
    old = former(outer) if outer and definitions.function_in(outer) is functions[-1] else None
    if outer is None or old is None:
        return False
    then, now = NormalForm(old), NormalForm(outer)
    return (then.tokens, then.slots, then.defaults) == (now.tokens, now.slots, now.defaults)
