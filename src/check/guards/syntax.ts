import { spawnSync } from "node:child_process";
import type { SyntaxRule } from "../../store/memory/memory.js";
import { oneLine, shorten } from "../../text/lines.js";
import { packagePath } from "../../text/package-files.js";
import { LANGUAGES, parserFor } from "./lines.js";

export interface Search {
  syntax: SyntaxRule;
  /** Its ending chooses between a language's parsers. An example has none. */
  path?: string;
  text: string;
}

/** The matches, counted from 1, or why the rule could not be run. */
export type Answer = Array<{ line: number; column: number; lastLine: number }> | string;

/** What the engine reads. A search is the index of a source and that of a rule. */
export interface Request {
  rules: unknown[];
  sources: Array<{ parser: string; text: string }>;
  searches: Array<[number, number]>;
}

const KEYS = ["language", "rule", "constraints", "utils"];
const LONGEST_RULE = 50_000;
const LIMIT_MS = 5000;
const SEARCHES_PER_RUN = 2000;

/** Answers each search. A rule that fails once is not run again. `deadline` is a time of `Date.now()`. */
export function runSearches(searches: readonly Search[], deadline = Number.POSITIVE_INFINITY): Answer[] {
  const failed = new Map([...new Set(searches.map(({ syntax }) => syntax))].map((rule) => [rule, findFault(rule)]));
  const answers = new Map<Search, Answer>();
  for (;;) {
    const open = searches.filter((each) => !answers.has(each) && !failed.get(each.syntax)).slice(0, SEARCHES_PER_RUN);
    const limitMs = Math.ceil(Math.min(LIMIT_MS, deadline - Date.now()));
    if (!open[0] || limitMs <= 0) break;
    const { found, cause, isSlow } = runEngine(open, limitMs);
    for (const [at, answer] of found.entries()) answers.set(open[at] as Search, answer);
    // A search is to blame only if it had the engine to itself. Otherwise it starts the next run.
    if (found.length === 0) failed.set(open[0].syntax, cause + (isSlow ? ` on ${open[0].path ?? "an example"}` : ""));
  }
  return searches.map((each) => answers.get(each) ?? failed.get(each.syntax) ?? "the time for guards ran out");
}

function findFault(syntax: SyntaxRule): string | undefined {
  if (!Object.hasOwn(LANGUAGES, syntax.language))
    return `its language must be one of ${Object.keys(LANGUAGES).join(", ")} (the flag is --guard-language)`;
  const unknown = Object.keys(syntax).find((key) => !KEYS.includes(key));
  if (unknown) return `it has no key "${shorten(oneLine(unknown), 40)}"; use ${KEYS.join(", ")}`;
  if (syntax.rule === undefined) return "it has no rule (the flag is --guard-syntax)";
  return JSON.stringify(syntax).length > LONGEST_RULE ? `it is over ${LONGEST_RULE} characters long` : undefined;
}

function runEngine(searches: readonly Search[], timeout: number): { found: Answer[]; cause: string; isSlow: boolean } {
  const rules = [...new Set(searches.map(({ syntax }) => syntax))];
  const request: Request = {
    rules: rules.map(({ rule, constraints, utils }) => ({ rule, constraints, utils })),
    sources: [],
    searches: [],
  };
  for (const { syntax, path, text } of searches) {
    const parser = parserFor(syntax.language, path) ?? "";
    const last = request.sources.at(-1);
    if (last?.text !== text || last.parser !== parser) request.sources.push({ parser, text });
    request.searches.push([request.sources.length - 1, rules.indexOf(syntax)]);
  }
  const { stdout, stderr, signal, error } = spawnSync(process.execPath, [packagePath("dist/engine/engine.cjs")], {
    input: JSON.stringify(request),
    // Node reads these certificates as it starts, which can take longer than the search.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
    encoding: "utf8",
    timeout,
    killSignal: "SIGKILL",
    maxBuffer: 2 ** 28,
    windowsHide: true,
  });
  const lines = (stdout ?? "").split("\n").slice(0, -1);
  const found = lines.map((line): Answer => JSON.parse(line)).map((each) => (Array.isArray(each) ? each : tidy(each)));
  const isSlow = (error as NodeJS.ErrnoException | undefined)?.code === "ETIMEDOUT";
  if (isSlow) return { found, isSlow, cause: `it was stopped after ${Math.round(timeout / 1000)} s` };
  const said = /^\w*Error.*|(?<=panicked at.*\n).*/m.exec(stderr ?? "")?.[0] ?? error?.message;
  const cause = said
    ? `ast-grep or its parser does not load (${tidy(said)}); install memrepo again, with its optional dependencies`
    : `ast-grep ended with ${signal}, as it does when utils match each other without end`;
  return { found, isSlow, cause };
}

function tidy(message: string): string {
  return shorten(oneLine(message.replaceAll("|->", "")), 300).replace(/\.$/, "");
}
