import { mkdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { HOSTS } from "../../hosts/index.js";
import { hasModel } from "../../model/ask.js";
import { ignoredWarnings } from "../../store/git/changes.js";
import { CONFIG_FILE } from "../../store/layout.js";
import { projectPath, type Root } from "../../store/root.js";
import { flattenSettings } from "../../store/settings/definitions.js";
import { applyPlan, removeEmptiedFolders } from "../../store/write/apply.js";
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
import { config, removeOwnSwitch } from "../config.js";
import { isInstalled, NOT_INSTALLED } from "./commands.js";
import { addParts, removeParts } from "./parts.js";
import { ConnectPlan, formatReceipt, type Receipt, readReceipt, receiptPath, TARGETS, type Target } from "./plan.js";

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
  const plan = new ConnectPlan(root, readReceipt(root, isLocal), isLocal);
  addParts(plan, [host]);
  return plan.changes();
}

async function changeConnection(root: Root, hosts: List, options: ConnectOptions): Promise<ConnectResult> {
  const { local: isLocal = false, remove, dryRun } = options;
  const targets = asList(hosts).map((host) => oneOf("host", host, TARGETS));
  if (targets.length === 0) throw new MemrepoError("invalid-option", `Name a host: ${TARGETS.join(", ")}.`);

  const [receipt, other] = [readReceipt(root, isLocal), readReceipt(root, !isLocal)];
  const hadOwnCapture = receipt.added.includes(CAPTURE);
  const plan = new ConnectPlan(root, receipt, isLocal);
  const capture = remove ? planRemoval(plan, targets, other) : planConnection(plan, targets);
  const excluded = planReceipts(plan, other, remove);
  const changes = plan.changes();

  if (!dryRun) {
    // The user's settings and git's are outside the plan. In this order, running the command again completes it.
    if (hadOwnCapture && !receipt.added.includes(CAPTURE))
      await withUserConfigLock(() => removeOwnSwitch(root, CAPTURE));
    await applyPlan(root, changes);
    removeEmptiedFolders(root, changes, (folder) => `${folder}/` in receipt.wasEmpty);
    setExcluded(root, excluded);
    if (isLocal && capture === "turned-on") await config(root, "set", CAPTURE, true, { local: true });
  }
  const shared = [...plan.visited].filter((path) => path !== receiptPath(root, true) && plan.read(path));
  const connected = remove ? [] : HOSTS.toReversed().filter(({ agent }) => targets.includes(agent));
  return {
    hosts: targets,
    written: !dryRun && changes.length > 0,
    files: changes.map((change) => ({ path: change.path, change: kindOfChange(change) })),
    skipped: [...plan.skipped],
    diff: diffPlan(root, changes),
    ...(capture && { capture }),
    hasModel: hasModel(root.settings),
    trust: connected.map(({ agent, connection }) => ({ host: agent, steps: connection.trust })),
    warnings: [...plan.warnings, ...(isLocal || remove ? [] : ignoredWarnings(root, shared))],
  };
}

function planConnection(plan: ConnectPlan, targets: Target[]): ConnectResult["capture"] {
  const { root, receipt, isLocal } = plan;
  receipt.hosts = TARGETS.filter((target) => targets.includes(target) || receipt.hosts.includes(target));
  addParts(plan, targets);
  if (!isInstalled(root)) plan.warnings.add(NOT_INSTALLED);
  if (!targets.some(isAgent)) return undefined;

  const isUnset = root.settingSources[CAPTURE] === undefined;
  if (isLocal && isUnset && !receipt.added.includes(CAPTURE)) receipt.added.push(CAPTURE);
  const isAdded = isLocal ? isUnset : addTeamCapture(plan);
  if (isAdded && (isUnset || root.settings[CAPTURE])) return "turned-on";
  return root.settings[CAPTURE] ? "on" : "off";
}

function planRemoval(plan: ConnectPlan, targets: Target[], other: Receipt): undefined {
  const { receipt, isLocal } = plan;
  receipt.hosts = receipt.hosts.filter((host) => !targets.includes(host));
  removeParts(plan, targets, other);
  for (const host of other.hosts.filter((name) => targets.includes(name))) {
    const [scope, flag] = isLocal ? ["the team", ""] : ["you alone", " --local"];
    plan.warnings.add(
      `${host} is still connected for ${scope}; "memrepo connect ${host} --remove${flag}" undoes that.`,
    );
  }
  if (receipt.hosts.some(isAgent)) return;
  if (isLocal) receipt.added = receipt.added.filter((key) => key !== CAPTURE);
  else plan.edit(projectPath(plan.root, CONFIG_FILE), (text) => cutBlock(text, BLOCK));
}

/** Stages the receipts, and returns the files that are to stay out of git. */
function planReceipts(plan: ConnectPlan, other: Receipt, isRemoval: boolean | undefined): string[] {
  const { root, receipt, isLocal } = plan;
  const own = isLocal ? receipt : other;
  const ownPath = receiptPath(root, true);
  const created = isLocal ? plan.changes().flatMap(({ path, before }) => (before ? [] : path)) : [];
  // What the team's connection now uses must be free to be committed.
  const isShared = (path: string): boolean => !isLocal && !isRemoval && plan.visited.has(path);
  own.excluded = [...new Set([...own.excluded, ...created])].filter((path) => plan.read(path) && !isShared(path));

  const stage = (path: string, content: Receipt): void =>
    plan.edit(path, (_, lineEnd) => formatReceipt(content).replaceAll("\n", lineEnd));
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
function addTeamCapture(plan: ConnectPlan): boolean {
  let isAdded = false;
  plan.edit(projectPath(plan.root, CONFIG_FILE), (text) => {
    if (setsCapture(text)) return text;
    const extended = FORMS.map((lines) => appendBlock(text, [COMMENT, ...lines])).find(setsCapture);
    isAdded = extended !== undefined;
    if (!isAdded) plan.warnings.add(`${CONFIG_FILE} cannot take more lines; run "memrepo config set ${CAPTURE} true".`);
    return extended ?? text;
  });
  return isAdded;
}

function setsCapture(text: string): boolean {
  return flattenSettings(readYaml(toLf(text)).fields ?? {}).some(([name]) => name === CAPTURE);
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
