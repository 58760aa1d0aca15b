import { lstatSync } from "node:fs";
import { join, posix } from "node:path";
import { HOSTS } from "../../hosts/index.js";
import { INDEX_FILE } from "../../store/layout.js";
import { projectPath } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import { toLf } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import { shortHash } from "../../text/hash.js";
import { LIMITS } from "../../text/limits.js";
import { blockPattern, cutInsertedBlock, putBlock } from "../../text/marked-block.js";
import { packagePath } from "../../text/package-files.js";
import { locateInside, readIfPresent } from "../../text/paths.js";
import { unusualRoot } from "./commands.js";
import { type ConnectPlan, type HostNeed, type Receipt, type Target, unusableSettings } from "./draft.js";
import { hooksPart, pluginPart, serverPart } from "./hooks.js";

export function addParts(draft: ConnectPlan, targets: readonly Target[]): void {
  for (const part of partsOf(targets, draft.isLocal)) part.add(draft);
}

/** Leaves what another host still uses. `other` is the local receipt if the draft has the team's, and the reverse. */
export function removeParts(draft: ConnectPlan, targets: readonly Target[], other: Receipt): void {
  const { root, isLocal, receipt } = draft;
  const ofOther = partsOf(other.hosts, !isLocal).filter(({ path }) => isLocal || !draft.isTracked(path));
  const keyOf = ({ kind, path }: HostNeed): string => `${kind} ${locateInside(root.project, path) ?? path}`;
  const needed = new Set([...partsOf(receipt.hosts, isLocal), ...ofOther].map(keyOf));
  for (const part of partsOf(targets, isLocal).reverse()) if (!needed.has(keyOf(part))) part.remove(draft);
}

function partsOf(targets: readonly Target[], isLocal: boolean): HostNeed[] {
  return targets.flatMap((target) => {
    const connection = HOSTS.find(({ agent }) => agent === target)?.connection;
    if (!connection) return [pointerPart];
    const hooksFile = (isLocal && connection.localHooksFile) || connection.hooksFile;
    const { layout, mcpFile, server, skillsFolder } = connection;
    const hooks = layout === "plugin" ? pluginPart(hooksFile) : hooksPart(connection, hooksFile);
    return [hooks, ...(mcpFile ? [serverPart(mcpFile, server)] : []), skillsPart(skillsFolder)];
  });
}

const FILE = "AGENTS.md";
const BEGIN = "<!-- memrepo:begin -->";
const END = "<!-- memrepo:end -->";
export const POINTER = blockPattern({ begin: BEGIN, end: END });
const FRONTMATTER = /---\r?\n(?:.*\r?\n)*?---\r?\n(?:\r?\n)*/.source;
const TITLE = /# .*\r?\n(?:\r?\n)*/.source;
const OPENING = new RegExp(`^(?:${FRONTMATTER})?(?:${TITLE})?`);

/** It stands near the top, since Codex cuts the end of a long file, and between comments, since Claude Code drops them. */
const pointerPart: HostNeed = { kind: "pointer", path: FILE, add, remove };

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

type Files = Map<string, Buffer | undefined>;

function skillsPart(path: string): HostNeed {
  return { kind: "skills", path, add: (draft) => sync(draft, path, true), remove: (draft) => sync(draft, path, false) };
}

/** Brings each skill to this release's files, or to none. A skill with an edited file is the user's, and stays whole. */
function sync(draft: ConnectPlan, path: string, isWanted: boolean): void {
  if (!locateInside(draft.root.project, path)) {
    if (isWanted) draft.warnings.add(`${path} leads out of the project, so no skill was copied there.`);
    return;
  }
  const { skills: hashes } = draft.receipt;
  for (const [skill, files] of knownSkills(draft, draft.realName(path))) {
    const isUntouched = ([file, shipped]: [string, Buffer | undefined]): boolean => {
      if (locateInside(draft.root.project, file) === undefined || draft.realName(file) !== file) return false;
      const present = draft.read(file);
      return !present || [hashes[file], shipped && hashOf(shipped)].includes(hashOf(present));
    };
    if (![...files].every(isUntouched)) {
      draft.warnings.add(`${skill} differs from what connect writes, so it was left as it is.`);
      continue;
    }
    for (const [file, shipped] of files) {
      const [present, wanted] = [draft.read(file), isWanted ? shipped : undefined];
      if ((present && hashOf(present)) !== (wanted && hashOf(wanted))) draft.write(file, wanted);
      draft.visited.add(file);
      if (wanted) hashes[file] = hashOf(wanted);
      else delete hashes[file];
    }
  }
}

/** The files of each shipped skill; those that only an earlier release wrote have no content. */
function knownSkills(draft: ConnectPlan, folder: string): Map<string, Files> {
  const shipped = folderTree(packagePath("skills"));
  const skills = new Map<string, Files>();
  for (const name of shipped.list("").files.filter((file) => file.includes("/"))) {
    const skill = `${folder}/${name.split("/")[0]}`;
    const earlier = Object.keys(draft.receipt.skills).filter((file) => file.startsWith(`${skill}/`));
    const files: Files = skills.get(skill) ?? new Map(earlier.map((file) => [file, undefined]));
    skills.set(skill, files.set(`${folder}/${name}`, shipped.read(name)));
  }
  return skills;
}

// Git may change line ends on checkout, which is no edit.
function hashOf(content: Buffer): string {
  return shortHash(toLf(content.toString()), 12);
}
