/** Keeps the keyboard focus inside the player when the focused control is removed, hidden or disabled. */
export class FocusManager {
  private readonly root: HTMLElement;
  private lastFocused: HTMLElement | null = null;

  constructor(root: HTMLElement) {
    this.root = root;
    root.addEventListener("focusin", ({ target }) => {
      this.lastFocused = target as HTMLElement;
    });
  }

  /** Call after a render. A new question takes the focus from the article, which is far below it. */
  restoreFocus(isNewQuestion = false): void {
    const { lastFocused, root } = this;
    if (!lastFocused) return;
    const hadFocus = document.activeElement === lastFocused || document.activeElement === document.body;
    const isLost = hadFocus && (lastFocused.matches(":disabled") || !lastFocused.getClientRects().length);
    if (!isLost && !(isNewQuestion && lastFocused.closest(".article"))) return;
    const candidates = [
      this.findField(lastFocused.dataset.action),
      lastFocused.matches(":disabled") && lastFocused.parentElement?.querySelector<HTMLElement>(":enabled"),
      root.querySelector<HTMLElement>("[data-quiz=asking] .choices button"),
      ...root.querySelectorAll("h1"),
    ];
    const target = candidates.find((candidate) => candidate && candidate.getClientRects().length > 0);
    if (target) target.focus({ preventScroll: true });
  }

  /** Return the inputs of the group that holds the field of `action`. */
  findFormInputs(action: string): HTMLInputElement[] {
    return [...(this.findField(action)?.closest(".field")?.parentElement?.querySelectorAll("input") ?? [])];
  }

  findField(action: string | undefined): HTMLInputElement | HTMLTextAreaElement | null {
    return action ? this.root.querySelector(`[data-action="${CSS.escape(action)}"]`) : null;
  }
}
