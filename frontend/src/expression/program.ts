import type { ExpressionNode } from "../protocol.ts";
import { decodeSeries } from "./decoding.ts";
import { SCALAR_OPERATIONS, type ScalarFunction, type ScalarOperation } from "./operations.ts";

/** An opcode is an index into this list, which is in order of frequency. Any other operation is a call. */
const INLINED_OPERATIONS =
  "multiply add_product subtract_product add subtract take divide exp sqrt first_minimum".split(" ");

/** `target`, `a`, `b` and `c` are register indices, which equal node indices. */
interface Instruction {
  opcode: number;
  target: number;
  a: number;
  b: number;
  c: number;
  apply: ScalarFunction | null;
  /** The constant array of a `take`. */
  table: Float64Array | null;
  /** For a `first_minimum`, the instructions that compute the register `value` from the counter in register `c`. */
  search: { body: Instruction[]; value: number } | null;
}

/** The nodes between some variables and some outputs, compiled for a register machine so that they repeat quickly. */
export interface Program {
  instructions: Instruction[];
  registers: Float64Array;
  /** The registers to fill before it runs: the nodes that it reads and that do not depend on its variables. */
  inputs: Set<number>;
}

export function compileProgram(nodes: ExpressionNode[], variables: number[], outputs: number[]): Program {
  const inputs = new Set<number>();
  const tables: Float64Array[] = [];
  // Scope 0 is the program, and each search opens another. A node belongs to the innermost scope that it depends on.
  const scopes: Instruction[][] = [[]];
  const scopeMasks = new Map(variables.map((index) => [index, 1]));

  const compileOperands = (operands: number[]): number => operands.reduce((mask, j) => mask | compileNode(j), 0);
  const addInputs = (operands: number[]) => {
    for (const j of operands) if (!scopeMasks.get(j)) inputs.add(j);
  };
  const compileNode = (target: number): number => {
    let mask = scopeMasks.get(target);
    if (mask !== undefined) return mask;
    const [op, args] = fuseProduct(nodes, nodes[target]);
    const [a, b = a, c = a] = args;
    let search: Instruction["search"] = null;
    if (op === "first_minimum") {
      search = { body: [], value: args[3] };
      const scopeBit = 1 << (scopes.push(search.body) - 1);
      scopeMasks.set(c, scopeBit);
      mask = (compileOperands(args) & ~scopeBit) | 1;
      scopes.pop();
    } else mask = op === "loop" ? 0 : compileOperands(args);
    scopeMasks.set(target, mask);
    if (!mask) return 0;

    if (op === "take") tables[a] ??= decodeSeries(nodes[a].precomputed ?? []) as Float64Array;
    addInputs(op === "take" ? [b] : args);
    const apply = SCALAR_OPERATIONS[op as ScalarOperation] ?? null;
    const opcode = INLINED_OPERATIONS.indexOf(op);
    scopes[31 - Math.clz32(mask)].push({ opcode, target, a, b, c, apply, table: tables[a] ?? null, search });
    return mask;
  };

  compileOperands(outputs);
  addInputs(outputs);
  return { instructions: scopes[0], registers: new Float64Array(Math.max(...variables, ...outputs) + 1), inputs };
}

/** Return a node's operation and operands, with a ± b·c as one operation. It rounds as the two would. */
function fuseProduct(nodes: ExpressionNode[], { op, args = [] }: ExpressionNode): [string, number[]] {
  const orders = op === "add" ? [args, [args[1], args[0]]] : op === "subtract" ? [args] : [];
  const fused = orders.find(([, second]) => nodes[second].op === "multiply");
  return fused ? [`${op}_product`, [fused[0], ...(nodes[fused[1]].args ?? [])]] : [op, args];
}

/** This can run 20,000 times in one animation frame. */
export function executeInstructions(instructions: Instruction[], registers: Float64Array): void {
  for (let i = 0; i < instructions.length; i++) {
    const { opcode, target, a, b, c, apply, table } = instructions[i];
    if (opcode === 0) registers[target] = registers[a] * registers[b];
    else if (opcode === 1) registers[target] = registers[a] + registers[b] * registers[c];
    else if (opcode === 2) registers[target] = registers[a] - registers[b] * registers[c];
    else if (opcode === 3) registers[target] = registers[a] + registers[b];
    else if (opcode === 4) registers[target] = registers[a] - registers[b];
    else if (opcode === 5) registers[target] = (table as Float64Array)[registers[b]];
    else if (opcode === 6) registers[target] = registers[a] / registers[b];
    else if (opcode === 7) registers[target] = Math.exp(registers[a]);
    else if (opcode === 8) registers[target] = Math.sqrt(registers[a]);
    else if (opcode === 9) registers[target] = findFirstMinimum(instructions[i], registers);
    else registers[target] = (apply as ScalarFunction)(registers[a], registers[b], registers[c]);
  }
}

/** Return the index of the lowest value, before one exceeds the lowest so far by the tolerance. NaN is infinite. */
function findFirstMinimum({ a, b, c: counter, search }: Instruction, registers: Float64Array): number {
  const { body, value } = search as NonNullable<Instruction["search"]>;
  const [count, tolerance] = [registers[a], registers[b]];
  let minimum = Infinity;
  let minimumIndex = 0;
  for (let index = 0; index < count; index++) {
    registers[counter] = index;
    executeInstructions(body, registers);
    const current = Number.isNaN(registers[value]) ? Infinity : registers[value];
    if (current > minimum + tolerance) break;
    if (current < minimum) {
      minimum = current;
      minimumIndex = index;
    }
  }
  return minimumIndex;
}
