export function decodeGzippedJson<Content>(bytes: Uint8Array<ArrayBuffer>): Promise<Content> {
  // A Blob's stream would go through another process, which takes several milliseconds.
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"))).json();
}
