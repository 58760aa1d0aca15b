import { type ChildProcess, spawn } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, isAbsolute, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { type EditOptions, type InboxChangeResult, type Memrepo, MemrepoError } from "../index.js";
import { findProgram, type Program } from "../model/clients.js";
import { ModelError } from "../model/request.js";
import { describeProblem, parseMemoryFile, renderMemoryFile } from "../store/memory/file.js";
import { listOf, readGuard, textOf } from "../store/memory/memory.js";
import { expandHome } from "../store/settings/resolve.js";
import type { Fields } from "../store/yaml/write.js";
import type { List } from "../text/list.js";

const FIELDS = ["title", "summary", "why", "tags", "layer", "applies_to", "paths", "commands", "guard", "supersedes"];

type Editor = (file: string) => Promise<boolean>;

export function ownEditor(memory: Memrepo): Editor {
  if (process.stdin.isTTY || process.env.VISUAL || process.env.EDITOR) return (file) => runEditor(file, memory.root);
  throw new MemrepoError("no-terminal", "There is no terminal for an editor. Give the change, as with --summary.");
}

export function editInEditor(
  memory: Memrepo,
  named: List,
  editor: Editor,
  dryRun?: boolean,
): Promise<InboxChangeResult> {
  const apply = (options: EditOptions): Promise<InboxChangeResult> =>
    memory.inbox("edit", named, { dryRun, ...options });
  return editAsFile(memory, [named].flat().join(), editor, apply, ({ refused }) => refused.length > 0);
}

/** Lets the user change a memory or a candidate as a Markdown file. When the change is not taken, the file is kept and named. */
export async function editAsFile<Result extends { warnings: string[] }>(
  memory: Memrepo,
  named: string,
  runEditor: Editor,
  apply: (options: EditOptions) => Promise<Result>,
  isRefused: (result: Result) => boolean,
): Promise<Result> {
  // An edit of nothing fails for what cannot be edited, before the user has typed anything.
  await apply({ dryRun: true });
  const { id, fields, body } = await memory.show(named);
  const shown: Fields = { why: listOf(fields.evidence).join(" "), tags: [], paths: [], ...fields };
  const before = renderMemoryFile(Object.fromEntries(FIELDS.map((name) => [name, shown[name]])), body);
  const folder = mkdtempSync(join(tmpdir(), "memrepo-"));
  const file = join(folder, `${basename(id)}.md`);
  const kept = `Your text is kept in ${file}`;
  writeFileSync(file, before);
  let isTaken = false;
  try {
    if (!(await runEditor(file))) throw new MemrepoError("editor-failed", "The editor ended with an error.");
    const untouched = Object.entries(readEdit(file, before));
    const changes = Object.entries(readEdit(file, readFileSync(file))).filter(
      (entry, index) => !isDeepStrictEqual(entry, untouched[index]),
    );
    const result = await apply(Object.fromEntries(changes));
    isTaken = !isRefused(result);
    return isTaken ? result : { ...result, warnings: [kept, ...result.warnings] };
  } catch (error) {
    isTaken = readFileSync(file).equals(before);
    throw error instanceof MemrepoError && !isTaken ? new MemrepoError(error.code, `${error.message} ${kept}`) : error;
  } finally {
    if (isTaken) rmSync(folder, { recursive: true });
  }
}

function readEdit(file: string, bytes: Buffer): EditOptions {
  const { fields = {}, text, frontmatter, problem } = parseMemoryFile(file, bytes);
  if (problem) throw new MemrepoError("broken-file", describeProblem(problem));
  const unknown = Object.keys(fields).find((name) => !FIELDS.includes(name));
  if (unknown) throw new MemrepoError("broken-file", `"${unknown}" cannot be edited. Use: ${FIELDS.join(", ")}.`);
  const nested = ["title", "summary", "why"].find((name) => typeof fields[name] === "object" && fields[name] !== null);
  if (nested) throw new MemrepoError("broken-file", `The ${nested} does not read as text. Put it in quotes.`);
  const guard = readGuard(fields.guard) ?? {};
  return {
    title: textOf(fields.title),
    summary: textOf(fields.summary),
    why: textOf(fields.why),
    tag: listOf(fields.tags),
    layer: (textOf(fields.layer) || undefined) as EditOptions["layer"],
    appliesTo: textOf(fields.applies_to) || "all",
    path: listOf(fields.paths),
    command: listOf(fields.commands),
    guardCommand: guard.command ?? "",
    guardText: guard.text ?? "",
    guardSyntax: guard.syntax ? JSON.stringify(guard.syntax) : "",
    guardWith: guard.with ?? [],
    guardEdit: guard.edit ?? [],
    guardUnless: guard.unless ?? "",
    bad: guard.bad ?? [],
    good: guard.good ?? [],
    supersedes: listOf(fields.supersedes),
    body: text
      .slice(frontmatter.bodyStart)
      .replace(/^\s*\n/, "")
      .trimEnd(),
  };
}

const QUOTED = /"([^"]*)"|'([^']*)'/g;
const WORD = new RegExp(`(?:${QUOTED.source}|\\S)+`, "g");
/** Some openers stay until the window closes. One that has not failed by now has worked. */
const OPENER_PATIENCE_MS = 1000;

/** Runs the user's editor, with no shell. `file` is absolute, so it cannot pass for an option. */
export async function runEditor(file: string, root: string): Promise<boolean> {
  const setting = process.env.VISUAL?.trim() || process.env.EDITOR?.trim();
  const [command, ...args] = setting ? splitWords(setting) : [];
  const candidates = command === undefined ? ["editor", "nano", "vi", "notepad"] : [command];
  const program = candidates.map((name) => lookUp(name, root)).find((found) => found !== undefined);
  if (!program) {
    const cause =
      command === undefined ? "No editor was found" : `The editor "${command}" was not found outside the project`;
    throw new MemrepoError("no-editor", `${cause}. Set VISUAL or EDITOR to its name or full path.`);
  }
  return succeeds(
    spawn(program.file, [...args, file], { stdio: "inherit", env: { ...process.env, PATH: program.path } }),
  );
}

export async function openFolder(folder: string, root: string): Promise<boolean> {
  const { platform, env } = process;
  const name = platform === "darwin" ? "open" : platform === "win32" ? "explorer" : "xdg-open";
  const program = name === "xdg-open" && !env.DISPLAY && !env.WAYLAND_DISPLAY ? undefined : lookUp(name, root);
  if (!program) return false;
  const child = spawn(program.file, [folder], { stdio: "ignore", detached: true, env: { ...env, PATH: program.path } });
  child.unref();
  // Explorer exits with 1 even when it has opened the folder.
  return (await Promise.race([succeeds(child), setTimeout(OPENER_PATIENCE_MS, true)])) || platform === "win32";
}

function splitWords(setting: string): string[] {
  if (isAbsolute(setting) && existsSync(setting)) return [setting];
  return (setting.match(WORD) ?? []).map((word) => word.replace(QUOTED, "$1$2"));
}

function lookUp(command: string, root: string): Program | undefined {
  try {
    return findProgram(isAbsolute(command) ? command : expandHome(command).replace(/\.exe$/i, ""), root);
  } catch (error) {
    if (error instanceof ModelError) return undefined;
    throw error;
  }
}

function succeeds(child: ChildProcess): Promise<boolean> {
  return new Promise((resolve) => child.on("error", () => resolve(false)).on("exit", (code) => resolve(code === 0)));
}
