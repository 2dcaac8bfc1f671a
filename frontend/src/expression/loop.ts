import type { ExpressionNode } from "../protocol.ts";
import { compileProgram, executeInstructions, type Program } from "./program.ts";

/** A traced loop, compiled once and run for each change of its inputs. */
export class Loop {
  readonly stateSize: number;
  private readonly counter: number;
  private readonly variables: number[];
  private readonly initialValues: number[];
  private readonly nextValues: number[];
  private readonly state: Float64Array;
  private readonly body: Program;
  private readonly readsCounter: boolean;

  /** @param args Node indices: the step counter, then the state's variables, its initial values and its next values. */
  constructor(nodes: ExpressionNode[], [counter, ...stateArgs]: number[]) {
    const size = stateArgs.length / 3;
    const [variables, initialValues, nextValues] = [0, 1, 2].map((k) => stateArgs.slice(k * size, (k + 1) * size));
    this.stateSize = size;
    this.counter = counter;
    this.variables = variables;
    this.initialValues = initialValues;
    this.nextValues = nextValues;
    this.state = new Float64Array(size);
    this.body = compileProgram(nodes, [counter, ...variables], nextValues);
    this.readsCounter =
      nextValues.includes(counter) || nodes.some(({ op, args }) => op !== "loop" && args?.includes(counter));
  }

  /**
   * Write the state after each of `steps` (ascending). `results` has one array for each component of the state.
   *
   * @param evaluateNode Returns the value of a node that does not depend on the loop's variables.
   */
  run(steps: Float64Array, results: Float64Array[], evaluateNode: (index: number) => number): void {
    const { stateSize, counter, variables, nextValues, state, body, readsCounter } = this;
    const { instructions, registers } = body;
    for (const index of body.inputs) registers[index] = evaluateNode(index);
    state.set(this.initialValues.map(evaluateNode));
    let iteration = 0;
    // The remaining iterations are skipped once one of them maps the state to itself.
    let isFixedPoint = false;
    for (let frame = 0; frame < steps.length; frame++) {
      for (; iteration < steps[frame] && !isFixedPoint; iteration++) {
        registers[counter] = iteration;
        for (let j = 0; j < stateSize; j++) registers[variables[j]] = state[j];
        executeInstructions(instructions, registers);
        isFixedPoint = !readsCounter;
        for (let j = 0; j < stateSize; j++) {
          const next = registers[nextValues[j]];
          isFixedPoint &&= Object.is(next, state[j]);
          state[j] = next;
        }
      }
      for (let j = 0; j < stateSize; j++) results[j][frame] = state[j];
    }
  }
}
