import type { ExpressionNode, Value } from "../protocol.ts";
import { decodeNumber, decodeSeries } from "./decoding.ts";
import { Loop } from "./loop.ts";
import { SCALAR_OPERATIONS, type ScalarOperation } from "./operations.ts";
import { compileProgram, executeInstructions, type Program } from "./program.ts";
import { solveLinearRecurrence } from "./recurrence.ts";
import { applyElementwise, getElement, type Series } from "./series.ts";

/** Variable values by name. `undefined` restores the value that Python used. */
export type Variables = Record<string, number | number[] | undefined>;

/** A node, with what has been computed for it. */
interface NodeState {
  readonly node: ExpressionNode;
  readonly args: NodeState[];
  /** The leaf whose array has as many frames as this node, or null if this node is one number. */
  shapeSource: NodeState | null;
  /** The number of overridden variables that the node depends on. Its precomputed value applies only at 0. */
  overrideCount: number;
  /** The value at every frame, if it has been computed since the last change. */
  series: Series | undefined;
  /** The value at one even frame and at one odd frame, since playback interpolates between neighbours. */
  evenFrame: number;
  evenValue: number;
  oddFrame: number;
  oddValue: number;
  /** Reused by each evaluation. A recurrence or a loop has one for each component of its state. */
  buffers: Float64Array[];
  compiled: Loop | Program | undefined;
}

/**
 * Evaluates the operations that Python traced, lazily and with a cache. A change of a variable invalidates only the
 * nodes that depend on it.
 */
export class ExpressionGraph {
  private readonly nodes: ExpressionNode[];
  private readonly states: NodeState[] = [];
  /** By variable name, the nodes that depend on it. Each list is built on first use. */
  private readonly dependents = new Map<string, NodeState[] | undefined>();
  private readonly overrides: Variables = {};

  constructor(nodes: ExpressionNode[]) {
    this.nodes = nodes;
    for (const node of nodes) {
      this.states.push(createState(node, this.states));
      if (node.name) this.dependents.set(node.name, undefined);
    }
  }

  hasVariable(name: string): boolean {
    return this.dependents.has(name);
  }

  setVariables(variables: Variables): void {
    for (const [name, value] of Object.entries(variables)) {
      const previous = this.overrides[name];
      if (value === previous || !this.hasVariable(name)) continue;
      this.overrides[name] = value;
      const countChange = Number(value !== undefined) - Number(previous !== undefined);
      for (const state of this.getDependents(name)) {
        state.overrideCount += countChange;
        state.series = undefined;
        state.evenFrame = state.oddFrame = -1;
      }
    }
  }

  /** Return `value` at every frame. An array is valid until the next `setVariables`, after which it is reused. */
  evaluate(value: Value): Series {
    if (typeof value === "number" || value === null) return decodeNumber(value);
    return this.evaluateSeries(this.states[value.node]);
  }

  /** Return `value` at one frame. Only a recurrence or a loop inside it is computed for the other frames too. */
  evaluateAt(value: Value, frameIndex: number): number {
    if (typeof value === "number" || value === null) return decodeNumber(value);
    return this.evaluateFrame(this.states[value.node], frameIndex);
  }

  private getDependents(name: string): NodeState[] {
    let dependents = this.dependents.get(name);
    if (!dependents) {
      const found = new Set<NodeState>();
      for (const state of this.states) {
        if (state.node.name === name || state.args.some((arg) => found.has(arg))) found.add(state);
      }
      dependents = [...found];
      this.dependents.set(name, dependents);
    }
    return dependents;
  }

  private evaluateSeries(state: NodeState): Series {
    state.series ??= this.computeSeries(state);
    return state.series;
  }

  private evaluateFrame(state: NodeState, frame: number): number {
    if (state.series !== undefined || !state.shapeSource || isStored(state)) {
      return getElement(this.evaluateSeries(state), frame);
    }
    if (frame % 2) {
      if (state.oddFrame !== frame) state.oddValue = this.computeFrame(state, frame);
      state.oddFrame = frame;
      return state.oddValue;
    }
    if (state.evenFrame !== frame) state.evenValue = this.computeFrame(state, frame);
    state.evenFrame = frame;
    return state.evenValue;
  }

  private computeFrame(state: NodeState, frame: number): number {
    const { node, args } = state;
    switch (node.op) {
      case "precomputed":
        return this.evaluateFrame(args[0], frame);
      case "take":
        return getElement(this.evaluateSeries(args[0]), this.evaluateFrame(args[1], frame));
      case "last": {
        const { shapeSource } = args[0];
        return this.evaluateFrame(args[0], shapeSource ? this.getFrameCount(shapeSource) - 1 : 0);
      }
      case "first_minimum":
        return this.runSearch(state, frame);
      default:
        return SCALAR_OPERATIONS[node.op as ScalarOperation](
          this.evaluateFrame(args[0], frame),
          args.length > 1 ? this.evaluateFrame(args[1], frame) : 0,
          args.length > 2 ? this.evaluateFrame(args[2], frame) : 0,
        );
    }
  }

  private computeSeries(state: NodeState): Series {
    const { node, args, shapeSource } = state;
    const { op, precomputed, name = "" } = node;
    if (precomputed !== undefined && !state.overrideCount) return decodeSeries(precomputed);
    if (op === "variable") {
      const value = this.overrides[name];
      return Array.isArray(value) ? new Float64Array(value) : (value as number);
    }
    if (op === "precomputed") return this.evaluateSeries(args[0]);
    if (op === "loop" || op === "linear_recurrence") return this.computeComponents(state);
    if (op === "component") {
      this.evaluateSeries(args[0]);
      const component = args[0].buffers[this.evaluateSeries(args[1]) as number];
      return shapeSource ? component : component[0];
    }
    if (!shapeSource) return this.computeFrame(state, 0);

    const [result] = prepareBuffers(state, 1, this.getFrameCount(shapeSource));
    if (op in SCALAR_OPERATIONS) {
      const operands = args.map((arg) => this.evaluateSeries(arg));
      applyElementwise(op as ScalarOperation, operands, result);
    } else for (let frame = 0; frame < result.length; frame++) result[frame] = this.computeFrame(state, frame);
    return result;
  }

  /** Fill the buffers of a recurrence or a loop, and return the first. */
  private computeComponents(state: NodeState): Series {
    const { node, args } = state;
    const stepCounts = this.evaluateSeries(args[0]);
    const steps = typeof stepCounts === "number" ? Float64Array.of(stepCounts) : stepCounts;
    if (node.op === "loop") {
      state.compiled ??= new Loop(this.nodes, node.args?.slice(1) ?? []);
      const loop = state.compiled as Loop;
      const results = prepareBuffers(state, loop.stateSize, steps.length);
      loop.run(steps, results, (index) => this.evaluateFrame(this.states[index], 0));
    } else {
      const coefficients = args.slice(1).map((arg) => this.evaluateSeries(arg) as number);
      const size = Math.floor(Math.sqrt(coefficients.length));
      solveLinearRecurrence(coefficients, steps, prepareBuffers(state, size, steps.length));
    }
    return state.buffers[0];
  }

  /** Evaluate a `first_minimum` that is not inside a loop. */
  private runSearch(state: NodeState, frame: number): number {
    const index = this.states.indexOf(state);
    state.compiled ??= compileProgram(this.nodes, [], [index]);
    const { instructions, registers, inputs } = state.compiled as Program;
    for (const input of inputs) registers[input] = this.evaluateFrame(this.states[input], frame);
    executeInstructions(instructions, registers);
    return registers[index];
  }

  private getFrameCount(shapeSource: NodeState): number {
    return (this.evaluateSeries(shapeSource) as Float64Array).length;
  }
}

function createState(node: ExpressionNode, earlierStates: NodeState[]): NodeState {
  const args = node.args?.map((index) => earlierStates[index]) ?? [];
  const state: NodeState = {
    node,
    args,
    shapeSource: null,
    overrideCount: 0,
    series: undefined,
    evenFrame: -1,
    evenValue: NaN,
    oddFrame: -1,
    oddValue: NaN,
    buffers: [],
    compiled: undefined,
  };
  state.shapeSource = findShapeSource(state);
  return state;
}

function findShapeSource(state: NodeState): NodeState | null {
  const { node, args } = state;
  if (node.op === "last") return null;
  if (node.op === "loop") return args[0].shapeSource;
  if (node.op === "take") return args[1].shapeSource;
  if (args.length) return args.find((arg) => arg.shapeSource)?.shapeSource ?? null;
  return Array.isArray(node.precomputed) || typeof node.precomputed === "string" ? state : null;
}

/** Whether the node's frames come from an array, so that one frame costs as much as all of them. */
function isStored({ node, overrideCount }: NodeState): boolean {
  return node.op === "component" || node.op === "variable" || (node.precomputed !== undefined && !overrideCount);
}

function prepareBuffers(state: NodeState, count: number, length: number): Float64Array[] {
  if (state.buffers[0]?.length !== length)
    state.buffers = Array.from({ length: count }, () => new Float64Array(length));
  return state.buffers;
}
