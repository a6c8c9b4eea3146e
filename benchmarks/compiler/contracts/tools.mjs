// What each tool calls, sends and reads, by the compiler alone.
import { sharedFiles } from '../developer.mjs';
import { descriptorsIn, executeOf, isDescriptor, property, reach } from '../oracle.mjs';
import { ts } from '../service.mjs';
import { isTest, pathOf } from './spans.mjs';

const isWrapper = (node) =>
  ts.isParenthesizedExpression(node) ||
  ts.isAssertionExpression(node) ||
  ts.isNonNullExpression(node) ||
  ts.isSatisfiesExpression(node);
export const outer = (node) => (isWrapper(node.parent) ? outer(node.parent) : node);
export const inner = (node) => (isWrapper(node) ? inner(node.expression) : node);

export class Tools {
  constructor(app) {
    this.app = app;
    this.shared = sharedFiles(app);
    /** Each has `name`, the `nodes` that it runs, and those that it is `declared` with. */
    this.all = [];
    for (const path of app.toolFiles.filter((each) => !isTest(each))) {
      for (const node of descriptorsIn(app.source(path))) {
        const written = property(node, 'name').initializer;
        const name = written && app.checker.getTypeAtLocation(written).value;
        if (!name) continue;
        const nodes = reach(app, executeOf(node)).filter(this.isLeft);
        this.all.push({ name, nodes, declared: reach(app, node).filter(this.isLeft) });
      }
    }
  }

  /** Whether a maintainer who forgets the tools leaves this place alone. */
  isLeftAt(path, start) {
    if (!this.shared[path]) return this.app.toolFiles.includes(path);
    return this.shared[path].spans.some(([from, to]) => from <= start && start < to);
  }

  isLeft = (node) =>
    this.app.isTool(node) &&
    (!this.shared[pathOf(node)] || Boolean(ts.findAncestor(node, isDescriptor)));

  /** Whether the app alone declares a symbol. */
  isApps = (symbol) =>
    Boolean(symbol?.declarations?.length) &&
    symbol.declarations.every((each) => this.app.isOwn(each) && !this.app.isTool(each));

  /** `[tool, node]` for each node that a tool runs and that passes the test. */
  *running(test) {
    for (const tool of this.all) for (const node of tool.nodes) if (test(node)) yield [tool, node];
  }

  /** The app's source files that hold a text. */
  sourcesWith(text) {
    const paths = Object.keys(this.app.original).filter((p) => this.app.original[p].includes(text));
    return paths.map(this.app.source).filter(Boolean);
  }

  /** The calls of the app's functions: `{ tool, call, name }`, with the name as it is declared. */
  *calls() {
    for (const [tool, call] of this.running(ts.isCallExpression)) {
      const callee = call.expression.name ?? call.expression;
      const symbol = ts.isIdentifier(callee) ? this.app.symbolAt(callee) : undefined;
      const name = this.isApps(symbol) && symbol.declarations[0].name;
      if (name && ts.isIdentifier(name)) yield { tool, call, name };
    }
  }

  /** The expression that a constant was given, or else the node itself. */
  valueOf(node) {
    const from = ts.isIdentifier(inner(node)) && this.app.symbolAt(inner(node))?.valueDeclaration;
    const isConstant = from && ts.isVariableDeclaration(from) && ts.isVarConst(from);
    return inner(isConstant && from.initializer ? from.initializer : node);
  }

  /** Where a tool has a value: the expression itself, or the uses of the constant that takes it. */
  holders(tool, expression) {
    const { parent } = outer(expression);
    if (!ts.isVariableDeclaration(parent) || !ts.isIdentifier(parent.name)) {
      return [outer(expression)];
    }
    const isUse = (node) =>
      ts.isIdentifier(node) &&
      node !== parent.name &&
      node.text === parent.name.text &&
      this.app.symbolAt(node)?.valueDeclaration === parent;
    return tool.nodes.filter(isUse).map(outer);
  }

  /** The names of the members that a tool reads from the result of a call. */
  membersRead(tool, call) {
    const { parent } = outer(call);
    return this.holders(tool, ts.isAwaitExpression(parent) ? parent : call).flatMap((node) => {
      if (ts.isPropertyAccessExpression(node.parent)) return [node.parent.name];
      const pattern = ts.isVariableDeclaration(node.parent) && node.parent.name;
      if (!pattern || !ts.isObjectBindingPattern(pattern)) return [];
      return pattern.elements.filter((e) => !e.dotDotDotToken).map((e) => e.propertyName ?? e.name);
    });
  }
}
