import { useLayoutEffect, useRef } from "preact/hooks";
import { usePlayer } from "./hooks.ts";
import { WidgetList } from "./widgets.tsx";

/** The tabs of a page. If they are wider than the screen, the row scrolls to the current one. */
export function ViewLinks() {
  const { view_id: viewId, view_links: links } = usePlayer().page.chrome;
  const ref = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const row = ref.current;
    const current = row?.querySelector<HTMLElement>("[aria-current]");
    if (row && current) row.scrollLeft = current.offsetLeft - (row.clientWidth - current.offsetWidth) / 2;
  }, [viewId]);
  return (
    <nav ref={ref} class="views" aria-label="Views">
      <WidgetList widgets={links} />
    </nav>
  );
}
