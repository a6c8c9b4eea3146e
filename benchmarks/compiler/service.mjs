// TypeScript's language service over the app in the working folder, with edits held in memory.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

// TypeScript 7 has no refactoring API, so this is the version 5 that another test tool brings.
const here = createRequire(import.meta.url);
export const ts = createRequire(here.resolve('ts-json-schema-generator'))('typescript');

const root = process.cwd().replaceAll('\\', '/');
const STAND_INS = fileURLToPath(new URL('packages.d.ts', import.meta.url)).replaceAll('\\', '/');
/** With its packages in place, an app is compiled by its own options and with no stand-ins. */
export const IS_INSTALLED = existsSync(`${root}/node_modules`);
export const MARKUP = /\.(vue|svelte|astro|html)$/;
const SCRIPT = /\.[cm]?[jt]sx?$/;
const SCRIPTS = /(?<=<script\b[^>]*>)[\s\S]*?(?=<\/script>)|(?<=^---)[\s\S]*?(?=\n---)/g;

export const absolute = (path) => `${root}/${path}${MARKUP.test(path) ? '.script.ts' : ''}`;
export const relative = (name) => name.slice(root.length + 1).replace(/\.script\.ts$/, '');

/** A component's scripts at their own offsets, with blanks for the rest. */
function scriptsOf(text) {
  let kept = '';
  const blankTo = (end) => (kept += text.slice(kept.length, end).replace(/[^\n]/g, ' '));
  for (const found of text.matchAll(SCRIPTS)) kept = blankTo(found.index) + found[0];
  return blankTo(text.length);
}

function compilerOptions(paths) {
  const name = ['tsconfig.app.json', 'tsconfig.json', 'jsconfig.json'].find((n) =>
    paths.includes(n),
  );
  const host = { ...ts.sys, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic() {} };
  const own =
    (name && ts.getParsedCommandLineOfConfigFile(`${root}/${name}`, {}, host)?.options) || {};
  // Frameworks keep these aliases in a generated config.
  const homes = [`${root}/src/*`, `${root}/app/*`, `${root}/*`];
  const aliases = { '$lib/*': [`${root}/src/lib/*`], '~/*': homes, '@/*': homes };
  const lookup = {
    baseUrl: own.baseUrl,
    pathsBasePath: own.pathsBasePath ?? root,
    paths: own.paths ?? aliases,
  };
  if (IS_INSTALLED) return { ...own, ...lookup, allowJs: true, noEmit: true };
  return {
    ...lookup,
    ...{ allowJs: true, noEmit: true, allowImportingTsExtensions: own.allowImportingTsExtensions },
    ...{ strictNullChecks: true, esModuleInterop: true, resolveJsonModule: true, types: [] },
    ...{ target: ts.ScriptTarget.ESNext, module: ts.ModuleKind.ESNext, jsx: ts.JsxEmit.Preserve },
    moduleResolution: ts.ModuleResolutionKind.Bundler,
  };
}

export class App {
  /** Text by path, or null for a deleted file. */
  edits = {};
  #version = 0;

  constructor(paths, toolFiles) {
    const sources = paths.filter((path) => SCRIPT.test(path) || MARKUP.test(path));
    this.original = Object.fromEntries(sources.map((path) => [path, readFileSync(path, 'utf8')]));
    this.toolFiles = toolFiles.filter((path) => path in this.original);
    const options = compilerOptions(paths);
    const read = (name) => {
      const path = relative(name);
      if (!name.startsWith(root) || !(path in this.edits || path in this.original)) {
        return ts.sys.readFile(name);
      }
      const text = this.text(path);
      return text === null ? undefined : MARKUP.test(path) ? scriptsOf(text) : text;
    };
    const live = () =>
      Object.keys({ ...this.original, ...this.edits }).filter((p) => this.text(p) !== null);
    this.service = ts.createLanguageService({
      getProjectVersion: () => String(this.#version),
      getCompilationSettings: () => options,
      getScriptFileNames: () => [...(IS_INSTALLED ? [] : [STAND_INS]), ...live().map(absolute)],
      getScriptVersion: (name) => (relative(name) in this.edits ? String(this.#version) : ''),
      getScriptSnapshot: (name) =>
        read(name) === undefined ? undefined : ts.ScriptSnapshot.fromString(read(name)),
      getCurrentDirectory: () => root,
      getDefaultLibFileName: ts.getDefaultLibFilePath,
      useCaseSensitiveFileNames: () => true,
      readFile: read,
      fileExists: (name) =>
        relative(name) in this.edits ? read(name) !== undefined : ts.sys.fileExists(name),
    });
  }

  text = (path) => (path in this.edits ? this.edits[path] : (this.original[path] ?? null));
  source = (path) => this.service.getProgram().getSourceFile(absolute(path));
  isTool = (node) => this.toolFiles.includes(relative(node.getSourceFile().fileName));
  isOwn = (node) =>
    node.getSourceFile().fileName.startsWith(`${root}/`) &&
    relative(node.getSourceFile().fileName) in this.original;

  get checker() {
    return this.service.getProgram().getTypeChecker();
  }

  /** Replace all the edits so far. */
  show(edits) {
    this.edits = edits;
    this.#version++;
  }

  splice = (spans) => this.show(this.spliced(spans));

  /** The edits with `{ fileName, start, end, text }` spans. One that lies within another is dropped. */
  spliced(spans) {
    const edits = { ...this.edits };
    for (const name of new Set(spans.map((span) => span.fileName))) {
      const old = this.text(relative(name)) ?? '';
      const own = spans.filter((span) => span.fileName === name);
      let [text, at] = ['', 0];
      for (const span of own.sort(
        (a, b) =>
          a.start - b.start || (a.start === a.end ? -1 : b.start === b.end ? 1 : b.end - a.end),
      )) {
        if (span.start >= at) [text, at] = [text + old.slice(at, span.start) + span.text, span.end];
      }
      edits[relative(name)] = text + old.slice(at);
    }
    return edits;
  }

  /** What a name stands for, through imports and destructuring. */
  symbolAt(name) {
    const { checker } = this;
    let symbol = ts.isShorthandPropertyAssignment(name.parent)
      ? checker.getShorthandAssignmentValueSymbol(name.parent)
      : checker.getSymbolAtLocation(name);
    if (symbol?.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
    const from = symbol?.valueDeclaration;
    if (from && ts.isBindingElement(from) && ts.isObjectBindingPattern(from.parent)) {
      const key = (from.propertyName ?? from.name).getText();
      symbol = checker.getTypeAtLocation(from.parent).getProperty(key) ?? symbol;
    }
    return symbol;
  }

  /** How many compiler errors these files have. */
  errors(paths) {
    const names = paths.filter((path) => this.text(path) !== null).map(absolute);
    const kinds = ['getSyntacticDiagnostics', 'getSemanticDiagnostics'];
    return names.flatMap((name) => kinds.flatMap((kind) => this.service[kind](name))).length;
  }
}

export function* nodesOf(node) {
  yield node;
  const children = [];
  node.forEachChild((child) => void children.push(child));
  for (const child of children) yield* nodesOf(child);
}
