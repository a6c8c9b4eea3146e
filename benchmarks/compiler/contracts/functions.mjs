// Changes to a function that a tool calls. Each takes one call, and gives a site or nothing.
import { usesOf } from '../refactors.mjs';
import { ts } from '../service.mjs';
import * as edit from './spans.mjs';
import { inner, outer } from './tools.mjs';

const SAMPLES = { string: "'default'", number: '1', boolean: 'true' };

/** The function or the function type that a name is declared with, through `useCallback`. */
function signatureOf(name) {
  const declared = name.parent;
  if (declared.name !== name) return undefined;
  let value = ts.isFunctionLike(declared) ? declared : (declared.initializer ?? declared.type);
  if (value && ts.isCallExpression(value) && /useCallback$/.test(value.expression.getText())) {
    value = value.arguments[0];
  }
  return value && ts.isFunctionLike(value) ? value : undefined;
}

/** Make a kind of change from a rule that takes `{ tools, tool, call, name, fn }`. */
export const ofCalls = (rule) =>
  function* (tools) {
    for (const use of tools.calls()) {
      const fn = signatureOf(use.name);
      const isPlain = (each) => !each.dotDotDotToken && each.name.text !== 'this';
      if (!fn?.parameters.every(isPlain) || use.call.arguments.some(ts.isSpreadElement)) continue;
      const spans = rule({ tools, fn, ...use });
      if (spans) yield { tool: use.tool, at: use.name, spans };
    }
  };

/** Edit each signature, body and call of a function. It must have a body that we can find. */
function everywhere({ tools, name }, { signature = () => [], body = () => [], call = () => [] }) {
  return () => {
    const names = [...usesOf(tools.app, name, false).keys()].filter((n) => !tools.isLeft(n));
    const all = names.map(signatureOf).filter(Boolean);
    const bodies = all.filter((fn) => fn.body && !edit.isTest(edit.pathOf(fn)));
    if (!bodies.length) return undefined;
    const callees = names.map((n) => (n.parent.name === n ? n.parent : n));
    const calls = callees.filter((n) => ts.isCallExpression(n.parent) && n.parent.expression === n);
    return [
      // An empty edit has the compiler look at a file that only passes the function on.
      ...names.map((each) => edit.before(each, '')),
      ...all.flatMap(signature),
      ...bodies.flatMap(body),
      ...calls.flatMap((each) => call(each.parent)),
    ];
  };
}

const typed = (fn, name, type) => (edit.isTyped(fn) ? `${name}: ${type}` : name);
const isRequired = (parameter) => !parameter.questionToken && !parameter.initializer;
const isNamed = (parameter) => ts.isIdentifier(parameter.name);
const isAsync = (fn) => Boolean(ts.getCombinedModifierFlags(fn) & ts.ModifierFlags.Async);
const refuse = (name) => (fn) =>
  edit.prepend(fn, `if (!${name}) throw new Error('${name} is required');`);
const nameIn = (fn, index) => fn.parameters[index]?.name.getText() ?? 'unused';

/** The first parameter of a primitive type to which the tool passes something other than a constant. */
function primitiveAt({ fn, call }) {
  return fn.parameters.findIndex((parameter, index) => {
    const passed = call.arguments[index];
    const isConstant = passed && (ts.isLiteralExpression(passed) || ts.isBooleanLiteral(passed));
    return passed && !isConstant && isNamed(parameter) && parameter.type?.getText() in SAMPLES;
  });
}

/** Breaks every call, since the function refuses to run without it. */
export const parameterAdded = ofCalls((use) => {
  if (!use.fn.parameters.every(isRequired)) return undefined;
  return everywhere(use, {
    signature: (fn) => edit.relist(fn, (all) => [...all, typed(fn, 'actor', 'string')]),
    body: refuse('actor'),
    call: (call) => edit.relist(call, (all) => [...all, "'app'"]),
  });
});

/** Breaks a call that has arguments, since each lands one place early. */
export const parameterAddedFirst = ofCalls((use) => {
  if (!use.call.arguments.length) return undefined;
  return everywhere(use, {
    signature: (fn) => edit.relist(fn, (all) => [typed(fn, 'tenant', 'string'), ...all]),
    body: refuse('tenant'),
    call: (call) => edit.relist(call, (all) => ["'main'", ...all]),
  });
});

/** Breaks a call that passes a varying value there. */
export const parameterRemoved = ofCalls((use) => {
  const index = primitiveAt(use);
  if (index < 0) return undefined;
  const type = use.fn.parameters[index].type.getText();
  const drop = (node) => edit.relist(node, (all) => all.toSpliced(index, 1));
  const body = (fn) => edit.prepend(fn, `const ${nameIn(fn, index)} = ${SAMPLES[type]} as ${type};`);
  return everywhere(use, { signature: drop, body, call: drop });
});

/** Breaks a call that passes two different things first. */
export const parametersReordered = ofCalls((use) => {
  const [one, two] = use.call.arguments.map((each) => each.getText());
  const both = use.fn.parameters.slice(0, 2);
  if (!two || one === two || both.length < 2 || !both.every(isRequired)) return undefined;
  const swap = (node) => edit.relist(node, (all) => [...all.slice(0, 2).reverse(), ...all.slice(2)]);
  return everywhere(use, { signature: swap, call: swap });
});

/** Breaks a call that passes a primitive first. */
export const parametersGathered = ofCalls((use) => {
  const { parameters } = use.fn;
  const isSimple = (each) => isNamed(each) && each.type && !each.initializer;
  if (primitiveAt(use) !== 0 || !parameters.every(isSimple)) return undefined;
  const type = `{ ${parameters.map((each) => each.getText()).join('; ')} }`;
  const keyed = (all) => all.map((text, index) => `${nameIn(use.fn, index)}: ${text}`);
  const bound = (fn) =>
    keyed(fn.parameters.map((each) => each.name.getText())).map((text) =>
      text.replace(/^(\w+): \1$/, '$1'),
    );
  return everywhere(use, {
    signature: (fn) =>
      edit.relist(fn, () => [typed(fn, fn.body ? `{ ${bound(fn).join(', ')} }` : 'options', type)]),
    call: (call) => edit.relist(call, (all) => [`{ ${keyed(all).join(', ')} }`]),
  });
});

/** Breaks a call that passes one primitive where a list is now wanted. */
export const parameterTypeChanged = ofCalls((use) => {
  const index = primitiveAt(use);
  if (index < 0 || !isRequired(use.fn.parameters[index])) return undefined;
  const [list, type] = [`${nameIn(use.fn, index)}List`, use.fn.parameters[index].type.getText()];
  return everywhere(use, {
    signature: (fn) => edit.relist(fn, (all) => all.toSpliced(index, 1, typed(fn, list, `${type}[]`))),
    body: (fn) => edit.prepend(fn, `const ${nameIn(fn, index)} = ${list}[0]!;`),
    call: (call) => edit.relist(call, (all) => all.toSpliced(index, 1, `[${all[index]}]`)),
  });
});

/** Breaks a call that passes an input whose schema states a higher maximum. */
export const boundTightened = ofCalls((use) => {
  for (const [index, passed] of use.call.arguments.entries()) {
    const key = (inner(passed).name ?? inner(passed)).text;
    const isInput = (node) => ts.isPropertyAssignment(node) && node.name.text === key;
    const schema = use.tool.declared.find(isInput)?.initializer.getText() ?? '';
    const limit = Math.floor(/(?:maximum:\s*|\.max\()(\d+)/.exec(schema)?.[1] / 2);
    if (!limit || use.fn.parameters[index]?.type?.getText() !== 'number') continue;
    const guard = (name) => `if (${name} > ${limit}) throw new RangeError('${name} is too large');`;
    return everywhere(use, { body: (fn) => edit.prepend(fn, guard(nameIn(fn, index))) });
  }
  return undefined;
});

function returnsOf(fn) {
  if (!ts.isBlock(fn.body)) return [fn.body];
  const isOwn = (node) =>
    ts.isReturnStatement(node) && ts.findAncestor(node, ts.isFunctionLike) === fn;
  return edit.find(fn.body, isOwn).flatMap((each) => each.expression ?? []);
}

/** Breaks a tool that reads a member of the list, such as `map` or `length`. */
export const resultWrapped = ofCalls((use) => {
  const { checker } = use.tools.app;
  const isList = checker.isArrayType(checker.getAwaitedType(checker.getTypeAtLocation(use.call)));
  const read = use.tools.membersRead(use.tool, use.call);
  if (!isList || !read.some((name) => name.text in [])) return undefined;
  const listIn = ({ type }) => (type.typeName?.text === 'Promise' ? type.typeArguments[0] : type);
  return everywhere(use, {
    signature: (fn) => (fn.type ? edit.wrap(listIn(fn), '{ items: ', ' }') : []),
    body: (fn) =>
      returnsOf(fn).flatMap((value) =>
        edit.wrap(value, `({ items: ${isAsync(fn) ? 'await ' : ''}`, ' })'),
      ),
    call: (call) =>
      ts.isAwaitExpression(call.parent)
        ? edit.wrap(call.parent, '(', ').items')
        : edit.after(call, '.items'),
  });
});

function makeAsync(use) {
  const { checker } = use.tools.app;
  const type = checker.getTypeAtLocation(use.call);
  if (type.flags & ts.TypeFlags.Any || type.getNonNullableType().getProperty('then')) return undefined;
  const start = (fn) =>
    ts.isMethodDeclaration(fn) ? fn.name : fn.getChildren().find((n) => n.getText() === 'function');
  return everywhere(use, {
    signature: (fn) => (fn.type ? edit.wrap(fn.type, 'Promise<', '>') : []),
    body: (fn) => edit.before(start(fn) ?? fn, 'async '),
    // In a caller that is not async this does not compile, and the site is passed over.
    call: (call) => (ts.isExpressionStatement(call.parent) ? [] : edit.wrap(call, '(await ', ')')),
  });
}

const VALUE_USES = [
  ...[ts.isPropertyAccessExpression, ts.isElementAccessExpression, ts.isTemplateSpan],
  ...[ts.isPropertyAssignment, ts.isShorthandPropertyAssignment, ts.isSpreadAssignment],
  ...[ts.isIfStatement, ts.isPrefixUnaryExpression],
];

/** Breaks a tool that, with no `await`, reads the result, tests it or puts it in a text or object. */
export const becameAsync = ofCalls((use) => {
  const holders = use.tools.holders(use.tool, use.call);
  return holders.some(({ parent }) => VALUE_USES.some((is) => is(parent))) && makeAsync(use);
});

// The rest are harmless.

/** The function gives nothing and throws nothing of its own, so it still runs to its end at once. */
export const becameAsyncUnread = ofCalls((use) => {
  const isVoid = use.tools.app.checker.getTypeAtLocation(use.call).flags & ts.TypeFlags.Void;
  const isSafe = use.fn.body && !edit.find(use.fn, ts.isThrowStatement).length;
  return isVoid && isSafe && ts.isExpressionStatement(outer(use.call).parent) && makeAsync(use);
});

export const loggingAdded = ofCalls((use) =>
  everywhere(use, { body: (fn) => edit.prepend(fn, `console.debug('${use.name.text}');`) }),
);

export const optionalParameterAdded = ofCalls((use) =>
  everywhere(use, {
    signature: (fn) =>
      edit.relist(fn, (all) => [...all, fn.body ? 'verbose = false' : 'verbose?: boolean']),
    body: (fn) => edit.prepend(fn, `if (verbose) console.debug('${use.name.text}');`),
  }),
);

function renamedWithin({ tools, fn }, declarations) {
  const name = fn.body && declarations.find(isNamed)?.name;
  if (!name) return undefined;
  const isUse = (node) =>
    ts.isIdentifier(node) && tools.app.symbolAt(node)?.valueDeclaration === name.parent;
  const key = (node) => (ts.isShorthandPropertyAssignment(node.parent) ? `${node.text}: ` : '');
  const to = edit.otherName(name.text);
  return () => edit.find(fn, isUse).map((node) => edit.replace(node, key(node) + to));
}

export const localRenamed = ofCalls((use) =>
  renamedWithin(use, edit.find(use.fn, ts.isVariableDeclaration)),
);
export const parameterRenamed = ofCalls((use) => renamedWithin(use, use.fn.parameters));

export const helperExtracted = ofCalls(({ fn, name }) => {
  const isMethod = ts.isMethodDeclaration(fn) && ts.isClassLike(fn.parent);
  if (!fn.body || !(isMethod || ts.isFunctionDeclaration(fn))) return undefined;
  if (!fn.parameters.every(isNamed) || ts.isStatic(fn)) return undefined;
  const helper = `${name.text}Core`;
  const passed = fn.parameters.map((each) => each.name.text).join(', ');
  const rest = fn.getSourceFile().text.slice(name.end, fn.end);
  const head = `${isAsync(fn) ? 'async ' : ''}${isMethod ? '' : 'function '}${helper}`;
  const body = `{\nreturn ${isMethod ? 'this.' : ''}${helper}(${passed});\n}`;
  return () => [edit.replace(fn.body, `${body}\n\n${head}${rest}`)];
});

/** A function gains the result type that it had, or loses the one that it states. */
export const annotationChanged = ofCalls(({ tools, fn }) => {
  if (!fn.body || !edit.isTyped(fn)) return undefined;
  if (fn.type) return () => [edit.at(fn, fn.type.pos - 1, fn.type.end, '')];
  const { checker } = tools.app;
  const result = checker.getSignatureFromDeclaration(fn).getReturnType();
  const type = checker.typeToString(result, fn, ts.TypeFormatFlags.NoTruncation);
  const end = (fn.equalsGreaterThanToken ?? fn.body).pos;
  return () => [edit.at(fn, end, end, `: ${type}`)];
});
