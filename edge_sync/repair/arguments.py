"""Follow parameters that were reordered, gathered into an object, or removed."""

from __future__ import annotations

import re

from edge_sync.edit import rename
from edge_sync.edit.editor import Editor, source_text
from edge_sync.history.remedies import Rearranged
from edge_sync.infer.calls import arguments_of, callee_of
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import as_function, root_env
from edge_sync.rules.rule import Diagnosis
from edge_sync.syntax import definitions
from edge_sync.syntax.code import CALLS, FUNCTIONS, Code
from edge_sync.syntax.project import Project
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.effects import effects_of
from edge_sync.tools.index import ToolIndex
from edge_sync.tools.linking.arguments import reads_of_input

_EFFECT = re.compile(rb"\bawait |\+\+|--|\.(?:pop|shift)\(|[^=!<>]=[^=>]")
_REMARK = re.compile(rb",?([ \t]*//[^\r\n]*|(?=\r?\n))")


def follow_parameters(
    diagnoses: list[Diagnosis], editor: Editor, index: ToolIndex
) -> list[Diagnosis]:
    done = _possible(diagnoses, index.project)
    for remedy in {remedy.call: remedy for _, remedy in done}.values():
        _rearrange(remedy, editor)
    dropped = [code for _, remedy in done for code in remedy.dropped]
    report = []
    for one, remedy in done:
        summary = one.summary
        for name in remedy.inputs:
            if one.tool and _drop_input(one.tool, name, dropped, editor, index):
                summary += f"; the input {name} went with it"
        report.append(one.replace(summary=summary))
    return report


def _possible(diagnoses: list[Diagnosis], project: Project) -> list[tuple[Diagnosis, Rearranged]]:
    """Less the calls that hold one another, and those that would lose an argument's effect."""
    remedies = [(one, one.remedy) for one in diagnoses if isinstance(one.remedy, Rearranged)]
    calls, nested = {remedy.call for _, remedy in remedies}, set()
    for call in calls:
        for outer in calls.intersection(call.ancestors()):
            nested |= {call, outer}
    remedies = [pair for pair in remedies if pair[1].call not in nested]
    return [pair for pair in remedies if not _loses_effect(pair[1], project)]


def _loses_effect(remedy: Rearranged, project: Project) -> bool:
    if any(_EFFECT.search(code.raw) for code in remedy.dropped):
        return True
    written = arguments_of(remedy.call)
    order: list[int | None] = []
    for source in remedy.arguments:
        order += source.values() if isinstance(source, dict) else [source]
    running = [i for i in order if i is not None and _runs_code(written[i], project)]
    return running != sorted(running) and any(_acts(written[i], project) for i in running)


def _runs_code(argument: Code, project: Project) -> bool:
    return bool(_EFFECT.search(argument.raw) or _functions_called(argument, project))


def _acts(argument: Code, project: Project) -> bool:
    """Whether another argument may see what it did."""
    effects = [effects_of(project, code) for code in _functions_called(argument, project)]
    is_idle = all(one.complete and one.known.keys() <= {"reads"} for one in effects)
    return bool(_EFFECT.search(argument.raw)) or not is_idle


def _functions_called(argument: Code, project: Project) -> list[Code]:
    """Of the app."""
    callees = (callee_of(code) for code in argument.walk(skip=FUNCTIONS) if code.kind in CALLS)
    functions = (as_function(evaluate(code, root_env(project))) for code in callees)
    return [one.code for one in functions if one and one.code]


def _only_drops(remedy: Rearranged) -> bool:
    sources = [source for source in remedy.arguments if isinstance(source, int)]
    return tuple(sorted(sources)) == remedy.arguments


def _rearrange(remedy: Rearranged, editor: Editor) -> None:
    if _only_drops(remedy):
        for code in remedy.dropped:
            editor.remove(code)
        return
    written = arguments_of(remedy.call)
    texts = [_argument(source, written) for source in remedy.arguments]
    for code, text, source in zip(written, texts, remedy.arguments, strict=False):
        editor.replace(code, text)
        if isinstance(source, int):
            _carry_remark(written[source], code, editor)
    for code in written[len(texts) :]:
        editor.remove(code)
    for text in texts[len(written) :]:
        editor.append(written[0].parent, text)


def _argument(step: int | dict[str, int] | None, written: list[Code]) -> str:
    if not isinstance(step, dict):
        return "undefined" if step is None else source_text(written[step])
    values = {key: source_text(written[index]) for key, index in step.items()}
    entries = ", ".join(key if key == value else f"{key}: {value}" for key, value in values.items())
    return (
        f"{{ {entries} }}"
        if entries and rename.braces_are_spaced(written[0].module)
        else f"{{{entries}}}"
    )


def _drop_input(
    tool: Tool, name: str, dropped: list[Code], editor: Editor, index: ToolIndex
) -> bool:
    """Take an input out of the schema if nothing else reads it and no other tool shares it."""
    entry, required = _own_entry(tool, name, index), tool.schema.required
    if entry is None:
        return False
    for read in reads_of_input(tool.trace.uses, name):
        if not any(code.contains(read) for code in dropped):
            return False
    listed = [item for item in required.children if item.string == name] if required else []
    for code in (entry, *listed, *rename.type_members(tool.handlers[0], name)):
        editor.remove(code)
    return True


def _own_entry(tool: Tool, name: str, index: ToolIndex) -> Code | None:
    field = tool.schema.fields.get((name,))
    if not field or not field.code or field.code.file not in index.layout.files:
        return None
    parts = filter(None, (field.code, tool.schema.required))
    return field.code if all(_is_its_alone(code, tool, index) for code in parts) else None


def _carry_remark(source: Code, target: Code, editor: Editor) -> None:
    """The comment after an argument moves with it."""
    old, new = (_REMARK.match(code.module.data, code.end) for code in (target, source))
    if old and new and old[1] != new[1] and target.line != source.line:
        editor.splice(target.module, *old.span(1), new[1].decode(errors="surrogateescape"))


def _is_its_alone(code: Code, tool: Tool, index: ToolIndex) -> bool:
    if tool.site is tool.code and tool.site.contains(code):
        return True
    others = (piece for t in index.tools if t is not tool for piece in t.described.pieces)
    is_public = any(
        definitions.is_exported(one) for one in code.ancestors() if definitions.name_of(one)
    )
    return index.is_own(code) and not is_public and not any(p.contains(code) for p in others)
