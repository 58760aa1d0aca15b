import { mkdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isMap, parseDocument } from "yaml";
import { HOSTS } from "../../hosts/index.js";
import { hasModel } from "../../model/ask.js";
import { ignoredWarnings } from "../../store/git/changes.js";
import { CONFIG_FILE } from "../../store/layout.js";
import { editText } from "../../store/memory/edit-fields.js";
import { projectPath, type Root } from "../../store/root.js";
import { flattenSettings } from "../../store/settings/definitions.js";
import { userConfigFile } from "../../store/settings/resolve.js";
import { applyPlan } from "../../store/write/apply.js";
import { withLockUnless, withUserConfigLock } from "../../store/write/lock.js";
import { kindOfChange, type Plan } from "../../store/write/plan.js";
import { diffPlan } from "../../store/write/plan-diff.js";
import { writeWholeFile } from "../../store/write/whole-file.js";
import { readYaml } from "../../store/yaml/read.js";
import { toLf } from "../../text/encoding.js";
import { MemrepoError, oneOf } from "../../text/errors.js";
import { asList, type List } from "../../text/list.js";
import { appendBlock, cutBlock } from "../../text/marked-block.js";
import { readIfPresent } from "../../text/paths.js";
import { config } from "../config.js";
import { isInstalled, NOT_INSTALLED } from "./commands.js";
import { ConnectPlan, formatReceipt, type Receipt, readReceipt, receiptPath, TARGETS, type Target } from "./draft.js";
import { addParts, removeParts } from "./parts.js";

export interface ConnectOptions {
  /** For you alone: no tracked file changes, and git ignores the new ones. */
  local?: boolean;
  /** Undo the connection. */
  remove?: boolean;
  dryRun?: boolean;
}

export interface ConnectResult {
  hosts: Target[];
  written: boolean;
  /** Paths are relative to the project. */
  files: Array<{ path: string; change: "created" | "changed" | "removed" }>;
  /** Tracked files that `local` left unchanged. While there are any, the work is only partly done. */
  skipped: string[];
  diff: string;
  /** After connecting a host: whether this user's sessions are captured. `off` is someone's explicit setting. */
  capture?: "turned-on" | "on" | "off";
  /** Whether this user has set a model, which reads the captured sessions. */
  hasModel: boolean;
  /** What each user must do in a host before it runs the hooks and the server. */
  trust: Array<{ host: Target; steps: string[] }>;
  warnings: string[];
}

export async function connect(root: Root, hosts: List, options: ConnectOptions): Promise<ConnectResult> {
  return withLockUnless(options.dryRun, root, () => changeConnection(root, hosts, options));
}

/** The files that connecting a host again would write, as after an upgrade. */
export function filesBehind(root: Root, host: Target, isLocal: boolean): Plan {
  const draft = new ConnectPlan(root, readReceipt(root, isLocal), isLocal);
  addParts(draft, [host]);
  return draft.plan();
}

async function changeConnection(root: Root, hosts: List, options: ConnectOptions): Promise<ConnectResult> {
  const { local: isLocal = false, remove, dryRun } = options;
  const targets = asList(hosts).map((host) => oneOf("host", host, TARGETS));
  if (targets.length === 0) throw new MemrepoError("invalid-option", `Name a host: ${TARGETS.join(", ")}.`);

  const [receipt, other] = [readReceipt(root, isLocal), readReceipt(root, !isLocal)];
  const hadOwnCapture = receipt.added.includes(CAPTURE);
  const draft = new ConnectPlan(root, receipt, isLocal);
  const capture = remove ? planRemoval(draft, targets, other) : planConnection(draft, targets);
  const excluded = planReceipts(draft, other, remove);
  const plan = draft.plan();

  if (!dryRun) {
    // The user's settings and git's are outside the plan. In this order, running the command again completes it.
    if (hadOwnCapture && !receipt.added.includes(CAPTURE)) await withUserConfigLock(() => removeOwnCapture(root));
    await applyPlan(root, plan);
    draft.removeEmptiedFolders();
    setExcluded(root, excluded);
    if (isLocal && capture === "turned-on") await config(root, "set", CAPTURE, true, { local: true });
  }
  const shared = [...draft.visited].filter((path) => path !== receiptPath(root, true) && draft.read(path));
  const connected = remove ? [] : HOSTS.toReversed().filter(({ agent }) => targets.includes(agent));
  return {
    hosts: targets,
    written: !dryRun && plan.length > 0,
    files: plan.map((change) => ({ path: change.path, change: kindOfChange(change) })),
    skipped: [...draft.skipped],
    diff: diffPlan(root, plan),
    ...(capture && { capture }),
    hasModel: hasModel(root.settings),
    trust: connected.map(({ agent, connection }) => ({ host: agent, steps: connection.trust })),
    warnings: [...draft.warnings, ...(isLocal || remove ? [] : ignoredWarnings(root, shared))],
  };
}

function planConnection(draft: ConnectPlan, targets: Target[]): ConnectResult["capture"] {
  const { root, receipt, isLocal } = draft;
  receipt.hosts = TARGETS.filter((target) => targets.includes(target) || receipt.hosts.includes(target));
  addParts(draft, targets);
  if (!isInstalled(root)) {
    draft.warnings.add(NOT_INSTALLED);
  }
  if (!targets.some(isAgent)) return undefined;

  const isUnset = root.settingSources[CAPTURE] === undefined;
  if (isLocal && isUnset && !receipt.added.includes(CAPTURE)) receipt.added.push(CAPTURE);
  const isAdded = isLocal ? isUnset : addTeamCapture(draft);
  if (isAdded && (isUnset || root.settings[CAPTURE])) return "turned-on";
  return root.settings[CAPTURE] ? "on" : "off";
}

function planRemoval(draft: ConnectPlan, targets: Target[], other: Receipt): undefined {
  const { receipt, isLocal } = draft;
  receipt.hosts = receipt.hosts.filter((host) => !targets.includes(host));
  removeParts(draft, targets, other);
  for (const host of other.hosts.filter((name) => targets.includes(name))) {
    const [scope, flag] = isLocal ? ["the team", ""] : ["you alone", " --local"];
    draft.warnings.add(
      `${host} is still connected for ${scope}; "memrepo connect ${host} --remove${flag}" undoes that.`,
    );
  }
  if (receipt.hosts.some(isAgent)) return;
  if (isLocal) receipt.added = receipt.added.filter((key) => key !== CAPTURE);
  else removeTeamCapture(draft);
}

/** Stages the receipts, and returns the files that are to stay out of git. */
function planReceipts(draft: ConnectPlan, other: Receipt, isRemoval: boolean | undefined): string[] {
  const { root, receipt, isLocal } = draft;
  const own = isLocal ? receipt : other;
  const ownPath = receiptPath(root, true);
  const created = isLocal ? draft.plan().flatMap(({ path, before }) => (before ? [] : path)) : [];
  // What the team's connection now uses must be free to be committed.
  const isShared = (path: string): boolean => !isLocal && !isRemoval && draft.visited.has(path);
  own.excluded = [...new Set([...own.excluded, ...created])].filter((path) => draft.read(path) && !isShared(path));

  const stage = (path: string, content: Receipt): void =>
    draft.edit(path, (_, lineEnd) => formatReceipt(content).replaceAll("\n", lineEnd));
  stage(ownPath, own);
  if (!isLocal) stage(receiptPath(root, false), receipt);
  return own.hosts.length > 0 ? [...own.excluded, ownPath] : [];
}

function isAgent(target: Target): boolean {
  return target !== "agents-md";
}

const CAPTURE = "capture.enabled";
const COMMENT = "# Turned on by memrepo connect.";
// The nested form is read without the YAML library, which hooks cannot afford; the dotted one fits beside a "capture:" key.
const FORMS = [["capture:", "  enabled: true"], [`${CAPTURE}: true`]];
const BLOCK = /^# Turned on by memrepo connect\.\s+capture(?::\s+|\.)enabled: true$(?!\s*\n[ \t]+\S)/m;

/** Turns capture on for the team, unless config.yaml has a word on it. Returns whether it did. */
function addTeamCapture(draft: ConnectPlan): boolean {
  let isAdded = false;
  draft.edit(projectPath(draft.root, CONFIG_FILE), (text) => {
    if (setsCapture(text)) return text;
    const extended = FORMS.map((lines) => appendBlock(text, [COMMENT, ...lines])).find(setsCapture);
    isAdded = extended !== undefined;
    if (!isAdded)
      draft.warnings.add(`${CONFIG_FILE} cannot take more lines; run "memrepo config set ${CAPTURE} true".`);
    return extended ?? text;
  });
  return isAdded;
}

function removeTeamCapture(draft: ConnectPlan): void {
  draft.edit(projectPath(draft.root, CONFIG_FILE), (text) => cutBlock(text, BLOCK));
}

function setsCapture(text: string): boolean {
  return flattenSettings(readYaml(toLf(text)).fields ?? {}).some(([name]) => name === CAPTURE);
}

/** Takes the setting out of the user's section for this project, unless they have turned it off since. */
function removeOwnCapture(root: Root): void {
  const bytes = readIfPresent(userConfigFile());
  if (!bytes) return;
  const after = editText(bytes, (text, lineEnd) => {
    const document = parseDocument(toLf(text));
    const path = ["projects", root.mainProject, ...CAPTURE.split(".")];
    if (document.getIn(path) !== true) return text;
    const isEmpty = (node: unknown): boolean => isMap(node) && node.items.length === 0;
    do {
      document.deleteIn(path);
      path.pop();
    } while (path.length > 0 && isEmpty(document.getIn(path)));
    const rest = document.toString({ lineWidth: 0, flowCollectionPadding: false });
    return rest.replace(/(?:^|(?<=\n)\n?)\{\}\n$/, "").replaceAll("\n", lineEnd);
  });
  if (after.length === 0) rmSync(userConfigFile());
  else if (!after.equals(bytes)) writeWholeFile(userConfigFile(), after);
}

/** Makes these the files that `--local` keeps out of git. */
function setExcluded({ git }: Root, paths: readonly string[]): void {
  if (!git) return;
  // Worktrees share the file, so each has a block of its own.
  const owner = git.gitDir === git.commonDir ? "" : ` in worktree ${encodeURIComponent(basename(git.gitDir))}`;
  const [begin, end] = [`# memrepo connect --local${owner}`, "# end of memrepo connect"];
  const block = new RegExp(`^${begin.replace(/[.*()]/g, "\\$&")}\\n(?:/.*\\n)*${end}$`, "m");
  const patterns = paths.map((path) => `/${path.replace(/[\\*?[\]]/g, "\\$&").replace(/[\r\n]/g, "?")}`);

  const file = join(git.commonDir, "info", "exclude");
  const before = readIfPresent(file)?.toString() ?? "";
  const rest = cutBlock(before, block);
  const after = paths.length > 0 ? appendBlock(rest, [begin, ...patterns, end], "\n") : rest;
  if (after === before) return;
  mkdirSync(dirname(file), { recursive: true });
  writeWholeFile(file, after);
}
