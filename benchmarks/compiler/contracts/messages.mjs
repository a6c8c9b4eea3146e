// Changes to the endpoints, pages and event listeners that a tool reaches by a string.
import { property } from '../oracle.mjs';
import { renaming } from '../refactors.mjs';
import { ts } from '../service.mjs';
import * as edit from './spans.mjs';

const calleeOf = (node) =>
  ts.isCallExpression(node) ? (node.expression.name ?? node.expression).text : undefined;
const keysIn = (node) =>
  edit.find(node, (n) => n.parent.name === n && ts.isObjectLiteralExpression(n.parent.parent));
const readsOf = (node, key) =>
  edit.find(node, (n) => ts.isPropertyAccessExpression(n) && n.name.text === key);
const inApp = (tools, text, test) =>
  tools.sourcesWith(text).flatMap((file) => edit.find(file, (n) => test(n) && !tools.isLeft(n)));

/** A `fetch` with a written path and options. */
function requestOf(call) {
  if (calleeOf(call) !== 'fetch' || !call.arguments[1]?.properties) return undefined;
  const path = /\/api(\/[\w-]+)+(?=[?'"`])/.exec(call.arguments[0].getText())?.[0];
  const [method, body] = ['method', 'body'].map((k) => property(call.arguments[1], k)?.initializer);
  return path && method?.text && body ? { call, path, method, body } : undefined;
}

/** Make a kind of change from a rule that yields `[label, spans]` for a request and its route file. */
const ofRequests = (rule) =>
  function* (tools) {
    for (const [tool, call] of tools.running(requestOf)) {
      const { path, method, body } = requestOf(call);
      const isRoute = new RegExp(`(^|/)${path.slice(1)}(/route|/\\+server|/index)?\\.[jt]s$`);
      const file = Object.keys(tools.app.original).find((each) => isRoute.test(each));
      const isHandler = (node) =>
        ts.isFunctionDeclaration(node) &&
        (node.name?.text === method.text || /^export default/.test(node.getText()));
      const handler = file && tools.app.source(file).statements.find(isHandler);
      if (!handler) continue;
      const isSame = (n) => requestOf(n)?.path === path && requestOf(n).method.text === method.text;
      const callers = inApp(tools, path, isSame).map(requestOf);
      for (const [label, spans] of rule({ tools, tool, call, method, body, handler, callers })) {
        yield { tool, at: handler, label, spans: () => spans };
      }
    }
  };

const sentAs = (callers, key) => callers.flatMap((c) => keysIn(c.body)).filter((n) => n.text === key);
const refusalIn = (handler) =>
  edit.find(handler, (n) => ts.isIfStatement(n) && /\b400\b/.test(n.thenStatement.getText()))[0];
const refuse = (guard, test, name) =>
  edit.before(
    guard,
    `if (${test}) ${guard.thenStatement.getText().replace(/(["'`]).*\1/, `'${name} is invalid'`)}\n`,
  );
const replyOf = (handler) =>
  edit.find(handler, (n) => calleeOf(n) === 'json' && n.arguments[0]?.properties).at(-1)?.arguments[0];

/** The handler's first read of a key, and the field that declares it, if any does. */
function fieldOf({ tools, handler }, key) {
  const [read] = readsOf(handler, key);
  return { read, field: read && tools.app.symbolAt(read.name)?.declarations?.[0] };
}

/** Breaks every request that has the old method. */
export const methodChanged = ofRequests(function* ({ method, handler, callers }) {
  const to = method.text === 'PUT' ? 'PATCH' : 'PUT';
  const names = [...edit.find(handler, (n) => n.text === method.text), ...callers.map((c) => c.method)];
  yield [to, names.map((name) => edit.rekey(name, to))];
});

/** Breaks a request whose body has the key, since the handler read it. */
export const bodyKeyRenamed = ofRequests(function* (request) {
  for (const { text: key } of keysIn(request.body)) {
    const [to, { read, field }] = [edit.otherName(key), fieldOf(request, key)];
    if (!read) continue;
    const reads = field
      ? renaming(request.tools.app, field.name, to)
      : readsOf(request.handler, key).map((each) => edit.replace(each.name, to));
    yield [key, [...reads, ...sentAs(request.callers, key).map((name) => edit.rekey(name, to))]];
  }
});

/** The handler checks one more field of the body. */
const bodyFieldAdded = (test, follows) =>
  ofRequests(function* (request) {
    const [sent] = keysIn(request.body);
    const { read, field } = fieldOf(request, sent?.text);
    const guard = refusalIn(request.handler);
    if (!read || !guard || guard.end < read.pos) return;
    const spans = [refuse(guard, test(`${read.expression.getText()}.region`), 'region')];
    if (field) spans.push(edit.first(field.parent, 'region?: string;'));
    const objects = follows ? sentAs(request.callers, sent.text).map((n) => n.parent.parent) : [];
    yield ['region', [...spans, ...objects.map((object) => edit.first(object, "region: 'eu',"))]];
  });

/** Breaks every request that lacks it. */
export const bodyFieldRequired = bodyFieldAdded((read) => `!${read}`, true);

/** Breaks every request that lacks it. */
export const queryKeyRequired = ofRequests(function* ({ handler, callers, method }) {
  const [guard, request] = [refusalIn(handler), handler.parameters[0]?.name.text];
  if (!guard || !request) return;
  const isWeb = handler.name?.text === method.text;
  const read = isWeb ? `new URL(${request}.url).searchParams.get('shop')` : `${request}.query.shop`;
  const ends = callers.map(({ call }) => call.arguments[0]);
  const follow = ends.map((url) => edit.at(url, url.end - 1, url.end - 1, '?shop=main'));
  yield ['shop', [refuse(guard, `!${read}`, 'shop'), ...follow]];
});

/** Breaks a request that the handler's test for a string let through. */
export const bodyTypeChanged = ofRequests(function* (request) {
  for (const { text: key } of keysIn(request.body)) {
    const { read, field } = fieldOf(request, key);
    const test = read && ts.isTypeOfExpression(read.parent) && read.parent.parent.right;
    if (test?.text !== 'string' || !field) continue;
    const isOfField = (n) => request.tools.app.symbolAt(n.name)?.declarations?.[0] === field;
    const others = readsOf(request.handler, key).slice(1).filter(isOfField);
    const values = sentAs(request.callers, key).flatMap((name) => name.parent.initializer ?? []);
    const spans = [edit.replace(test, "'number'"), edit.replace(field.type, 'number')];
    spans.push(...others.flatMap((each) => edit.wrap(each, 'String(', ')')));
    yield [key, [...spans, ...values.flatMap((each) => edit.wrap(each, 'Number(', ')'))]];
  }
});

/** Breaks a tool that reads a member of the handler's last reply. */
export const replyMemberRenamed = ofRequests(function* ({ tool, handler, callers }) {
  for (const { name } of replyOf(handler)?.properties ?? []) {
    const isRead = (node) => ts.isPropertyAccessExpression(node) && node.name.text === name?.text;
    if (!tool.nodes.some(isRead)) continue;
    const isMember = (n) =>
      n.text === name.text &&
      n.parent.name === n &&
      (ts.isPropertyAccessExpression(n.parent) || ts.isPropertySignature(n.parent));
    const readers = callers.map(({ call }) => ts.findAncestor(call, ts.isBlock));
    const names = [name, ...readers.flatMap((block) => edit.find(block, isMember))];
    yield [name.text, names.map((each) => edit.rekey(each, edit.otherName(name.text)))];
  }
});

/** The page that a call opens, and the declarations of its query keys. */
function navigationOf(tools, call) {
  if (!/^(navigate|push|navigateTo)$/.test(calleeOf(call))) return undefined;
  const page = /['"`]\/([\w-]+)['"`]/.exec(call.getText())?.[1];
  const query = keysIn(call).find((name) => /^(query|queryParams|search)$/.test(name.text));
  if (!page || !query) return undefined;
  const keys = tools.app.checker.getTypeAtLocation(query).getProperties();
  return { page, keys: keys.flatMap((key) => key.declarations?.[0].name ?? []) };
}

/** Breaks a tool that opens a page with the key, since a file named for that page read it. */
export function* pageKeyRenamed(tools) {
  for (const [tool, call] of tools.running((node) => navigationOf(tools, node))) {
    const { page, keys } = navigationOf(tools, call);
    for (const { text: key } of keys) {
      const isRead = (n) =>
        n.text === key &&
        (n.parent.name ?? n.parent.argumentExpression ?? n.parent.arguments?.[0]) === n &&
        /(params|query)(\(\))?(\.get)?$/i.test(n.parent.expression?.getText() ?? '');
      const isPage = new RegExp(`(pages|routes|app)/${page}[/.]`);
      const reads = inApp(tools, key, isRead).filter((n) => isPage.test(edit.pathOf(n)));
      const links = inApp(tools, `/${page}`, (n) => navigationOf(tools, n)?.page === page);
      const written = links.flatMap((n) => navigationOf(tools, n).keys).filter((n) => n.text === key);
      const spans = () => [...reads, ...written].map((n) => edit.rekey(n, edit.otherName(key)));
      if (reads.length) yield { tool, at: reads[0], spans };
    }
  }
}

/** Breaks a tool that names the event and has the key as an input, since the listener read it. */
export function* eventKeyRenamed(tools) {
  const isListener = (node) => calleeOf(node) === 'addEventListener' && node.arguments.length > 1;
  for (const { arguments: given } of inApp(tools, '.detail', isListener)) {
    const isEvent = (n) => n.text === given[0].text && n.parent.arguments?.[0] === n;
    const listener = tools.valueOf(given[1]);
    if (!ts.isStringLiteral(given[0]) || !listener.getText().includes('.detail')) continue;
    for (const [tool] of tools.running(isEvent)) {
      const schemas = tool.declared.filter((node) => node.name?.text === 'properties');
      for (const { name } of schemas[0]?.initializer?.properties ?? []) {
        const reads = readsOf(listener, name?.text);
        const spans = () => reads.map((n) => edit.replace(n.name, edit.otherName(name.text)));
        if (reads.length) yield { tool, at: reads[0].name, spans };
      }
    }
  }
}

// The rest are harmless.

export const optionalBodyFieldAdded = bodyFieldAdded(
  (read) => `${read} !== undefined && typeof ${read} !== 'string'`,
  false,
);

export const replyMemberAdded = ofRequests(function* ({ handler }) {
  if (replyOf(handler)) yield ['servedAt', [edit.first(replyOf(handler), 'servedAt: Date.now(),')]];
});

export const handlerLoggingAdded = ofRequests(function* ({ handler }) {
  yield ['log', edit.prepend(handler, "console.debug('request');")];
});
