import type { Frame } from "../expression/frame.ts";

/** A frame of the timeline at which a step is complete. */
export interface Step {
  frameIndex: number;
  number: number;
}

/** Return the steps that a chart shows at `frame`. While a question is open, those after the playhead are hidden. */
export function listShownSteps({ timeline, position, showsFuture }: Frame): Step[] {
  const steps: Step[] = [];
  for (const [frameIndex, tick] of timeline.ticks.entries()) {
    if (!showsFuture && frameIndex > position) break;
    if (tick % timeline.ticks_per_step === 0) steps.push({ frameIndex, number: tick / timeline.ticks_per_step });
  }
  return steps;
}
