// No package is installed, and without these the compiler loses track of refs, contexts and stores.
declare namespace React {
  interface RefObject<T> { current: T }
  interface MutableRefObject<T> { current: T }
  interface Context<T> { Provider: (props: { value: T; children?: unknown }) => any }
  function useRef<T>(first: T): RefObject<T>;
  function useRef<T>(first?: T | null): RefObject<T | null>;
  function useCallback<T>(callback: T, on: unknown): T;
  function useMemo<T>(make: () => T, on: unknown): T;
  function useState<T = any>(first?: T | (() => T)): [T, (next: any) => void];
  function useEffect(run: () => unknown, on?: unknown): void;
  function createContext<T>(first: T): Context<T>;
  function useContext<T>(context: Context<T>): T;
}
declare module 'react' {
  export = React;
}
declare module 'zustand' {
  interface Store<T> { (): T; <U>(select: (state: T) => U): U; getState(): T }
  export function create<T>(make: (set: any, get: () => T) => T): Store<T>;
  export function create<T>(): (make: (set: any, get: () => T) => T) => Store<T>;
}
declare module 'zustand/middleware' {
  export function persist<T>(make: (set: any, get: () => T) => T, options?: unknown): typeof make;
}
declare module '@angular/core' {
  export function inject<T>(token: abstract new (...args: any[]) => T): T;
}
