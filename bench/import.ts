// Imports real repositories through the built CLI. Usage: npm run bench:import -- <folder of repositories>
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { ImportResult, LoadResult, ValidateResult } from "../src/index.js";
import { parseMemoryFile } from "../src/store/memory-file.js";
import { markdownTable } from "../src/text/markdown/write.js";
import { countTokens } from "../src/text/tokens.js";
import { CLI, median, timeProcess } from "./support/timing.js";

const LEAST_KEPT = 0.98;
const LARGE_FILE_TOKENS = 2500;
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[^\P{L}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]+|\p{N}+/gu;

type Words = Record<"words" | "kept" | "skipped", number>;
type Task = { isGiven: boolean; share: number; taskShare: number };

const [folder] = process.argv.slice(2);
if (folder === undefined) throw new Error("Name a folder that holds one repository in each subfolder.");
const scratch = mkdtempSync(join(tmpdir(), "memrepo-import-"));
const home = mkdtempSync(join(scratch, "home-"));
Object.assign(process.env, { HOME: home, USERPROFILE: home, XDG_CONFIG_HOME: home });

function run<Result>(cwd: string, ...args: string[]): Result {
  return JSON.parse(timeProcess([CLI, ...args, "--json"], { cwd }).stdout);
}

function makeProject(from?: string): string {
  const cwd = mkdtempSync(join(scratch, "project-"));
  if (from) cpSync(from, cwd, { recursive: true, verbatimSymlinks: true });
  execFileSync("git", ["init", "-q"], { cwd });
  // What git does not have would wait in the inbox.
  execFileSync("git", ["add", "--all"], { cwd });
  run(cwd, "init");
  return cwd;
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

function readMemory(cwd: string, path: string): string {
  const { title, summary, body, paths, tags, fields } =
    parseMemoryFile(path, readFileSync(join(cwd, ".agent-memory", path))).memory ?? {};
  return [title, summary, body, paths, tags, fields?.description].join("\n");
}

/** Each use of a word in a source must be met by a use in its memories, or stand on a line that is reported as skipped. */
function countWords(cwd: string, { sources, imported, skipped }: ImportResult): Words {
  const total = { words: 0, kept: 0, skipped: 0 };
  for (const { source: file } of sources) {
    const isOfFile = ({ source }: { source: string }): boolean => source.startsWith(`${file}:`);
    // A file that only points to another has no words to keep.
    const isPointer = skipped.some((part) => isOfFile(part) && part.reason.startsWith("it only points to"));
    if (isPointer && !imported.some(isOfFile)) continue;
    const ids = [...imported, ...skipped].filter(isOfFile).map(({ id }) => id);
    const memories = ids.flatMap((id) => imported.filter((memory) => memory.id === id));
    const stock = new Map<string, number>();
    for (const word of memories.flatMap(({ path }) => wordsOf(readMemory(cwd, path))))
      stock.set(word, (stock.get(word) ?? 0) + 1);
    const ranges = skipped
      .filter((part) => isOfFile(part) && !part.id)
      .map(({ source }) =>
        source
          .slice(file.length + 1)
          .split("-")
          .map(Number),
      );
    const lines = readFileSync(resolve(cwd, file), "utf8")
      .split("\n")
      .map((text, index) => ({
        words: wordsOf(text),
        isSkipped: ranges.some(([first = 0, last = first]) => index + 1 >= first && index + 1 <= last),
      }));
    // Skipped lines come last, so that they use up no word of another line.
    for (const { words, isSkipped } of lines.sort((a, b) => Number(a.isSkipped) - Number(b.isSkipped))) {
      for (const word of words) {
        const left = stock.get(word) ?? 0;
        stock.set(word, left - 1);
        total.words += 1;
        if (left > 0) total.kept += 1;
        else if (isSkipped) total.skipped += 1;
      }
    }
  }
  return total;
}

/** One task for each shared section of a large file that starts at a heading: that heading, as it is written. */
function runTasks(cwd: string, { imported, tokens: { after } }: ImportResult): Task[] {
  return imported.flatMap(({ id, source, layer }) => {
    const [, file = "", line] = /^(.+):(\d+)(?:-\d+)?$/.exec(source) ?? [];
    const text = readFileSync(resolve(cwd, file), "utf8");
    const heading = /^#+ +(.+)/.exec(text.split("\n")[Number(line) - 1] ?? "")?.[1];
    const fileTokens = countTokens(text);
    if (layer !== "learnings" || heading === undefined || fileTokens < LARGE_FILE_TOKENS) return [];
    const loaded = run<LoadResult>(cwd, "load", `--task=${heading}`);
    const isGiven = loaded.items.some((item) => item.id === id) && !loaded.text.includes(`(more in ${id})`);
    return { isGiven, share: loaded.tokens / fileTokens, taskShare: (loaded.tokens - after) / fileTokens };
  });
}

const percent = (share: number, digits = 0): string => `${(100 * share).toFixed(digits)}%`;

function describeTasks(tasks: readonly Task[]): string[] {
  if (tasks.length === 0) return ["", "", ""];
  const given = tasks.filter(({ isGiven }) => isGiven);
  const shares = [given.map(({ share }) => share), given.map(({ taskShare }) => taskShare)];
  return [`${given.length} of ${tasks.length}`, ...shares.map((values) => percent(median(values)))];
}

const rows: string[][] = [];
const allTasks: Task[] = [];
try {
  for (const { name } of readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory())) {
    const repository = resolve(folder, name);
    const [inside, outside] = [makeProject(repository), makeProject()];
    const results = [
      run<ImportResult>(inside, "import"),
      run<ImportResult>(outside, "import", makeProject(repository)),
    ] as const;
    // An error makes `validate` exit with 1, which stops the run.
    const warnings = [inside, outside].map((cwd) => run<ValidateResult>(cwd, "validate").findings.length);
    const counts = [countWords(inside, results[0]), countWords(outside, results[1])];
    // An empty template has nothing to keep, and passes if all of it is reported.
    const isLossy = counts.some(({ words, kept, skipped }) => kept < LEAST_KEPT * words && skipped < words);
    if (isLossy || run<ImportResult>(inside, "import").written) {
      console.error(
        `${name}: under ${percent(LEAST_KEPT)} of its words were kept, or a second import wrote something.`,
      );
      process.exitCode = 1;
    }
    const { imported, tokens } = results[0];
    const tasks = runTasks(inside, results[0]);
    allTasks.push(...tasks);
    const kept = counts.map(({ words, kept }) => (words === 0 ? "none found" : percent(kept / words, 1))).join(" / ");
    const lost = counts.map(({ words, kept, skipped }) => words - kept - skipped).join(" / ");
    rows.push([
      name,
      String(imported.length),
      kept,
      lost,
      warnings.join(" / "),
      `${tokens.before} → ${tokens.after}`,
      ...describeTasks(tasks),
    ]);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
const header = [
  "repository",
  "memories",
  "words kept",
  "words unreported",
  "warnings",
  "tokens a session",
  "sections given",
  "load / file",
  "beyond Ring 0",
];
console.log(markdownTable(header, [...rows, ["all", "", "", "", "", ...describeTasks(allTasks)]]));
