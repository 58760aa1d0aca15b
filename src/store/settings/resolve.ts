import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { decodeText, toLf } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import { LIMITS } from "../../text/limits.js";
import { positionAt } from "../../text/lines.js";
import { readIfPresent, realPath } from "../../text/paths.js";
import { locateGit } from "../git/locate.js";
import { CONFIG_FILE } from "../layout.js";
import { readPlaces } from "../private/places.js";
import { isYamlMap, readSimpleYaml, type YamlMap, type YamlValue } from "../yaml/simple.js";
import {
  describeExpected,
  environmentName,
  FORMAT_VERSION,
  flattenSettings,
  isSettingName,
  readSettingValue,
  SETTINGS,
  type Setting,
  type SettingName,
  type Settings,
} from "./definitions.js";

export type SettingSource = "default" | "project" | "user" | "environment";

export interface SettingProblem {
  source: SettingSource;
  /** The file or variable that holds it. */
  origin: string;
  /** An error stops every command but `validate` and `config`. */
  severity: "error" | "warning";
  message: string;
  name?: string;
  line?: number;
}

export interface ResolvedSettings {
  settings: Settings;
  sources: Partial<Record<SettingName, SettingSource>>;
  problems: SettingProblem[];
}

type Origin = Pick<SettingProblem, "source" | "origin">;

export function userConfigFile(): string {
  const { XDG_CONFIG_HOME = "" } = process.env;
  return join(isAbsolute(XDG_CONFIG_HOME) ? XDG_CONFIG_HOME : join(homedir(), ".config"), "memrepo", "config.yaml");
}

export function expandHome(path: string): string {
  return /^~(?:[/\\]|$)/.test(path) ? join(homedir(), path.slice(1)) : path;
}

/** Later sources win: config.yaml, the user's file, its section for this project, the environment. */
export async function resolveSettings(projectConfig: Buffer | undefined, project: string): Promise<ResolvedSettings> {
  const names = Object.keys(SETTINGS) as SettingName[];
  const defaults = Object.fromEntries(names.map((name) => [name, SETTINGS[name].default])) as Settings;
  // Claude Code on the web and Copilot's cloud agent throw their machine away, and its inbox with it.
  if (process.env.CLAUDE_CODE_REMOTE === "true" || process.env.COPILOT_AGENT_PROMPT) defaults["propose.to"] = "tree";
  const resolved: ResolvedSettings = { settings: defaults, sources: {}, problems: [] };

  const inProject: Origin = { source: "project", origin: CONFIG_FILE };
  takeAll(resolved, inProject, await readConfig(projectConfig, inProject, resolved.problems));
  if (resolved.settings.format > FORMAT_VERSION) {
    throw new MemrepoError(
      "newer-format",
      `${CONFIG_FILE} has format ${resolved.settings.format}, and this memrepo reads up to format ${FORMAT_VERSION}. Update memrepo.`,
    );
  }

  const ofUser: Origin = { source: "user", origin: userConfigFile() };
  const userConfig = existsSync(ofUser.origin) ? readIfPresent(ofUser.origin) : undefined;
  const { projects, ...general } = await readConfig(userConfig, ofUser, resolved.problems);
  takeAll(resolved, ofUser, general);
  const sections = Object.entries(isYamlMap(projects) ? projects : {});
  const earlier = sections.length > 0 ? (readPlaces(locateGit(project), project)?.projects ?? []) : [];
  for (const place of [...earlier.filter((path) => path !== project), project]) {
    for (const [folder, section] of sections)
      if (isYamlMap(section) && realPath(expandHome(folder)) === place) takeAll(resolved, ofUser, section);
  }
  const hasVariables = Object.keys(process.env).some((variable) => variable.startsWith("MEMREPO_"));
  for (const name of hasVariables ? names : []) {
    const origin = environmentName(name);
    const value = process.env[origin];
    if (value) take(resolved, { source: "environment", origin }, name, value);
  }
  return resolved;
}

async function readConfig(bytes: Buffer | undefined, origin: Origin, problems: SettingProblem[]): Promise<YamlMap> {
  if (bytes === undefined) return {};
  const text = toLf(decodeText(bytes, origin.origin));
  if (text.length > LIMITS.yamlLength) {
    throw new MemrepoError(
      "too-large",
      `${origin.origin} is over the limit of ${LIMITS.yamlLength} characters. Shorten it.`,
    );
  }
  const simple = readSimpleYaml(text);
  if (simple) return simple;
  const { fields, problem } = (await import("../yaml/read.js")).readFullYaml(text);
  if (fields) return fields;
  const { line } = positionAt(text, problem.offset);
  problems.push({ ...origin, line, severity: "error", message: `This is not valid YAML: ${problem.message}.` });
  return {};
}

function takeAll(resolved: ResolvedSettings, origin: Origin, config: YamlMap): void {
  for (const [name, value] of flattenSettings(config)) take(resolved, origin, name, value);
}

function take({ settings, sources, problems }: ResolvedSettings, origin: Origin, name: string, typed: YamlValue): void {
  const report = (severity: SettingProblem["severity"], message: string): void => {
    problems.push({ ...origin, name, severity, message });
  };
  if (!isSettingName(name)) {
    report("warning", `Unknown setting "${name}" is ignored; "memrepo config list" shows the names.`);
    return;
  }
  const setting: Setting = SETTINGS[name];
  const value = readSettingValue(setting, typed);
  if (setting.only === "user" && origin.source === "project") {
    report("warning", `A repository cannot set "${name}", so it is ignored; use "memrepo config set --user".`);
  } else if (setting.only === "project" && origin.source !== "project") {
    report("warning", `"${name}" is read only from the root's ${CONFIG_FILE}, so it is ignored here.`);
  } else if (value === undefined) {
    const found = setting.isSecret ? "of the wrong kind" : JSON.stringify(typed);
    report("error", `"${name}" is ${found}, but must be ${describeExpected(setting)}.`);
  } else {
    Object.assign(settings, { [name]: value });
    sources[name] = origin.source;
  }
}

export function describeSettingProblem({ origin, line, message }: SettingProblem): string {
  return `${origin}${line === undefined ? "" : `:${line}`}: ${message}`;
}
