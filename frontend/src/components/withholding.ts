import { findTextFields } from "../input/rejected_fields.ts";
import type { Player } from "../player.ts";
import type { Widget } from "../protocol.ts";

/**
 * Whether to hide a panel, or with `index` equal to the panel count, the article. While a field holds rejected text,
 * whatever follows the result of a check is about other data. A part that has such a field stays visible.
 */
export function isPartWithheld({ page: { scene }, fields: { rejected } }: Player, index: number): boolean {
  if (!rejected.getFirstRejectedField()) return false;
  const followsResult = scene.panels
    .slice(0, index)
    .some((panel) => panel.kind === "card" && hasResult(panel.children));
  return (
    followsResult &&
    !findTextFields(scene.panels[index] ?? scene.article).some(({ action }) => rejected.getRejection(action))
  );
}

function hasResult(widgets: Widget[]): boolean {
  return widgets.some(
    (widget) => widget.kind === "group" && (widget.rejected_field_text || hasResult(widget.children)),
  );
}
