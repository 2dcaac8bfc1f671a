/** Streamlit's page links, found by the class that it documents for a container's `key`. */
import { getPageName } from "./router.ts";

const CONTAINER_SELECTOR = ".st-key-navigation";
/** The menu's links exist only while it is open, at the end of the document. */
const MENU_LINK_SELECTOR = ".st-key-topics a";
const LINK_SELECTOR = `${CONTAINER_SELECTOR} a, ${MENU_LINK_SELECTOR}`;
const MENU_BUTTON_SELECTOR = ".st-key-current-menu button";

export interface LinkDelegate {
  /** Return whether Streamlit may follow the link. */
  followLink(page: string): boolean;
  getHref(page: string, view: string): string;
}

function getLinkedPage(link: Element): string {
  return getPageName(link.getAttribute("href") ?? "");
}

function findLink(target: EventTarget | null): HTMLAnchorElement | null {
  return target instanceof Element ? target.closest<HTMLAnchorElement>(LINK_SELECTOR) : null;
}

/** Put the open menu's links in the Tab order just after its button. */
function handleMenuTab(event: KeyboardEvent): void {
  if (event.key !== "Tab") return;
  const links = [...document.querySelectorAll<HTMLElement>(MENU_LINK_SELECTOR)];
  const button = document.querySelector<HTMLElement>(`${CONTAINER_SELECTOR} button`);
  if (!button || !links.length) return;
  const order = [button, ...links];
  const index = order.indexOf(event.target as HTMLElement);
  if (index < 0) return;
  const next = order[index + (event.shiftKey ? -1 : 1)];
  (next ?? button).focus();
  if (next) event.preventDefault();
  else button.click(); // The menu closes, and Tab continues from its button.
}

/** Streamlit creates the links anew on each page, so they lose the focus and their scroll position. */
export class PageLinks {
  private readonly delegate: LinkDelegate;
  private focusedPage = "";
  private currentLink: Element | undefined;
  private frameRequest = 0;
  private placeholder: Element | undefined;

  constructor(delegate: LinkDelegate) {
    this.delegate = delegate;
    addEventListener("click", (event) => this.handleClick(event), { capture: true });
    addEventListener("keydown", handleMenuTab, { capture: true });
    for (const type of ["pointerover", "focusin"]) {
      addEventListener(type, ({ target }) => this.updateHref(findLink(target)));
    }
    addEventListener("focusin", ({ target }) => {
      const link = findLink(target);
      this.focusedPage = link ? getLinkedPage(link) : "";
    });
  }

  /** Streamlit loads the code of a link on first use, so this waits up to `frameCount` frames for them. */
  update(currentPage: string, frameCount = 600): void {
    cancelAnimationFrame(this.frameRequest);
    this.placeholder?.remove();
    const links = [...document.querySelectorAll<HTMLAnchorElement>(LINK_SELECTOR)];
    if (!links.length && frameCount) {
      this.frameRequest = requestAnimationFrame(() => this.update(currentPage, frameCount - 1));
    }
    for (const link of links) {
      const page = getLinkedPage(link);
      this.updateHref(link);
      if (page === this.focusedPage && document.activeElement === document.body) link.focus({ preventScroll: true });
      if (page !== currentPage) link.removeAttribute("aria-current");
      else if (link !== this.currentLink) {
        this.currentLink = link;
        link.setAttribute("aria-current", "page");
        link.scrollIntoView({ block: "nearest", inline: "center" });
      }
    }
    const menuButton = document.querySelector<HTMLElement>(MENU_BUTTON_SELECTOR);
    if (menuButton && menuButton !== this.currentLink) {
      this.currentLink = menuButton;
      menuButton.setAttribute("aria-current", "true");
      if (this.focusedPage && document.activeElement === document.body) menuButton.focus({ preventScroll: true });
    }
    this.placeholder = document.querySelector(CONTAINER_SELECTOR)?.cloneNode(true) as Element | undefined;
  }

  /** Show a copy of the links until the next `update`, so that they do not flicker between two pages. */
  showPlaceholder(): void {
    if (!this.placeholder) return;
    this.placeholder.setAttribute("aria-hidden", "true");
    document.body.append(this.placeholder);
    this.placeholder.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
  }

  /** For "Open in new tab". Streamlit's `href` is relative, and so wrong in a host's frame and for the front page. */
  private updateHref(link: HTMLAnchorElement | null): void {
    if (link) link.href = this.delegate.getHref(getLinkedPage(link), "");
  }

  private handleClick(event: MouseEvent): void {
    const link = findLink(event.target);
    if (!link) return;
    if (event.ctrlKey || event.metaKey || event.shiftKey) event.stopPropagation();
    else if (!this.delegate.followLink(getLinkedPage(link))) {
      event.preventDefault();
      event.stopPropagation();
    }
  }
}
