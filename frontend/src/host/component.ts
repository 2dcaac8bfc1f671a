/** The player as a Streamlit v2 component: its position in the document, its theme and its messages. */
import type { ColorScheme } from "../backend.ts";
import type { Message } from "../protocol.ts";
import { decodeGzippedJson } from "../text/gzip.ts";
import { PageLinks } from "./page_links.ts";
import { readLocation } from "./router.ts";
import { RpcClient, type Trigger } from "./rpc_client.ts";

export interface ComponentArgs {
  data: Uint8Array<ArrayBuffer>;
  parentElement: HTMLElement;
  setTriggerValue: Trigger;
}

/** Streamlit gives its theme as CSS colours in any notation, which `color` normalises to rgb(). */
function readColorScheme(parent: HTMLElement): ColorScheme {
  const probe = parent.appendChild(document.createElement("span"));
  probe.style.color = "var(--st-background-color)";
  const [red = 255, green = 255, blue = 255] =
    getComputedStyle(probe)
      .color.match(/[\d.]+/g)
      ?.map(Number) ?? [];
  probe.remove();
  return red + green + blue < 384 ? "dark" : "light";
}

export class StreamlitComponent {
  private readonly client = new RpcClient();
  private readonly links = new PageLinks(this.client);
  private readonly container = Object.assign(document.createElement("div"), { className: "player-host" });
  private colorScheme: ColorScheme | undefined;
  private lastData: Uint8Array | undefined;
  /** Decoding is asynchronous, so each message waits for the one before it. */
  private lastDelivery = Promise.resolve();
  private focusedElement: HTMLElement | null = null;

  constructor() {
    this.container.append(this.client.player.element);
    addEventListener("focusin", ({ target }) => {
      this.focusedElement = target instanceof HTMLElement && this.container.contains(target) ? target : null;
    });
    // In a frame, the page gets no key events until it has the focus.
    window.focus();
  }

  update({ data, parentElement, setTriggerValue }: ComponentArgs): void {
    if (!parentElement.isConnected) return;
    if (this.container.parentElement !== parentElement) this.moveTo(parentElement);
    const colorScheme = readColorScheme(parentElement);
    if (colorScheme !== this.colorScheme) this.client.player.setColorScheme(colorScheme);
    this.colorScheme = colorScheme;
    if (data === this.lastData) return;
    this.lastData = data;
    this.lastDelivery = this.lastDelivery
      .then(async () => {
        this.client.receiveMessage(await decodeGzippedJson<Message>(data), setTriggerValue);
        this.links.update(readLocation().page);
      })
      .catch(reportError);
  }

  /** Streamlit empties the page before it runs the next one's script. The scene stays on screen meanwhile. */
  detach(parent: HTMLElement): void {
    if (this.container.parentElement !== parent) return;
    this.moveTo(document.body);
    this.links.showPlaceholder();
  }

  private moveTo(parent: HTMLElement): void {
    parent.append(this.container);
    if (document.activeElement === document.body) this.focusedElement?.focus({ preventScroll: true });
  }
}
