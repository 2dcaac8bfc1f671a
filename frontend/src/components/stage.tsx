import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { setAttribute } from "../browser/dom.ts";
import type { GridLayout } from "../charts/grid_layout.ts";
import { getValue } from "../expression/frame.ts";
import type { RunValues } from "../protocol.ts";
import { ChangedRunNotice } from "./changed_run.tsx";
import { DisclosureButton } from "./disclosure.tsx";
import { joinClasses, useListener, usePlayer } from "./hooks.ts";
import { LectureBar, LectureSummary } from "./lecture.tsx";
import { Notices } from "./notices.tsx";
import { PanelList } from "./panels.tsx";
import { QuizView } from "./quiz.tsx";
import { ShareLinkView } from "./share_link.tsx";
import { EquationView, TextElement } from "./text.tsx";
import { Transport } from "./transport.tsx";
import { ViewLinks } from "./view_links.tsx";
import { isWidgetShown, WidgetList } from "./widgets.tsx";

/** The part of a page that fits one screen: the title, the panels, the controls and the verdict. */
export function Stage({ layout }: { layout: GridLayout }) {
  const { page, playhead, quiz, lecture, preview, panels, shareLink, dataListeners } = usePlayer();
  const { scene, chrome } = page;
  const ref = useRef<HTMLDivElement>(null);
  useListener(dataListeners, ({ timeline }) =>
    setAttribute(ref.current, "data-step", String(Math.floor(playhead.tick / timeline.ticks_per_step))),
  );
  const classes = {
    "fills-screen": layout.hasFlexibleRow,
    previewing: preview.isActive,
    "shows-summary": lecture.isSummaryOpen,
  };
  const showsQuiz = quiz.question && (quiz.isOpen || quiz.question.explanation);
  return (
    <div
      ref={ref}
      class={joinClasses("stage", classes)}
      data-testid="stage"
      data-quiz={showsQuiz ? quiz.phase : undefined}
    >
      <div class="title-bar">
        <div class="title">
          <h1 tabIndex={-1}>{chrome.title}</h1>
          <EquationView text={chrome.formula} />
        </div>
        <div class="tools row">
          <WidgetList widgets={chrome.tools} />
        </div>
      </div>
      {shareLink.link && <ShareLinkView link={shareLink.link} />}
      <p class="idea">{chrome.idea}</p>
      <ViewLinks />
      <Notices />
      {quiz.question && <QuizView question={quiz.question} />}
      <div ref={panels.elementRef} class="panels" style={layout.style}>
        <PanelList areas={layout.areas} isPlaced />
      </div>
      <ControlBar />
      <Feedback />
      <div class="notes">
        {scene.notes.map((note, i) => (
          <p key={i}>{note}</p>
        ))}
      </div>
      {lecture.progress && lecture.isSummaryOpen && <LectureSummary progress={lecture.progress} />}
      {lecture.progress && <LectureBar progress={lecture.progress} />}
      <RunDataList />
    </div>
  );
}

function ControlBar() {
  const player = usePlayer();
  const { timeline, controls, extra_controls: extraControls } = player.page.scene;
  const [isExpanded, setExpanded] = useState(false);
  const extraControlsRef = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (isExpanded) extraControlsRef.current?.scrollIntoView({ block: "nearest" });
  }, [isExpanded]);
  const hasExtraControls = extraControls.some((widget) => isWidgetShown(player, widget));
  return (
    <>
      <div class="control-bar">
        {timeline && <Transport />}
        <div class="controls">
          <WidgetList widgets={controls} />
        </div>
        {hasExtraControls && <DisclosureButton label="More" isOpen={isExpanded} onToggle={setExpanded} />}
      </div>
      <div ref={extraControlsRef} class="extra-controls row" hidden={!isExpanded}>
        <WidgetList widgets={extraControls} />
      </div>
    </>
  );
}

function Feedback() {
  const { page, preview, fields, backend } = usePlayer();
  const { withholdingMessage } = fields;
  const { readouts, verdicts, preview_text: previewText } = page.scene;
  return (
    <div class="feedback">
      <div class="readouts">
        <WidgetList widgets={readouts} />
      </div>
      <div class="messages">
        <div class="verdicts" role="status">
          {withholdingMessage && verdicts.length ? (
            <p class="plain">{withholdingMessage}</p>
          ) : (
            <WidgetList widgets={verdicts} />
          )}
        </div>
        {preview.isActive && (
          <div class="preview-text">
            <TextElement tag="p" text={previewText} tone="plain" />
            {!backend.hasServer && <ChangedRunNotice />}
          </div>
        )}
      </div>
    </div>
  );
}

/** Each run's values at full precision, for programs that read the page. */
export function RunDataList() {
  return (
    <div hidden>
      {usePlayer().page.scene.runs.map((run, i) => (
        <RunData key={i} run={run} />
      ))}
    </div>
  );
}

function RunData({ run }: { run: RunValues }) {
  const ref = useRef<HTMLElement>(null);
  useListener(usePlayer().dataListeners, (frame) => {
    for (const key of ["theta0", "theta1", "cost"] as const)
      setAttribute(ref.current, `data-${key}`, String(getValue(run[key], frame)));
  });
  return <i ref={ref} data-run={run.name} />;
}
