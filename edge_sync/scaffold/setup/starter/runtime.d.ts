// Types for runtime.js. Written by `edge-mcp init`.
import '@w3c/webmcp-polyfill';

export interface ToolDescriptor<Input extends object = Record<string, unknown>>
  extends Omit<WebMCP.ModelContextTool, 'execute'> {
  execute(input: Input, options: WebMCP.ToolExecuteCallbackOptions): unknown;
}

export interface ResourceInfo {
  uri: string;
  name: string;
  description?: string;
  mimeType?: string;
}

export interface Resource<Value = unknown> extends ResourceInfo {
  /** Called for every read, and after every change. */
  get(): Value | Promise<Value>;
  /** Call `onChange` when the value may have changed, and return a way to stop. */
  subscribe?(onChange: () => void): (() => void) | { unsubscribe(): void } | void;
}

export interface ResourceUpdate {
  uri: string;
  value: unknown;
}

export type ModelContextWithResources = WebMCP.ModelContext & {
  registerResource: typeof registerResource;
  getResources: typeof getResources;
  readResource: typeof readResource;
  subscribeResource: typeof subscribeResource;
};

/** Replaces any resource with the same URI. Returns a function that unregisters it. */
export function registerResource<Value>(resource: Resource<Value>): () => void;
export function getResources(): ResourceInfo[];
/** The value right now. Rejects with a `NotFoundError` for an unknown URI. */
export function readResource(uri: string): Promise<unknown>;
/** Returns a function that unsubscribes. */
export function subscribeResource(uri: string, handler: (update: ResourceUpdate) => void): () => void;

/** Undefined on a server, and on a page that is not a secure context. */
export function getModelContext(): WebMCP.ModelContext | undefined;
export function getModelContextWithResources(): ModelContextWithResources | undefined;
export function isBrowserEnvironment(): boolean;
export function setDebug(on: boolean): void;

declare global {
  namespace WebMCP {
    interface ToolAnnotations {
      /** Confirm with the user first. Implies `consequentialHint`. */
      destructiveHint?: boolean;
      /** Safe to retry with the same input. */
      idempotentHint?: boolean;
    }
    interface ModelContextEventMap {
      resourceupdated: CustomEvent<ResourceUpdate>;
      resourcelistchanged: Event;
    }
  }
  interface Window {
    EdgeMCP?: typeof import('./runtime.js');
    __EDGE_MCP_DEBUG__?: boolean;
  }
}
