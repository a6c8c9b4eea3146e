// Changes to a closed set of strings: an enum that a tool offers, or the actions of a reducer.
import { ts } from '../service.mjs';
import { fieldsSent } from './fields.mjs';
import * as edit from './spans.mjs';
import { inner } from './tools.mjs';

const isText = (node) => ts.isLiteralTypeNode(node) && ts.isStringLiteral(node.literal);
const valuesOf = (type) => (type?.types ?? [type]).flatMap((each) => each?.value ?? []);

/** The union of strings that a type is written as, through the app's aliases. */
function unionOf(tools, type) {
  if (type && ts.isUnionTypeNode(type)) return type.types.every(isText) ? type : undefined;
  const symbol = type && ts.isTypeReferenceNode(type) && tools.app.symbolAt(type.typeName);
  return symbol && tools.isApps(symbol) ? unionOf(tools, symbol.declarations[0].type) : undefined;
}

/** Each member of an app's union that a tool passes: as a constant, or from a list of its own. */
function* choicesSent(tools) {
  const sent = [...fieldsSent(tools)].map(({ tool, key, field }) => [
    tool,
    key.initializer ?? key.name,
    field,
  ]);
  for (const { tool, call } of tools.calls()) {
    const parameters = tools.app.checker.getResolvedSignature(call)?.declaration?.parameters ?? [];
    sent.push(...call.arguments.map((each, index) => [tool, each, parameters[index]]));
  }
  for (const [tool, value, declared] of sent) {
    const union = unionOf(tools, declared?.type);
    if (!union || tools.app.isTool(union)) continue;
    const all = union.types.map((each) => each.literal.text);
    const isEnum = (node) =>
      ts.isArrayLiteralExpression(node) &&
      /enum$/.test((node.parent.name ?? node.parent.expression)?.getText() ?? '') &&
      node.elements.every((each) => all.includes(each.text));
    const isConstant = ts.isStringLiteralLike(inner(value));
    const offered = isConstant ? [inner(value)] : (tool.declared.find(isEnum)?.elements ?? []);
    const member = union.types.findLast((each) => offered.some((n) => n.text === each.literal.text));
    if (member) yield { tool, member, all };
  }
}

const comparedWith = ({ parent }) =>
  ts.isCaseClause(parent)
    ? parent.parent.parent.expression
    : ts.isBinaryExpression(parent) && /^[!=]==?$/.test(parent.operatorToken.getText())
      ? parent.left
      : undefined;

/** The places where the app writes a value as one of `all`. */
function writtenAs(tools, value, all) {
  const { checker } = tools.app;
  const isUse = (node) => {
    if (!ts.isStringLiteralLike(node) || node.text !== value || tools.isLeft(node)) return false;
    const other = comparedWith(node);
    const values = valuesOf(other ? checker.getTypeAtLocation(other) : checker.getContextualType(node));
    return values.includes(value) && (!all || values.every((each) => all.includes(each)));
  };
  return tools.sourcesWith(value).flatMap((source) => edit.find(source, isUse));
}

function withoutMember(member) {
  const kept = member.parent.types.filter((each) => each !== member);
  return edit.replace(member.parent, kept.map((each) => each.getText()).join(' | '));
}

/** Breaks a tool that passes the value. */
export function* valueRenamed(tools) {
  for (const { tool, member, all } of choicesSent(tools)) {
    const { text } = member.literal;
    const spans = () =>
      [member, ...writtenAs(tools, text, all)].map((node) => edit.replace(node, `'${text}_mode'`));
    yield { tool, at: member, spans };
  }
}

/** Breaks a tool that passes the value. The app uses another in its place. */
export function* valueDropped(tools) {
  for (const { tool, member, all } of choicesSent(tools)) {
    const { text } = member.literal;
    const follow = (node) => {
      if (ts.isCaseClause(node.parent)) return edit.cut(node.parent);
      if (comparedWith(node)) return edit.replace(node.parent, `${/!=/.test(node.parent.getText())}`);
      return edit.replace(node, `'${all.find((each) => each !== text)}'`);
    };
    const spans = () => [withoutMember(member), ...writtenAs(tools, text, all).map(follow)];
    yield { tool, at: member, spans };
  }
}

/** Breaks a tool that dispatches the action. Its type, its case and the app's dispatches all go. */
export function* caseDropped(tools) {
  for (const { tool, key, field, tag } of fieldsSent(tools)) {
    if (key !== tag || !ts.isUnionTypeNode(field.parent.parent)) continue;
    const spans = () => {
      const uses = writtenAs(tools, tag.initializer.text);
      if (!uses.some((node) => ts.isCaseClause(node.parent))) return undefined;
      const follow = (node) =>
        ts.isCaseClause(node.parent)
          ? edit.cut(node.parent)
          : edit.replace(ts.findAncestor(node, ts.isCallExpression) ?? node, 'undefined');
      return [withoutMember(field.parent), ...uses.map(follow)];
    };
    yield { tool, at: field.type, spans };
  }
}

/** Harmless: all that the tool passes is still taken. */
export function* valueAdded(tools) {
  for (const { tool, member } of choicesSent(tools)) {
    yield { tool, at: member.parent, spans: () => [edit.after(member.parent, " | 'another'")] };
  }
}
