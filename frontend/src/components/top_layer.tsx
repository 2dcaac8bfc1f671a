import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/**
 * Keeps a student's poll usable above Streamlit's "Connection error" dialog, which no option turns off. That dialog
 * makes the page inert, and only a modal `dialog` element is exempt. At other times the element has no box.
 */
export function TopLayer({ children }: { children: ComponentChildren }) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const updateLayer = () => {
      const dialog = ref.current as HTMLDialogElement;
      if (document.querySelector("[role=dialog]")) dialog.showModal();
      else dialog.close();
      dialog.role = dialog.open ? null : "none";
    };
    const observer = new MutationObserver(updateLayer);
    observer.observe(document.body, { childList: true });
    updateLayer();
    return () => observer.disconnect();
  }, []);
  return (
    <dialog ref={ref} class="top-layer">
      <p class="ask">
        The connection is lost. You can still answer, and your answer is sent when it returns. Tap here to see the
        scene.
      </p>
      {children}
    </dialog>
  );
}
