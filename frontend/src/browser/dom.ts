/** Any write invalidates layout, so unchanged text is skipped. Replacing the text node would also invalidate styles. */
export function setText(node: Node | null, text: string): void {
  if (!node || node.textContent === text) return;
  if (text && node.childNodes.length === 1 && node.firstChild instanceof Text) node.firstChild.data = text;
  else node.textContent = text;
}

/** Set an attribute if it differs. Null removes it. */
export function setAttribute(element: Element | null, name: string, value: string | null): void {
  if (!element || element.getAttribute(name) === value) return;
  if (value === null) element.removeAttribute(name);
  else element.setAttribute(name, value);
}

/** Scroll to the top of whichever ancestors of `element` scroll. A parent frame does not move. */
export function scrollAncestorsToTop(element: Element): void {
  for (let ancestor = element.parentElement; ancestor; ancestor = ancestor.parentElement) ancestor.scrollTop = 0;
}

/** Scroll the nearest ancestor of `element` that can scroll, as Page Down (1) or Page Up (−1) does. */
export function scrollByPage(element: Element, direction: 1 | -1): void {
  for (let ancestor = element.parentElement; ancestor; ancestor = ancestor.parentElement) {
    const { scrollTop, clientHeight } = ancestor;
    ancestor.scrollTop += direction * 0.8 * clientHeight;
    if (ancestor.scrollTop !== scrollTop) return;
  }
}

/** Whether this is the second click of a double click, which may land on whatever replaced the first one's target. */
export function isRepeatedClick(event: MouseEvent): boolean {
  return event.detail > 1;
}

export function downloadBlob(content: Blob, fileName: string): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Return whether it succeeded. A page that is served over plain HTTP has no clipboard. */
export async function copyToClipboard(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

/** A browser allows this only just after a click or a key press, and a frame may forbid it. */
export function requestFullscreen(): void {
  if (document.fullscreenElement || !navigator.userActivation?.isActive) return;
  document.documentElement.requestFullscreen?.().catch(() => {});
}
