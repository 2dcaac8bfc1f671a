import { useLayoutEffect, useRef } from "preact/hooks";
import { usePlayer } from "./hooks.ts";
import { WidgetList } from "./widgets.tsx";

/** A notice with a button asks a question, so it is scrolled into view and gets the focus when it appears. */
export function Notices() {
  const { notices } = usePlayer().page.chrome;
  const ref = useRef<HTMLDivElement>(null);
  const previousQuestion = useRef("");
  useLayoutEffect(() => {
    const question = ref.current?.querySelector("button") ? ref.current.textContent : "";
    if (question && question !== previousQuestion.current) {
      ref.current?.focus({ preventScroll: true });
      ref.current?.scrollIntoView({ block: "nearest" });
    }
    previousQuestion.current = question;
  });
  return (
    <div ref={ref} class="notices stack" tabIndex={-1}>
      <WidgetList widgets={notices} />
    </div>
  );
}
