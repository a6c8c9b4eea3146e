// Answers `benchmarks.corpus.Bench`: a line of JSON, [call, ...arguments], for a line of JSON.
import { createInterface } from 'node:readline';
import { contractChanges } from './contracts/changes.mjs';
import { committed, sharedFiles } from './developer.mjs';
import { descriptors, normalForm, soleOperations } from './oracle.mjs';
import * as refactors from './refactors.mjs';
import { App, nodesOf, ts } from './service.mjs';

let app, shared;

const calls = {
  open(paths, toolFiles) {
    app = new App(paths, toolFiles);
    shared = sharedFiles(app);
    const sole = soleOperations(app);
    const isSole = (target) =>
      target.isFunction && sole.includes(refactors.nameAt(app, target).parent);
    return refactors.targets(app).map((target) => ({ ...target, isSole: isSole(target) }));
  },

  /** The edits of these steps, [refactor, argument], and whether the app compiles no worse. */
  refactor(target, steps) {
    app.show({});
    let name = refactors.nameAt(app, target);
    const tools = descriptors(app, name.parent);
    for (const [step, to] of steps) {
      refactors[step](app, name, to);
      if (step !== 'rename') continue;
      const isNew = (node) => ts.isIdentifier(node) && node.text === to;
      const named = [...nodesOf(app.source(target.file))].filter(isNew);
      name = named.find((node) => node.parent.name === node && refactors.isTopLevel(node));
    }
    const { edits } = app;
    const paths = Object.keys(edits);
    const isRemoval = steps[0][0] === 'remove';
    // A removal leaves callers with `undefined`, so only its syntax can be held to account.
    const errors = () =>
      isRemoval ? paths.flatMap((p) => app.source(p).parseDiagnostics).length : app.errors(paths);
    const [after, forgetful] = [errors(), committed(app, shared)];
    app.show({});
    return { edits, committed: forgetful, tools, compiles: after <= errors() };
  },

  contracts: (paths, toolFiles, options) => contractChanges(new App(paths, toolFiles), options),

  /** The tool files, in an app with these edits. */
  read(edits) {
    app.show(edits);
    const forms = app.toolFiles.map((path) => [path, normalForm(app, path)]);
    return {
      forms: Object.fromEntries(forms),
      tools: descriptors(app),
      errors: app.errors(app.toolFiles),
    };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [call, ...args] = JSON.parse(line);
  try {
    console.log(JSON.stringify({ result: calls[call](...args) }));
  } catch (error) {
    console.log(JSON.stringify({ error: error.stack }));
  }
}
