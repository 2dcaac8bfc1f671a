import assert from "node:assert/strict";
import { test } from "node:test";
import { BrowserStorage } from "./browser_storage.ts";

function createStorage(quota: number, initial: string | null = null) {
  let stored = initial;
  const storage = {
    getItem: () => stored,
    setItem(_key: string, value: string) {
      if (value.length > quota) throw new DOMException("The quota is exceeded.", "QuotaExceededError");
      stored = value;
    },
  };
  return () => storage;
}

test("a failed write leaves the earlier entries, is reported, and does not block a later write", () => {
  const getStorage = createStorage(100);
  const storage = new BrowserStorage(getStorage);
  assert.ok(storage.update({ lecture: ["l1", "first"], data: ["d1", "small"] }));
  assert.ok(!storage.update({ data: ["d2", "x".repeat(100)] }));
  assert.ok(storage.update({ lecture: ["l2", "second"] }));
  assert.deepEqual(storage.getState(), { digests: { lecture: "l2", data: "d2" }, texts: {}, unsaved_keys: ["data"] });
  assert.deepEqual(new BrowserStorage(getStorage).getState(["lecture", "data"]).texts, {
    lecture: "second",
    data: "small",
  });
  assert.ok(storage.update({ data: ["d3", "fits"] }));
  assert.deepEqual(storage.getState().unsaved_keys, []);
});

test("corrupt storage counts as empty", () => {
  for (const text of ["{", "null", "3", '{"data":3}', '{"data":["digest",3]}']) {
    assert.ok(new BrowserStorage(createStorage(100, text)).hasDigests({}), text);
  }
});

test("forbidden storage keeps the entries in memory", () => {
  const storage = new BrowserStorage(() => assert.fail("SecurityError"));
  assert.ok(!storage.update({ data: ["d1", "text"] }));
  assert.deepEqual(storage.getState(["data"]).texts, { data: "text" });
});
