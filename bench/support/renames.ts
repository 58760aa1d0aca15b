import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkCitation } from "../../src/store/cite/check.js";
import { renderMemoryFile } from "../../src/store/memory/file.js";
import { utcDay } from "../../src/text/dates.js";
import { commitAll } from "./project.js";
import { seededRandom } from "./random.js";

const FILES_PER_MEMORY = 3;
const FILES_PER_FOLDER = 30;
const COMMITS = 100;

/** Commits source files, and memories that cite one each, mention it and are scoped to its folder. Returns the files. */
export function writeCitedCode(cwd: string, memories: number): string[] {
  const files = Array.from({ length: memories * FILES_PER_MEMORY }, (_, at) => {
    const path = `src/area${Math.floor(at / FILES_PER_FOLDER)}/part${at}.ts`;
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(
      join(cwd, path),
      `export function step${at}(n) {\n  const by${at} = n * ${at};\n  return by${at};\n}\n`,
    );
    if (at % FILES_PER_MEMORY === 0) writeCitingMemory(cwd, path, `step${at}`);
    return path;
  });
  commitAll(cwd, "Add code, and memories that cite it");
  return files;
}

function writeCitingMemory(cwd: string, path: string, symbol: string): void {
  const check = checkCitation(() => readFileSync(join(cwd, path)), { path, symbol });
  if (check.state === "gone") throw new Error(`${path} lacks ${symbol}.`);
  const fields = {
    id: symbol,
    title: `${symbol} is pure`,
    summary: `${symbol} is pure.`,
    layer: "learnings",
    scope: "repo",
    applies_to: "all",
    type: "fact",
    stability: "medium",
    source: ["benchmark"],
    evidence: ["benchmark"],
    regression_risk: "low",
    supersedes: [],
    last_reviewed: utcDay(new Date()),
    owner: "team",
    status: "active",
    paths: [`${dirname(path)}/**`],
    cites: [{ path, symbol, hash: check.current.hash ?? "" }],
  };
  const body = `It lies beside \`${dirname(path)}/part${Number(symbol.slice(4)) + 1}.ts\`.`;
  writeFileSync(join(cwd, `.agent-memory/memories/learnings/${symbol}.md`), renderMemoryFile(fields, body));
}

/** Each commit renames a fiftieth of the files and deletes a few. Then the folder of them all moves, twice. */
export function renameMuch(cwd: string, files: readonly string[]): void {
  const random = seededRandom(3);
  const names = [...files];
  for (let commit = 0; commit < COMMITS; commit++) {
    for (let change = 0; change < files.length / 50; change++) {
      const at = random.below(names.length);
      const from = join(cwd, names[at] ?? "");
      if (!existsSync(from)) continue;
      names[at] = `${dirname(names[at] ?? "")}/part${at}-${commit}.ts`;
      if (random.chance(0.05)) rmSync(from);
      else renameSync(from, join(cwd, names[at]));
    }
    commitAll(cwd, "Rename files");
  }
  for (const [from, to] of [
    ["src", "lib"],
    ["lib", "packages"],
  ] as const) {
    renameSync(join(cwd, from), join(cwd, to));
    commitAll(cwd, "Move the code");
  }
}
