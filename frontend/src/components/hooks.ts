import { createContext } from "preact";
import { useContext, useLayoutEffect } from "preact/hooks";
import type { Frame } from "../expression/frame.ts";
import type { Player } from "../player.ts";

export const PlayerContext = createContext<Player | null>(null);

export function usePlayer(): Player {
  return useContext(PlayerContext) as Player;
}

/** Keep the latest `listener` in `listeners` while the component is mounted. */
export function useListener<Event>(listeners: Set<(event: Event) => void>, listener: (event: Event) => void): void {
  useLayoutEffect(() => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  });
}

/** Call `listener` whenever the frame's values may have changed. It writes to the DOM, and causes no render. */
export function useFrame(listener: (frame: Frame) => void): void {
  useListener(usePlayer().frameListeners, listener);
}

/** Join the names whose value is true into a `class` attribute. */
export function joinClasses(base: string, conditional: Record<string, boolean>): string {
  return [base, ...Object.keys(conditional).filter((name) => conditional[name])].join(" ");
}
