// Choose sites for each kind of change, and keep the changes with which the app still compiles.
import { createHash } from 'node:crypto';
import { descriptorsIn } from '../oracle.mjs';
import { IS_INSTALLED, absolute, relative, ts } from '../service.mjs';
import { BREAKING, HARMLESS } from './kinds.mjs';
import { isTest, pathOf } from './spans.mjs';
import { Tools } from './tools.mjs';

const TRIES = 3; // sites that are prepared for each one that is wanted
const UNUSED = [6133, 6192, 6196, 6198]; // what a linter would tidy away

/** The sites of one kind in a seeded order, each with all the tools that it concerns. */
function sitesOf(tools, kind, seed) {
  const sites = new Map();
  for (const { tool, at, label, ...site } of kind(tools)) {
    const { line } = at.getSourceFile().getLineAndCharacterOfPosition(at.getStart());
    const name = label ?? at.text ?? at.literal?.text ?? (at.name ?? at.parent.name)?.text ?? '';
    const id = `${pathOf(at)}:${line + 1}:${name}`;
    if (!sites.has(id)) sites.set(id, { ...site, id, tools: new Set() });
    sites.get(id).tools.add(tool.name);
  }
  const rank = ({ id }) => createHash('sha1').update(`${seed} ${id}`).digest('hex');
  return [...sites.values()].sort((a, b) => rank(a).localeCompare(rank(b)));
}

/** The app's side of a change: the text of each file that it concerns, less the edits to tools. */
function editsOf(tools, site) {
  const spans = (site.spans() ?? []).filter((s) => !tools.isLeftAt(relative(s.fileName), s.start));
  if (spans.some((span) => !(relative(span.fileName) in tools.app.original))) return undefined;
  return spans.some((span) => span.text || span.start < span.end) && tools.app.spliced(spans);
}

/** The compiler's errors in a file as it is shown now, and whether each is in a tool. */
function errorsIn(tools, path) {
  const { app } = tools;
  const found = [
    ...app.service.getSyntacticDiagnostics(absolute(path)),
    ...app.service.getSemanticDiagnostics(absolute(path)),
  ];
  const isTool = ({ start }) =>
    tools.shared[path]
      ? descriptorsIn(app.source(path)).some((node) => node.pos <= start && start < node.end)
      : app.toolFiles.includes(path);
  return found
    .filter(({ code }) => !UNUSED.includes(code))
    .map((error) => {
      const { line } = error.file.getLineAndCharacterOfPosition(error.start);
      const message = ts.flattenDiagnosticMessageText(error.messageText, ' ');
      const text = `${path}:${line + 1}: TS${error.code} ${message}`;
      return { code: error.code, isTool: isTool(error), text };
    });
}

/** The errors that edits add to these files. `known` keeps those that each had before. */
function newErrors(tools, edits, paths, known) {
  tools.app.show(edits);
  const after = paths.map((path) => [path, errorsIn(tools, path)]).filter(([, all]) => all.length);
  tools.app.show({});
  return after.flatMap(([path, errors]) => {
    const old = (known[path] ??= errorsIn(tools, path)).map(({ code }) => code);
    const wasThere = ({ code }) => old.includes(code) && old.splice(old.indexOf(code), 1);
    return errors.filter((error) => !wasThere(error));
  });
}

function candidates(tools, { seed, each, harmless, used }) {
  const found = [];
  for (const [kind, rule] of Object.entries({ ...BREAKING, ...HARMLESS })) {
    const [breaks, prepared] = [kind in BREAKING, []];
    const wanted = breaks ? each : harmless;
    for (const site of sitesOf(tools, rule, `${seed} ${kind}`)) {
      if (prepared.length === wanted * TRIES) break;
      if (used.includes(`${kind}: ${site.id}`)) continue;
      const edits = editsOf(tools, site);
      if (edits) prepared.push({ ...site, edits });
    }
    found.push({ kind, breaks, wanted, prepared });
  }
  return found;
}

/** The changes to one app. `compiler` has the new errors in tool files, if its packages are there. */
export function contractChanges(app, options) {
  const [tools, changes, known] = [new Tools(app), [], {}];
  const toolFiles = app.toolFiles.filter((path) => /\.tsx?$/.test(path));
  for (const { kind, breaks, wanted, prepared } of candidates(tools, options)) {
    const kept = [];
    for (const { id, edits, mayNotCompile, tools: names } of prepared) {
      if (kept.length === wanted) break;
      const paths = [...Object.keys(edits), ...(IS_INSTALLED || !breaks ? toolFiles : [])];
      const errors = newErrors(tools, edits, [...new Set(paths)].filter((p) => !isTest(p)), known);
      const [blocker] = errors.filter(({ isTool }) => !breaks || !(isTool || mayNotCompile));
      if (blocker) {
        console.error(`passed over: ${kind}: ${id}: ${blocker.text.slice(0, 160)}`);
        continue;
      }
      const inTools = errors.filter(({ isTool }) => isTool).map(({ text }) => text);
      const changed = Object.entries(edits).filter(([path, text]) => text !== app.original[path]);
      kept.push({
        ...{ kind, breaks, site: id, tools: [...names], edits: Object.fromEntries(changed) },
        compiler: IS_INSTALLED ? inTools : null,
      });
    }
    changes.push(...kept);
  }
  return changes;
}
