import { usePlayer } from "./hooks.ts";

/** With no server, this replaces what Python said about the saved run once a setting has been changed. */
export function ChangedRunNotice() {
  const { preview } = usePlayer();
  return (
    <p class="changed-run plain">
      You have changed the run, so its saved explanation is hidden.{" "}
      <button type="button" class="inline" onClick={() => preview.discardValues()}>
        Restore the saved run
      </button>
    </p>
  );
}
