import type { ColorScheme } from "../backend.ts";

const JUPYTER_ATTRIBUTE = "data-jp-theme-light";

/** If this document is framed by JupyterLab or Jupyter Notebook, report its colour scheme now and on each change. */
export function observeNotebookScheme(onChange: (scheme: ColorScheme) => void): void {
  // `frameElement` is null at the top level, and in a frame of another origin.
  const hostBody = window.frameElement?.ownerDocument.body;
  if (!hostBody) return;
  const reportScheme = () => {
    const isLight = hostBody.getAttribute(JUPYTER_ATTRIBUTE);
    if (isLight) onChange(isLight === "false" ? "dark" : "light");
  };
  const observer = new MutationObserver(reportScheme);
  observer.observe(hostBody, { attributeFilter: [JUPYTER_ATTRIBUTE] });
  addEventListener("pagehide", () => observer.disconnect());
  reportScheme();
}
