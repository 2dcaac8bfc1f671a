import { useLayoutEffect, useRef } from "preact/hooks";
import type { DisplayedLink } from "../input/share_link.ts";
import { usePlayer } from "./hooks.ts";

export function ShareLinkView({ link }: { link: DisplayedLink }) {
  const player = usePlayer();
  const { shareLink } = player;
  const inputRef = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => inputRef.current?.select(), [link]);
  return (
    <div class="share-link row">
      <input ref={inputRef} type="text" readOnly aria-label="Link to this scene" value={link.url} />
      {link.offersPoints && (
        <label class="toggle">
          <input
            type="checkbox"
            checked={shareLink.includesPoints}
            onChange={(event) => {
              shareLink.includesPoints = event.currentTarget.checked;
              player.dispatchAction("link");
            }}
          />
          Put my points in the link
        </label>
      )}
      <span role="status">{link.status}</span>
      <button
        type="button"
        onClick={() => {
          shareLink.close();
          player.focus.restoreFocus();
        }}
      >
        Close
      </button>
    </div>
  );
}
