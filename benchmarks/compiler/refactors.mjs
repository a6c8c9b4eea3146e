// Refactors of the whole app, as an editor makes them. Each takes the name of a declaration.
import { MARKUP, absolute, nodesOf, relative, ts } from './service.mjs';

const FORMAT = ts.getDefaultFormatCodeSettings('\n');

export const nameAt = (app, { file, start }) => ts.getTouchingPropertyName(app.source(file), start);
export const isTopLevel = (name) => ts.isSourceFile(statementOf(name).parent);
const statementOf = ({ parent }) =>
  ts.isVariableDeclaration(parent) ? parent.parent.parent : parent;
const isSpecifier = (node) => ts.isImportSpecifier(node) || ts.isExportSpecifier(node);

/** Every use of a name. `{ a }` keeps its other side, and barrels pass the new name on. */
export function usesOf(app, name, keepShorthands) {
  const uses = new Map();
  for (const providePrefixAndSuffixTextForRename of [false, true]) {
    const where = [name.getSourceFile().fileName, name.getStart(), false, false];
    for (const use of app.service.findRenameLocations(...where, {
      providePrefixAndSuffixTextForRename,
    }) ?? []) {
      const node = nameAt(app, { file: relative(use.fileName), start: use.textSpan.start });
      const isLocal = ts.isBindingElement(
        app.checker.getSymbolAtLocation(node)?.valueDeclaration ?? node,
      );
      if (keepShorthands && isLocal && !providePrefixAndSuffixTextForRename) continue;
      uses.set(node, isSpecifier(node.parent) ? { ...use, prefixText: '', suffixText: '' } : use);
    }
  }
  for (const node of implementationsOf(name)) {
    const textSpan = { start: node.getStart(), length: node.getWidth() };
    const prefix = ts.isShorthandPropertyAssignment(node.parent)
      ? { suffixText: `: ${node.text}` }
      : {};
    if (!uses.has(node))
      uses.set(node, { fileName: node.getSourceFile().fileName, textSpan, ...prefix });
  }
  return uses;
}

/** The compiler misses the `m` of `const api: Api = useMemo(() => ({ m() {} }))`. */
function implementationsOf(name) {
  const holder = name.parent.parent;
  if (!ts.isInterfaceDeclaration(holder)) return [];
  const isKey = (node) =>
    node.text === name.text &&
    node.parent.name === node &&
    ts.isObjectLiteralExpression(node.parent.parent);
  const typeOf = (node) => ts.findAncestor(node, ts.isVariableDeclaration)?.type?.getText();
  return [...nodesOf(name.getSourceFile())].filter(
    (node) => isKey(node) && typeOf(node) === holder.name.text,
  );
}

const spanOf = (fileName, { start, length }, text) => ({
  fileName,
  start,
  end: start + length,
  text,
});

function applyChanges(app, changes) {
  app.splice(
    changes.flatMap((c) => c.textChanges.map((t) => spanOf(c.fileName, t.span, t.newText))),
  );
}

/** Calls of a method in templates that are files of their own, as Angular's are. */
function templateCalls(app, name, replace) {
  if (!ts.isClassLike(name.parent.parent)) return [];
  const call = new RegExp(`([\\w.]+\\.)${name.text.replaceAll('$', '\\$')}(\\([^()]*\\))`, 'g');
  const isTemplate = (path) => path.endsWith('.html') && !app.text(path).includes('<script');
  return Object.keys(app.original)
    .filter(isTemplate)
    .flatMap((path) =>
      [...app.text(path).matchAll(call)].map((found) =>
        spanOf(absolute(path), { start: found.index, length: found[0].length }, replace(found)),
      ),
    );
}

export const rename = (app, name, to) => app.splice(renaming(app, name, to));

export function renaming(app, name, to) {
  const uses = [...usesOf(app, name, true).values()];
  const spans = uses.map((u) =>
    spanOf(u.fileName, u.textSpan, `${u.prefixText ?? ''}${to}${u.suffixText ?? ''}`),
  );
  spans.push(...templateCalls(app, name, ([, receiver, args]) => receiver + to + args));
  // The compiler does not see a component's template.
  for (const fileName of new Set(uses.map((use) => use.fileName))) {
    if (!MARKUP.test(relative(fileName))) continue;
    const script = app.source(relative(fileName)).text;
    const word = new RegExp(`\\b${name.text.replaceAll('$', '\\$')}\\b`, 'g');
    for (const { index: start } of app.text(relative(fileName)).matchAll(word)) {
      if (script[start] === ' ')
        spans.push(spanOf(fileName, { start, length: name.text.length }, to));
    }
  }
  return spans;
}

export function moveFile(app, name, to) {
  const from = name.getSourceFile().fileName;
  applyChanges(app, app.service.getEditsForFileRename(from, absolute(to), FORMAT, {}));
  app.show({ ...app.edits, [to]: app.text(relative(from)), [relative(from)]: null });
}

export function moveDeclaration(app, name, to) {
  const statement = statementOf(name);
  const where = [
    name.getSourceFile().fileName,
    FORMAT,
    { pos: statement.getStart(), end: statement.end },
  ];
  const action = ['Move to file', 'Move to file', { allowTextChangesInNewFiles: true }];
  const moved = app.service.getEditsForRefactor(...where, ...action, { targetFile: absolute(to) });
  applyChanges(app, moved?.edits ?? []);
}

/** Delete the declaration. What called it in the app does nothing now. */
export function remove(app, name) {
  const spans = templateCalls(app, name, () => 'undefined');
  for (const node of usesOf(app, name, false).keys()) {
    const { fileName, text } = node.getSourceFile();
    const declares =
      isSpecifier(node.parent) ||
      ts.isBindingElement(node.parent) ||
      (ts.getNameOfDeclaration(node.parent) === node &&
        !ts.isPropertyAccessExpression(node.parent));
    let gone = declares ? statementOf(node) : node;
    if (ts.isImportClause(gone)) gone = gone.namedBindings ? node : gone.parent;
    if (ts.isPropertyAccessExpression(gone.parent) && gone.parent.name === gone) gone = gone.parent;
    if (!declares && ts.isCallExpression(gone.parent) && gone.parent.expression === gone)
      gone = gone.parent;
    const isAssigned =
      ts.isBinaryExpression(gone.parent) &&
      gone.parent.left === gone &&
      gone.parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;
    if (isAssigned || ts.isAwaitExpression(gone.parent)) gone = gone.parent;
    const isStatement = ts.isExpressionStatement(gone.parent) && ts.isBlock(gone.parent.parent);
    if (isStatement) gone = gone.parent;
    const isCut = declares || isStatement;
    const comma = isCut ? (/^\s*,/.exec(text.slice(gone.end))?.[0].length ?? 0) : 0;
    const start = isCut ? gone.getStart(undefined, true) : gone.getStart();
    spans.push({ fileName, start, end: gone.end + comma, text: isCut ? '' : 'undefined' });
  }
  app.splice(spans);
}

/** The app's declarations that tool files name: top-level ones, and members that can be called. */
export function targets(app) {
  const found = new Map();
  for (const node of app.toolFiles.flatMap((path) => [...nodesOf(app.source(path))])) {
    const declarations = ts.isIdentifier(node) ? (app.symbolAt(node)?.declarations ?? []) : [];
    const name = declarations[0]?.name;
    if (!name || !ts.isIdentifier(name) || declarations.some((d) => !app.isOwn(d) || app.isTool(d)))
      continue;
    if (
      ts.isModuleDeclaration(name.parent) ||
      (ts.isInterfaceDeclaration(name.parent) && name.text === 'Window')
    )
      continue;
    const isCalled =
      app.checker.getTypeAtLocation(name).getNonNullableType().getCallSignatures().length > 0;
    const isFunction = isCalled && !ts.isTypeAliasDeclaration(name.parent);
    const file = name.getSourceFile();
    if (file.isDeclarationFile || !(isFunction || isTopLevel(name))) continue;
    const isMovable = isTopLevel(name) && ts.isExternalModule(file);
    found.set(name, {
      file: relative(file.fileName),
      start: name.getStart(),
      name: name.text,
      isFunction,
      isMovable,
    });
  }
  return [...found.values()];
}
