/** Commands by `KeyboardEvent.key`. */
export type KeyBindings = Record<string, () => void>;

/** The kinds of control that use keys themselves, in order of precedence. */
const CONTROL_SELECTORS = {
  popup: "[role=menu], [role=listbox]",
  text: ":is(input[type=text], textarea):not([readonly])",
  slider: ".slider input",
  select: "select",
  button: "button:not([data-handle], [aria-disabled=true]), input[type=checkbox], input[type=file]",
  table: ".table",
};

export type ControlKind = keyof typeof CONTROL_SELECTORS;

export interface FocusState {
  control: ControlKind | undefined;
  /** Whether Tab was pressed since the last click. After a click, keys still control playback. */
  isReachedByTab: boolean;
  /** Whether editing of a one-line field has ended with Enter or Escape, and has not resumed. */
  isEditFinished: boolean;
}

/** Whether the focused control gets `key`, in place of the player's command. */
export function isKeyForControl(key: string, { control, isReachedByTab, isEditFinished }: FocusState): boolean {
  if (control === "popup") return true;
  if (key.startsWith("Page")) return false;
  if (control === "text") return !(key === " " && isEditFinished);
  if (key === " ") return isReachedByTab && (control === "button" || control === "select");
  return control === "slider" || (isReachedByTab && (control === "select" || control === "table"));
}

/** Listen on the window, so that a clicker works wherever the focus is. */
export function listenForKeys(getBindings: () => KeyBindings): void {
  let isReachedByTab = false;
  let isEditFinished = false;
  addEventListener("pointerdown", () => {
    isReachedByTab = false;
    isEditFinished = false;
  });
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    isReachedByTab ||= key === "Tab";
    if (key !== " " && !key.startsWith("Page")) {
      isEditFinished = (key === "Enter" || key === "Escape") && target instanceof HTMLInputElement;
    }
    const command = getBindings()[key];
    if (!command || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open], [role=dialog]")) return;
    if (isKeyForControl(key, { control: getControlKind(target), isReachedByTab, isEditFinished })) return;
    event.preventDefault();
    if (!event.repeat || key.startsWith("Arrow")) command();
  });
}

function getControlKind(target: EventTarget | null): ControlKind | undefined {
  const kinds = Object.keys(CONTROL_SELECTORS) as ControlKind[];
  return target instanceof Element ? kinds.find((kind) => target.closest(CONTROL_SELECTORS[kind])) : undefined;
}
