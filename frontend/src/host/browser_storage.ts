import type { Response, StorageState } from "../protocol.ts";

const STORAGE_KEY = "descent-lab-kept";
type Entries = Response["storage_updates"];

/** The user's data, lecture and exercise, in session storage. `ui/session/browser_storage.py` is the server's copy. */
export class BrowserStorage {
  private entries: Entries = {};
  /** What a reload would find. */
  private saved: Entries = {};
  private readonly getStorage: () => Pick<Storage, "getItem" | "setItem">;

  /** `getStorage` may throw, as `sessionStorage` does where a privacy setting forbids it. */
  constructor(getStorage: () => Pick<Storage, "getItem" | "setItem">) {
    this.getStorage = getStorage;
    try {
      const entries = Object.entries(JSON.parse(getStorage().getItem(STORAGE_KEY) ?? "{}"));
      this.saved = Object.fromEntries(entries.filter((entry): entry is [string, Entries[string]] => isEntry(entry[1])));
    } catch {
      // Forbidden or corrupt storage counts as empty.
    }
    this.entries = this.saved;
  }

  /** Describe the entries, with the texts of `requestedKeys`. */
  getState(requestedKeys: readonly string[] = []): StorageState {
    const entries = Object.entries(this.entries);
    return {
      digests: Object.fromEntries(entries.map(([key, [digest]]) => [key, digest])),
      texts: Object.fromEntries(
        entries.flatMap(([key, [, text]]) => (requestedKeys.includes(key) ? [[key, text]] : [])),
      ),
      unsaved_keys: entries.flatMap(([key, [digest]]) => (this.saved[key]?.[0] === digest ? [] : [key])),
    };
  }

  hasDigests(digests: StorageState["digests"]): boolean {
    const keys = Object.keys({ ...digests, ...this.entries });
    return keys.every((key) => digests[key] === this.entries[key]?.[0]);
  }

  /** Return whether `updates` will outlast a reload. If not, what was saved before is intact. */
  update(updates: Entries): boolean {
    if (!Object.keys(updates).length) return true;
    this.entries = { ...this.entries, ...updates };
    // An earlier entry that did not fit must not block this one.
    return this.save(this.entries) || this.save({ ...this.saved, ...updates });
  }

  private save(entries: Entries): boolean {
    try {
      this.getStorage().setItem(STORAGE_KEY, JSON.stringify(entries));
    } catch {
      return false;
    }
    this.saved = entries;
    return true;
  }
}

function isEntry(value: unknown): boolean {
  return Array.isArray(value) && value.length === 2 && value.every((part) => typeof part === "string");
}
