import type { PlayerApi } from "../backend.ts";
import { tryStorage } from "../browser/storage.ts";
import type { PagePayload } from "../protocol.ts";
import { decodeBase64 } from "../text/base64.ts";
import { decodeGzippedJson } from "../text/gzip.ts";

/** Return the scenes that `build_html_document` puts after the player, once the whole document has arrived. */
async function loadDeferredPayloads(): Promise<PagePayload[]> {
  if (document.readyState === "loading") await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  const encoded = document.getElementById("deferred-scenes")?.textContent ?? "";
  return decodeGzippedJson(decodeBase64(encoded));
}

/** Shows the screens of an offline course, and keeps the current one in the URL's `screen` key, as the app does. */
export class ExportedCourse {
  private readonly player: PlayerApi;
  private readonly firstPayload: PagePayload;
  /** Null if the file is truncated. */
  private readonly laterPayloads = loadDeferredPayloads().catch(() => null);

  constructor(player: PlayerApi, firstPayload: PagePayload) {
    this.player = player;
    this.firstPayload = firstPayload;
    addEventListener("popstate", () => this.showLinkedScreen());
  }

  showLinkedScreen(): void {
    this.showScreen(new URLSearchParams(location.search).get("screen"));
  }

  openScreen(id: string): void {
    const url = new URL(location.href);
    url.searchParams.set("screen", id);
    // A sandboxed frame may not change its URL.
    if (url.href !== location.href) tryStorage(() => history.pushState(null, "", url));
    this.showScreen(id);
  }

  private async showScreen(id: string | null): Promise<void> {
    const { firstPayload, player } = this;
    const payloads = id ? await this.laterPayloads : [];
    const linked = [firstPayload, ...(payloads ?? [])].find(({ scene }) => !id || scene.course?.id === id);
    const error = payloads
      ? "This file does not have the screen that the link names."
      : "Only a part of this file has arrived. Load it again.";
    const payload = linked ?? firstPayload;
    const [course, first] = [payload.scene.course, firstPayload.scene.course];
    if (course && first) Object.assign(course, { outline: first.outline, tools: first.tools });
    document.title = `${payload.chrome.title} · Descent Lab`;
    player.showPage(payload, { error: linked ? "" : error });
  }
}
