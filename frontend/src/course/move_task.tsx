import { useLayoutEffect, useRef } from "preact/hooks";
import { useFrame, usePlayer } from "../components/hooks.ts";
import { WidgetList } from "../components/widgets.tsx";
import { getValue } from "../expression/frame.ts";
import type { Player } from "../player.ts";
import type { MoveTask } from "../protocol.ts";
import { formatMessage } from "../text/format.ts";
import { formatText } from "../text/template.ts";
import { Prose } from "./glossary.tsx";
import { HINT_LEVEL, SOLUTION_LEVEL } from "./grading.ts";
import { useScreen } from "./screen_context.ts";

/** Whether the learner steps through the scene's timeline. Otherwise it stays at its last tick. */
function isStepped({ page: { scene } }: Player): boolean {
  return scene.timeline !== null && !scene.timeline.opens_at_end;
}

/** Set the scene's variables and its tick, as the learner's moves would. */
export function applyMove(player: Player, values: Record<string, number>, tick: number): void {
  if (Object.keys(values).length) player.preview.previewSettings(values);
  if (isStepped(player)) player.playhead.seek(tick);
}

/** Each move is saved when it ends, and the response is to the saved move. */
export function MoveTaskView({ task }: { task: MoveTask }) {
  const player = usePlayer();
  const { record, updateRecord } = useScreen();
  const { preview, playhead } = player;
  const responseRef = useRef<HTMLDivElement>(null);
  const response = useRef({ text: "", isGoalMet: false });
  const isRestored = useRef(false);

  // After this, the record follows the player.
  useLayoutEffect(() => {
    applyMove(player, record.values, record.tick);
    isRestored.current = true;
  }, []);
  useLayoutEffect(() => {
    if (record.helpLevel) responseRef.current?.scrollIntoView({ block: "nearest" });
  }, [record.helpLevel]);

  useFrame((frame) => {
    if (preview.isDragging || !isRestored.current) return;
    const move = { values: { ...preview.values }, tick: isStepped(player) ? playhead.tick : 0 };
    const hasMoved = preview.isActive || move.tick > 0;
    const isGoalMet = hasMoved && getValue(task.is_goal_met, frame) > 0;
    const text = hasMoved ? formatText(isGoalMet ? task.conclusion : task.feedback, frame) : "";
    const isSaved = JSON.stringify(move) === JSON.stringify({ values: record.values, tick: record.tick });
    if (isSaved && text === response.current.text) return;
    response.current = { text, isGoalMet };
    updateRecord({ ...move, isSolved: record.isSolved || isGoalMet });
  });

  const { text, isGoalMet } = response.current;
  const template = isGoalMet && record.helpLevel < SOLUTION_LEVEL ? "Right. {text}" : "{text}";
  return (
    <>
      <Prose text={task.prompt} tone="prompt" />
      <div class="row move-controls">
        <WidgetList widgets={player.page.scene.controls} />
        {isStepped(player) && (
          <>
            <button type="button" class={record.isSolved ? undefined : "primary"} onClick={() => playhead.stepBy(1)}>
              Take one step
            </button>
            <button type="button" onClick={() => playhead.seek(0)}>
              Restart
            </button>
          </>
        )}
      </div>
      <div ref={responseRef} class="response reserved" role="status">
        {text && <Prose text={formatMessage(template, { text })} tone={isGoalMet ? "good" : "plain"} />}
        {!isGoalMet && record.helpLevel >= HINT_LEVEL && <Prose text={task.hint} tone="ask" />}
      </div>
    </>
  );
}
