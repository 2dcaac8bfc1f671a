import { formatMessage } from "../text/format.ts";
import { useScreen } from "./screen_context.ts";

/** Opens the outline's screen `screenId`. */
export function ReviewButton({ screenId }: { screenId: string }) {
  const { screen, openScreen } = useScreen();
  const link = screen.outline.flatMap((part) => part.screens).find(({ id }) => id === screenId);
  return (
    <button type="button" class="inline" onClick={() => openScreen(screenId)}>
      {formatMessage("Review: {title}", { title: link?.title ?? "" })}
    </button>
  );
}
