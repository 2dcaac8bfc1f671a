// Evaluates scenes with the player's own modules, for `evaluate_scenes` in tests/support.py.
// The input is a JSON list of [scene, tick, variables].
import { readFileSync } from "node:fs";
import { type Cursor, getValue } from "../src/expression/frame.ts";
import { ExpressionGraph, type Variables } from "../src/expression/graph.ts";
import type { ExpressionNode, NodeReference, Scene, Text } from "../src/protocol.ts";
import { formatText } from "../src/text/template.ts";

type Request = [scene: Scene & { nodes: ExpressionNode[] }, tick: number, variables: Variables];

const TEXT_KEYS = ["text", "tone", "title", "label", "preview_text", "hover_text"];

function isTextSlot(part: unknown): boolean {
  return (
    typeof part === "object" && part !== null && "kind" in part && (part.kind === "number" || part.kind === "branch")
  );
}

/** Replace each expression in `part` with its number, and each text with its string. */
function evaluatePart(part: unknown, cursor: Cursor, key = ""): unknown {
  if (typeof part !== "object" || part === null) return part;
  if ("node" in part) return getValue(part as NodeReference, cursor);
  if (!Array.isArray(part)) {
    return Object.fromEntries(Object.entries(part).map(([name, value]) => [name, evaluatePart(value, cursor, name)]));
  }
  if (part.some(isTextSlot) || TEXT_KEYS.includes(key)) return formatText(part as Text, cursor);
  return part.map((item) => evaluatePart(item, cursor, key === "cells" ? "text" : ""));
}

const requests: Request[] = JSON.parse(readFileSync(0, "utf-8"));
const results = requests.map(([{ nodes, ...scene }, tick, variables]) => {
  const graph = new ExpressionGraph(nodes);
  graph.setVariables(variables);
  return evaluatePart(scene, { graph, position: scene.timeline?.ticks.findLastIndex((other) => other <= tick) ?? 0 });
});
process.stdout.write(JSON.stringify(results));
