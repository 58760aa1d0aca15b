// Peak memory of `capture` and `distill` on a huge transcript. Usage: npm run bench:capture [-- --megabytes 600] [shape…]
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { oneOf } from "../src/text/errors.js";
import { markdownTable } from "../src/text/markdown/write.js";
import { CLI, peakMegabytes, timeProcess } from "./support/timing.js";

const TARGET_MEGABYTES = 200;
const RULE = "Always run the migrations before the seed script.";
const OUTPUT = "src/cart/total.ts: export const total = sum(lines);\n".repeat(400);

interface Shape {
  /** The records of one exchange. */
  exchange(step: number, prompt: string): object[];
}

const event = (type: string, payload: object): object => ({ type, payload });
const SHAPES = {
  "claude-code": {
    exchange: (step, prompt) =>
      [
        ["user", prompt],
        ["assistant", [{ type: "tool_use", id: `c${step}`, name: "Bash", input: { command: `grep -r item${step}` } }]],
        ["user", [{ type: "tool_result", tool_use_id: `c${step}`, content: OUTPUT }]],
        ["assistant", `Item ${step} is summed in the cart.`],
      ].map(([type, content], part) => ({ type, uuid: `${step}-${part}`, sessionId: "huge", message: { content } })),
  },
  codex: {
    exchange: (step, prompt) => [
      event("event_msg", { type: "user_message", message: prompt }),
      event("response_item", { type: "function_call", name: "shell", arguments: `{"cmd":"grep -r item${step}"}` }),
      event("response_item", { type: "function_call_output", output: OUTPUT }),
      event("event_msg", { type: "agent_message", message: `Item ${step} is summed in the cart.` }),
    ],
  },
  "short-turns": {
    exchange: (step, prompt) => [
      { role: "user", content: prompt },
      {
        role: "assistant",
        content: `Item ${step} is summed in the cart. ${"It is read once and then passed on. ".repeat(7)}`,
      },
    ],
  },
} satisfies Record<string, Shape>;

/** The transcript ends in a rule and half a line. */
function writeHuge(file: string, { exchange }: Shape, megabytes: number): void {
  const toLines = (records: object[]): string => records.map((record) => `${JSON.stringify(record)}\n`).join("");
  let step = 0;
  for (let written = 0; written < megabytes * 1e6; ) {
    let block = "";
    while (block.length < 1e6) block += toLines(exchange(++step, `Where is item ${step} used?`));
    appendFileSync(file, block);
    written += block.length;
  }
  appendFileSync(file, `${toLines(exchange(++step, RULE))}{"type":"us`);
}

function measure(shape: Shape, megabytes: number): Array<{ peak: number; seconds: number }> {
  const cwd = mkdtempSync(join(tmpdir(), "memrepo-bench-"));
  try {
    execFileSync("git", ["init", "-q"], { cwd });
    timeProcess([CLI, "init"], { cwd });
    writeHuge(join(cwd, "huge.jsonl"), shape, megabytes);
    const results = [["capture", "huge.jsonl"], ["distill"]].map((args) => {
      const start = performance.now();
      return { peak: peakMegabytes([CLI, ...args], cwd), seconds: (performance.now() - start) / 1000 };
    });
    const { stdout } = timeProcess([CLI, "inbox", "--json"], { cwd });
    if (!stdout.includes("migrations before the seed script")) throw new Error("The closing rule was not distilled.");
    return results;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

const { values, positionals } = parseArgs({ options: { megabytes: { type: "string" } }, allowPositionals: true });
const names = Object.keys(SHAPES) as Array<keyof typeof SHAPES>;
const chosen = positionals.length > 0 ? positionals.map((name) => oneOf("shape", name, names)) : names;
const rows = chosen.map((name) => {
  const results = measure(SHAPES[name], Number(values.megabytes ?? 600));
  if (!results.every(({ peak }) => peak < TARGET_MEGABYTES)) {
    console.error(`${name} is over the target of ${TARGET_MEGABYTES} MB.`);
    process.exitCode = 1;
  }
  return [name, ...results.flatMap(({ peak, seconds }) => [peak.toFixed(0), seconds.toFixed(0)])];
});
console.log(markdownTable(["transcript", "capture, MB", "capture, s", "distill, MB", "distill, s"], rows));
