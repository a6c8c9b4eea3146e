// Each line of input is an app: its files, its entry, and an input for each tool. Each line of
// output says what the tools returned and stored. An import that leads nowhere fails only where it
// is used, so that one broken tool does not hide how the others behave.
import { posix } from 'node:path';
import { createInterface } from 'node:readline';
import { moduleRunnerTransform, transformWithOxc } from 'vite';

const PACKAGES = { '@shop/core': 'packages/core' };
const AsyncFunction = (async () => {}).constructor;
const compiled = new Map();

async function compile(path, text) {
  if (!compiled.has(path + text)) {
    if (compiled.size > 500) compiled.clear();
    const options = { tsconfig: false };
    const script = path.endsWith('.ts') ? (await transformWithOxc(text, path, options)).code : text;
    const { code } = await moduleRunnerTransform(script, null, path, script);
    const names = ['exports', 'import', 'dynamic_import', 'exportAll', 'exportName'];
    compiled.set(path + text, new AsyncFunction(...names.map((name) => `__vite_ssr_${name}__`), code));
  }
  return compiled.get(path + text);
}

function stemOf(importer, specifier) {
  if (specifier.startsWith('.')) return posix.join(posix.dirname(importer), specifier);
  if (specifier.startsWith('@/')) return `src/${specifier.slice(2)}`;
  return PACKAGES[specifier] ?? `node_modules/${specifier}`;
}

/** `load` gives a module's exports. `dangling` holds the files with an import that leads nowhere. */
function loader(files) {
  const [modules, dangling] = [new Map(), new Set()];
  async function load(stem) {
    const path = ['', '.ts', '.js', '/index.ts', '/index.js'].map((end) => stem + end).find((one) => one in files);
    if (!path || modules.has(path)) return modules.get(path);
    const exports = {};
    modules.set(path, exports);
    const bring = async (specifier, { importedNames = [] } = {}) => {
      const found = await load(stemOf(path, specifier));
      if (!found || importedNames.some((name) => !(name in found))) dangling.add(path);
      return found ?? {};
    };
    const define = (name, get) => Object.defineProperty(exports, name, { get, enumerable: true, configurable: true });
    const defineAll = (source) => Object.keys(source).forEach((name) => name in exports || define(name, () => source[name]));
    await (await compile(path, files[path]))(exports, bring, bring, defineAll, define);
    return exports;
  }
  return { load, dangling };
}

async function request(load, path, { body }) {
  const route = await load(`src/app${path}/route`);
  if (route?.POST) return route.POST({ json: async () => JSON.parse(body) });
  await load('server/index');
  const handler = globalThis.routes.get(path);
  return handler ? handler({ body: JSON.parse(body) }, Response) : new Response('Not found', { status: 404 });
}

async function outcome(tool, input) {
  const effects = [];
  globalThis.localStorage = {
    setItem: (key, value) => effects.push(['set', key, value]),
    removeItem: (key) => effects.push(['remove', key]),
  };
  try {
    return { result: await tool.execute(input), effects };
  } catch (error) {
    return { error: error.name, effects };
  }
}

/** One call for each value that the tool's enum offers. */
async function behaviour(tool, input) {
  const properties = Object.entries(tool.inputSchema.properties ?? {});
  const [key, schema] = properties.find(([, one]) => one.enum) ?? [];
  const calls = {};
  for (const value of schema?.enum ?? ['small']) {
    calls[value] = await outcome(tool, key ? { ...input, [key]: value } : input);
  }
  return { hints: tool.annotations ?? {}, calls };
}

async function run({ files, entry, inputs }) {
  const [{ load, dangling }, registered, tools] = [loader(files), [], {}];
  globalThis.document = { modelContext: { registerTool: (tool) => registered.push(tool) } };
  globalThis.routes = new Map();
  globalThis.fetch = (path, options) => request(load, path, options);
  try {
    await load(entry);
  } catch {
    return { tools, dangling: [] };
  }
  for (const tool of registered.filter(Boolean)) tools[tool.name] = await behaviour(tool, inputs[tool.name]);
  return { tools, dangling: [...dangling] };
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await run(JSON.parse(line))));
}
