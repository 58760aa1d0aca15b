import { lstatSync } from "node:fs";
import { join, posix } from "node:path";
import { INDEX_FILE } from "../../store/layout.js";
import { projectPath } from "../../store/root.js";
import { MemrepoError } from "../../text/errors.js";
import { LIMITS } from "../../text/limits.js";
import { blockPattern, cutInsertedBlock, putBlock } from "../../text/marked-block.js";
import { locateInside, readIfPresent } from "../../text/paths.js";
import { unusualRoot } from "./commands.js";
import { type ConnectPlan, type HostNeed, unusableSettings } from "./draft.js";

const FILE = "AGENTS.md";
const BEGIN = "<!-- memrepo:begin -->";
const END = "<!-- memrepo:end -->";
export const POINTER = blockPattern({ begin: BEGIN, end: END });
const FRONTMATTER = /---\r?\n(?:.*\r?\n)*?---\r?\n(?:\r?\n)*/.source;
const TITLE = /# .*\r?\n(?:\r?\n)*/.source;
const OPENING = new RegExp(`^(?:${FRONTMATTER})?(?:${TITLE})?`);

/** It stands near the top, since Codex cuts the end of a long file, and between comments, since Claude Code drops them. */
export const pointerPart: HostNeed = { kind: "pointer", path: FILE, add, remove };

function add(draft: ConnectPlan): void {
  const { root } = draft;
  if (isLink(draft)) {
    throw new MemrepoError(
      "linked-file",
      `${FILE} is a symbolic link, and memrepo does not write through one. Make it the real file, and link to it.`,
    );
  }
  const flag = unusualRoot(root) ? ` --root "${unusualRoot(root)}"` : "";
  const lines = [
    BEGIN,
    `This project keeps reviewed memory for agents. Before a task, run \`memrepo load --task "<the task>"${flag}\`.`,
    `When you learn what stays true after the task and the code does not show, pipe \`[{"title":…,"summary":…,"why":…,"quote":…}]\` to \`memrepo distill --candidates -${flag}\`.`,
    `Without memrepo, start at \`${projectPath(root, INDEX_FILE)}\`.`,
    END,
  ];
  draft.edit(FILE, (text) => putBlock(whole(text), POINTER, lines, OPENING.exec(text)?.[0].length));
  warnIfHidden(draft);
}

function remove(draft: ConnectPlan): void {
  if (!isLink(draft)) draft.edit(FILE, (text) => cutInsertedBlock(whole(text), POINTER));
}

function whole(text: string): string {
  const isOpen = text.split(/[\r\n]/).includes(BEGIN) && !POINTER.test(text);
  if (isOpen) throw unusableSettings(FILE, `${BEGIN} has no ${END}`);
  return text;
}

function isLink({ root }: ConnectPlan): boolean {
  return lstatSync(join(root.project, FILE), { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}

function warnIfHidden({ root, warnings }: ConnectPlan): void {
  const own = ["CLAUDE.md", ".claude/CLAUDE.md"].flatMap((path) => {
    const file = locateInside(root.project, path);
    const text = file && readIfPresent(file, LIMITS.anyFileBytes)?.toString();
    const imports = file === locateInside(root.project, FILE) || /@(?:\.\.?\/)?AGENTS\.md/.test(text ?? "");
    return text === undefined ? [] : [{ path, imports }];
  });
  if (!own[0] || own.some(({ imports }) => imports)) return;
  const { path } = own[0];
  const line = `@${posix.relative(posix.dirname(path), FILE)}`;
  warnings.add(
    `Claude Code reads ${path} in place of ${FILE}. To show it the pointer, add the line ${line} to ${path}.`,
  );
}
