import type { ColorScheme } from "../backend.ts";
import { PREFERS_DARK } from "./media.ts";
import { tryStorage } from "./storage.ts";

const STORAGE_KEY = "descent-lab-theme";

/** Chooses light or dark: the host's scheme if it sets one, or else the user's preference. */
export class ColorSchemeSetting {
  hostScheme: ColorScheme | null = null;
  /** The value of the Theme control: "system", "light" or "dark". */
  preference = tryStorage(() => localStorage.getItem(STORAGE_KEY)) ?? "system";

  get scheme(): ColorScheme {
    const isDark = this.preference === "system" ? PREFERS_DARK.matches : this.preference === "dark";
    return this.hostScheme ?? (isDark ? "dark" : "light");
  }

  savePreference(preference: string): void {
    this.preference = preference;
    tryStorage(() => localStorage.setItem(STORAGE_KEY, preference));
  }
}
