// Text edits at nodes, as `App.spliced` takes them.
import { nodesOf, relative, ts } from '../service.mjs';

export const pathOf = (node) => relative(node.getSourceFile().fileName);
export const find = (node, test) => [...nodesOf(node)].filter(test);
export const isTyped = (node) => !/\.[cm]?jsx?$/.test(pathOf(node));
export const isTest = (path) => /\.(test|spec|stories)\.|(^|\/)(__tests__|tests?|e2e)\//.test(path);

export const at = (node, start, end, text) => ({
  fileName: node.getSourceFile().fileName,
  start,
  end,
  text,
});
export const replace = (node, text) => at(node, node.getStart(), node.end, text);
export const before = (node, text) => at(node, node.getStart(), node.getStart(), text);
export const after = (node, text) => at(node, node.end, node.end, text);
export const wrap = (node, left, right) => [before(node, left), after(node, right)];

/** Put text first between the braces of a block, an object or a type. */
export function first(node, text) {
  const start = (node.statements ?? node.properties ?? node.members).pos;
  return at(node, start, start, `\n${text}`);
}

/** Take a node out of a list, with its comma. */
export function cut(node) {
  const comma = /^\s*,/.exec(node.getSourceFile().text.slice(node.end, node.end + 80));
  return at(node, node.getStart(), node.end + (comma?.[0].length ?? 0), '');
}

/** Give a key another name and keep its value. */
export function rekey(name, to) {
  const holder = name.parent;
  const isShort = ts.isBindingElement(holder) && !holder.propertyName;
  if (isShort || ts.isShorthandPropertyAssignment(holder)) return before(name, `${to}: `);
  return replace(name, ts.isStringLiteralLike(name) ? `'${to}'` : to);
}

/** Run a statement before the rest of a function. */
export function prepend(fn, statement) {
  if (ts.isBlock(fn.body)) return [first(fn.body, statement)];
  return wrap(fn.body, `{\n${statement}\nreturn `, ';\n}');
}

/** Rewrite the parameters of a function, or the arguments of a call, from their texts. */
export function relist(node, change) {
  const list = node.parameters ?? node.arguments;
  const text = change(list.map((each) => each.getText())).join(', ');
  const isBare = node.getSourceFile().text[list.pos - 1] !== '(';
  return at(node, list.pos, list.end, isBare ? ` (${text})` : text);
}

/** What a maintainer might call it instead. */
export const otherName = (name) => (/Id$|_id$/.test(name) ? `${name}Ref` : `${name}Value`);
