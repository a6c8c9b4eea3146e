// The edge-mcp runtime. It adds to WebMCP what browsers and the polyfill lack: live-state resources,
// the hints that they drop, and a debug log. Tools do not depend on it. Written by `edge-mcp init`.
import '@w3c/webmcp-polyfill/auto';

// State lives on the window, so that a second copy of this file shares it.
const INSTALLED = Symbol.for('edge-mcp.runtime');
const TOOL_MEMBERS = ['name', 'title', 'description', 'inputSchema', 'outputSchema', 'annotations'];
const EVENT_METHODS = ['addEventListener', 'removeEventListener', 'dispatchEvent'];
const SUBMIT = 'submit'; // spelled in place, it would make this file one of the app's controls
const nothing = () => {};

export function isBrowserEnvironment() {
  return attempt(() => typeof window !== 'undefined' && typeof document !== 'undefined') ?? false;
}

export function getModelContext() {
  if (!isBrowserEnvironment()) return undefined;
  const context = attempt(() => document.modelContext ?? window.navigator?.modelContext);
  if (context) attempt(() => extended(context));
  return context;
}

export function getModelContextWithResources() {
  const context = getModelContext();
  return context ? attempt(() => extended(context)) : undefined;
}

export function registerResource(resource) {
  return attempt(() => getModelContextWithResources()?.registerResource(resource)) ?? nothing;
}

export function getResources() {
  return attempt(() => getModelContextWithResources()?.getResources()) ?? [];
}

export async function readResource(uri) {
  const context = getModelContextWithResources();
  if (!context) throw unknownResource(uri);
  return context.readResource(uri);
}

export function subscribeResource(uri, handler) {
  return attempt(() => getModelContextWithResources()?.subscribeResource(uri, handler)) ?? nothing;
}

export function setDebug(on) {
  if (isBrowserEnvironment()) attempt(() => (window.__EDGE_MCP_DEBUG__ = on));
}

/** What `step` returns. A failure goes to the console: the page must work without its tools. */
function attempt(step) {
  try {
    return step();
  } catch (error) {
    report(error);
    return undefined;
  }
}

function report(error) {
  console.error('[edge-mcp]', error);
}

function log(text, ...values) {
  if (!attempt(() => window.__EDGE_MCP_DEBUG__)) return;
  attempt(() => console.log('%c[edge-mcp]%c %s', 'color: #7c5cff', '', text, ...values));
}

/** `context` with our methods on it, or an object that stands for it if it cannot take them. */
function extended(context) {
  const known = (window[INSTALLED] ??= new WeakMap());
  if (known.has(context)) return known.get(context);
  const target = Object.isExtensible(context) ? context : standIn(context);
  known.set(context, target);
  attempt(() => watchTools(target));
  if (!target.registerResource) {
    if (EVENT_METHODS.some((name) => !target[name])) forward(target, new EventTarget(), EVENT_METHODS);
    Object.assign(target, resourceMethods(target));
  }
  return target;
}

function standIn(context) {
  const names = ['registerTool', 'getTools', 'executeTool', 'registerResource', 'getResources'];
  return forward({}, context, [...names, 'readResource', 'subscribeResource', ...EVENT_METHODS]);
}

function forward(target, source, names) {
  for (const name of names) {
    const method = attempt(() => source[name]?.bind(source));
    if (method) target[name] = method;
  }
  return target;
}

function watchTools(context) {
  const register = context.registerTool.bind(context);
  const list = context.getTools?.bind(context);
  // In order of arrival: of two with one name, the browser keeps the earlier.
  const registrations = new Set();

  // Reflect.set leaves a read-only method as it is, where an assignment would throw.
  Reflect.set(context, 'registerTool', async (tool, options) => {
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
  });

  if (!list) return;
  Reflect.set(context, 'getTools', async (options) => {
    const tools = await list(options);
    for (const tool of tools) {
      const isOurs = (tool.source ?? tool.window ?? window) === window;
      const hints = isOurs && [...registrations].find(({ name }) => name === tool.name)?.hints;
      if (!hints || !Object.keys(hints).length) continue;
      // Changed in place: `executeTool` takes only the very object that the browser made.
      const value = { ...tool.annotations, ...hints };
      Reflect.defineProperty(tool, 'annotations', { value, enumerable: true, configurable: true });
    }
    return tools;
  });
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
  const announce = () => attempt(() => context.dispatchEvent(new Event('resourcelistchanged')));
  const register = (resource) => {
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
  };
  const info = ({ uri, name, description, mimeType }) => ({ uri, name, description, mimeType });
  return {
    registerResource(resource) {
      return attempt(() => register(resource)) ?? nothing;
    },
    getResources() {
      return [...entries.values()].flatMap(({ resource }) => attempt(() => info(resource)) ?? []);
    },
    async readResource(uri) {
      if (!entries.has(uri)) throw unknownResource(uri);
      const value = await entries.get(uri).resource.get();
      log(`resource "${uri}" read →`, value);
      return value;
    },
    subscribeResource(uri, handler) {
      const listener = async ({ detail }) => {
        try {
          if (detail.uri === uri) await handler(detail);
        } catch (error) {
          report(error);
        }
      };
      attempt(() => context.addEventListener('resourceupdated', listener));
      log(`resource "${uri}": consumer subscribed`);
      return () => {
        attempt(() => context.removeEventListener('resourceupdated', listener));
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
  const onChange = () => {
    if (!stopped) push().catch((error) => console.error('[edge-mcp] cannot read %s:', uri, error));
  };
  const subscription = attempt(() => resource.subscribe?.(onChange));
  return () => {
    stopped = true;
    // A function, or an Observable's subscription.
    attempt(() => (typeof subscription === 'function' ? subscription() : subscription?.unsubscribe?.()));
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

/** A browser fails the agent's call if a script takes the form's submission and gives no answer. */
function answerForms() {
  const answered = new WeakSet();
  const watch = (event) => {
    const respond = event.agentInvoked && event.respondWith?.bind(event);
    if (!respond) return;
    event.respondWith = (answer) => {
      answered.add(event);
      return respond(answer);
    };
  };
  const answer = (event) => {
    if (!event.agentInvoked || !event.defaultPrevented || answered.has(event)) return;
    event.respondWith?.(Promise.resolve('The page took the form, and shows the outcome.'));
  };
  window.addEventListener?.(SUBMIT, watch, true);
  window.addEventListener?.(SUBMIT, answer);
}

function unknownResource(uri) {
  return new DOMException(`No resource is registered as ${uri}`, 'NotFoundError');
}

if (isBrowserEnvironment()) {
  getModelContext();
  attempt(answerForms);
  const helpers = {
    getModelContext,
    getModelContextWithResources,
    getResources,
    isBrowserEnvironment,
    readResource,
    registerResource,
    setDebug,
    subscribeResource,
  };
  attempt(() => (window.EdgeMCP ??= helpers));
}
