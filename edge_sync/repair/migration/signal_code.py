"""The functions that the migration writes. What stands in «» is for TypeScript alone."""

from __future__ import annotations

import re
from collections.abc import Collection

_CONTROLLERS = "const toolControllers = new Map«<string, AbortController>»();"
_SHARED_CONTROLLERS = (
    "var toolControllers«: Map<string, AbortController>» ="
    " («(»globalThis« as any)».toolControllers ??= new Map());"
)
_FUNCTIONS = {
    "withSignal": """\
/** Gives each tool a signal. Aborting it takes the tool away. */
function withSignal«<T>»(context«: T»)«: T» {
  const signalling = {
    registerTool(tool«: { name: string }», options«?: { signal?: AbortSignal }») {
      const known = toolControllers.get(tool.name);
      const controller = known && !known.signal.aborted ? known : new AbortController();
      toolControllers.set(tool.name, controller);
      options?.signal?.addEventListener('abort', () => controller.abort());
      return «(»context« as any)».registerTool(tool, { ...options, signal: controller.signal });
    },
  };
  return context && «(»signalling« as T)»;
}""",
    "abortTool": """\
function abortTool(context«: any», name«: string») {
  const controller = toolControllers.get(name);
  toolControllers.delete(name);
  if (!controller?.signal.aborted) context?.unregisterTool?.(name); // for older browsers
  controller?.abort();
}""",
    "abortAllTools": """\
function abortAllTools(context«: unknown») {
  toolControllers.forEach((_, name) => abortTool(context, name));
}""",
    "reregisterTools": """\
function reregisterTools(context«: any», given«?: ProvidedTools», options«?: object») {
  abortAllTools(context);
  for (const tool of Object.values(given?.tools ?? [])) {
    withSignal(context)?.registerTool(tool, options);
  }
}""",
}
# For a file that only ever replaces all of its tools.
_AS_ONE_SET = """\
let toolController«: AbortController | undefined»;

/** Replaces all tools. Aborting their signal takes the old ones away. */
function reregisterTools(context«: any», given«?: ProvidedTools») {
  context?.clearContext?.(); // for older browsers
  toolController?.abort();
  toolController = new AbortController();
  for (const tool of Object.values(given?.tools ?? [])) {
    context?.registerTool(tool, { signal: toolController.signal });
  }
}"""
_PROVIDED = """\
«type ProvidedTools = { tools?: Record<string, { execute(...args: any[]): unknown }> | object };

»"""
_TYPES = re.compile("«([^«»]*)»")


def functions(
    names: Collection[str], *, is_typed: bool, is_exported: bool = False, is_global: bool = False
) -> str:
    """`names` and those that they call. With `is_global`, copies in other files share the list."""
    texts: list[str] = []
    for name, text in reversed(_FUNCTIONS.items()):
        if name in names and is_exported:
            texts.append(text.replace("function ", "export function ", 1))
        elif name in names or any(f"{name}(" in one for one in texts):
            texts.append(text)
    texts.append(_SHARED_CONTROLLERS if is_global else _CONTROLLERS)
    return _written("\n\n".join(reversed(texts)), is_typed)


def one_set(is_typed: bool) -> str:
    return _written(_AS_ONE_SET, is_typed)


def _written(text: str, is_typed: bool) -> str:
    if "ProvidedTools" in text:
        text = _PROVIDED + text
    return _TYPES.sub(r"\1" if is_typed else "", text)
