// Imports real repositories through the built CLI. Usage: npm run bench:import -- <folder of repositories>
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { ImportResult, ValidateResult } from "../src/index.js";
import { parseMemoryFile } from "../src/store/memory/file.js";
import { markdownTable } from "../src/text/markdown/write.js";
import { CLI, timeProcess } from "./support/timing.js";

const LEAST_KEPT = 0.98;
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[^\P{L}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]+|\p{N}+/gu;

type Words = Record<"words" | "kept" | "skipped", number>;

const [folder] = process.argv.slice(2);
if (folder === undefined) throw new Error("Name a folder that holds one repository in each subfolder.");
const scratch = mkdtempSync(join(tmpdir(), "memrepo-import-"));
const home = mkdtempSync(join(scratch, "home-"));
Object.assign(process.env, { HOME: home, USERPROFILE: home, XDG_CONFIG_HOME: home });

function run<Result>(cwd: string, ...args: string[]): Result {
  return JSON.parse(timeProcess([CLI, ...args, "--json"], { cwd }).stdout);
}

function makeProject(from: string): string {
  const cwd = mkdtempSync(join(scratch, "project-"));
  cpSync(from, cwd, { recursive: true, verbatimSymlinks: true });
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

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

const rows: string[][] = [];
try {
  for (const { name } of readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory())) {
    const repository = resolve(folder, name);
    const cwd = makeProject(repository);
    const result = run<ImportResult>(cwd, "import");
    // An error makes `validate` exit with 1, which stops the run.
    const { findings } = run<ValidateResult>(cwd, "validate");
    const { words, kept, skipped } = countWords(cwd, result);
    // An empty template has nothing to keep, and passes if all of it is reported.
    const isLossy = kept < LEAST_KEPT * words && skipped < words;
    if (isLossy || run<ImportResult>(cwd, "import").written) {
      console.error(
        `${name}: under ${percent(LEAST_KEPT)} of its words were kept, or a second import wrote something.`,
      );
      process.exitCode = 1;
    }
    const { imported, tokens } = result;
    rows.push([
      name,
      String(imported.length),
      words === 0 ? "none found" : percent(kept / words),
      String(words - kept - skipped),
      String(findings.length),
      `${tokens.before} → ${tokens.after}`,
    ]);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
const header = ["repository", "memories", "words kept", "words unreported", "warnings", "tokens a session"];
console.log(markdownTable(header, rows));
