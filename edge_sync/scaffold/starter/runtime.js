// The edge-mcp runtime. It adds to WebMCP what browsers and the polyfill lack: live-state resources,
// the hints that they drop, and a debug log. Tools do not depend on it. Written by `edge-mcp init`.
import '@w3c/webmcp-polyfill/auto';

// State lives on the model context, so that a second copy of this file shares it.
const INSTALLED = Symbol.for('edge-mcp.runtime');
const TOOL_MEMBERS = ['name', 'title', 'description', 'inputSchema', 'outputSchema', 'annotations'];

export function isBrowserEnvironment() {
  return typeof window !== 'undefined' && typeof document !== 'undefined';
}

export function getModelContext() {
  if (!isBrowserEnvironment()) return undefined;
  const context = document.modelContext ?? navigator.modelContext;
  if (context && !context[INSTALLED]) {
    context[INSTALLED] = true;
    watchTools(context);
    if (!context.registerResource) Object.assign(context, resourceMethods(context));
  }
  return context;
}

export function getModelContextWithResources() {
  return getModelContext();
}

export function registerResource(resource) {
  return getModelContext()?.registerResource(resource) ?? (() => {});
}

export function getResources() {
  return getModelContext()?.getResources() ?? [];
}

export async function readResource(uri) {
  const context = getModelContext();
  if (!context) throw unknownResource(uri);
  return context.readResource(uri);
}

export function subscribeResource(uri, handler) {
  return getModelContext()?.subscribeResource(uri, handler) ?? (() => {});
}

export function setDebug(on) {
  if (isBrowserEnvironment()) window.__EDGE_MCP_DEBUG__ = on;
}

function log(text, ...values) {
  if (window.__EDGE_MCP_DEBUG__) console.log('%c[edge-mcp]%c %s', 'color: #7c5cff', '', text, ...values);
}

function watchTools(context) {
  const register = context.registerTool.bind(context);
  const list = context.getTools?.bind(context);
  // In order of arrival: of two with one name, the browser keeps the earlier.
  const registrations = new Set();

  context.registerTool = async (tool, options) => {
    const { destructiveHint, idempotentHint } = tool?.annotations ?? {};
    const hints = Object.entries({ destructiveHint, idempotentHint }).filter(([, v]) => v !== undefined);
    const registration = { name: tool?.name, hints: Object.fromEntries(hints) };
    // Noted first, because `toolchange` can fire before the promise settles.
    registrations.add(registration);
    options?.signal?.addEventListener('abort', () => {
      if (registrations.delete(registration)) log(`unregistered tool "${registration.name}"`);
    });
    try {
      const result = await register(adapt(tool), options);
      log(`registered tool "${registration.name}"`);
      return result;
    } catch (error) {
      registrations.delete(registration);
      throw error;
    }
  };

  if (!list) return;
  context.getTools = async (options) => {
    const tools = await list(options);
    for (const tool of tools) {
      const isOurs = (tool.source ?? tool.window ?? window) === window;
      const hints = isOurs && [...registrations].find(({ name }) => name === tool.name)?.hints;
      if (!hints || !Object.keys(hints).length) continue;
      // Changed in place: `executeTool` takes only the very object that the browser made.
      const value = { ...tool.annotations, ...hints };
      Object.defineProperty(tool, 'annotations', { value, enumerable: true, configurable: true });
    }
    return tools;
  };
}

/** A copy of `tool` that logs its calls, and asks for confirmation in the standard's word too. */
function adapt(tool) {
  if (typeof tool?.execute !== 'function') return tool; // for the browser to reject
  const copy = { ...tool };
  for (const key of TOOL_MEMBERS) if (key in tool) copy[key] = tool[key]; // a class's getters
  if (copy.annotations?.destructiveHint) {
    copy.annotations = { ...copy.annotations, consequentialHint: true };
  }
  copy.execute = async function (...args) {
    log(`tool "${copy.name}" called, args:`, args[0]);
    try {
      const result = await tool.execute.apply(this, args);
      log(`tool "${copy.name}" responded:`, result);
      return result;
    } catch (error) {
      log(`tool "${copy.name}" failed:`, error);
      throw error;
    }
  };
  return copy;
}

function resourceMethods(context) {
  const entries = new Map();
  const announce = () => context.dispatchEvent(new Event('resourcelistchanged'));
  return {
    registerResource(resource) {
      if (typeof resource?.uri !== 'string' || !resource.uri || typeof resource.get !== 'function') {
        throw new TypeError('A resource needs a `uri` string and a `get` function');
      }
      const { uri } = resource;
      const entry = { resource, stop: follow(context, resource) };
      entries.get(uri)?.stop();
      entries.set(uri, entry);
      log(`registered resource "${uri}"`);
      announce();
      return () => {
        if (entries.get(uri) !== entry) return;
        entries.delete(uri);
        entry.stop();
        log(`unregistered resource "${uri}"`);
        announce();
      };
    },
    getResources() {
      return [...entries.values()].map(({ resource: { uri, name, description, mimeType } }) => ({
        uri,
        name,
        description,
        mimeType,
      }));
    },
    async readResource(uri) {
      if (!entries.has(uri)) throw unknownResource(uri);
      const value = await entries.get(uri).resource.get();
      log(`resource "${uri}" read →`, value);
      return value;
    },
    subscribeResource(uri, handler) {
      const listener = ({ detail }) => detail.uri === uri && handler(detail);
      context.addEventListener('resourceupdated', listener);
      log(`resource "${uri}": consumer subscribed`);
      return () => {
        context.removeEventListener('resourceupdated', listener);
        log(`resource "${uri}": consumer unsubscribed`);
      };
    },
  };
}

/** Push each new value of `resource`, until the returned function is called. */
function follow(context, resource) {
  const { uri } = resource;
  let [stopped, started, pushed, last] = [false, 0, 0, undefined];
  const push = async () => {
    const turn = ++started;
    const value = await resource.get();
    // A slow read must not overwrite a later one.
    if (stopped || turn < pushed) return;
    pushed = turn;
    const text = snapshot(value);
    if (text !== undefined && text === last) return;
    last = text;
    log(`resource "${uri}" changed →`, value);
    context.dispatchEvent(new CustomEvent('resourceupdated', { detail: { uri, value } }));
  };
  const unsubscribe = resource.subscribe?.(() => {
    if (!stopped) push().catch((error) => console.error('[edge-mcp] cannot read %s:', uri, error));
  });
  return () => {
    stopped = true;
    if (typeof unsubscribe === 'function') unsubscribe();
    else unsubscribe?.unsubscribe?.(); // an Observable's subscription
  };
}

/** Text to compare by, as stores often change one object in place. Undefined for a cycle. */
function snapshot(value) {
  const plain = (_, item) => {
    if (item instanceof Map || item instanceof Set) return [...item];
    return typeof item === 'bigint' ? `${item}n` : item;
  };
  try {
    return JSON.stringify([value], plain);
  } catch {
    return undefined;
  }
}

function unknownResource(uri) {
  return new DOMException(`No resource is registered as ${uri}`, 'NotFoundError');
}

if (isBrowserEnvironment()) {
  getModelContext();
  window.EdgeMCP ??= {
    getModelContext,
    getModelContextWithResources,
    getResources,
    isBrowserEnvironment,
    readResource,
    registerResource,
    setDebug,
    subscribeResource,
  };
}
