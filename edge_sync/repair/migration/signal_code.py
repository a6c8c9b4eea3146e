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
  const registerTool = (tool«: { name: string }», options«?: { signal?: AbortSignal }») => {
    const known = toolControllers.get(tool.name);
    const controller = known && !known.signal.aborted ? known : new AbortController();
    toolControllers.set(tool.name, controller);
    options?.signal?.addEventListener('abort', () => controller.abort());
    return «(»context« as any)».registerTool(tool, { ...options, signal: controller.signal });
  };
  return context && «(»{ registerTool }« as T)»;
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
function reregisterTools(
  context«: any»,
  given«?: { tools?: Record<string, { execute(...args: any[]): unknown }> | object }»,
  options«?: object»,
) {
  abortAllTools(context);
  for (const tool of Object.values(given?.tools ?? [])) {
    withSignal(context)?.registerTool(tool, options);
  }
}""",
}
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
    return _TYPES.sub(r"\1" if is_typed else "", "\n\n".join(reversed(texts)))
