import { copyToClipboard } from "../browser/dom.ts";
import type { Player } from "../player.ts";

export interface DisplayedLink {
  url: string;
  /** The tick that the link opens at. The link is hidden when the playhead leaves it. */
  tick: number;
  offersPoints: boolean;
  status: string;
}

/** Copies a link, and displays it too, because the clipboard may be unavailable. */
export class ShareLinkState {
  link: DisplayedLink | null = null;
  includesPoints = false;
  private readonly player: Player;

  constructor(player: Player) {
    this.player = player;
  }

  copySceneLink(): void {
    const { page, playhead, backend } = this.player;
    const { query, query_with_points: queryWithPoints, note } = page.chrome.share_link;
    const hasPoints = Boolean(queryWithPoints) && this.includesPoints;
    const ticksPerStep = playhead.timeline.ticks_per_step;
    const line = playhead.tick % ticksPerStep;
    const position = `&step=${Math.floor(playhead.tick / ticksPerStep)}${line ? `&line=${line}` : ""}`;
    const url = backend.getShareUrl((hasPoints ? queryWithPoints : query) + (page.scene.timeline ? position : ""));
    this.copyLink(url, hasPoints ? "" : note, Boolean(queryWithPoints));
  }

  async copyLink(url: string, note: string, offersPoints = false): Promise<void> {
    const link = { url, tick: this.player.playhead.tick, offersPoints, status: "" };
    this.link = link;
    this.player.render();
    link.status = `${(await copyToClipboard(url)) ? "Copied." : "Copy the selected link."} ${note}`;
    this.player.render();
  }

  close(): void {
    if (!this.link) return;
    this.link = null;
    this.player.render();
  }
}
