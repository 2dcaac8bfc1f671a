import { IS_PHONE } from "../browser/media.ts";
import { saveClip } from "../capture/clip.ts";
import { savePng } from "../capture/screenshot.ts";
import type { Player } from "../player.ts";
import type { ActionValue } from "../protocol.ts";

/** The actions that the player handles itself. Any other action goes to the backend. */
export const COMMANDS: Record<string, (player: Player, value: ActionValue) => void> = {
  link(player) {
    player.playhead.pause();
    player.runWhenIdle(() => player.shareLink.copySceneLink());
  },
  picture: (player) => player.runWhenIdle(() => savePng(player)),
  clip: (player) => player.runWhenIdle(() => saveClip(player)),
  // The last tick means "play from the start", and any other means "open paused at this tick".
  "add-scene": ({ playhead, backend }) =>
    backend.sendAction("add-scene", playhead.isPlaying ? playhead.lastTick : playhead.tick, true),
  "open-plotly"({ playhead, quiz, colorScheme, backend }) {
    playhead.pause();
    const display = { is_answered: !quiz.isOpen, theme: colorScheme.scheme, is_narrow: IS_PHONE.matches };
    backend.sendAction("open-plotly", JSON.stringify(display), true);
  },
  speed({ playhead }, speed) {
    playhead.speed = Number(speed);
  },
  theme(player, preference) {
    player.colorScheme.savePreference(String(preference));
    player.refresh();
  },
  zoom(player, factor) {
    for (const chart of player.panels.charts) chart.zoomBy(Number(factor));
    player.requestDraw();
  },
};
