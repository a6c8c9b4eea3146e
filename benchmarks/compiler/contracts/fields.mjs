// Changes to the fields of the app's types, which a tool sends or reads.
import { renaming, usesOf } from '../refactors.mjs';
import { ts } from '../service.mjs';
import * as edit from './spans.mjs';
import { inner } from './tools.mjs';

const isKey = (node) => ts.isPropertyAssignment(node) || ts.isShorthandPropertyAssignment(node);
export const tagOf = (literal) =>
  literal.properties.find(
    (each) => each.name?.text === 'type' && ts.isStringLiteralLike(each.initializer ?? each),
  );

/** Each key of an object that a tool passes to a call, with the app's field that it fills. */
export function* fieldsSent(tools) {
  const { checker } = tools.app;
  for (const [tool, call] of tools.running(ts.isCallExpression)) {
    const passed = call.arguments.map((each) => tools.valueOf(each));
    for (const whole of passed.filter(ts.isObjectLiteralExpression).filter(tools.isLeft)) {
      for (const key of edit.find(whole, isKey)) {
        const type = checker.getContextualType(key.parent)?.getNonNullableType();
        const symbols = type ? ts.getPropertySymbolsFromContextualType(key, checker, type) : [];
        const field = symbols.length === 1 && tools.isApps(symbols[0]) && symbols[0].declarations[0];
        if (!field || !ts.isPropertySignature(field)) continue;
        yield { tool, key, field, tag: tagOf(whole) };
      }
    }
  }
}

const renamed = (tools, tool, { name }) => ({
  tool,
  at: name,
  // Of `{ rows }`, the compiler would rename the variable and keep the key.
  spans: () =>
    ts.isShorthandPropertyAssignment(name.parent)
      ? undefined
      : renaming(tools.app, name, edit.otherName(name.text)),
});

/** Breaks a tool that writes the key. An object with a constant `type` is an action. */
const keyRenamed = (ofAction) =>
  function* (tools) {
    for (const { tool, key, field, tag } of fieldsSent(tools)) {
      if (Boolean(tag) === ofAction && key !== tag) yield renamed(tools, tool, field);
    }
  };
export const optionRenamed = keyRenamed(false);
export const payloadKeyRenamed = keyRenamed(true);

/** Breaks a tool that writes the object whole, with no spread. */
const keyRequired = (ofAction) =>
  function* (tools) {
    for (const { tool, key, field, tag } of fieldsSent(tools)) {
      const isWhole = key.parent.properties.every(isKey);
      if (Boolean(tag) !== ofAction || key === tag || !isWhole) continue;
      const spans = () => {
        const names = field.parent.members.flatMap((each) => each.name ?? []);
        const uses = [...usesOf(tools.app, field.name, false).keys()];
        const objects = uses.filter((n) => isKey(n.parent) && n.parent.name === n);
        const isOfType = (object) =>
          object.properties.every((p) => !p.name || names.some((n) => n.text === p.name.text));
        const written = [...new Set(objects.map((n) => n.parent.parent))].filter(isOfType);
        const added = written.map((object) => edit.first(object, "actor: 'app',"));
        return [edit.first(field.parent, 'actor: string;'), ...added];
      };
      yield { tool, at: field.parent, spans };
    }
  };
export const optionRequired = keyRequired(false);
export const payloadKeyRequired = keyRequired(true);

/** Each field of the app's data that a tool reads, and whether straight from a call's result. */
function* fieldsRead(tools) {
  const { app } = tools;
  const results = [...tools.calls()].flatMap(({ tool, call }) => tools.membersRead(tool, call));
  const isRead = (node) =>
    results.includes(node) ||
    (ts.isPropertyAccessExpression(node.parent) &&
      node.parent.name === node &&
      !ts.isAssignmentTarget(node.parent));
  for (const [tool, name] of tools.running((node) => ts.isIdentifier(node) && isRead(node))) {
    const symbol = app.symbolAt(name);
    if (!tools.isApps(symbol) || !(symbol.flags & ts.SymbolFlags.Property)) continue;
    const field = symbol.declarations[0];
    const isCalled = app.checker.getTypeAtLocation(name).getNonNullableType().getCallSignatures();
    if (isCalled.length || !field.name || !ts.isIdentifier(field.name)) continue;
    if (field.getSourceFile().isDeclarationFile) continue;
    yield { tool, field, isResult: results.includes(name) };
  }
}

/** Breaks a tool that reads the field. */
const readRenamed = (ofResult) =>
  function* (tools) {
    for (const { tool, field, isResult } of fieldsRead(tools)) {
      if (isResult === ofResult) yield renamed(tools, tool, field);
    }
  };
export const resultFieldRenamed = readRenamed(true);
export const dataFieldRenamed = readRenamed(false);

/** Breaks a tool that reads the field. The app itself must only write it. */
export function* fieldRemoved(tools) {
  for (const { tool, field } of fieldsRead(tools)) {
    const spans = () => {
      const uses = [...usesOf(tools.app, field.name, true).keys()].filter(
        (node) => !tools.isLeft(node) && !edit.isTest(edit.pathOf(node)),
      );
      const isWritten = ({ parent }) => isKey(parent) || ts.isPropertySignature(parent);
      return uses.every(isWritten) ? uses.map(({ parent }) => edit.cut(parent)) : undefined;
    };
    yield { tool, at: field.name, spans };
  }
}

/** Breaks a tool that calls a function which the app no longer hands to the tool file. */
export function* callbackRemoved(tools) {
  const { app } = tools;
  for (const [tool, call] of tools.running(ts.isCallExpression)) {
    const callee = inner(call.expression).name ?? inner(call.expression);
    const member = ts.isIdentifier(callee) && app.symbolAt(callee)?.declarations?.[0];
    if (!member || !ts.isTypeElement(member) || !app.isOwn(member)) continue;
    // The app cannot drop a member that its own type requires and still compile.
    if (!app.isTool(member) && !member.questionToken) continue;
    const spans = () => {
      const uses = [...usesOf(app, member.name, true).keys()].filter((n) => !tools.isLeft(n));
      const given = uses.filter((node) => ts.isObjectLiteralExpression(node.parent.parent));
      return given.map(({ parent }) => edit.cut(parent));
    };
    yield { tool, at: member.name, spans, mayNotCompile: true };
  }
}

// The rest are harmless.

/** No tool file so much as mentions the field. It is beside one that a tool reads. */
export function* unreadFieldRenamed(tools) {
  const text = tools.app.toolFiles.map(tools.app.text).join('\n');
  for (const { tool, field } of fieldsRead(tools)) {
    const isUnread = (each) => ts.isPropertySignature(each) && !text.includes(each.name.text);
    const other = field.parent.members?.find(isUnread);
    if (other) yield renamed(tools, tool, other);
  }
}

export function* optionalFieldAdded(tools) {
  for (const { tool, field } of [...fieldsSent(tools), ...fieldsRead(tools)]) {
    if (!ts.isPropertySignature(field)) continue;
    yield { tool, at: field.parent, spans: () => [edit.first(field.parent, 'traceId?: string;')] };
  }
}

export function* tableKeyAdded(tools) {
  for (const [tool, name] of tools.running(ts.isIdentifier)) {
    const symbol = tools.app.symbolAt(name);
    const from = tools.isApps(symbol) && symbol.valueDeclaration;
    const table = from && ts.isVariableDeclaration(from) && inner(from.initializer ?? from);
    if (!table || !ts.isObjectLiteralExpression(table)) continue;
    const value = table.properties.findLast(ts.isPropertyAssignment)?.initializer.getText();
    if (value) yield { tool, at: from.name, spans: () => [edit.first(table, `another: ${value},`)] };
  }
}
