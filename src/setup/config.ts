import { rmSync } from "node:fs";
import { join } from "node:path";
import { type Document, isMap, isScalar, parseDocument } from "yaml";
import { findBase } from "../store/git/base.js";
import { CONFIG_FILE } from "../store/layout.js";
import { editText } from "../store/memory/edit-fields.js";
import { PRIVATE_FILE_MODE } from "../store/private/places.js";
import { type Root, readRoot } from "../store/root.js";
import {
  describeExpected,
  environmentName,
  isSettingName,
  readSettingValue,
  SETTINGS,
  type Setting,
  type SettingName,
  type SettingValue,
  settingInForce,
} from "../store/settings/definitions.js";
import { describeSettingProblem, type SettingSource, userConfigFile } from "../store/settings/resolve.js";
import { folderTree } from "../store/tree.js";
import { applyPlan } from "../store/write/apply.js";
import { withLockUnless, withUserConfigLock } from "../store/write/lock.js";
import { writeWholeFile } from "../store/write/whole-file.js";
import { decodeText, toLf } from "../text/encoding.js";
import { didYouMean, ifPossible, MemrepoError, oneOf } from "../text/errors.js";
import { readIfPresent } from "../text/paths.js";

export interface ConfigOptions {
  /** Write to your own config, for every project. */
  user?: boolean;
  /** Write to your own config, for this project alone. */
  local?: boolean;
  dryRun?: boolean;
}

export interface SettingEntry {
  key: string;
  value: SettingValue;
  source: SettingSource;
  description: string;
}

/** `get` and `set` also give their one setting's fields at the top. */
export interface ConfigResult extends Partial<SettingEntry> {
  settings: SettingEntry[];
  /** The file that `set` wrote, or would write. */
  file?: string;
  written?: boolean;
  warnings: string[];
}

export async function config(
  root: Root,
  action: string,
  key: string | undefined,
  value: SettingValue | undefined,
  options: ConfigOptions,
): Promise<ConfigResult> {
  const warnings = root.settingProblems.map(describeSettingProblem);
  if (oneOf("config action", action, ["get", "set", "list"]) === "list") {
    return { settings: (Object.keys(SETTINGS) as SettingName[]).map((name) => entryOf(root, name)), warnings };
  }
  const name = toSettingName(key);
  if (action === "set") {
    const work = (): Promise<ConfigResult> => set(root, name, value, options);
    const isOwn = isOwnSetting(SETTINGS[name], options);
    return isOwn && !options.dryRun ? withUserConfigLock(work) : withLockUnless(options.dryRun, root, work);
  }
  return { ...entryOf(root, name), settings: [entryOf(root, name)], warnings };
}

function entryOf(root: Root, key: SettingName, value: SettingValue = valueInForce(root, key)): SettingEntry {
  const { description, isSecret }: Setting = SETTINGS[key];
  return {
    key,
    value: isSecret && value !== "" ? "(hidden)" : value,
    source: root.settingSources[settingInForce(root, key)] ?? "default",
    description,
  };
}

function valueInForce(root: Root, key: SettingName): SettingValue {
  if (key === "privateDir") return root.settings.privateDir || root.privateDir;
  if (key === "base" && root.git)
    return root.settings.base || (ifPossible(() => findBase(root.project, undefined))?.name ?? "");
  return root.settings[settingInForce(root, key)];
}

function toSettingName(key: string | undefined): SettingName {
  if (key !== undefined && isSettingName(key)) return key;
  const name = key?.replace(/[=\s].*/s, "…");
  const cause = name === undefined ? "Name a setting" : `There is no setting "${name}"`;
  const hint = didYouMean(name ?? "", Object.keys(SETTINGS));
  throw new MemrepoError("unknown-setting", `${cause}; "memrepo config list" shows them all.${hint}`);
}

function isOwnSetting({ only }: Setting, { user, local }: ConfigOptions): boolean {
  return Boolean(user || local) || only === "user";
}

async function set(
  root: Root,
  key: SettingName,
  typed: SettingValue | undefined,
  options: ConfigOptions,
): Promise<ConfigResult> {
  const setting: Setting = SETTINGS[key];
  const value =
    typed === undefined ? undefined : readSettingValue(setting, Array.isArray(typed) ? typed : String(typed));
  if (value === undefined) throw new MemrepoError("invalid-option", `"${key}" must be ${describeExpected(setting)}.`);
  if (key === "format")
    throw new MemrepoError("invalid-option", '"format" describes the stored files; only memrepo changes it.');
  const isOwn = isOwnSetting(setting, options);
  if (isOwn && setting.only === "project") {
    throw new MemrepoError("invalid-option", `"${key}" belongs to the project. Leave out --user and --local.`);
  }

  const file = isOwn ? userConfigFile() : join(root.dir, CONFIG_FILE);
  const before = isOwn ? readIfPresent(file) : folderTree(root.dir).read(CONFIG_FILE);
  const section = options.local ? ["projects", root.mainProject] : [];
  const after = editYaml(file, before, (document) => setIn(document, section, key, value));
  if (!options.dryRun && isOwn) writeWholeFile(file, after, PRIVATE_FILE_MODE);
  else if (!options.dryRun) await applyPlan(root, [{ place: "root", path: CONFIG_FILE, before, after }]);

  // Reading the root again notes the project's place, and moves private state if the setting asks for that.
  if (!options.dryRun && isOwn) await readRoot(root.dir);
  const winner = root.settingSources[key];
  const overrider = winner === "environment" ? environmentName(key) : winner === "user" && !isOwn && userConfigFile();
  const entry: SettingEntry = { ...entryOf(root, key, value), source: isOwn ? "user" : "project" };
  const warnings = overrider ? [`${overrider} also sets "${key}", and it takes precedence.`] : [];
  return { ...entry, settings: [entry], file, written: !options.dryRun, warnings };
}

function setIn(document: Document, section: string[], key: string, value: SettingValue): void {
  const path = [...section, ...(document.hasIn([...section, key]) ? [key] : key.split("."))];
  for (let depth = 1; depth < path.length; depth += 1) {
    // A heading with nothing under it, such as "budget:", cannot take a child as it is.
    if (isScalar(document.getIn(path.slice(0, depth), true))) document.deleteIn(path.slice(0, depth));
  }
  document.setIn(path, value);
}

/** Takes a switch out of the user's section for this project, unless they have turned it off since. */
export function removeOwnSwitch(root: Root, key: SettingName): void {
  const file = userConfigFile();
  const bytes = readIfPresent(file);
  const path = ["projects", root.mainProject, ...key.split(".")];
  if (!bytes || parseDocument(toLf(decodeText(bytes, file))).getIn(path) !== true) return;
  const isEmpty = (node: unknown): boolean => isMap(node) && node.items.length === 0;
  const after = editYaml(file, bytes, (document) => {
    do document.deleteIn(path);
    while (path.pop() && path.length > 0 && isEmpty(document.getIn(path)));
  });
  if (after.length === 0) rmSync(file);
  else writeWholeFile(file, after);
}

/** Keeps the file's comments, encoding and line ends. */
function editYaml(file: string, bytes: Buffer | undefined, change: (document: Document) => void): Buffer {
  return editText(bytes ?? Buffer.alloc(0), (text, lineEnd) => {
    const document = parseDocument(toLf(text));
    const [error] = document.errors;
    if (error || !(document.contents === null || isMap(document.contents))) {
      const line = error?.linePos?.[0].line ?? 1;
      throw new MemrepoError("invalid-config", `${file}:${line}: This is not valid YAML. Mend that line first.`);
    }
    change(document);
    const written = document.toString({ lineWidth: 0, flowCollectionPadding: false });
    return written.replace(/(?:^|(?<=\n)\n?)\{\}\n$/, "").replaceAll("\n", lineEnd);
  });
}
