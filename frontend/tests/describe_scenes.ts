// Describes each chart with the player's own modules, for tests/lessons/test_descriptions.py.
// The input is a JSON list of [scene, tick, variables].
import { readFileSync } from "node:fs";
import { describePlot } from "../src/accessibility/description.ts";
import { ExpressionGraph, type Variables } from "../src/expression/graph.ts";
import { EMPTY_TIMELINE } from "../src/playback/playhead.ts";
import type { ExpressionNode, Scene } from "../src/protocol.ts";

type Request = [scene: Scene & { nodes: ExpressionNode[] }, tick: number, variables: Variables];

const requests: Request[] = JSON.parse(readFileSync(0, "utf-8"));
const results = requests.map(([scene, tick, variables]) => {
  const graph = new ExpressionGraph(scene.nodes);
  graph.setVariables(variables);
  const timeline = scene.timeline ?? EMPTY_TIMELINE;
  const position = timeline.ticks.findLastIndex((other) => other <= tick);
  const frame = { graph, timeline, position, showsFuture: variables.answered !== 0 };
  return scene.panels.flatMap((panel) => (panel.kind === "card" ? [] : describePlot(panel, scene.runs, frame)));
});
process.stdout.write(JSON.stringify(results));
