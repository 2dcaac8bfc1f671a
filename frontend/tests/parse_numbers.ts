// Prints the readings of each text in a JSON list, for the parity test in tests/lessons/test_learn_answers.py.
import { readFileSync } from "node:fs";
import { parseNumber } from "../src/text/parse_number.ts";

const texts: string[] = JSON.parse(readFileSync(0, "utf-8"));
process.stdout.write(JSON.stringify(texts.map(parseNumber)));
