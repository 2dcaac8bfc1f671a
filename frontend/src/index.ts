/** The bundle's two entry points: `mount` for Streamlit, and `play` for an exported file. */
import { playExported } from "./exported.ts";
import { type ComponentArgs, StreamlitComponent } from "./host/component.ts";
import type { PagePayload } from "./protocol.ts";

const IS_SUPPORTED = CSS.supports("color", "color-mix(in srgb, red, blue)") && "findLastIndex" in Array.prototype;
const UNSUPPORTED_MESSAGE =
  "This browser is too old for Descent Lab. Use Chrome 111, Firefox 113, Safari 16.4 or later.";

/** Streamlit mounts the component again on each page, and this instance outlives that. */
let component: StreamlitComponent | undefined;

/** Streamlit calls this for each message and each change of theme, and the result when it unmounts the component. */
export function mount(args: ComponentArgs): (() => void) | undefined {
  if (!IS_SUPPORTED) {
    args.parentElement.replaceChildren(UNSUPPORTED_MESSAGE);
    return undefined;
  }
  // After an exception Streamlit would never call this again.
  try {
    component ??= new StreamlitComponent();
    component.update(args);
  } catch (error) {
    reportError(error);
  }
  return () => component?.detach(args.parentElement);
}

export function play(styles: string, payloads: PagePayload[]): void {
  if (!IS_SUPPORTED) {
    document.body.replaceChildren(UNSUPPORTED_MESSAGE);
    return;
  }
  document.head.append(Object.assign(document.createElement("style"), { textContent: styles }));
  playExported(payloads);
}
