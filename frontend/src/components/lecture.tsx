import { useLayoutEffect, useRef } from "preact/hooks";
import { setText } from "../browser/dom.ts";
import type { LectureProgress } from "../protocol.ts";
import { formatMessage } from "../text/format.ts";
import { useFrame, usePlayer } from "./hooks.ts";
import { ClassSummary, RoomButton, StudentBar } from "./live_room.tsx";

export function LectureBar({ progress }: { progress: LectureProgress }) {
  const { live } = usePlayer().backend;
  return live?.student.update ? <StudentBar live={live} progress={progress} /> : <NavigationBar progress={progress} />;
}

function NavigationBar({ progress: { number, titles } }: { progress: LectureProgress }) {
  const player = usePlayer();
  const { lecture, quiz, backend } = player;
  const isPresenting = player.page.chrome.is_presenting;
  const selectRef = useRef<HTMLSelectElement>(null);
  const hintRef = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    if (selectRef.current && !backend.isPending("turn")) selectRef.current.value = String(number);
  });
  useFrame(() => {
    const slots = { backward: lecture.getBackwardCommand().label, forward: lecture.getForwardCommand().label };
    setText(hintRef.current, formatMessage("Keys: ← {backward}, → {forward}", slots));
  });
  return (
    <div class="lecture-bar" role="group" aria-label="The lesson">
      <button type="button" disabled={number === 1 && !lecture.isSummaryOpen} onClick={() => lecture.moveBy(-1)}>
        Previous scene
      </button>
      <select
        ref={selectRef}
        aria-label="Scenes"
        onChange={(event) => lecture.openSlide(Number(event.currentTarget.value))}
      >
        {titles.map((title, i) => (
          <option key={i} value={i + 1}>
            {formatMessage("{number} of {count}: {title}", { number: i + 1, count: titles.length, title })}
          </option>
        ))}
      </select>
      <button
        type="button"
        class={quiz.isOpen ? undefined : "primary"}
        disabled={lecture.isSummaryOpen}
        onClick={() => lecture.moveBy(1)}
      >
        Next scene
      </button>
      <span ref={hintRef} class="key-hint" />
      {backend.live?.lecturer.state?.is_presenting_class && <RoomButton live={backend.live} />}
      <button
        type="button"
        class="subtle present"
        onClick={() => player.dispatchAction("present", isPresenting ? "0" : "1")}
      >
        {isPresenting ? "Stop presenting" : "Present"}
      </button>
      {backend.hasServer && (
        <button type="button" class="subtle" onClick={() => player.dispatchAction("leave")}>
          Leave
        </button>
      )}
    </div>
  );
}

export function LectureSummary({ progress: { titles } }: { progress: LectureProgress }) {
  const { lecture, backend } = usePlayer();
  if (backend.live?.lecturer.state?.is_presenting_class) return <ClassSummary />;
  const scores = Object.entries(lecture.scores);
  const missedNumbers = scores.filter(([, isCorrect]) => !isCorrect).map(([number]) => Number(number));
  let template = "You made no predictions this time. Start again to try them.";
  if (missedNumbers.length)
    template = "Your predictions: {correct} right out of {total}. These scenes are worth another look:";
  else if (scores.length)
    template = "Your predictions: {correct} right out of {total}. None of them needs another look.";
  return (
    <div class="lecture-summary stack" role="status">
      <h1>The end of the lesson</h1>
      <p class="strong">
        {formatMessage(template, { correct: scores.length - missedNumbers.length, total: scores.length })}
      </p>
      <div class="row">
        {missedNumbers.map((number) => (
          <button key={number} type="button" onClick={() => lecture.openSlide(number)}>
            {formatMessage("Scene {number}: {title}", { number, title: titles[number - 1] })}
          </button>
        ))}
      </div>
      <div>
        <button type="button" onClick={() => lecture.restartLecture()}>
          Start again
        </button>
      </div>
    </div>
  );
}
