// Runs before the page's own scripts. Browsers keep no record of a rejected registration and hide
// what a tool throws, so this watches both, on the native API or on a polyfill.
(() => {
  const registrations = [];
  const watched = new WeakSet();
  const waits = { pending: 0, isOurs: false };
  const current = () => document.modelContext ?? navigator.modelContext;
  const clone = (value) => JSON.parse(JSON.stringify(value ?? {}));
  const live = (name) => registrations.find((r) => r.name === name && !r.error && !r.signal?.aborted);

  function describe(error) {
    if (!(error instanceof Error)) {
      try {
        return { text: typeof error === 'string' ? error : (JSON.stringify(error) ?? String(error)), stack: '' };
      } catch {
        return { text: String(error), stack: '' };
      }
    }
    return { text: `${error.name}: ${error.message}`, stack: String(error.stack ?? '') };
  }

  function watchExecute(tool, registration) {
    if (typeof tool?.execute !== 'function') return tool;
    const copy = {};
    const names = ['name', 'title', 'description', 'inputSchema', 'outputSchema', 'annotations'];
    for (const key of [...Object.keys(tool), ...names]) if (key in tool) copy[key] = tool[key];
    copy.execute = async function (...args) {
      const run = (registration.run = {});
      try {
        return (run.result = await tool.execute.apply(this, args));
      } catch (error) {
        run.error = describe(error);
        throw error;
      }
    };
    return copy;
  }

  // Supplied where it is missing, since that is how a page says that more tools are coming.
  function watchWaits(context) {
    const original = context.waitForToolsUntil;
    context.waitForToolsUntil = function (promise) {
      const done = () => waits.pending--;
      waits.pending++;
      waits.isOurs = !original;
      Promise.resolve(promise).then(done, done);
      return original?.call(this, promise);
    };
  }

  function watch(context) {
    if (typeof context?.registerTool !== 'function' || watched.has(context)) return;
    watched.add(context);
    watchWaits(context);
    const register = context.registerTool;
    context.registerTool = function (tool, options) {
      const registration = { name: String(tool?.name), hints: tool?.annotations, signal: options?.signal };
      registration.outputSchema = tool?.outputSchema;
      const reject = (error) => {
        registration.error = describe(error);
        // Aborting is how a component unregisters, also before the browser has answered.
        registration.rejected = !options?.signal?.aborted;
        throw error;
      };
      registrations.push(registration);
      try {
        const result = register.call(this, watchExecute(tool, registration), options);
        return result instanceof Promise ? result.catch(reject) : result;
      } catch (error) {
        return reject(error);
      }
    };
  }

  const define = Object.defineProperty;
  Object.defineProperty = function (target, key, descriptor) {
    const result = define(target, key, descriptor);
    if (key === 'modelContext') watch(current()); // a polyfill is being installed
    return result;
  };
  const native = Boolean(current());
  watch(current());

  // One tool a name, this frame's first, so that the tool that is judged safe is the one that runs.
  async function listed() {
    const all = (await current()?.getTools?.()) ?? [];
    const own = all.filter((tool) => (tool.source ?? tool.window ?? window) === window);
    return [...new Map([...all, ...own].map((tool) => [tool.name, tool])).values()];
  }

  const forms = () => [...document.querySelectorAll('form[toolname]')];
  const nameOf = (form) => form.getAttribute('toolname');
  const isDescribed = (form) => form.hasAttribute('tooldescription');
  const formOf = (name) => (live(name) ? undefined : forms().filter(isDescribed).find((form) => nameOf(form) === name));

  // The browser says nothing of these.
  function refusedForms(tools) {
    const isTaken = (form) => tools.some((tool) => tool.name === nameOf(form));
    const reason = (form) => {
      if (!isDescribed(form)) return 'its form has no tooldescription';
      return isTaken(form) ? 'another tool has the name of its form' : 'its toolname is not a valid name';
    };
    const refused = forms().filter((form) => !isTaken(form) || formOf(nameOf(form)) !== form);
    return refused.map((form) => [nameOf(form), reason(form)]);
  }

  async function look() {
    const tools = (await listed()).map(({ name, description, inputSchema, annotations }) => ({
      name,
      description,
      // Chrome 149 to 153 gives the schema as text.
      schema: clone(typeof inputSchema === 'string' ? JSON.parse(inputSchema || '{}') : inputSchema),
      annotations: clone(annotations),
      hints: clone(live(name)?.hints),
      output_schema: clone(live(name)?.outputSchema),
      needs_a_person: formOf(name)?.hasAttribute('toolautosubmit') === false,
    }));
    const rejected = registrations.filter((r) => r.rejected).map((r) => [r.name, r.error.text]);
    return {
      tools,
      rejected,
      native,
      waits,
      refusedForms: native ? refusedForms(tools) : [],
      tokens: [...document.querySelectorAll('meta[http-equiv="origin-trial" i]')].map((meta) => meta.content),
      secure: isSecureContext,
      api: Boolean(current()?.getTools),
    };
  }

  async function call(name, input) {
    const registration = live(name) ?? {};
    delete registration.run;
    const tool = (await listed()).find((each) => each.name === name);
    try {
      const output = await current()
        .executeTool(tool, input)
        .catch((error) => {
          // Older implementations take the input as text. Retry only if the tool surely did not run.
          if (!registration.name || registration.run) throw error;
          return current().executeTool(tool, JSON.stringify(input));
        });
      return { output: String(output ?? ''), refused: registration.run?.result?.isError === true };
    } catch (error) {
      return { error: registration.run?.error ?? describe(error) };
    }
  }

  define(window, '__edgeMcpProbe', { value: { look, call } });
})();
