// What tool files mean, by the compiler alone.
import { nodesOf, relative, ts } from './service.mjs';

const ACTING =
  /^(fetch|dispatchEvent|postMessage|click|submit|setItem|removeItem|pushState|assign)$/;

function meaning(app, node) {
  const symbol = app.checker.getSymbolAtLocation(node);
  if (ts.isStringLiteralLike(node)) {
    const file = symbol?.declarations?.find(ts.isSourceFile);
    return file ? relative(file.fileName) : JSON.stringify(node.text);
  }
  const local = ts.isShorthandPropertyAssignment(node.parent)
    ? app.checker.getShorthandAssignmentValueSymbol(node.parent)
    : ts.isExportSpecifier(node.parent)
      ? app.checker.getExportSpecifierLocalTargetSymbol(node.parent)
      : symbol;
  const from = local?.declarations?.[0];
  if (from && ts.isBindingElement(from)) return (from.propertyName ?? from.name).getText();
  const imported = from && ts.findAncestor(from, ts.isImportDeclaration);
  if (!imported) return node.getText();
  const target = app.checker.getAliasedSymbol(local).declarations?.[0];
  const name = (from.propertyName ?? from.name).getText();
  if (!target) return `${name} from ${meaning(app, imported.moduleSpecifier)}`;
  return `${target.name?.getText() ?? ''} from ${relative(target.getSourceFile().fileName)}`;
}

/** A file's imports and other tokens, spelt so that an alias or a split import changes neither. */
export function normalForm(app, path, skips = () => false) {
  const form = { imports: [], tokens: [] };
  const visit = (node) => {
    if (skips(node)) return;
    if (ts.isImportDeclaration(node)) {
      const names = [...nodesOf(node)].filter((n) => ts.isIdentifier(n) && n.parent.name === n);
      form.imports.push(
        ...(node.importClause ? names : [node.moduleSpecifier]).map((n) => meaning(app, n)),
      );
    } else if (ts.isExportSpecifier(node)) {
      form.tokens.push(meaning(app, node.propertyName ?? node.name));
    } else if (ts.isShorthandPropertyAssignment(node)) {
      form.tokens.push(node.name.text, ':', meaning(app, node.name));
    } else if (ts.isBindingElement(node) && ts.isIdentifier(node.name)) {
      form.tokens.push((node.propertyName ?? node.name).getText());
      if (node.initializer) visit(node.initializer);
    } else if (ts.isIdentifier(node) || ts.isStringLiteralLike(node)) {
      form.tokens.push(meaning(app, node));
    } else if (!ts.isJSDoc(node)) {
      const children = node.getChildren();
      if (children.length) children.forEach(visit);
      else if (node.getWidth()) form.tokens.push(node.getText());
    }
  };
  if (app.source(path)) visit(app.source(path));
  return form;
}

/** The nodes under `start`, and under whatever they name in tool files. */
export function reach(app, start) {
  const roots = new Set([start]);
  const nodes = [];
  for (const root of roots) {
    for (const node of nodesOf(root)) {
      nodes.push(node);
      const from = ts.isIdentifier(node) && app.symbolAt(node)?.valueDeclaration;
      const isHelper =
        from &&
        (ts.isFunctionLike(from) ||
          ts.isVariableDeclaration(from) ||
          ts.isPropertyAssignment(from));
      if (
        isHelper &&
        app.isTool(from) &&
        !(
          from.pos <= start.pos &&
          start.end <= from.end &&
          from.getSourceFile() === start.getSourceFile()
        )
      )
        roots.add(from);
    }
  }
  return nodes;
}

const bodyOf = (declaration) => declaration?.body ?? declaration?.initializer?.body;

/** It reads only its arguments and the language's own functions, as a formatter does. */
function isPure(app, declaration) {
  const body = bodyOf(declaration);
  return (
    Boolean(body) &&
    [...nodesOf(body)].every((node) => {
      if (node.kind === ts.SyntaxKind.ThisKeyword || ts.isAwaitExpression(node)) return false;
      if (!ts.isIdentifier(node) || node.parent.name === node) return true;
      const from = app.symbolAt(node)?.valueDeclaration;
      if (!from) return true;
      const inside = ts.findAncestor(from, (each) => each === declaration);
      return (
        Boolean(inside) || (!app.isOwn(from) && !/lib\.dom/.test(from.getSourceFile().fileName))
      );
    })
  );
}

/** What a tool calls to get its work done: declarations, or the calls whose target is unknown. */
function operations(app, nodes) {
  const called = new Set();
  for (const { expression } of nodes.filter(ts.isCallExpression)) {
    const name = expression.name ?? expression;
    if (!ts.isIdentifier(name)) continue;
    const from = app.symbolAt(name)?.declarations?.[0];
    if (!from) {
      if (![[], '', Promise.prototype, console].some((kind) => name.text in Object(kind)))
        called.add(name);
    } else if (!app.isOwn(from)) {
      if (ACTING.test(name.text)) called.add(name);
    } else if (
      !(app.isTool(from) && (bodyOf(from) || from.initializer)) &&
      !/^use[A-Z]/.test(name.text)
    ) {
      called.add(from);
    }
  }
  const acting = [...called].filter((each) => !isPure(app, each));
  // Reporting the app's data is work too, unless that data only goes into a call above.
  const acts = ({ expression }) =>
    acting.includes(app.symbolAt(expression.name ?? expression)?.declarations?.[0]);
  const isFeed = (node) => ts.findAncestor(node, (each) => ts.isCallExpression(each) && acts(each));
  const data = nodes
    .filter((node) => ts.isIdentifier(node) && !isFeed(node))
    .map((node) => app.symbolAt(node)?.valueDeclaration);
  const isAppData = (from) =>
    from && ts.isVariableDeclaration(from) && app.isOwn(from) && !app.isTool(from) && !bodyOf(from);
  const isInExecute = (node) => ts.findAncestor(node, (each) => each === nodes[0]);
  const returned = nodes
    .filter(
      (node) => ts.isIdentifier(node) && ts.isReturnStatement(node.parent) && isInExecute(node),
    )
    .map((node) => app.symbolAt(node)?.valueDeclaration);
  const isKept = (from) => from && !isInExecute(from);
  if (acting.length)
    return [...new Set([...acting, ...data.filter(isAppData), ...returned.filter(isKept)])];
  // A tool that only formats what it reads has that reading as its work.
  const within = new Set(nodes);
  const read = nodes.filter(ts.isIdentifier).map((node) => app.symbolAt(node)?.valueDeclaration);
  const isState = (from) =>
    ts.isVariableDeclaration(from) || ts.isParameter(from) || ts.isBindingElement(from);
  const state = read.filter((from) => from && app.isOwn(from) && isState(from));
  const outer = state.filter(
    (from) =>
      !within.has(from) ||
      !app.isTool(from) ||
      /\buse[A-Z]/.test(from.initializer?.getText() ?? ''),
  );
  return [...new Set([...called, ...outer])];
}

export const property = (node, ...keys) => node.properties.find((each) => keys.includes(each.name?.text));
export const executeOf = (node) => property(node, 'execute', 'handler');
export const isDescriptor = (node) =>
  ts.isObjectLiteralExpression(node) && Boolean(property(node, 'name') && executeOf(node));
export const descriptorsIn = (source) => (source ? [...nodesOf(source)].filter(isDescriptor) : []);

/** The declarations that are all that some tool does. */
export function soleOperations(app) {
  const tools = app.toolFiles.flatMap((path) => descriptorsIn(app.source(path)));
  const each = tools.map((tool) => operations(app, reach(app, executeOf(tool))));
  return each.filter((all) => all.length === 1).flat();
}

/** Each descriptor: whether it uses `declaration`, and whether that is all that it does. */
export function descriptors(app, declaration) {
  return app.toolFiles
    .flatMap((path) => descriptorsIn(app.source(path)))
    .map((node) => {
      const tool = { name: property(node, 'name').initializer?.text ?? null, text: node.getText() };
      if (!declaration) return tool;
      const nodes = reach(app, executeOf(node));
      const acts = operations(app, nodes);
      const uses = nodes.some(
        (n) => ts.isIdentifier(n) && app.symbolAt(n)?.declarations?.includes(declaration),
      );
      return { ...tool, uses, isGone: acts.length === 1 && acts[0] === declaration };
    });
}
