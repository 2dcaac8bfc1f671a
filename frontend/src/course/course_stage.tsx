import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { setAttribute } from "../browser/dom.ts";
import { joinClasses, useFrame, usePlayer } from "../components/hooks.ts";
import { Notices } from "../components/notices.tsx";
import { PanelList } from "../components/panels.tsx";
import { RunDataList } from "../components/stage.tsx";
import { useForceUpdate } from "../components/use_force_update.ts";
import { WidgetList } from "../components/widgets.tsx";
import type { CourseScreen } from "../protocol.ts";
import { formatMessage } from "../text/format.ts";
import { findChartEntryId } from "./chart_symbols.ts";
import { activateEntries, Definition, LinkedText, Prose } from "./glossary.tsx";
import { HINT_LEVEL, SOLUTION_LEVEL } from "./grading.ts";
import { applyMove, MoveTaskView } from "./move_task.tsx";
import { NumberTaskView } from "./number_task.tsx";
import { Outline } from "./outline.tsx";
import { PROGRESS } from "./progress.ts";
import { QuizResults } from "./quiz_results.tsx";
import { ScreenContext, type ScreenState, useScreen } from "./screen_context.ts";

/** One screen of the course. It is mounted again for each screen. */
export function CourseStage({ screen }: { screen: CourseScreen }) {
  const player = usePlayer();
  const { scene } = player.page;
  const ref = useRef<HTMLDivElement>(null);
  const forceUpdate = useForceUpdate();
  const [openEntryId, setOpenEntryId] = useState<string>();
  const [isOutlineOpen, setOutlineOpen] = useState(false);
  const { task, quiz, glossary } = screen;
  const record = PROGRESS.readRecord(screen.id);
  const state: ScreenState = {
    screen,
    record,
    updateRecord(changes) {
      PROGRESS.updateRecord(screen.id, changes);
      forceUpdate();
    },
    openScreen(id) {
      const resumesQuiz = id === screen.first_quiz_id && !quiz;
      player.dispatchAction("screen", (resumesQuiz && PROGRESS.readProgress().quizId) || id);
    },
  };

  useLayoutEffect(() => {
    if (screen.previous_id) PROGRESS.updateProgress({ lastScreen: { id: screen.id, title: screen.title } });
    if (quiz) PROGRESS.updateProgress({ quizId: quiz.items[0].id });
  }, [screen, quiz]);
  useLayoutEffect(() => {
    const highlights = glossary.map(({ id }) => [`highlight_${id}`, Number(id === openEntryId)]);
    const solved = Number(record.isSolved || record.helpLevel === SOLUTION_LEVEL);
    player.setVariables({ ...Object.fromEntries(highlights), solved });
    if (ref.current) activateEntries(ref.current, glossary, openEntryId);
  });
  useFrame(() => setAttribute(ref.current, "data-step", String(player.playhead.tick)));

  const toggleEntry = (event: Event) => {
    const target = event.target as Element;
    const id =
      target.closest("[data-entry]")?.getAttribute("data-entry") ??
      findChartEntryId(event as MouseEvent, player.panels.charts, glossary);
    // A click on a control closes the definition, which could cover the control's response.
    if (id || target.closest("input, button")) setOpenEntryId(id && id !== openEntryId ? id : undefined);
  };
  const handleKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Escape") setOpenEntryId(undefined);
    // A held Enter would go on from Check to Next screen, and skip the response.
    if (event.key === "Enter" && event.repeat) event.preventDefault();
    else if ((event.key === "Enter" || event.key === " ") && (event.target as Element).matches("[data-entry]")) {
      event.preventDefault();
      toggleEntry(event);
    }
  };

  const layout = player.panels.getLayout();
  const classes = { "has-charts": scene.panels.length > 0, "awaits-move": !Object.keys(record.values).length };
  return (
    <ScreenContext.Provider value={state}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: It handles the events of the glossary's buttons. */}
      <div
        ref={ref}
        class={joinClasses("stage course", classes)}
        data-testid="stage"
        data-screen={screen.id}
        onClick={toggleEntry}
        onKeyDown={handleKeyDown}
      >
        <div class="course-header">
          <TitleBar onOpenOutline={() => setOutlineOpen(true)} />
          <Notices />
          {!screen.previous_id && <ResumeButton />}
        </div>
        <div class="course-text stack">
          {quiz && !task && <QuizResults quiz={quiz} />}
          {screen.body.map((widget, i) =>
            widget.kind === "paragraph" && typeof widget.text === "string" ? (
              <Prose key={i} text={widget.text} tone={String(widget.tone)} />
            ) : (
              <WidgetList key={i} widgets={[widget]} />
            ),
          )}
          <Prose text={screen.formula_symbols} tone="formula-symbols" />
        </div>
        {scene.panels.length > 0 && (
          <div ref={player.panels.elementRef} class="panels" style={layout.style}>
            <PanelList areas={layout.areas} isPlaced />
          </div>
        )}
        <div class="course-task stack">
          {task?.kind === "number" && <NumberTaskView task={task} />}
          {task?.kind === "move" && <MoveTaskView task={task} />}
        </div>
        <div class="course-bar">
          <Definition entry={glossary.find(({ id }) => id === openEntryId)} onClose={() => setOpenEntryId(undefined)} />
          <NavigationButtons />
        </div>
        {isOutlineOpen && <Outline onClose={() => setOutlineOpen(false)} />}
        <RunDataList />
      </div>
    </ScreenContext.Provider>
  );
}

function TitleBar({ onOpenOutline }: { onOpenOutline(): void }) {
  const { screen } = useScreen();
  const { tools } = usePlayer().page.chrome;
  const links = screen.quiz?.items ?? screen.outline.flatMap((part) => part.screens);
  const slots = { number: links.findIndex(({ id }) => id === screen.id) + 1 || links.length, count: links.length };
  return (
    <>
      <div class="progress" style={{ "--fraction": slots.number / slots.count }} />
      <div class="title-bar">
        <h1 tabIndex={-1}>
          <LinkedText text={screen.title} isPlain />
        </h1>
        <WidgetList widgets={tools} />
        <button type="button" class="subtle disclosure-button" aria-haspopup="dialog" onClick={onOpenOutline}>
          <span class={screen.quiz ? undefined : "visually-hidden"}>Contents</span>
          {!screen.quiz && formatMessage(" {number} of {count}", slots)}
        </button>
      </div>
    </>
  );
}

function ResumeButton() {
  const { openScreen } = useScreen();
  const { lastScreen } = PROGRESS.readProgress();
  if (!lastScreen?.id) return null;
  return (
    <button type="button" class="resume" onClick={() => openScreen(lastScreen.id)}>
      {formatMessage("Continue from “{title}”", lastScreen)}
    </button>
  );
}

function NavigationButtons() {
  const player = usePlayer();
  const { screen, record, updateRecord, openScreen } = useScreen();
  const { task, quiz } = screen;
  const isFinished = !task || record.isSolved || record.helpLevel === SOLUTION_LEVEL;
  const showHelp = () => {
    updateRecord({ helpLevel: record.helpLevel + 1 });
    if (task?.kind === "move" && record.helpLevel === HINT_LEVEL) applyMove(player, task.solution, Infinity);
    if (record.helpLevel === HINT_LEVEL) player.stage?.querySelector<HTMLElement>(".next")?.focus();
  };
  return (
    <>
      <button
        type="button"
        class="previous"
        disabled={!screen.previous_id}
        onClick={() => openScreen(screen.previous_id)}
      >
        <span>Previous screen</span>
      </button>
      {!isFinished && !quiz && (
        <button type="button" class="help" onClick={showHelp}>
          {record.helpLevel ? (task.kind === "move" ? "Show me" : "Show the working") : "Hint"}
        </button>
      )}
      <button
        type="button"
        class={joinClasses("next", { primary: isFinished && Boolean(screen.next_id) })}
        disabled={!screen.next_id}
        onClick={() => openScreen(screen.next_id)}
      >
        Next screen
      </button>
    </>
  );
}
