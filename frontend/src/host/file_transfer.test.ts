import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import type { Result } from "../protocol.ts";
import {
  type Chunk,
  downloadInChunks,
  getNextChunkSize,
  MAX_CHUNK_SIZE,
  SMALL_FILE_SIZE,
  uploadInChunks,
} from "./file_transfer.ts";

const FINAL_RESULT: Result = { kind: "failure", error: "Any result but the two for chunks ends an upload." };
const createContent = (size: number) =>
  Buffer.from(Uint8Array.from({ length: size }, (_, i) => (i * 31 + (i >> 8)) % 256));
const decode = (chunk: Chunk) => Buffer.from(chunk.content, "base64");

/** `overrides` replaces the result of a chunk, by its index. */
async function recordUpload(
  content: Buffer<ArrayBuffer>,
  overrides: Record<number, Result | null> = {},
  httpToken = "",
): Promise<Chunk[]> {
  const chunks: Chunk[] = [];
  const sendChunk = async (chunk: Chunk): Promise<Result | null> => {
    const override = overrides[chunks.push(chunk) - 1];
    if (override !== undefined) return override;
    return chunk.offset + decode(chunk).length < chunk.size
      ? { kind: "chunk_accepted", http_token: httpToken }
      : FINAL_RESULT;
  };
  await uploadInChunks(new File([content], "a.csv"), sendChunk, () => {});
  return chunks;
}

for (const size of [0, 1, SMALL_FILE_SIZE, SMALL_FILE_SIZE + 1, SMALL_FILE_SIZE + 2, 4_000_001]) {
  test(`a file of ${size} bytes arrives complete, in contiguous chunks`, async () => {
    const content = createContent(size);
    const chunks = await recordUpload(content);
    const parts = chunks.map(decode);
    assert.ok(Buffer.concat(parts).equals(content));
    for (const [index, chunk] of chunks.entries())
      assert.equal(chunk.offset, Buffer.concat(parts.slice(0, index)).length);
    if (size <= SMALL_FILE_SIZE) assert.equal(parts.length, 1);
    else assert.deepEqual([parts[0]?.length, parts.at(-1)?.length], [0, 1]);
  });
}

/** Return the offset and the content of each HTTP request. `getStatus` receives its index, and may throw. */
function mockFetch(context: TestContext, getStatus: (index: number) => number): [number, Buffer][] {
  const requests: [number, Buffer][] = [];
  context.mock.method(globalThis, "fetch", async (url: string, { body }: { body: Blob }) => {
    const count = requests.push([Number(url.replace("upload/token/", "")), Buffer.from(await body.arrayBuffer())]);
    return new Response(null, { status: getStatus(count - 1) });
  });
  return requests;
}

test("with a token, all but the last byte go by HTTP", async (context) => {
  const [content, requests] = [createContent(4_000_001), mockFetch(context, () => 204)];
  const parts = (await recordUpload(content, {}, "token")).map(decode);
  assert.deepEqual(parts, [Buffer.alloc(0), content.subarray(-1)]);
  assert.ok(Buffer.concat(requests.map(([, part]) => part)).equals(content.subarray(0, -1)));
  for (const [offset, part] of requests) assert.ok(part.equals(content.subarray(offset, offset + part.length)));
});

for (const [name, fail] of Object.entries({
  rejected: (): number => 413,
  lost: (): number => assert.fail("No connection."),
})) {
  test(`after a ${name} HTTP request, the upload continues from its offset without HTTP`, async (context) => {
    const [content, requests] = [createContent(4_000_001), mockFetch(context, (index) => (index ? fail() : 204))];
    const parts = (await recordUpload(content, {}, "token")).map(decode);
    assert.equal(requests.length, 2);
    assert.equal(parts[1]?.length, SMALL_FILE_SIZE);
    assert.ok(Buffer.concat(parts).equals(content.subarray(SMALL_FILE_SIZE)));
  });
}

test("a deferred upload starts again", async () => {
  const content = createContent(600_000);
  const chunks = await recordUpload(content, { 2: { kind: "upload_deferred" } });
  assert.ok(Buffer.concat(chunks.slice(3).map(decode)).equals(content));
});

test("a rejected or cancelled upload sends nothing more", async () => {
  assert.equal((await recordUpload(createContent(600_000), { 0: FINAL_RESULT })).length, 1);
  assert.equal((await recordUpload(createContent(600_000), { 1: null })).length, 2);
});

test("the chunk size follows the connection's speed, within limits", () => {
  assert.deepEqual(
    [0, 500, 2000, 1e6].map((durationMs) => getNextChunkSize(1_000_000, durationMs)),
    [MAX_CHUNK_SIZE, 2_000_000, 500_000, 2 ** 15],
  );
});

test("a download joins its parts, and gives no file if one fails", async () => {
  const createPart = (text: string, continuation: string) => ({
    name: "a",
    mime: "text/csv",
    content: btoa(text),
    continuation,
  });
  const blob = await downloadInChunks(createPart("ab", "next"), async (value) => ({
    kind: "file",
    file: createPart(value, ""),
  }));
  assert.equal(await blob?.text(), "abnext");
  assert.equal(await downloadInChunks(createPart("ab", "next"), async () => FINAL_RESULT), null);
});
