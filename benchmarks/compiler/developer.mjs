// The part of a refactor that a developer commits, who forgets the tools.
import { descriptorsIn, isDescriptor, normalForm } from './oracle.mjs';
import { MARKUP, nodesOf, ts } from './service.mjs';

const isAppCode = (node) => ts.isJsxOpeningLikeElement(node) || ts.isClassDeclaration(node);

/** The tool files that are also components or classes of the app, as they are now. */
export function sharedFiles(app) {
  const shared = app.toolFiles.filter(
    (path) => MARKUP.test(path) || [...nodesOf(app.source(path))].some(isAppCode),
  );
  return Object.fromEntries(shared.map((path) => [path, reading(app, path)]));
}

function reading(app, path) {
  const tokens = (skips) => JSON.stringify(normalForm(app, path, skips).tokens);
  const spans = descriptorsIn(app.source(path)).map((node) => [node.getStart(), node.end]);
  return { all: tokens(), outside: tokens(isDescriptor), spans };
}

/** The app's edits, less those to tool files. A shared file gets those that its app code needs. */
export function committed(app, shared) {
  const edits = {};
  for (const [path, text] of Object.entries(app.edits)) {
    if (!app.toolFiles.includes(path)) edits[path] = text;
    if (!shared[path]) continue;
    const [old, now] = [shared[path], reading(app, path)];
    if (old.outside === now.outside && old.all !== now.all) continue;
    const restore = (kept, [start, end], index) =>
      kept.slice(0, start) + app.original[path].slice(...old.spans[index]) + kept.slice(end);
    edits[path] = now.spans.reduceRight(restore, text);
  }
  return edits;
}
