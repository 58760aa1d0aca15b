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
import { isLink, locateInside, readIfPresent } from "../../text/paths.js";
import { unusualRoot } from "./commands.js";
import { addHooks, addServer, removeHooks, removeServer, setPlugin } from "./hooks.js";
import { type ConnectPlan, type Receipt, type Target, unusableSettings } from "./plan.js";

/** One thing that a host needs. Several hosts may need the same one. */
interface Need {
  path: string;
  add(plan: ConnectPlan, path: string): void;
  remove(plan: ConnectPlan, path: string): void;
}

export function addParts(plan: ConnectPlan, targets: readonly Target[]): void {
  for (const need of needsOf(targets, plan.isLocal)) need.add(plan, need.path);
}

/** Leaves what another host still uses. `other` is the local receipt if the plan has the team's, and the reverse. */
export function removeParts(plan: ConnectPlan, targets: readonly Target[], other: Receipt): void {
  const { root, isLocal, receipt } = plan;
  const ofOther = needsOf(other.hosts, !isLocal).filter(({ path }) => isLocal || !plan.isTracked(path));
  const fileOf = ({ path }: Need): string => locateInside(root.project, path) ?? path;
  const needed = [...needsOf(receipt.hosts, isLocal), ...ofOther];
  for (const need of needsOf(targets, isLocal).reverse())
    if (!needed.some((each) => each.remove === need.remove && fileOf(each) === fileOf(need)))
      need.remove(plan, need.path);
}

function needsOf(targets: readonly Target[], isLocal: boolean): Need[] {
  return targets.flatMap((target): Need[] => {
    const connection = HOSTS.find(({ agent }) => agent === target)?.connection;
    if (!connection) return [{ path: FILE, add: addPointer, remove: removePointer }];
    const { layout, mcpFile, server, skillsFolder } = connection;
    const path = (isLocal && connection.localHooksFile) || connection.hooksFile;
    const needs: Need[] = [
      layout === "plugin"
        ? { path, add: (plan) => setPlugin(plan, path, true), remove: setPlugin }
        : { path, add: (plan) => addHooks(plan, path, connection), remove: removeHooks },
    ];
    if (mcpFile) needs.push({ path: mcpFile, add: (plan) => addServer(plan, mcpFile, server), remove: removeServer });
    return [...needs, { path: skillsFolder, add: (plan) => setSkills(plan, skillsFolder, true), remove: setSkills }];
  });
}

const FILE = "AGENTS.md";
const BEGIN = "<!-- memrepo:begin -->";
const END = "<!-- memrepo:end -->";
export const POINTER = blockPattern({ begin: BEGIN, end: END });
const FRONTMATTER = /---\r?\n(?:.*\r?\n)*?---\r?\n(?:\r?\n)*/.source;
const TITLE = /# .*\r?\n(?:\r?\n)*/.source;
const OPENING = new RegExp(`^(?:${FRONTMATTER})?(?:${TITLE})?`);

/** The pointer stands near the top, since Codex cuts the end of a long file, and between comments, since Claude Code drops them. */
function addPointer(plan: ConnectPlan): void {
  const { root } = plan;
  if (isLink(join(root.project, FILE))) {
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
  plan.edit(FILE, (text) => putBlock(whole(text), POINTER, lines, OPENING.exec(text)?.[0].length));
  warnIfHidden(plan);
}

function removePointer(plan: ConnectPlan): void {
  if (!isLink(join(plan.root.project, FILE))) plan.edit(FILE, (text) => cutInsertedBlock(whole(text), POINTER));
}

function whole(text: string): string {
  const isOpen = text.split(/[\r\n]/).includes(BEGIN) && !POINTER.test(text);
  if (isOpen) throw unusableSettings(FILE, `${BEGIN} has no ${END}`);
  return text;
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

/** Brings each skill to this release's files, or to none. A skill with an edited file is the user's, and stays whole. */
function setSkills(plan: ConnectPlan, path: string, isWanted = false): void {
  if (!locateInside(plan.root.project, path)) {
    if (isWanted) plan.warnings.add(`${path} leads out of the project, so no skill was copied there.`);
    return;
  }
  const { skills: hashes } = plan.receipt;
  for (const [skill, files] of knownSkills(plan, plan.realName(path))) {
    const isUntouched = ([file, shipped]: [string, Buffer | undefined]): boolean => {
      if (locateInside(plan.root.project, file) === undefined || plan.realName(file) !== file) return false;
      const present = plan.read(file);
      return !present || [hashes[file], shipped && hashOf(shipped)].includes(hashOf(present));
    };
    if (![...files].every(isUntouched)) {
      plan.warnings.add(`${skill} differs from what connect writes, so it was left as it is.`);
      continue;
    }
    for (const [file, shipped] of files) {
      const [present, wanted] = [plan.read(file), isWanted ? shipped : undefined];
      if ((present && hashOf(present)) !== (wanted && hashOf(wanted))) plan.write(file, wanted);
      plan.visited.add(file);
      if (wanted) hashes[file] = hashOf(wanted);
      else delete hashes[file];
    }
  }
}

/** The files of each shipped skill; those that only an earlier release wrote have no content. */
function knownSkills(plan: ConnectPlan, folder: string): Map<string, Files> {
  const shipped = folderTree(packagePath("skills"));
  const skills = new Map<string, Files>();
  for (const name of shipped.list("").files.filter((file) => file.includes("/"))) {
    const skill = `${folder}/${name.split("/")[0]}`;
    const earlier = Object.keys(plan.receipt.skills).filter((file) => file.startsWith(`${skill}/`));
    const files: Files = skills.get(skill) ?? new Map(earlier.map((file) => [file, undefined]));
    skills.set(skill, files.set(`${folder}/${name}`, shipped.read(name)));
  }
  return skills;
}

// Git may change line ends on checkout, which is no edit.
function hashOf(content: Buffer): string {
  return shortHash(toLf(content.toString()), 12);
}
