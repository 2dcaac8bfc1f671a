import { useReducer } from "preact/hooks";

/** Return a function that renders the component again, for state that lives outside Preact. */
export function useForceUpdate(): () => void {
  return useReducer<number, void>((count) => count + 1, 0)[1];
}
