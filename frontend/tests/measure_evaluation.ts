// Measures the CPU time that the evaluator needs for one frame of a drag, for benchmarks/evaluator.py.
// The input is [payload, the name of the dragged variable] as JSON. The output is in milliseconds.
import { readFileSync } from "node:fs";
import { getValue } from "../src/expression/frame.ts";
import { ExpressionGraph } from "../src/expression/graph.ts";
import type { PagePayload, Path, Value } from "../src/protocol.ts";

const FRAME_COUNT = 120;

/** Add the coordinates of each path in `part` to `series`, and every other expression to `scalars`. */
function collectValues(part: unknown, series: Value[], scalars: Value[]): void {
  if (typeof part !== "object" || part === null) return;
  if ("node" in part) scalars.push(part as Value);
  else if ("kind" in part && part.kind === "path") {
    const { x, y, visibility, label } = part as Path;
    series.push(x, y);
    collectValues([visibility, label], series, scalars);
  } else for (const child of Object.values(part)) collectValues(child, series, scalars);
}

function measureDrag({ nodes, scene }: PagePayload, name: string): number {
  const [series, scalars]: Value[][] = [[], []];
  collectValues({ ...scene, gestures: null }, series, scalars);
  const cursor = { graph: new ExpressionGraph(nodes), position: 0 };
  const initial = nodes.find((node) => node.name === name)?.precomputed as number;
  const start = process.cpuUsage();
  for (let frame = 0; frame < FRAME_COUNT; frame++) {
    cursor.graph.setVariables({ [name]: (initial || 1) * (1 - frame / 500), previewing: 1 });
    for (const value of scalars) getValue(value, cursor);
    for (const value of series) cursor.graph.evaluate(value);
  }
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000 / FRAME_COUNT;
}

const drag: [PagePayload, string] = JSON.parse(readFileSync(0, "utf-8"));
process.stdout.write(String(measureDrag(...drag)));
