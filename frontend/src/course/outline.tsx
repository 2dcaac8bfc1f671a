import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { usePlayer } from "../components/hooks.ts";
import { WidgetList } from "../components/widgets.tsx";
import { PROGRESS } from "./progress.ts";
import { useScreen } from "./screen_context.ts";

/** A modal dialog that lists every screen, and holds the course's settings. */
export function Outline({ onClose }: { onClose(): void }) {
  const player = usePlayer();
  const { screen, openScreen } = useScreen();
  const ref = useRef<HTMLDialogElement>(null);
  const [isConfirming, setConfirming] = useState(false);
  useLayoutEffect(() => {
    ref.current?.showModal();
    ref.current?.querySelector<HTMLElement>("[aria-current]")?.focus();
  }, []);

  const selectScreen = (id: string) => {
    ref.current?.close();
    if (id !== screen.id) openScreen(id);
  };
  const clearProgress = () => {
    PROGRESS.clearProgress();
    player.preview.discardValues();
    selectScreen(screen.outline[0].screens[0].id);
  };
  let number = 0;
  return (
    <dialog ref={ref} class="outline" aria-label="Contents" onClose={onClose}>
      <div class="outline-header">
        <h2>Contents</h2>
        <button type="button" onClick={() => ref.current?.close()}>
          Close
        </button>
      </div>
      <div class="parts">
        {screen.outline.map((part, i) => (
          <section key={part.title}>
            <h3>{part.title}</h3>
            {part.screens.map(({ id, title }) => (
              <button
                key={id}
                type="button"
                aria-current={id === screen.id || undefined}
                onClick={() => selectScreen(id)}
              >
                <span>{++number}</span> {title}
                {PROGRESS.readRecord(id).isSolved && (
                  <b role="img" aria-label="solved">
                    ✓
                  </b>
                )}
              </button>
            ))}
            {i === screen.outline.length - 1 && (
              <button type="button" onClick={() => selectScreen(screen.first_quiz_id)}>
                <span /> Quiz
              </button>
            )}
          </section>
        ))}
      </div>
      <div class="row">
        <WidgetList widgets={screen.tools} />
        <button type="button" onClick={isConfirming ? clearProgress : () => setConfirming(true)}>
          {isConfirming ? "Yes, delete all my answers" : "Start again"}
        </button>
      </div>
      <p class="quiet">
        {PROGRESS.isPersistent
          ? "Your answers are stored only in this browser."
          : "This browser would not store your answers, so a reload will lose them."}
      </p>
    </dialog>
  );
}
