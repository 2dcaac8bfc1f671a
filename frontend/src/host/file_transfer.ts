/** Files in both directions, in chunks, so that the server can defer one and other requests can pass in between. */

import type { Download, Result, SendChunk } from "../protocol.ts";
import { decodeBase64 } from "../text/base64.ts";

/** A file of up to this many bytes is one chunk. `ui/session/uploads.py` has the same number. */
export const SMALL_FILE_SIZE = 2 ** 18;
/** For a chunk inside a request. One that goes by HTTP is streamed, and has no limit. */
export const MAX_CHUNK_SIZE = 2 ** 21;
const MIN_CHUNK_SIZE = 2 ** 15;
/** Well below the timeout of a request. */
const TARGET_CHUNK_DURATION_MS = 1000;
const HTTP_TIMEOUT_MS = 10_000;

export type UploadProgress = { phase: "reading" | "deferred" } | { phase: "sending"; percent: number };
export type Chunk = Pick<SendChunk, "name" | "size" | "offset" | "content">;

async function encodeBase64(blob: Blob): Promise<string> {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  let binary = "";
  // Uint8Array.toBase64 is newer than the oldest supported browsers.
  for (let start = 0; start < bytes.length; start += 8192) {
    binary += Reflect.apply(String.fromCharCode, null, bytes.subarray(start, start + 8192));
  }
  return btoa(binary);
}

export function getNextChunkSize(size: number, durationMs: number, maxSize = MAX_CHUNK_SIZE): number {
  const scaled = size * Math.min(4, TARGET_CHUNK_DURATION_MS / durationMs);
  return Math.round(Math.min(maxSize, Math.max(MIN_CHUNK_SIZE, scaled)));
}

/** Send `content` to the server's upload route. Return whether the server has stored it. */
function putChunk(token: string, offset: number, content: Blob): Promise<boolean> {
  const request = { method: "PUT", body: content, signal: AbortSignal.timeout(HTTP_TIMEOUT_MS) };
  return fetch(`upload/${token}/${offset}`, request).then(
    (response) => response.status === 204,
    () => false,
  );
}

/**
 * A large file's first chunk is empty, so that the server can refuse the file before it is sent. Its last is one byte,
 * because that chunk may be retransmitted while the server parses the file. The chunks in between go by HTTP if the
 * server offers that, until one fails: only `sendChunk` waits for a lost connection. It returns null to cancel.
 */
export async function uploadInChunks(
  file: File,
  sendChunk: (chunk: Chunk) => Promise<Result | null>,
  onProgress: (progress: UploadProgress) => void,
): Promise<void> {
  const { name, size } = file;
  const firstEnd = size > SMALL_FILE_SIZE ? 0 : size;
  let [offset, end, chunkSize, httpToken] = [0, firstEnd, SMALL_FILE_SIZE, ""];
  onProgress({ phase: "reading" });
  for (;;) {
    const startedAt = performance.now();
    if (!(httpToken && end < size && (await putChunk(httpToken, offset, file.slice(offset, end))))) {
      if (httpToken) [end, chunkSize] = [Math.min(end, offset + SMALL_FILE_SIZE), SMALL_FILE_SIZE];
      const result = await sendChunk({ name, size, offset, content: await encodeBase64(file.slice(offset, end)) });
      httpToken = result?.kind === "chunk_accepted" && !end ? result.http_token : "";
      if (result?.kind === "upload_deferred") {
        onProgress({ phase: "deferred" });
        await new Promise((resolve) => setTimeout(resolve, 400 + 400 * Math.random()));
        [offset, end] = [0, firstEnd];
        continue;
      }
      if (result?.kind !== "chunk_accepted") return;
    }
    if (end) chunkSize = getNextChunkSize(chunkSize, performance.now() - startedAt, httpToken ? size : MAX_CHUNK_SIZE);
    [offset, end] = [end, end < size - 1 ? Math.min(size - 1, end + chunkSize) : size];
    onProgress(end < size ? { phase: "sending", percent: Math.round((100 * offset) / size) } : { phase: "reading" });
  }
}

/** Return the whole file that starts with `first`, or null if the server fails to send a part. */
export async function downloadInChunks(
  first: Download,
  requestPart: (continuation: string) => Promise<Result>,
): Promise<Blob | null> {
  const parts: BlobPart[] = [];
  for (let part = first; ;) {
    parts.push(decodeBase64(part.content));
    if (!part.continuation) return new Blob(parts, { type: first.mime });
    const result = await requestPart(part.continuation);
    if (result.kind !== "file") return null;
    part = result.file;
  }
}
