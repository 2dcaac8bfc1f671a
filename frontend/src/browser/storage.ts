/** Return the result of `access`, or null if it throws, as storage and history can in a sandboxed frame. */
export function tryStorage<T>(access: () => T): T | null {
  try {
    return access();
  } catch {
    return null;
  }
}
